"""Behaviour cloning: fitting an agent to the expert's advice."""

import math
import sys
from dataclasses import fields
from os import PathLike

import torch

from textedit_agents.manifest import Manifest
from textedit_agents.models import Agent
from textedit_agents.models.text.tagger import Tagger
from textedit_agents.models.writers.writer import Writer
from textedit_agents.runs import Run
from textedit_agents.settings import Settings
from textedit_agents.training.examples import Examples
from textedit_agents.training.labelled import Labelled
from textedit_agents.training.learner import Learner, Progress, Weights, mean_loss, part_of
from textedit_agents.training.loop import fit
from textedit_agents.training.optimizer import Optimizer
from textedit_agents.training.slot_weights import slot_weights
from textedit_agents.training.tagging import Tagging
from textedit_gym.errors import InputError
from textedit_gym.tasks.task import Task

_ARRAYS = [array.name for array in fields(Labelled)]
_PRIOR, _LINKED = range(2)  # the levels of a staged run


def train(
    settings: Settings, folder: str | PathLike[str], device: str = "cpu", quiet: bool = False
) -> Run:
    """Clone the expert into a new run in `folder`, or go on with the same one there."""
    if settings.algorithm != "clone":
        raise InputError(f"{settings.algorithm} learns from a reward; use reinforcement.train")
    return fit(_cloning, settings, folder, device, quiet)


def _cloning(manifest: Manifest, task: Task, agent: Agent) -> Learner:
    return (Tagging if isinstance(agent, Tagger) else Cloning)(manifest, task, agent)


class Cloning(Learner):
    def __init__(self, manifest: Manifest, task: Task, agent: Agent) -> None:
        super().__init__(manifest, task, agent)
        self.examples = Examples(task, agent, self.settings, self.recipe)
        self.optimizer = Optimizer(agent, self.recipe)
        if isinstance(agent, Writer) and self.settings.minutes:  # an untrained one rambles on
            self.validations = min(self.validations, math.ceil(2 * self.settings.minutes))

    def begin(self, progress: Progress, quiet: bool) -> None:
        if not quiet and (count := self.examples.left_out):
            print(f"left out {count:,} pairs whose target the agent cannot reach", file=sys.stderr)
        if self.settings.staged and progress.level is None:
            progress.level = _PRIOR
        self._prepare(progress)

    def step(self, progress: Progress, learning_rate: float) -> dict[str, float]:
        batch = self._epoch.examples.take(self._epoch.batches[progress.batch])
        self.agent.train()
        # Each state counts once, and its labels share that weight evenly.
        shares = 1 / (len(batch) * batch.counts[batch.owners, None])
        weights = torch.from_numpy(shares * progress.slot_weights).float().to(self.agent.device)
        loss = -(batch.likelihoods(self.agent) * weights).mean(dim=1).sum()
        self.optimizer.descend(loss, learning_rate)
        progress.loss_sum += loss.item() * len(batch)
        progress.batch += 1
        progress.samples += len(batch)
        if progress.batch == len(self._epoch.batches):
            self._next_epoch(progress)
        if progress.level == _PRIOR and self.spent(progress) >= 0.5:
            progress.level, progress.batch = _LINKED, 0
            progress.epoch -= progress.epoch == self.settings.epochs  # the links get one at least
            self.examples.rounds.pop(progress.epoch, None)
            self._prepare(progress)
        return {"loss": loss.item()}

    def epochs(self, progress: Progress) -> float:
        return progress.epoch + progress.batch / len(self._epoch.batches)

    def is_ready(self, progress: Progress) -> bool:
        return not self.settings.staged or self.spent(progress) >= 0.75

    def report(self, progress: Progress) -> dict[str, float]:
        return mean_loss(progress)

    def state(self) -> Weights:
        """The roll-outs are kept too, since earlier weights played them."""
        return super().state() | {
            f"rounds/{number}/{key}": torch.from_numpy(getattr(examples, key)).int()
            for number, examples in self.examples.rounds.items()
            for key in _ARRAYS
        }

    def restore(self, state: Weights) -> None:
        super().restore(state)
        rounds = part_of(state, "rounds")
        for number in {int(name.partition("/")[0]) for name in rounds}:
            arrays = (rounds[f"{number}/{key}"].long().numpy() for key in _ARRAYS)
            self.examples.rounds[number] = Labelled(*arrays)

    def _next_epoch(self, progress: Progress) -> None:
        if self.recipe.slot_weights:
            progress.slot_weights = slot_weights(self.agent, self._epoch)
        progress.epoch, progress.batch = progress.epoch + 1, 0
        if progress.epoch != self.settings.epochs:  # else nothing more will be trained on
            self._prepare(progress)

    def _prepare(self, progress: Progress) -> None:
        self._epoch = self.examples.epoch(progress.epoch, progress.level == _PRIOR)
