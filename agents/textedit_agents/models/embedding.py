"""Token vectors that know which tokens are numbers, and how large."""

import math
from typing import cast

import torch
from torch import Tensor, nn

from textedit_gym.tasks.arithmetic.notation import is_number
from textedit_gym.text.vocabulary import Vocabulary


def number_features(vocabulary: Vocabulary) -> Tensor:
    """[ids, features]: each number's size, and its phase on several clocks; zeros for the rest.

    A sum's phases are products of its terms' phases, and on the clocks that run on the logarithm
    so are a product's. Gated layers can learn that for numbers that they never saw together.
    """
    values = [int(token) if is_number(token) else -1 for token in vocabulary.tokens]
    value = torch.tensor([-1, *values, -1], dtype=torch.float64)[:, None]
    largest = max(2, *values)
    logarithm = value.clamp(min=1).log()
    periods = torch.tensor([2, 3, 5, 7, *(2**k for k in range(3, largest.bit_length() + 2))])
    phases = torch.cat([2 * math.pi * value / periods, logarithm * 2 ** torch.arange(5)], dim=1)
    sizes = [torch.ones_like(value), 2 * value / largest - 1, logarithm / math.log(largest)]
    return (torch.cat([*sizes, phases.sin(), phases.cos()], dim=1) * (value >= 0)).float()


class NumberEmbedding(nn.Module):
    """A table with a free vector for each token, plus a linear map of its number features."""

    def __init__(self, vocabulary: Vocabulary, width: int) -> None:
        super().__init__()
        features = number_features(vocabulary)
        self.register_buffer("features", features)
        self.project = nn.Linear(features.shape[1], width, bias=False)
        nn.init.normal_(self.project.weight, std=(features.shape[1] / 2) ** -0.5)
        # Numbers start from their features alone, which is what carries over to unseen sums.
        self.free = nn.Parameter(torch.randn(len(vocabulary), width) * (1 - features[:, :1]))

    def forward(self) -> Tensor:
        return cast(Tensor, self.free + self.project(self.features))
