"""What the trainer and the player need from a model."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import copy
from typing import Any, ClassVar, NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from textedit_agents.devices import mixed_precision
from textedit_agents.models.beams import DRAW
from textedit_agents.recipes import Recipe
from textedit_gym.arrays import Floats, Ints, Tokens
from textedit_gym.demos import demonstrate
from textedit_gym.errors import InputError
from textedit_gym.game.game import Game
from textedit_gym.text.texts import Pairs

NEVER = -1e9
"""The logit of what is masked out. It is finite, so that masking a whole row gives no NaN."""

CHUNK = 512
"""How many states a network reads at once outside training."""

_LOGITS = 2**24  # in one chunk; this only binds with a wide beam over a large vocabulary

_Self = TypeVar("_Self", bound="Agent")


class Preset(NamedTuple):
    sizes: dict[str, Any]  # the model's keyword arguments
    recipe: Recipe


class Choices(NamedTuple):
    """What an agent may do in a batch of states, from one reading of them.

    `owners` names a state for each label, and may name one many times.
    """

    features: Tensor  # [states, positions, width]
    likelihoods: Callable[[Tensor, Tensor], Tensor]  # of owners and labels, for each slot
    best: Callable[[Tensor, int], tuple[Tensor, Tensor]]  # of owners and a count

    def draw(self, owners: Tensor) -> tuple[Tensor, Tensor]:
        """A random label for each owner, and its log-probability."""
        labels, scores = self.best(owners, DRAW)
        return labels[:, 0], scores[:, 0]

    def log_probabilities(self, owners: Tensor, labels: Tensor) -> Tensor:
        return self.likelihoods(owners, labels).sum(dim=1)


def every(states: Tensor) -> Tensor:
    """The owners that name each state once."""
    return torch.arange(len(states), device=states.device)


class Agent(nn.Module, ABC):
    """A network that sees observations, never targets, and proposes splices.

    What it predicts is a label: a row of slots in a form of its own, which spells some splices.
    """

    presets: ClassVar[dict[str, Preset]]
    fresh_presets: ClassVar[dict[str, Preset]] = {}  # in their place, where pairs never run out
    one_pass: ClassVar[bool] = False  # a label spells all of an episode's edits, not one action
    reads_text: ClassVar[bool] = False  # it reads a context, and how unseen tokens are spelt

    def __init__(self, game: Game, **sizes: Any) -> None:
        super().__init__()
        if game.rules.context_length and not self.reads_text:
            better = "linker" if game.writes else "tagger"
            raise InputError(f"{type(self).__name__} cannot read a context; try --agent {better}")
        self.game = game
        self.prefers_bfloat16 = False
        self.window = max(1, game.rules.max_length * 4 // 5)  # longer real text comes in pieces

    def forked(self: _Self) -> _Self:
        """The same network, on a fork of the vocabulary."""
        fork = copy(self)
        fork.game = self.game.forked()
        return fork

    @classmethod
    def grown(cls, sizes: dict[str, Any]) -> dict[str, Any]:
        """The sizes for going on from such a model on fresh pairs. Its weights must still fit."""
        return sizes

    def precision(self) -> torch.autocast:
        """The context to run the network in."""
        return mixed_precision(self.device, self.prefers_bfloat16)

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @abstractmethod
    def likelihoods(self, states: Tensor, owners: Tensor, labels: Tensor) -> Tensor:
        """Each slot's log-probability, [labels, slots]. Label `i` is for `states[owners[i]]`."""

    @abstractmethod
    def best(self, states: Tensor, count: int) -> tuple[Tensor, Tensor]:
        """Up to `count` likely labels for each state, the likeliest first, [states, count, slots],
        and their log-probabilities."""

    @abstractmethod
    def labels(self, actions: Ints) -> Ints:
        """The label of each of the game's actions."""

    @abstractmethod
    def splices(self, states: Ints, labels: Ints) -> Ints:
        """What each label does to its state: [labels, splices, 3]."""

    def choices(self, states: Tensor) -> Choices:
        """Only reinforcement learning needs this, and the next."""
        raise InputError(f"{type(self).__name__} has no choices(), so it cannot learn from rewards")

    def actions(self, labels: Ints) -> Ints:
        """The game's action for each label: the inverse of `labels`."""
        raise InputError(f"a label of {type(self).__name__} is not one of the game's actions")

    def steady(self) -> None:
        """Turn all noise off, so that a label is scored as it was drawn, but keep gradients."""
        self.eval()
        for module in self.modules():
            if isinstance(module, nn.LSTM):  # cuDNN has no backward pass outside training
                module.train().dropout = 0.0

    def examples(self, pairs: Pairs) -> tuple[Tokens, Ints]:
        """States, and the expert's label for each."""
        demonstrations = demonstrate(self.game, pairs)
        return demonstrations.states, self.labels(demonstrations.actions)

    def predict(self, states: Ints, count: int) -> tuple[Ints, Floats]:
        """`best`, on arrays of any length."""
        self.eval()
        size = max(1, min(CHUNK, _LOGITS // (count * len(self.game.vocabulary))))
        with torch.inference_mode(), self.precision():
            chunks = torch.split(torch.from_numpy(states).to(self.device), size)
            labels, scores = zip(*(self.best(chunk, count) for chunk in chunks), strict=True)
            return torch.cat(labels).cpu().numpy(), torch.cat(scores).cpu().double().numpy()

    def propose(self, observations: Ints, count: int = 1) -> tuple[Ints, Floats]:
        labels, scores = self.predict(observations, count)
        states = np.repeat(observations, scores.shape[1], axis=0)
        splices = self.splices(states, labels.reshape(scores.size, -1))
        return splices.reshape(*scores.shape, -1, 3), scores
