"""The state-action pairs that an agent is cloned from, epoch by epoch."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from textedit_agents.models import Agent
from textedit_agents.settings import Settings
from textedit_gym.demos import augment, demonstrate
from textedit_gym.errors import InputError
from textedit_gym.tasks.task import Task
from textedit_gym.text.texts import Pairs


class Epoch(NamedTuple):
    states: Tensor
    labels: Tensor
    batches: tuple[Tensor, ...]  # indices into both


class Examples:
    """An epoch depends only on the seed and its number, so a resumed run meets the same ones."""

    def __init__(self, task: Task, agent: Agent, settings: Settings, batch_size: int) -> None:
        self._task, self._agent, self._settings = task, agent, settings
        self._batch_size = batch_size
        self._fixed = None if settings.fresh else self._from(task.pairs("train"))

    def epoch(self, number: int) -> Epoch:
        seed = (self._settings.seed, number)
        states, labels = self._fixed or self._from(self._task.fresh_like("train", *seed))
        order = torch.from_numpy(np.random.default_rng(seed).permutation(len(states)))
        return Epoch(states, labels, torch.split(order.to(states.device), self._batch_size))

    def _from(self, pairs: Pairs) -> tuple[Tensor, Tensor]:
        game, device = self._task.game, self._agent.device
        if self._settings.augment:
            pairs = augment(game, pairs, seed=self._settings.seed)
        demonstrations = demonstrate(game, pairs)
        if not demonstrations.num_trajectories:
            raise InputError("no actions lead to any training target; try the general design")
        # Augmented trajectories soon run into each other: keep each state-action pair once.
        rows = np.hstack([demonstrations.states, demonstrations.actions], dtype=np.int32)
        _, kept = np.unique(rows.view(f"V{rows[0].nbytes}"), return_index=True)
        states = torch.from_numpy(demonstrations.states[kept]).long()
        labels = torch.from_numpy(self._agent.labels(demonstrations.actions[kept]))
        return states.to(device), labels.to(device)
