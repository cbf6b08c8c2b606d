"""One number for an action."""

from typing import Any

import gymnasium as gym

from textedit_gym.arrays import Bools, Ints
from textedit_gym.game.flat import ActionList
from textedit_gym.wrappers.base import EditWrapper


class FlatActions(EditWrapper):
    """A `Discrete` action space, as DQN needs, with exact masks. DONE is 0."""

    def __init__(self, env: gym.Env[Any, Any]) -> None:
        super().__init__(env)
        self.require_slots()
        self.action_list = ActionList(self.engine.game)
        self.action_space = gym.spaces.Discrete(len(self.action_list))

    def step(self, action: int) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        return self.env.step(self.action_list.actions(action, ()))

    def action_masks(self) -> Bools:
        mask: Bools = self.action_list.masks(self.engine.board)[0]
        return mask

    def expert_action(self) -> int:
        return int(self.action_list.numbers(self.ask("expert_action")))

    def optimal_actions(self) -> Ints:
        return self.action_list.numbers(self.ask("optimal_actions"))
