"""The BiLSTM that all of the paper's agents read a text with."""

from typing import cast

from torch import Tensor, nn


class Encoder(nn.Module):
    def __init__(self, tokens: int, width: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.embedding = nn.Embedding(tokens, width)
        self.dropout = nn.Dropout(dropout)
        between = dropout if layers > 1 else 0.0
        self.lstm = nn.LSTM(
            width, width // 2, layers, batch_first=True, dropout=between, bidirectional=True
        )
        self._frozen = False

    def forward(self, states: Tensor) -> Tensor:
        return cast(Tensor, self.lstm(self.dropout(self.embedding(states)))[0])

    def freeze(self) -> None:
        """From now on it learns nothing, and drops nothing out."""
        self._frozen = True
        self.requires_grad_(False).eval()

    def train(self, mode: bool = True) -> "Encoder":
        return super().train(mode and not self._frozen)
