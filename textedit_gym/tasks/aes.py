"""AES, arithmetic equation simplification: `( 2 + 3 ) + 4 == 9` becomes `5 + 4 == 9`."""

from textedit_gym.arrays import Streams, Tokens
from textedit_gym.game.board import Board, target_of, waiting_rows
from textedit_gym.game.streams import random_below
from textedit_gym.jit import Kernel, inline
from textedit_gym.tasks.arithmetic.generator import Setting, random_number
from textedit_gym.tasks.arithmetic.notation import EQUALS, ID_OFFSET, MINUS, PLUS, SMALLEST, TIMES
from textedit_gym.tasks.arithmetic.task import ArithmeticTask
from textedit_gym.tasks.arithmetic.verifier import SIMPLIFIED
from textedit_gym.text.vocabulary import PAD

SUM, NEGATED_SUM, DIFFERENCE, PRODUCT = range(4)


@Kernel
def expand_numbers(board: Board, setting: Setting) -> None:
    """Replace 0 to L of the numbers, each count as likely as any other, by bracket groups."""
    for row in waiting_rows(board):
        text, length = board.text[row], 0
        text[:] = PAD
        numbers = setting.num_integers
        wanted = random_below(board.streams, row, numbers + 1)
        for token in target_of(board, row):
            text[length], written = token, 1
            if token > EQUALS:
                if random_below(board.streams, row, numbers) < wanted:
                    written = _expand(setting, board.streams, row, text[length:])
                    wanted -= 1
                numbers -= 1
            length += written
        board.length[row] = length


@inline
def _expand(setting: Setting, streams: Streams, row: int, out: Tokens) -> int:
    """Turn the number at `out[0]` into any one of the groups of its value. Return the length."""
    value, largest = out[0] - ID_OFFSET, setting.integer_size + 1
    opening = ID_OFFSET + largest + 1
    for _ in range(200):  # with N below 4, some numbers have no group
        form, a = random_below(streams, row, 4), random_number(setting, streams, row)
        if form == SUM:
            operator, b = PLUS, value - a
        elif form == NEGATED_SUM:
            operator, b = PLUS, value + a
        elif form == DIFFERENCE:
            operator, b = MINUS, a - value
        else:
            operator, b = TIMES, value // a if value % a == 0 else 0
        if SMALLEST <= b <= largest:
            out[0], out[1] = opening, MINUS
            at = 2 if form == NEGATED_SUM else 1
            out[at], out[at + 1], out[at + 2] = ID_OFFSET + a, operator, ID_OFFSET + b
            out[at + 3] = opening + 1
            return at + 4
    return 1


class EquationSimplification(ArithmeticTask):
    goal = "Replace each pair of brackets, with all that it holds, by its value."
    verifier_rule = SIMPLIFIED
    default_integer_size = 100
    designs = ("span", "general")
    brackets = True
    tokens_per_integer = 7
    corrupt = expand_numbers
