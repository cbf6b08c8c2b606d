"""Dealers decide which pair each episode gets."""

from collections.abc import Callable

from textedit_gym.game.board import WAITING, Board, begin_episode, write_padded
from textedit_gym.game.streams import random_below
from textedit_gym.jit import Kernel
from textedit_gym.text.texts import Pairs, Texts, text_at

Dealer = Callable[[Board], None]
"""Begins an episode on every WAITING row, drawing only on that row's random stream."""


class TableDealer:
    """Deals from a fixed set of pairs: at random, or pair `i` to row `i`."""

    def __init__(self, pairs: Pairs, in_order: bool = False) -> None:
        self._table = (pairs.sources, pairs.targets, pairs.contexts, in_order)

    def __call__(self, board: Board) -> None:
        _deal.unchecked(board, self._table)


@Kernel
def _deal(board: Board, table: tuple[Texts, Texts, Texts, bool]) -> None:
    sources, targets, contexts, in_order = table
    count = len(sources.lengths)
    for row in range(len(board.length)):
        if board.outcome[row] & WAITING:
            index = row % count if in_order else random_below(board.streams, row, count)
            write_padded(board.text[row], text_at(sources, index))
            write_padded(board.target[row], text_at(targets, index))
            if board.context.shape[1]:
                write_padded(board.context[row], text_at(contexts, index))
            board.length[row] = sources.lengths[index]
            board.target_length[row] = targets.lengths[index]
            begin_episode(board, row)
