"""What the training loop needs from an algorithm."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any

from torch import Tensor

from textedit_agents.editing import evaluate
from textedit_agents.manifest import Manifest
from textedit_agents.models import Agent
from textedit_agents.training.optimizer import Optimizer
from textedit_gym.tasks.task import Task
from textedit_gym.text.texts import Pairs

Weights = dict[str, Tensor]


@dataclass
class Progress:
    epoch: int = 0
    batch: int = 0  # within the epoch: the next batch, or under a reward, the episodes so far
    steps: int = 0
    samples: int = 0
    seconds: float = 0.0
    log: list[dict[str, Any]] = field(default_factory=list)
    slot_weights: list[float] = field(default_factory=lambda: [1.0])
    level: int | None = None  # the curriculum's
    # Since the last validation:
    loss_sum: float = 0.0
    reward_sum: float = 0.0
    episodes: int = 0


class Learner(ABC):
    """Improves an agent in place, a step at a time."""

    optimizer: Optimizer
    validations = 25  # in one run, at most

    def __init__(self, manifest: Manifest, task: Task, agent: Agent) -> None:
        self.settings, self.recipe, self.agent = manifest.settings, manifest.recipe, agent

    @abstractmethod
    def begin(self, progress: Progress, quiet: bool) -> None:
        """Get ready to go on from here."""

    @abstractmethod
    def step(self, progress: Progress, learning_rate: float) -> dict[str, float]:
        """Learn a little, count it in `progress`, and return figures for TensorBoard."""

    @abstractmethod
    def epochs(self, progress: Progress) -> float: ...

    @abstractmethod
    def report(self, progress: Progress) -> dict[str, float]:
        """For the log, how training has gone since the last report."""

    def spent(self, progress: Progress) -> float:
        """The share of the budget that is used up."""
        by_epochs = self.epochs(progress) / (self.settings.epochs or math.inf)
        by_time = progress.seconds / (60 * (self.settings.minutes or math.inf))
        return min(max(by_epochs, by_time), 1.0)

    def is_ready(self, progress: Progress) -> bool:
        """Whether the agent has met all that it is to learn, so that its weights may be kept."""
        return True

    def validate(self, agent: Agent, pairs: Pairs) -> tuple[dict[str, float], dict[str, float]]:
        """The agent's scores, and for the log, whatever was chosen by them."""
        return evaluate(agent, pairs), {}

    def state(self) -> Weights:
        """What a checkpoint needs beside the agent's weights and the progress."""
        return named_under("optimizer", self.optimizer.state())

    def restore(self, state: Weights) -> None:
        self.optimizer.restore(part_of(state, "optimizer"))


def mean_loss(progress: Progress) -> dict[str, float]:
    """Since the last report."""
    samples = progress.samples - (progress.log[-1]["samples"] if progress.log else 0)
    total, progress.loss_sum = progress.loss_sum, 0.0
    return {"loss": total / samples} if samples else {}


def named_under(prefix: str, tensors: Weights) -> Weights:
    return {f"{prefix}/{name}": tensor for name, tensor in tensors.items()}


def part_of(tensors: Weights, prefix: str) -> Weights:
    return {
        name.removeprefix(f"{prefix}/"): tensor.clone()
        for name, tensor in tensors.items()
        if name.startswith(f"{prefix}/")
    }
