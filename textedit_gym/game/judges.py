"""Judges decide whether a final text is right."""

from collections.abc import Callable

from textedit_gym.game.board import SUCCESS, TERMINATED, WAITING, Board, target_of, text_of
from textedit_gym.jit import Kernel, inline
from textedit_gym.text.texts import ABSENT

Judge = Callable[[Board], int]
"""Sets SUCCESS on the rows that await a verdict and deserve it; returns SUCCESS if any did."""


@inline
def awaits_verdict(board: Board, row: int) -> bool:
    said_done = board.outcome[row] & (TERMINATED | WAITING) == TERMINATED
    return bool(said_done and board.target_length[row] != ABSENT)


def equals_target(board: Board) -> int:
    return _judge_equality.unchecked(board)


@Kernel
def _judge_equality(board: Board) -> int:
    union = 0
    for row in range(len(board.length)):
        if awaits_verdict(board, row):
            text, target = text_of(board, row), target_of(board, row)
            same = len(text) == len(target)
            for i in range(min(len(text), len(target))):
                same &= text[i] == target[i]
            if same:
                board.outcome[row] |= SUCCESS
                union = SUCCESS
    return union
