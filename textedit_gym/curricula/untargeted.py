"""Sources alone, for rewards that need no target."""

from functools import partial

from textedit_gym.game.board import Board
from textedit_gym.game.dealers import Dealer
from textedit_gym.game.game import Game
from textedit_gym.text.texts import ABSENT
from textedit_gym.text.vocabulary import PAD


class WithoutTargets:
    """Each target is erased as it is dealt, so that nothing can learn from it."""

    def dealer(self, game: Game, base: Dealer, rows: int) -> Dealer:
        return partial(_deal, base)


def _deal(base: Dealer, board: Board) -> None:
    base(board)
    board.target[:], board.target_length[:], board.vouched[:] = PAD, ABSENT, False
