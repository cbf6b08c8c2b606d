"""Wrappers for the native vector environment, which needs Gymnasium 1.x."""

from typing import Any

import gymnasium as gym
from gymnasium.vector.utils import batch_space

from textedit_gym.arrays import Bools, Ints
from textedit_gym.envs.vector import EditVectorEnv
from textedit_gym.errors import InputError
from textedit_gym.game.flat import ActionList


class FlatActions(gym.vector.VectorWrapper):
    """A `Discrete` action for each copy, with exact masks. DONE is 0."""

    def __init__(self, env: gym.vector.VectorEnv[Any, Any, Any]) -> None:
        if not isinstance(env.unwrapped, EditVectorEnv):
            raise InputError("vector.FlatActions wraps a native textedit_gym vector environment")
        super().__init__(env)
        self._inner = env.unwrapped
        self.action_list = ActionList(self._inner.engine.game)
        self.single_action_space = gym.spaces.Discrete(len(self.action_list))
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def step(self, actions: Any) -> Any:
        return self.env.step(self.action_list.actions(actions, (self.num_envs,)))

    def action_masks(self) -> Bools:
        return self.action_list.masks(self._inner.engine.board)

    def expert_actions(self) -> Ints:
        return self.action_list.numbers(self._inner.expert_actions())

    def optimal_actions(self) -> list[Ints]:
        return [*map(self.action_list.numbers, self._inner.optimal_actions())]
