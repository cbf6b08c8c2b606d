"""Stable-Baselines3: the batch engine as a `VecEnv`, and our networks and expert as policies."""

from textedit_agents.sb3.expert import ExpertPolicy
from textedit_agents.sb3.features import TokenFeatures
from textedit_agents.sb3.policy import EditPolicy
from textedit_agents.sb3.vec_env import EditVecEnv

__all__ = ["EditPolicy", "EditVecEnv", "ExpertPolicy", "TokenFeatures"]
