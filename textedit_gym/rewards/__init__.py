"""What a step pays: rewards by name, a user's functions, and weighted sums of both."""

from textedit_gym.rewards.functions import batched
from textedit_gym.rewards.names import register_reward
from textedit_gym.rewards.reward import Reward, RewardSpec

__all__ = ["Reward", "RewardSpec", "batched", "register_reward"]
