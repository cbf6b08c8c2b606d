"""The judge of real text: a final text must equal one of its source's references."""

from collections import defaultdict

import numpy as np

from textedit_gym.arrays import Ints
from textedit_gym.game.board import SUCCESS, Board
from textedit_gym.game.judges import equals_target, rows_to_compare
from textedit_gym.text.texts import Pairs, text_at

_Key = tuple[bytes, bytes]


class ReferenceJudge:
    def __init__(self) -> None:
        self._references: defaultdict[_Key, set[bytes]] = defaultdict(set)

    def learn(self, pairs: Pairs) -> None:
        """Keep the targets of each source that comes more than once."""
        _, twins, counts = np.unique(_checksums(pairs), return_inverse=True, return_counts=True)
        for index in np.flatnonzero(counts[twins] > 1).tolist():
            key = text_at(pairs.sources, index).tobytes(), text_at(pairs.contexts, index).tobytes()
            self._references[key].add(text_at(pairs.targets, index).tobytes())

    def __call__(self, board: Board) -> int:
        union = equals_target(board)
        if self._references:
            for row in rows_to_compare(board).tolist():
                parts = (board.source[row], board.context[row], board.text[row], board.target[row])
                source, context, *texts = (ids[ids > 0].tobytes() for ids in parts)
                if self._references.get((source, context), set()).issuperset(texts):
                    board.outcome[row] |= SUCCESS
                    union = SUCCESS
        return union


def _checksums(pairs: Pairs) -> Ints:
    """Equal sources have equal sums, and few others do."""
    sources = pairs.sources
    totals = np.zeros(len(sources.tokens) + 1, np.uint32)
    scrambled = sources.tokens.view(np.uint32) * np.uint32(0x9E3779B1)
    np.cumsum(scrambled ^ (scrambled >> 15), dtype=np.uint32, out=totals[1:])
    return np.asarray(totals[sources.starts + sources.lengths] - totals[sources.starts], np.int64)
