"""Judges decide whether a final text is right."""

from collections.abc import Callable

from textedit_gym.game.board import SUCCESS, TERMINATED, WAITING, Board
from textedit_gym.jit import Kernel, inline
from textedit_gym.text.texts import ABSENT

Judge = Callable[[Board], int]
"""Sets SUCCESS on the rows that await a verdict and deserve it; returns SUCCESS if any did."""


@inline
def awaits_verdict(board: Board, row: int) -> bool:
    said_done = board.outcome[row] & (TERMINATED | WAITING) == TERMINATED
    return bool(said_done and board.target_length[row] != ABSENT)


@inline
def is_on_target(board: Board, row: int) -> bool:
    text, target = board.text[row], board.target[row]
    same = True
    for i in range(min(board.length[row] + 1, len(text))):  # with one pad, to compare the lengths
        same &= text[i] == target[i]
    return same


def equals_target(board: Board) -> int:
    return _judge_equality.unchecked(board)


@Kernel
def _judge_equality(board: Board) -> int:
    union = 0
    for row in range(len(board.length)):
        if awaits_verdict(board, row) and is_on_target(board, row):
            board.outcome[row] |= SUCCESS
            union = SUCCESS
    return union
