"""The layers that Muon trains, beside LSTMs."""

from typing import cast

from torch import Tensor, nn
from torch.nn import functional


class Hidden(nn.Linear):
    """A linear layer inside a network."""


class GatedBlock(nn.Module):
    """The residual block of the pointer and the splicer."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.expand = nn.Linear(width, 2 * width)
        self.dropout = nn.Dropout(dropout)
        self.contract = nn.Linear(width, width)

    def forward(self, hidden: Tensor) -> Tensor:
        value, gate = self.expand(self.norm(hidden)).chunk(2, dim=-1)
        return cast(Tensor, hidden + self.contract(self.dropout(value * functional.silu(gate))))
