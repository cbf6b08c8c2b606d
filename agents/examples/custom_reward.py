"""Rewards of your own, one text at a time and in batches, summed with a built-in one."""

from typing import Any

import gymnasium as gym
import numpy as np

from textedit_gym.arrays import Floats, Tokens
from textedit_gym.rewards import batched


def no_division(text: str, done: bool) -> bool:
    return done and "/" not in text


@batched
def tokens_added(before_ids: Tokens, text_ids: Tokens) -> Floats:
    added: Floats = np.count_nonzero(text_ids, axis=1) - np.count_nonzero(before_ids, axis=1)
    return added


reward = {"verifier": 1.0, no_division: 0.2, tokens_added: -0.01}
envs: Any = gym.make_vec("AOR-v0", 256, reward=reward)
envs.reset(seed=0)
playing, returns = np.ones(envs.num_envs, bool), np.zeros(envs.num_envs)
while playing.any():
    _, rewards, terminated, truncated, _ = envs.step(envs.expert_actions())
    returns += rewards * playing  # only each copy's first episode counts
    playing &= ~(terminated | truncated)
print(f"the expert earns {returns.mean():.3f} on average")
