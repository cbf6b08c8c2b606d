"""States with their labels, of which a state may have several."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from textedit_agents.models import Agent
from textedit_gym.arrays import Ints
from textedit_gym.game.engine import Engine


@dataclass(frozen=True, eq=False)
class Labelled:
    states: Ints
    labels: Ints  # those of one state after another
    counts: Ints  # how many each state has

    @classmethod
    def by_expert(cls, agent: Agent, engine: Engine, loss: str) -> "Labelled":
        """The engine's states, with the expert's own action or with all optimal ones."""
        if loss == "optimal":
            rows, actions = engine.expert.all_optimal_actions(engine.board)
            return cls(engine.observe(), agent.labels(actions), np.bincount(rows))
        return cls.single(engine.observe(), agent.labels(engine.expert.advise(engine.board)[0]))

    @classmethod
    def single(cls, states: Ints, labels: Ints) -> "Labelled":
        return cls(states, labels, np.ones(len(states), np.int64))

    @classmethod
    def joined(cls, parts: list["Labelled"]) -> "Labelled":
        arrays = ((part.states, part.labels, part.counts) for part in parts)
        return cls(*map(np.concatenate, zip(*arrays, strict=True)))

    def __len__(self) -> int:
        return len(self.states)

    @cached_property
    def owners(self) -> Ints:
        """The state of each label."""
        return np.arange(len(self)).repeat(self.counts)

    @cached_property
    def _starts(self) -> Ints:
        return np.cumsum(self.counts) - self.counts

    def take(self, rows: Ints) -> "Labelled":
        counts = self.counts[rows]
        shifts = self._starts[rows] - (np.cumsum(counts) - counts)
        labels = self.labels[shifts.repeat(counts) + np.arange(counts.sum())]
        return Labelled(self.states[rows], labels, counts)

    def likelihoods(self, agent: Agent) -> Tensor:
        arrays = (self.states, self.owners, self.labels)
        tensors = (torch.from_numpy(array).to(agent.device) for array in arrays)
        with agent.precision():
            return agent.likelihoods(*tensors)
