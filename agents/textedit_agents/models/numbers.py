"""Layers that know which tokens are numbers, and how large.

Each number is a point on several clocks, some of which run on its logarithm. The clock readings of
a sum, or of a product, are bilinear in those of its parts, so a layer that can multiply readings
can learn arithmetic that holds for numbers it never saw together.
"""

import math
from typing import cast

import torch
from torch import Tensor, nn

from textedit_gym.tasks.arithmetic.notation import is_number
from textedit_gym.text.vocabulary import Vocabulary

_MOST_DIGITS = 9  # a longer number is a name, such as a telephone's


def number_features(vocabulary: Vocabulary) -> tuple[Tensor, Tensor]:
    """Sizes, [ids, 3], and clock readings, [ids, sine and cosine, clocks]; 0 for non-numbers."""
    tokens = vocabulary.tokens
    values = [int(t) if is_number(t) and len(t) <= _MOST_DIGITS else -1 for t in tokens]
    value = torch.tensor([-1, *values, -1], dtype=torch.float64)[:, None]
    largest, present = max(2, *values), value >= 0
    logarithm, octaves = value.clamp(min=1).log(), 2 ** torch.arange(largest.bit_length())
    periods = torch.cat([torch.tensor([2, 3, 5, 7]), 4 * octaves[1:]])
    angles = torch.cat([2 * math.pi * value / periods, logarithm * octaves], dim=1)
    sizes = torch.cat([present, 2 * value / largest - 1, logarithm / math.log(largest)], dim=1)
    readings = torch.stack([angles.sin(), angles.cos()], dim=1)
    return (sizes * present).float(), (readings * present[:, None]).float()


class NumberEmbedding(nn.Module):
    """A table with a free vector for each token, plus a linear map of its number features."""

    features: Tensor

    def __init__(self, vocabulary: Vocabulary, width: int) -> None:
        super().__init__()
        sizes, readings = number_features(vocabulary)
        self.register_buffer("features", torch.cat([sizes, readings.flatten(1)], dim=1))
        self.project = nn.Linear(self.features.shape[1], width, bias=False)
        nn.init.normal_(self.project.weight, std=readings.shape[2] ** -0.5)
        # Numbers start from their features alone.
        self.free = nn.Parameter(torch.randn(len(vocabulary), width) * (1 - sizes[:, :1]))

    def forward(self) -> Tensor:
        return cast(Tensor, self.free + self.project(self.features))


class SizeEmbedding(nn.Module):
    """A table in which a number is a linear map of its size and of its logarithm.

    Without `free_numbers` that is all, so that there is nothing else to remember a number by.
    """

    sizes: Tensor

    def __init__(self, vocabulary: Vocabulary, width: int, free_numbers: bool) -> None:
        super().__init__()
        self.free_numbers = free_numbers
        self.register_buffer("sizes", number_features(vocabulary)[0])
        self.project = nn.Parameter(0.75 * torch.randn(3, width))
        self.free = nn.Parameter(torch.randn(len(vocabulary), width) * (1 - self.sizes[:, :1]))

    def forward(self) -> Tensor:
        free = self.free if self.free_numbers else self.free * (1 - self.sizes[:, :1])
        return free + self.sizes @ self.project


class BilinearHead(nn.Module):
    """Scores every token from the products of two tokens' clock readings.

    Which two tokens to attend to, and how to combine their readings, is learnt. An MLP can express
    the same, but with only a few hundred examples of an operator it memorises them instead.
    """

    readings: Tensor

    def __init__(self, vocabulary: Vocabulary, width: int, window: int) -> None:
        super().__init__()
        self.register_buffer("readings", number_features(vocabulary)[1])
        self.attend = nn.Linear(width, 2 * window)
        self.combine = nn.Linear(width, 2 * 4 * self.readings.shape[2])

    def forward(self, hidden: Tensor, window: Tensor) -> Tensor:
        table = self.readings.flatten(1)
        attention = self.attend(hidden).unflatten(1, (2, -1)).softmax(dim=-1)
        first, second = (attention @ table[window]).unflatten(2, (2, -1)).unbind(dim=1)
        products = (first[:, :, None] * second[:, None]).flatten(1, 2)  # [batch, 4, clocks]
        weights = self.combine(hidden).unflatten(1, (2, 4, -1))
        return cast(Tensor, (weights * products[:, None]).sum(dim=2).flatten(1) @ table.T)
