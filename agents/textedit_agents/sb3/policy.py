"""One of our networks as an actor-critic policy."""

from typing import Any, NoReturn

import gymnasium as gym
import torch
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from textedit_agents.models import Agent
from textedit_agents.models.agent import Choices, every
from textedit_gym.envs import parts
from textedit_gym.errors import InputError
from textedit_gym.text.vocabulary import PAD

_CRITIC_WIDTH = 64


class EditPolicy(ActorCriticPolicy):
    """Acts by `agent`, and trains it in place. Give it as `policy_kwargs={"agent": ...}`.

    The critic reads the agent's features. It trains them only if `shared_critic`, which helps an
    untrained agent; by default, a new critic's errors cannot undo what was cloned.
    """

    def __init__(
        self,
        observation_space: gym.Space[Any],
        action_space: gym.Space[Any],
        lr_schedule: Schedule = lambda _: 1e-3,
        agent: Agent | None = None,
        shared_critic: bool = False,
        **kwargs: Any,
    ) -> None:
        if not isinstance(agent, Agent):
            raise InputError("EditPolicy needs an agent, as in policy_kwargs={'agent': run.agent}")
        if agent.one_pass:
            raise InputError(f"{type(agent).__name__} makes all its edits at once, not by actions")
        ours = (parts.observation_space(agent.game.rules), parts.action_space(agent.game.rules))
        if (observation_space, action_space) != ours:
            raise InputError(
                f"the agent plays {ours[0]} by {ours[1]}, but the environment has "
                f"{observation_space} and {action_space}; give it the agent's arguments"
            )
        self.shared_critic = shared_critic
        vars(self)["_given"] = agent  # the base class calls `_build` before a module can be kept
        super().__init__(observation_space, action_space, lr_schedule, **kwargs)

    def _build(self, lr_schedule: Schedule) -> None:
        self.agent: Agent = vars(self).pop("_given")
        blank = torch.zeros(1, self.agent.game.rules.observation_length, device=self.agent.device)
        with torch.no_grad():
            width = self._read(blank)[1].shape[1]
        hidden = nn.Linear(width, _CRITIC_WIDTH)
        self.critic = nn.Sequential(
            nn.LayerNorm(width), hidden, nn.SiLU(), nn.Linear(_CRITIC_WIDTH, 1)
        )
        options = {"lr": lr_schedule(1), **self.optimizer_kwargs}
        self.optimizer = self.optimizer_class(self.parameters(), **options)

    def _get_constructor_parameters(self) -> dict[str, Any]:
        ours = {"agent": self.agent, "shared_critic": self.shared_critic}
        return super()._get_constructor_parameters() | ours

    def forward(self, obs: Tensor, deterministic: bool = False) -> tuple[Tensor, Tensor, Tensor]:
        choices, summary = self._read(obs)
        with self.agent.precision():
            if deterministic:
                labels, scores = (part[:, 0] for part in choices.best(every(obs), 1))
            else:
                labels, scores = choices.draw(every(obs))
        actions = torch.from_numpy(self.agent.actions(labels.cpu().numpy()))
        return actions.to(obs.device), self.critic(summary), scores

    def _predict(self, observation: Any, deterministic: bool = False) -> Tensor:
        return self.forward(observation, deterministic)[0]

    def evaluate_actions(self, obs: Any, actions: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The entropy is estimated from the given actions, since there are too many to list."""
        choices, summary = self._read(obs)
        labels = torch.from_numpy(self.agent.labels(actions.long().cpu().numpy()))
        with self.agent.precision():
            scores = choices.log_probabilities(every(summary), labels.to(summary.device))
        surprise = -scores.detach()
        # The second part is 0, and gives the estimate its gradient.
        entropy = surprise + (surprise - surprise.mean()) * (scores + surprise)
        return self.critic(summary), scores, entropy

    def predict_values(self, obs: Any) -> Tensor:
        values: Tensor = self.critic(self._read(obs)[1])
        return values

    def get_distribution(self, obs: Any) -> NoReturn:
        raise TypeError("an action's slots depend on each other; use evaluate_actions or forward")

    def _read(self, obs: Tensor) -> tuple[Choices, Tensor]:
        """The agent's choices, and the mean and the maximum of its features over each text."""
        states = obs.to(self.agent.device, torch.int64)
        self.agent.steady()
        with self.agent.precision():
            choices = self.agent.choices(states)
        present = (states != PAD)[:, :, None]
        features = choices.features if self.shared_critic else choices.features.detach()
        features = features.float() * present
        mean = features.sum(dim=1) / present.sum(dim=1).clamp(min=1)
        return choices, torch.cat([mean, features.amax(dim=1)], dim=1)
