"""Judges decide whether a final text is right."""

from collections.abc import Callable

import numpy as np

from textedit_gym.arrays import Bools, Ints
from textedit_gym.game.board import SUCCESS, TERMINATED, WAITING, Board, rows_where
from textedit_gym.jit import Kernel, inline, view
from textedit_gym.text.texts import ABSENT

Judge = Callable[[Board], int]
"""Sets SUCCESS on the rows that just said DONE and deserve it; returns SUCCESS if any did."""

Verifier = Callable[[Board, Ints], Bools]
"""Whether the text of each of these rows is right, going by its source and not by its target."""


@view
def rows_to_judge(board: Board) -> Ints:
    return rows_where(board, TERMINATED | WAITING | SUCCESS, TERMINATED)


def rows_to_compare(board: Board) -> Ints:
    """For a judge in Python: the rows to judge that have a target."""
    due = board.outcome & (TERMINATED | WAITING | SUCCESS) == TERMINATED
    return np.flatnonzero(due & (board.target_length != ABSENT))


@inline
def is_on_target(board: Board, row: int) -> bool:
    text, target = board.text[row], board.target[row]
    same: bool = board.length[row] == board.target_length[row]
    for i in range(len(text)):
        same &= text[i] == target[i]
    return same


def equals_target(board: Board) -> int:
    return _judge_equality.unchecked(board)


@Kernel
def _judge_equality(board: Board) -> int:
    union = 0
    for row in rows_to_judge(board):
        if is_on_target(board, row):
            board.outcome[row] |= SUCCESS
            union = SUCCESS
    return union
