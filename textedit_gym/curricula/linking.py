"""Semantic linking: teach a new phrase through one that the agent knows."""

from typing import Any

import numpy as np

from textedit_gym.data.linking import Linking
from textedit_gym.data.links import Links
from textedit_gym.errors import whole_number
from textedit_gym.game.board import WAITING, Board
from textedit_gym.game.dealers import Dealer, LinkedDealer
from textedit_gym.game.game import Game
from textedit_gym.tasks.task import Task


class SemanticLinking:
    """Train pairs become prior knowledge and link samples, and the test asks for every variant.

    The first `after` episodes are of prior knowledge alone. Environments in one process may share a
    curriculum, and then share that count. `links` and the keywords are an environment's arguments
    of those names; without any, a task that is linked already stays as it is.
    """

    def __init__(self, links: Links | None = None, after: int = 0, **arguments: Any) -> None:
        self.linking = Linking.of(links, **arguments)
        self.after, self.episodes = whole_number("after", after, 0, 2**63 - 1), 0
        self.arguments = self.linking.arguments if links is not None or arguments else {}

    def linked(self, task: Task) -> Task:
        """The task with these links. Its vocabulary has the variants, so its spaces may differ."""
        return task.relinked(self.linking) if self.arguments or not task.link_samples else task

    def dealer(self, game: Game, base: Dealer, rows: int) -> Dealer:
        return _StagedDealer(self, base) if isinstance(base, LinkedDealer) else base


class _StagedDealer:
    def __init__(self, curriculum: SemanticLinking, base: LinkedDealer) -> None:
        self._curriculum, self._base = curriculum, base

    def __call__(self, board: Board) -> None:
        curriculum = self._curriculum
        is_early = curriculum.episodes < curriculum.after
        curriculum.episodes += int(np.count_nonzero(board.outcome & WAITING))
        (self._base.prior_knowledge if is_early else self._base.everything)(board)
