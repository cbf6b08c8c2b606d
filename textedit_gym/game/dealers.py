"""Dealers decide which pair each episode gets."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from textedit_gym.game.board import Board, begin_episode, waiting_rows
from textedit_gym.game.streams import random_below
from textedit_gym.jit import Kernel
from textedit_gym.memory import write_padded
from textedit_gym.text.texts import Pairs, Texts, text_at

Dealer = Callable[[Board], None]
"""Begins an episode on every WAITING row, drawing only on that row's random stream."""

_Table = tuple[Texts, Texts, Texts, bool, bool]


@dataclass(frozen=True)
class LinkedDealer:
    """Deals a linked train split, and lets a curriculum hold its link samples back."""

    everything: Dealer
    prior_knowledge: Dealer

    def __call__(self, board: Board) -> None:
        self.everything(board)


def table_dealer(pairs: Pairs, in_order: bool = False, vouched: bool = False) -> Dealer:
    """Deals from a fixed set of pairs: at random, or pair `i` to row `i`."""
    return partial(_deal_from, (pairs.sources, pairs.targets, pairs.contexts, in_order, vouched))


def _deal_from(table: _Table, board: Board) -> None:
    _deal.unchecked(table, board)


@Kernel
def _deal(table: _Table, board: Board) -> None:
    sources, targets, contexts, in_order, vouched = table
    count = len(sources.lengths)
    for row in waiting_rows(board):
        index = row % count if in_order else random_below(board.streams, row, count)
        write_padded(board.text[row], text_at(sources, index))
        write_padded(board.target[row], text_at(targets, index))
        if board.context.shape[1]:
            write_padded(board.context[row], text_at(contexts, index))
        board.length[row] = sources.lengths[index]
        board.target_length[row] = targets.lengths[index]
        begin_episode(board, row, vouched)
