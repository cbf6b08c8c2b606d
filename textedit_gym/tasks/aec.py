"""AEC, arithmetic equation correction: `7 + - 5 - 5 == 2` becomes `7 + 5 - 5 - 5 == 2`."""

from textedit_gym.game.board import Board, target_of, waiting_rows
from textedit_gym.game.edits import splice
from textedit_gym.game.streams import random_below
from textedit_gym.jit import Kernel
from textedit_gym.memory import write_padded
from textedit_gym.tasks.arithmetic.generator import Setting
from textedit_gym.tasks.arithmetic.notation import EQUALS, OVER, PLUS
from textedit_gym.tasks.arithmetic.task import ArithmeticTask
from textedit_gym.text.vocabulary import PAD

MOST_ERRORS = 3
DELETION, INSERTION, SUBSTITUTION = range(3)


@Kernel
def add_errors(board: Board, setting: Setting) -> None:
    """Make 0 to 3 errors at distinct positions, never at the last token."""
    for row in waiting_rows(board):
        text, length = board.text[row], board.target_length[row]
        write_padded(text, target_of(board, row))
        errors = random_below(board.streams, row, MOST_ERRORS + 1)
        for position in range(length - 2, -1, -1):  # backwards, so that positions hold
            if random_below(board.streams, row, position + 1) < errors:
                errors -= 1
                kind = random_below(board.streams, row, 3)
                token = PLUS + random_below(board.streams, row, OVER + setting.integer_size)
                token += token >= EQUALS  # an operator or a number, never `==`
                stop = position + (kind != INSERTION)
                length = splice(text, length, position, stop, PAD if kind == DELETION else token)
        board.length[row] = length


class EquationCorrection(ArithmeticTask):
    default_integer_size = 10
    designs = ("general",)
    extra_tokens = MOST_ERRORS
    corrupt = add_errors
