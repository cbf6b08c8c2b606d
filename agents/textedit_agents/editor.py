"""What can be played, scored and searched."""

from typing import Protocol

from textedit_gym.arrays import Floats, Ints
from textedit_gym.game.engine import Engine
from textedit_gym.game.game import Game


class Editor(Protocol):
    game: Game

    def propose(self, observations: Ints, count: int = 1) -> tuple[Ints, Floats]:
        """Up to `count` moves for each observation, the likeliest first, and their
        log-probabilities. A move is a list of splices: [observations, moves, splices, 3]."""


def look(editor: Editor, engine: Engine) -> Ints:
    """The observations, with unseen tokens told apart for an editor that `reads_text`."""
    return engine.reveal() if getattr(editor, "reads_text", False) else engine.observe()
