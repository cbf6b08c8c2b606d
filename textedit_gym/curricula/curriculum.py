"""What an environment needs from a curriculum."""

from typing import Protocol, runtime_checkable

from textedit_gym.game.dealers import Dealer
from textedit_gym.game.game import Game


@runtime_checkable
class Curriculum(Protocol):
    def dealer(self, game: Game, base: Dealer, rows: int) -> Dealer:
        """The dealer for a board of so many rows, in place of `base`. A WAITING row's outcome
        still says how its last episode ended."""
