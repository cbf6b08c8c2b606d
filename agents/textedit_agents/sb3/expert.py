"""The expert as a policy."""

from typing import Any

import numpy as np
import torch
from stable_baselines3.common.policies import BasePolicy
from stable_baselines3.common.vec_env import VecEnv
from torch import Tensor

from textedit_gym.errors import InputError


class ExpertPolicy(BasePolicy):
    """An observation does not hold the target, so this asks `envs`, and can only play there."""

    def __init__(self, envs: VecEnv) -> None:
        super().__init__(envs.observation_space, envs.action_space)
        self.envs = envs

    def forward(self, observation: Tensor) -> Tensor:
        return self._predict(observation)

    def _predict(self, observation: Any, deterministic: bool = False) -> Tensor:
        shown, theirs = observation.numpy(), np.stack(self.envs.env_method("observe"))
        # Under a fixed horizon, a finished game shows only padding.
        if shown.shape != theirs.shape or (shown != theirs)[shown.any(axis=1)].any():
            raise InputError("the expert can only advise on its own environments' present texts")
        return torch.from_numpy(np.stack(self.envs.env_method("expert_action")))
