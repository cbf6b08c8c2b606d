"""The Gymnasium environment: the engine with a batch of one."""

from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from textedit_gym.arrays import Bools, Ints
from textedit_gym.curricula import Curriculum
from textedit_gym.envs import parts, rendering
from textedit_gym.game.board import ENDED, INVALID, WAITING
from textedit_gym.game.scripts import OUT_OF_REACH
from textedit_gym.rewards import Reward, RewardSpec
from textedit_gym.tasks.task import Task


class EditEnv(gym.Env[Ints, Ints]):
    """Edit a source text into one that the task's judge accepts, and say DONE.

    ## Actions
    A row of integers that spells one edit in the task's action design; all zeros is DONE. One that
    makes no sense changes nothing, uses up a step, and sets `info["invalid_action"]`.

    ## Observation
    The ids of the text's tokens, padded with zeros. It never holds the target.

    ## Rewards
    By default 1 for DONE on a text that the judge accepts, which also sets `info["is_success"]`.
    `reward` takes other names, sums of them, functions, and dictionaries of weights.

    ## Episode end
    DONE terminates it. Otherwise it is truncated after `max_steps` steps.

    ## Arguments
    `split` names the pairs to draw from, and `fresh` draws new ones instead. A `curriculum`
    changes what episodes start from. Other keywords go to the task.
    """

    metadata = rendering.METADATA

    def __init__(
        self,
        task: str | Task,
        split: str = "train",
        fresh: bool = False,
        reward: RewardSpec = "success",
        render_mode: str | None = None,
        curriculum: Curriculum | None = None,
        **arguments: Any,
    ) -> None:
        self.render_mode = rendering.checked_mode(render_mode)
        self.task = parts.resolve_task(task, arguments)
        self._choices = (split, fresh, reward)
        self.follow(curriculum)

    def follow(self, curriculum: Curriculum | None) -> None:
        """Set the game up under this curriculum. Wrappers that are already on would not notice."""
        (split, fresh, reward), task = self._choices, parts.resolve_task(self.task, {}, curriculum)
        self.reward = Reward(reward, task.game)
        self.engine = parts.build_engine(task, split, fresh, curriculum, None)
        self.task, self.curriculum, self.vocabulary = task, curriculum, task.game.vocabulary
        self.observation_space = parts.observation_space(self.engine.rules)
        self.action_space = parts.action_space(self.engine.rules)
        self._seeded = False
        self._by_outcome: list[float] = self.reward.by_outcome.tolist()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Ints, dict[str, Any]]:
        """Draw a pair, or take `options["source"]` and, if there is one, `options["target"]`."""
        if seed is not None or not self._seeded:
            super().reset(seed=seed)
            self.engine.seed(0, int(self.np_random.integers(2**63)) if seed is None else seed)
            self._seeded = True
        self.engine.reset(0, options)
        if self.render_mode == "human":
            self.render()
        return self.engine.observe(), {"is_success": False, "invalid_action": False}

    def step(self, action: Ints) -> tuple[Ints, float, bool, bool, dict[str, Any]]:
        if self.reward.terms:
            seen = self.reward.look(self.engine.board)
            outcome = self.engine.step(action)
            reward = self.reward.pay(self.engine.board, seen, outcome).item()
        else:
            outcome = self.engine.step(action)
            reward = self._by_outcome[outcome]
        if outcome & WAITING:
            if not outcome & ENDED:
                raise ResetNeeded("call reset() before step()")
            gym.logger.warn("The episode is over, so step() does nothing until you call reset().")
            outcome = outcome & ENDED | INVALID
        if self.render_mode == "human":
            self.render()
        terminated, truncated, info = parts.REPORTS[outcome]
        return self.engine.observe(), reward, terminated, truncated, info.copy()

    def render(self) -> Any:
        return rendering.render(self.engine, 0, self.render_mode)

    def observe(self) -> Ints:
        """The present observation, again."""
        return self.engine.observe()

    @property
    def text(self) -> str:
        return self.engine.text(0)

    @property
    def target(self) -> str | None:
        return self.engine.target(0)

    @property
    def distance(self) -> int | None:
        """The edits that the expert needs from here; None if the target is out of reach."""
        distance = int(self.engine.expert.advise(self.engine.board)[1][0])
        return None if distance == OUT_OF_REACH else distance

    @property
    def out_of_reach(self) -> bool:
        """Whether no actions lead to the target any more, or the episode has none."""
        return self.distance is None

    def expert_action(self) -> Ints:
        """The first action of a shortest way to the target; DONE there, or if there is no way."""
        action: Ints = self.engine.expert.advise(self.engine.board)[0][0]
        return action

    def optimal_actions(self) -> Ints:
        """Every action that is as good as the expert's, one per row."""
        return self.engine.expert.all_optimal_actions(self.engine.board)[1]

    def action_masks(self) -> Bools:
        """The usable values of every slot, end to end, as MaskablePPO takes them."""
        return self.engine.action_masks()

    def slot_masks(self) -> tuple[NDArray[np.int8], ...]:
        """The same masks, slot by slot, as `action_space.sample(mask=...)` takes them."""
        ends = np.cumsum(self.engine.slot_sizes[:-1])
        return tuple(np.split(self.action_masks().astype(np.int8), ends))
