"""Features for the library's own policies, which would take a token's id for a quantity."""

from typing import cast

import gymnasium as gym
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import Tensor, nn


class TokenFeatures(BaseFeaturesExtractor):
    """A learnt vector of `width` for each token, position after position."""

    def __init__(self, observation_space: gym.spaces.Box, width: int = 16) -> None:
        super().__init__(observation_space, observation_space.shape[0] * width)
        self.embedding = nn.Embedding(int(observation_space.high.max()) + 1, width)

    def forward(self, observations: Tensor) -> Tensor:
        return cast(Tensor, self.embedding(observations.long()).flatten(1))
