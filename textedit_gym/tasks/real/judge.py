"""The judge of real text: a final text must equal one of its source's references."""

from collections import defaultdict

import numpy as np

from textedit_gym.arrays import Ints
from textedit_gym.game.board import SUCCESS, Board
from textedit_gym.game.judges import equals_target, rows_to_compare
from textedit_gym.jit import Kernel
from textedit_gym.text.texts import Pairs, Texts, text_at

_Key = tuple[bytes, bytes]

_ODD = 0x2545F4914F6CDD1D


class ReferenceJudge:
    def __init__(self) -> None:
        self._references: defaultdict[_Key, set[bytes]] = defaultdict(set)

    def learn(self, pairs: Pairs) -> None:
        """Keep the targets of each source that comes with several."""
        sums = _checksums(pairs.sources) + 3 * _checksums(pairs.contexts)
        _, first, twins = np.unique(sums, return_index=True, return_inverse=True)
        outputs = _checksums(pairs.targets)
        differing = np.bincount(twins, outputs != outputs[first[twins]]) > 0
        for index in np.flatnonzero(differing[twins]).tolist():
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


@Kernel
def _sum_up(texts: Texts, sums: Ints) -> None:
    for index in range(len(sums)):
        total = 0
        for token in text_at(texts, index):
            total = (total + token) * _ODD
            total ^= total >> 29
        sums[index] = total


def _checksums(texts: Texts) -> Ints:
    """Equal texts have equal sums, and others all but never."""
    sums = np.empty(len(texts.lengths), np.int64)
    _sum_up.unchecked(texts, sums)
    return sums
