"""The native vector environment. It plays exactly as `SyncVectorEnv` over single ones does."""

from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector.utils import batch_space

from textedit_gym.arrays import Bools, Flags, Floats, Ints
from textedit_gym.curricula import Curriculum
from textedit_gym.envs import parts, rendering
from textedit_gym.errors import InputError, one_of, whole_number
from textedit_gym.game.board import ENDED, INVALID, SUCCESS, TERMINATED, TRUNCATED, WAITING
from textedit_gym.game.scripts import OUT_OF_REACH
from textedit_gym.rewards import Reward, RewardSpec
from textedit_gym.tasks.task import Task

_REPORTED = np.array([[TERMINATED], [TRUNCATED], [SUCCESS], [INVALID]], np.uint8)


class EditVectorEnv(gym.vector.VectorEnv[Ints, Ints, Any]):
    """`num_envs` copies of `EditEnv` in one engine. It also takes Gymnasium's `autoreset_mode`."""

    metadata = rendering.METADATA

    def __init__(
        self,
        task: str | Task,
        num_envs: int = 1,
        split: str = "train",
        fresh: bool = False,
        reward: RewardSpec = "success",
        render_mode: str | None = None,
        autoreset_mode: "gym.vector.AutoresetMode | str" = "NextStep",
        curriculum: Curriculum | None = None,
        **arguments: Any,
    ) -> None:
        self.num_envs = whole_number("num_envs", num_envs, 1, 10_000_000)
        self.render_mode = rendering.checked_mode(render_mode)
        mode = getattr(autoreset_mode, "value", autoreset_mode)
        self._autoreset = one_of("autoreset_mode", mode, ("NextStep", "SameStep", "Disabled"))
        as_enum = getattr(gym.vector, "AutoresetMode", str)  # Gymnasium 1.0 has no such type
        self.metadata = {**self.metadata, "autoreset_mode": as_enum(mode)}
        self.task = parts.resolve_task(task, arguments, curriculum)
        self.reward, self.curriculum = Reward(reward, self.task.game), curriculum
        self.vocabulary = self.task.game.vocabulary
        self.engine = parts.build_engine(self.task, split, fresh, curriculum, self.num_envs)
        self.engine.board.streams[:] = self.np_random.integers(2**63, size=self.num_envs)
        self.single_observation_space = parts.observation_space(self.engine.rules)
        self.single_action_space = parts.action_space(self.engine.rules)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._everyone = np.ones(self.num_envs, np.bool_)
        self._begun = False

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Ints, dict[str, Any]]:
        """Copy `i` gets `seed + i`. `options["reset_mask"]` picks the copies to reset."""
        options = dict(options or {})
        rows = np.asarray(options.pop("reset_mask", self._everyone))
        if rows.shape != (self.num_envs,) or rows.dtype != np.bool_:
            raise InputError(f"reset_mask must be a boolean array of shape ({self.num_envs},)")
        if not self._begun and not rows.all():
            raise ResetNeeded("the first reset() must reset every copy")
        if seed is not None:
            self._seed(seed, rows)
        self.engine.reset(rows, options)
        self._begun = True
        nobody = np.zeros((2, self.num_envs), np.bool_)
        return self.engine.observe(), _info(nobody[0], nobody[1], rows)

    def step(self, actions: Ints) -> tuple[Ints, Floats, Bools, Bools, dict[str, Any]]:
        engine, outcome = self.engine, self.engine.board.outcome
        if not self._begun:
            raise ResetNeeded("call reset() before step()")
        if self._autoreset == "Disabled" and (outcome & ENDED).any():
            raise ResetNeeded("reset the finished copies with options={'reset_mask': ...} first")
        seen = self.reward.look(engine.board)
        union = engine.step(actions)
        rewards = self.reward.pay(engine.board, seen, union)
        if union & WAITING:
            engine.dealer(engine.board)
        terminated, truncated, success, invalid = _unpack(outcome)
        info = _info(success, invalid, self._everyone)
        if self._autoreset == "SameStep" and union & ENDED:
            info = self._restart(terminated | truncated, success, invalid)
        if self.render_mode == "human":
            self.render()
        return engine.observe(), rewards, terminated, truncated, info

    def render(self) -> Any:
        rows = range(self.num_envs)
        return tuple(rendering.render(self.engine, row, self.render_mode) for row in rows)

    @property
    def texts(self) -> list[str]:
        return self.engine.texts()

    @property
    def targets(self) -> list[str | None]:
        return [self.engine.target(row) for row in range(self.num_envs)]

    @property
    def distances(self) -> Ints:
        """The edits that the expert needs in each copy; -1 where the target is out of reach."""
        return self.engine.expert.advise(self.engine.board)[1]

    @property
    def out_of_reach(self) -> Bools:
        return np.equal(self.distances, OUT_OF_REACH)

    def expert_actions(self) -> Ints:
        return self.engine.expert.advise(self.engine.board)[0]

    def optimal_actions(self) -> list[Ints]:
        return self.engine.expert.optimal_actions_by_row(self.engine.board)

    def action_masks(self) -> Bools:
        return self.engine.action_masks()

    def _seed(self, seed: int | Sequence[int | None], rows: Bools) -> None:
        if not isinstance(seed, Sequence):
            super().reset(seed=seed)
            self.engine.seed(rows, seed)
            self.engine.board.streams[rows] += np.flatnonzero(rows).astype(np.uint64)
            return
        if len(seed) != self.num_envs:
            raise InputError(f"there are {self.num_envs} copies but {len(seed)} seeds")
        for row, value in enumerate(seed):
            if rows[row] and value is not None:
                self.engine.seed(row, int(value))

    def _restart(self, ended: Bools, success: Bools, invalid: Bools) -> dict[str, Any]:
        """Reset the finished copies at once, and report their last step under `final_*`."""
        final = np.full(self.num_envs, None, object)
        final[ended] = np.fromiter(self.engine.observe()[ended], object)
        self.engine.reset(ended)
        return _info(success & ~ended, invalid & ~ended, self._everyone) | {
            "final_obs": final,
            "_final_obs": ended.copy(),
            "final_info": _info(success & ended, invalid & ended, ended),
            "_final_info": ended.copy(),
        }


def _unpack(outcome: Flags) -> tuple[Bools, Bools, Bools, Bools]:
    flags = (outcome & _REPORTED).astype(np.bool_)
    return flags[0], flags[1], flags[2], flags[3]


def _info(success: Bools, invalid: Bools, rows: Bools) -> dict[str, Any]:
    return {
        "is_success": success,
        "_is_success": rows.copy(),
        "invalid_action": invalid,
        "_invalid_action": rows.copy(),
    }
