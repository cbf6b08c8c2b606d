"""Episodes of one length, whose end tells GAIL and AIRL nothing about the reward."""

from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.error import ResetNeeded

from textedit_gym.errors import InputError
from textedit_gym.wrappers.base import EditWrapper


class FixedHorizon(EditWrapper):
    """Every episode lasts the environment's `max_steps`, and is then truncated.

    From DONE on, the observation is all padding, and actions do nothing and earn nothing.
    """

    def __init__(self, env: gym.Env[Any, Any]) -> None:
        super().__init__(env)
        if not isinstance(env.observation_space, gym.spaces.Box):
            raise InputError("FixedHorizon needs token ids as observations, so apply it first")
        self._steps_left = 0
        self._final: dict[str, Any] | None = None  # the info of the step that said DONE

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        first = self.env.reset(seed=seed, options=options)
        self._steps_left, self._final = self.engine.rules.max_steps, None
        return first

    def step(self, action: Any) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        if not self._steps_left:
            raise ResetNeeded("call reset() before step()")
        reward: Any = 0.0
        if self._final is None:
            observation, reward, terminated, _, info = self.env.step(action)
            self._final = info if terminated else None
        self._steps_left -= 1
        if self._final is not None:
            observation, info = (
                np.zeros(self.engine.rules.observation_length, np.int64),
                self._final,
            )
            if self._steps_left:  # what an inner monitor adds belongs to the episode's last step
                info = {name: info[name] for name in ("is_success", "invalid_action")}
        return observation, reward, False, not self._steps_left, info

    def expert_action(self) -> Any:
        return self.ask("expert_action") * (self._final is None)

    def optimal_actions(self) -> Any:
        actions = self.ask("optimal_actions")
        return actions if self._final is None else actions[:1] * 0

    def action_masks(self) -> Any:
        return self.ask("action_masks")
