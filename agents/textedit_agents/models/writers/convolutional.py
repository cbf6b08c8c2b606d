"""The CNN of *Meaningful Learning*: gated convolutions with attention in each decoder layer, after
Gehring et al. (2017)."""

import math
from typing import ClassVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from textedit_agents.models.blocks import Hidden
from textedit_agents.models.writers.decoding import State
from textedit_agents.models.writers.recipes import presets
from textedit_agents.models.writers.sequences import around, behind, placed
from textedit_agents.models.writers.writer import Writer, attention
from textedit_gym.game.game import Game

_HALF = math.sqrt(0.5)  # keeps the variance of a sum of two


class _GatedConvolution(nn.Module):
    def __init__(self, width: int, kernel: int) -> None:
        super().__init__()
        self.kernel = kernel
        self.mix = Hidden(kernel * width, 2 * width)

    def forward(self, padded: Tensor) -> Tensor:
        count = padded.shape[1] - self.kernel + 1
        windows = torch.cat([padded[:, i : i + count] for i in range(self.kernel)], dim=2)
        return functional.glu(self.mix(windows))


class Cnn(Writer):
    presets: ClassVar = presets(
        {"width": 64, "layers": 4, "kernel": 5}, {"layers": 10, "kernel": 3}
    )

    def __init__(self, game: Game, width: int, layers: int, kernel: int, dropout: float) -> None:
        super().__init__(game, width, dropout)
        self.kernel = kernel
        self.encoder = nn.ModuleList(_GatedConvolution(width, kernel) for _ in range(layers))
        self.decoder = nn.ModuleList(_GatedConvolution(width, kernel) for _ in range(layers))
        self.into_encoder, self.out_of_encoder = Hidden(width, width), Hidden(width, width)
        self.into_decoder, self.out_of_decoder = Hidden(width, width), Hidden(width, width)
        self.query, self.answer = Hidden(width, width), Hidden(width, width)

    def begin(self, sources: Tensor) -> State:
        ids, present = self.shown(sources)
        embedded = self.dropout(placed(self.words(ids)))
        hidden = self.into_encoder(embedded)
        for layer in self.encoder:
            hidden = (hidden + layer(around(self.dropout(hidden), present, self.kernel))) * _HALF
        keys = self.out_of_encoder(hidden)
        return {"keys": keys, "values": ((keys + embedded) * _HALF).to(keys), "present": present}

    def advance(self, previous: Tensor, state: State, position: int) -> tuple[Tensor, State]:
        embedded = self.dropout(placed(self.embed_written(previous), position))
        hidden, state = self.into_decoder(embedded), dict(state)
        for name, layer in self.decoder.named_children():
            padded, state[name] = behind(self.dropout(hidden), state.get(name), self.kernel)
            mixed = layer(padded)
            queries = (self.query(mixed) + embedded) * _HALF
            weights = attention(queries, state["keys"], state["present"]).softmax(dim=2)
            hidden = (hidden + (mixed + self.answer(weights @ state["values"])) * _HALF) * _HALF
        return self.dropout(self.out_of_decoder(hidden)), state
