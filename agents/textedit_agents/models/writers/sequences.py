"""What models without recurrence need to know about order."""

import math

import torch
from torch import Tensor
from torch.nn import functional


def placed(vectors: Tensor, first: int = 0) -> Tensor:
    """With the sinusoids of their positions, from `first` on, added."""
    _, count, width = vectors.shape
    rates = torch.exp(torch.arange(0, width, 2, device=vectors.device) * -math.log(1e4) / width)
    angles = torch.arange(first, first + count, device=vectors.device)[:, None] * rates
    return vectors + torch.cat([angles.sin(), angles.cos()], dim=1)


def around(vectors: Tensor, present: Tensor, size: int) -> Tensor:
    """With zeros for padding and on both sides, so that each position has a window of this size."""
    return functional.pad(vectors * present[:, :, None], (0, 0, size // 2, size // 2))


def behind(vectors: Tensor, past: Tensor | None, size: int) -> tuple[Tensor, Tensor]:
    """After their past, so that each position ends a window of this size; and the next past."""
    if past is None:
        joined = functional.pad(vectors, (0, 0, size - 1, 0))
    else:
        joined = torch.cat([past, vectors], dim=1)
    return joined, joined[:, vectors.shape[1] :]
