"""What the trainer and the player need from a model."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import torch
from torch import Tensor, nn

from textedit_gym.arrays import Ints
from textedit_gym.game.game import Game

NEVER = -1e9
"""The logit of what is masked out. It is finite, so that masking a whole row gives no NaN."""


@dataclass(frozen=True)
class Recipe:
    """How a model is optimised."""

    learning_rate: float
    batch_size: int = 256
    weight_decay: float = 0.0
    gradient_clip: float = 5.0
    restart_epochs: int | None = None  # the cosine's period; None stretches one over the budget
    patience: int | None = None  # stop after this many epochs without a better validation score


class Preset(NamedTuple):
    sizes: dict[str, Any]  # the model's keyword arguments
    recipe: Recipe


class Agent(nn.Module, ABC):
    """A network that sees observations, never targets, and proposes splices."""

    presets: ClassVar[dict[str, Preset]]

    def __init__(self, game: Game, **sizes: Any) -> None:
        super().__init__()
        self.game = game

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def labels(self, actions: Ints) -> Ints:
        """The expert's actions in the form that `loss` takes."""
        return actions

    @abstractmethod
    def loss(self, states: Tensor, labels: Tensor) -> Tensor: ...

    @abstractmethod
    def choose(self, states: Tensor) -> Ints:
        """The best list of splices for each state: [states, splices, 3]."""

    def propose(self, observations: Ints) -> Ints:
        self.eval()
        with torch.inference_mode():
            return self.choose(torch.from_numpy(observations).to(self.device))
