"""The batch engine as a `VecEnv`. It plays as `DummyVecEnv` over monitored single ones does."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.error import ResetNeeded
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from textedit_gym.arrays import Bools, Ints
from textedit_gym.curricula import Curriculum
from textedit_gym.envs import parts, rendering
from textedit_gym.errors import whole_number
from textedit_gym.game.board import ENDED
from textedit_gym.game.flat import ActionList
from textedit_gym.game.scripts import OUT_OF_REACH
from textedit_gym.rewards import Reward, RewardSpec
from textedit_gym.tasks.task import Task

_INFOS = np.array([info | {"TimeLimit.truncated": cut} for _, cut, info in parts.REPORTS])
_DONES = np.arange(len(_INFOS)) & ENDED != 0
_METHODS = ("action_masks", "expert_action", "optimal_actions", "observe", "render")
_SHARED = ("task", "vocabulary", "curriculum", "render_mode", "action_space", "observation_space")


class EditVecEnv(VecEnv):
    """`num_envs` copies of an environment, which take its arguments.

    `flat` gives the actions of `FlatActions`. `env_method` and `get_attr` answer for each copy as
    a single environment would.
    """

    def __init__(
        self,
        task: str | Task,
        num_envs: int = 256,
        split: str = "train",
        fresh: bool = False,
        reward: RewardSpec = "success",
        render_mode: str | None = None,
        curriculum: Curriculum | None = None,
        flat: bool = False,
        **arguments: Any,
    ) -> None:
        count = whole_number("num_envs", num_envs, 1, 1_000_000)
        self.render_mode = rendering.checked_mode(render_mode)
        self.task = parts.resolve_task(task, arguments, curriculum)
        self.vocabulary = self.task.game.vocabulary
        self.reward, self.curriculum = Reward(reward, self.task.game), curriculum
        self.engine = parts.build_engine(self.task, split, fresh, curriculum, count)
        self.engine.board.streams[:] = np.random.default_rng().integers(2**63, size=count)
        self.action_list = ActionList(self.task.game) if flat else None
        actions: gym.Space[Any] = parts.action_space(self.engine.rules)
        if self.action_list is not None:
            actions = gym.spaces.Discrete(len(self.action_list))
        super().__init__(count, parts.observation_space(self.engine.rules), actions)
        self._returns, self._born = np.zeros(count), time.time()
        self._actions: Any = None
        self._begun = False

    def reset(self) -> Ints:
        for row, seed in enumerate(self._seeds):
            if seed is not None:
                self.engine.seed(row, seed)
        self.engine.reset(np.array([not options for options in self._options]))
        for row, options in enumerate(self._options):
            if options:
                self.engine.reset(row, options)
        self._reset_seeds()
        self._reset_options()
        self._returns[:], self._begun = 0, True
        self.reset_infos = [parts.REPORTS[0][2].copy() for _ in range(self.num_envs)]
        return self.engine.observe()

    def step_async(self, actions: Any) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        engine, board, actions = self.engine, self.engine.board, self._actions
        if not self._begun:
            raise ResetNeeded("call reset() before step()")
        if self.action_list is not None:
            actions = self.action_list.actions(actions, (self.num_envs,))
        seen = self.reward.look(board)
        union = engine.step(actions)
        rewards = self.reward.pay(board, seen, union)
        self._returns += rewards
        # Each copy needs a dictionary of its own, since wrappers write into them.
        infos = [*map(dict.copy, _INFOS.take(board.outcome).tolist())]
        dones = _DONES.take(board.outcome)
        if union & ENDED:
            self._restart(dones, infos)
        return engine.observe(), rewards.astype(np.float32), dones, infos

    def _restart(self, dones: Bools, infos: list[dict[str, Any]]) -> None:
        board, rows = self.engine.board, dones.nonzero()[0]
        now = round(time.time() - self._born, 6)
        for row, observation, total, length in zip(
            rows.tolist(),
            self.engine.observe().take(rows, axis=0),
            self._returns[rows].round(6).tolist(),
            board.steps[rows].tolist(),
            strict=False,
        ):
            info = infos[row]
            info["terminal_observation"] = observation
            info["episode"] = {"r": total, "l": length, "t": now}
        self._returns[rows] = 0
        self.engine.reset(dones)

    def close(self) -> None:
        """There is nothing to release."""

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        if method_name not in _METHODS:
            raise AttributeError(f"a copy of EditVecEnv has only {', '.join(_METHODS)}")
        answers = getattr(self, f"_{method_name}")(*args, **kwargs)
        return [answers[row] for row in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        rows = self._get_indices(indices)
        if attr_name in _SHARED:
            return [getattr(self, attr_name) for _ in rows]
        if attr_name in _METHODS:
            return [self._method_of(row, attr_name) for row in rows]
        if attr_name in ("text", "target"):
            return [*map(getattr(self.engine, attr_name), rows)]
        if attr_name == "distance":
            distances = self.engine.expert.advise(self.engine.board)[1].tolist()
            return [None if distances[row] == OUT_OF_REACH else distances[row] for row in rows]
        raise AttributeError(f"a copy of EditVecEnv has no attribute {attr_name!r}")

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise AttributeError("the copies of EditVecEnv share one engine, and have nothing to set")

    def env_is_wrapped(
        self, wrapper_class: type[gym.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        """It reports episodes as `Monitor` does."""
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]

    def get_images(self) -> Sequence[Any]:
        return [rendering.as_picture(self.engine, row) for row in range(self.num_envs)]

    def _method_of(self, row: int, name: str) -> Callable[[], Any]:
        return lambda: self.env_method(name, indices=row)[0]

    def _observe(self) -> Ints:
        return self.engine.observe()

    def _render(self) -> list[Any]:
        return [rendering.render(self.engine, r, self.render_mode) for r in range(self.num_envs)]

    def _action_masks(self) -> Bools:
        if self.action_list is None:
            return self.engine.action_masks()
        return self.action_list.masks(self.engine.board)

    def _expert_action(self) -> Ints:
        return self._spelt(self.engine.expert.advise(self.engine.board)[0])

    def _optimal_actions(self) -> list[Ints]:
        return [*map(self._spelt, self.engine.expert.optimal_actions_by_row(self.engine.board))]

    def _spelt(self, actions: Ints) -> Ints:
        return actions if self.action_list is None else self.action_list.numbers(actions)
