"""Stable-Baselines3's PPO, a roll-out at a time, under our budget and schedule."""

from typing import Any, cast

import numpy as np
from stable_baselines3 import PPO
from stable_baselines3.common.logger import Logger

from textedit_agents.manifest import Manifest
from textedit_agents.models import Agent
from textedit_agents.sb3 import EditPolicy, EditVecEnv
from textedit_agents.training.checkpoint import copy_weights
from textedit_agents.training.learner import Progress, Weights, named_under, part_of
from textedit_agents.training.optimizer import Optimizer
from textedit_agents.training.rewarded import RewardLearner
from textedit_gym.game.streams import independent_streams
from textedit_gym.tasks.task import Task

_FIGURES = ("loss", "value_loss", "entropy_loss", "approx_kl", "clip_fraction")


class ProximalPolicy(RewardLearner):
    def __init__(self, manifest: Manifest, task: Task, agent: Agent) -> None:
        super().__init__(manifest, task, agent)
        options = dict(self.recipe.options)
        self.envs = EditVecEnv(
            task,
            options.pop("num_envs"),
            fresh=self.settings.fresh,
            reward=self.reward_name,
            curriculum=self.curriculum,
        )
        self.model = PPO(
            EditPolicy,
            self.envs,
            batch_size=self.recipe.batch_size,
            max_grad_norm=self.recipe.gradient_clip,
            stats_window_size=self.envs.num_envs * options["n_steps"],
            policy_kwargs={"agent": agent, "shared_critic": self.settings.init is None},
            device=agent.device,
            **options,
        )
        self.model.set_logger(Logger(None, []))
        self._policy = cast(EditPolicy, self.model.policy)
        self.optimizer = Optimizer(self._policy, self.recipe)
        self._policy.optimizer = cast(Any, self.optimizer)

    def begin(self, progress: Progress, quiet: bool) -> None:
        super().begin(progress, quiet)
        streams = independent_streams(self.envs.num_envs, self.settings.seed, progress.steps)
        self.envs.engine.board.streams[:] = streams

    def step(self, progress: Progress, learning_rate: float) -> dict[str, float]:
        model, steps = self.model, self.envs.num_envs * self.model.n_steps
        model.lr_schedule = lambda _: learning_rate
        # The library shuffles with NumPy's global generator, which belongs to our caller.
        theirs = np.random.get_state()  # noqa: NPY002
        np.random.seed(hash((self.settings.seed, progress.steps)) % 2**32)  # noqa: NPY002
        try:
            model.learn(steps, log_interval=cast(int, None), reset_num_timesteps=False)
        finally:
            np.random.set_state(theirs)  # noqa: NPY002
        assert model.ep_info_buffer is not None
        returns = [episode["r"] for episode in model.ep_info_buffer]
        model.ep_info_buffer.clear()
        figures = {name: float(model.logger.name_to_value[f"train/{name}"]) for name in _FIGURES}
        return figures | self.count(progress, len(returns), len(returns), steps, sum(returns))

    def state(self) -> Weights:
        return super().state() | named_under("critic", copy_weights(self._policy.critic))

    def restore(self, state: Weights) -> None:
        super().restore(state)
        self._policy.critic.load_state_dict(part_of(state, "critic"))
