"""The arithmetic tasks' judge: the rule of equation accuracy."""

from textedit_gym.game.board import SUCCESS, Board, target_of, text_of
from textedit_gym.game.judges import is_on_target, rows_to_judge
from textedit_gym.jit import Kernel
from textedit_gym.tasks.arithmetic.evaluation import (
    TOO_LARGE,
    YES,
    Calculator,
    solves,
    solves_exactly,
)
from textedit_gym.text.vocabulary import Vocabulary


class EquationJudge:
    def __init__(self, vocabulary: Vocabulary, calculator: Calculator) -> None:
        self._vocabulary = vocabulary
        self._calculator = calculator

    def judge(self, board: Board) -> int:
        union, row = _judge.unchecked(board, self._calculator, 0)
        while row >= 0:
            decode = self._vocabulary.decode
            if solves_exactly(decode(text_of(board, row)), decode(target_of(board, row))):
                board.outcome[row] |= SUCCESS
                union = SUCCESS
            more, row = _judge.unchecked(board, self._calculator, row + 1)
            union |= more
        return union


@Kernel
def _judge(board: Board, calculator: Calculator, first: int) -> tuple[int, int]:
    """Judge the rows from `first` on. Stop at, and return, a row that int64 cannot decide."""
    union = 0
    for row in rows_to_judge(board):
        if row < first:
            continue
        verdict = YES
        if not (board.vouched[row] and is_on_target(board, row)):
            # Without a target there are no numbers to match, so the verdict is NO.
            verdict = solves(calculator, text_of(board, row), target_of(board, row))
        if verdict == TOO_LARGE:
            return union, row
        if verdict == YES:
            board.outcome[row] |= SUCCESS
            union = SUCCESS
    return union, -1
