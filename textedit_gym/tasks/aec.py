"""AEC, arithmetic equation correction: `7 + - 5 - 5 == 2` becomes `7 + 5 - 5 - 5 == 2`."""

from textedit_gym.game.board import WAITING, Board, target_of, waiting_rows
from textedit_gym.game.dealers import table_dealer
from textedit_gym.game.edits import splice
from textedit_gym.game.streams import independent_streams, random_below
from textedit_gym.jit import Kernel
from textedit_gym.memory import write_padded
from textedit_gym.tasks.arithmetic.generator import Setting
from textedit_gym.tasks.arithmetic.notation import EQUALS, OVER, PLUS
from textedit_gym.tasks.arithmetic.task import ArithmeticTask
from textedit_gym.text.texts import Pairs, Texts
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
    goal = "Up to three tokens of this equation are wrong, missing or extra. Restore it."
    default_integer_size = 10
    designs = ("general",)
    extra_tokens = MOST_ERRORS
    corrupt = add_errors
    has_noise = True

    def noisy_sources(self, targets: Texts, *seed: int) -> Texts:
        roomy = self.game.rules._replace(max_length=self.game.rules.max_length + MOST_ERRORS)
        board = Board.empty(roomy, len(targets.lengths))
        table_dealer(Pairs.of(targets, targets), in_order=True)(board)
        board.streams[:] = independent_streams(len(board.streams), *seed)
        board.outcome[:] = WAITING
        add_errors.unchecked(board, self._generator.setting)
        outgrown = board.length > self.game.rules.max_length  # such a target gets no errors
        board.text[outgrown] = board.target[outgrown]
        board.length[outgrown] = board.target_length[outgrown]
        return Texts.unpad(board.text, board.length)
