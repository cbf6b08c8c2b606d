"""AOR, arithmetic operator restoration: `3 6 2 9 3` becomes `- 3 - 6 / 2 + 9 == 3`."""

from textedit_gym.game.board import Board, target_of, waiting_rows
from textedit_gym.jit import Kernel
from textedit_gym.tasks.arithmetic.generator import Setting
from textedit_gym.tasks.arithmetic.notation import EQUALS
from textedit_gym.tasks.arithmetic.task import ArithmeticTask
from textedit_gym.tasks.arithmetic.verifier import RESTORED
from textedit_gym.text.texts import Pairs, Texts
from textedit_gym.text.vocabulary import PAD


@Kernel
def remove_operators(board: Board, setting: Setting) -> None:
    for row in waiting_rows(board):
        text, length = board.text[row], 0
        text[:] = PAD
        for token in target_of(board, row):
            if token > EQUALS:
                text[length] = token
                length += 1
        board.length[row] = length


class OperatorRestoration(ArithmeticTask):
    goal = "Put operators among the numbers, to make a true equation that ends in '== n'."
    verifier_rule = RESTORED
    default_integer_size = 10
    designs = ("insert", "general")
    corrupt = remove_operators

    def giveaways(self, held_out: Pairs) -> list[Texts]:
        # Any true equation over a test source's numbers answers it.
        numbers = [[t for t in target if t > EQUALS] for target in held_out.targets.lists()]
        return [Texts.pack(numbers)]
