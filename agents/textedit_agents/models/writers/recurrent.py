"""The RNN of *Meaningful Learning*: a bidirectional LSTM, and an LSTM that attends over it."""

from typing import ClassVar

import torch
from torch import Tensor, nn

from textedit_agents.models.blocks import Hidden
from textedit_agents.models.writers.decoding import State
from textedit_agents.models.writers.recipes import presets
from textedit_agents.models.writers.writer import Writer, attention
from textedit_gym.game.game import Game


class BothWays(nn.Module):
    """A bidirectional LSTM whose backward half starts where a text ends, not where padding does."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(width, width // 2, batch_first=True)
        self.back = nn.LSTM(width, width // 2, batch_first=True)

    def forward(self, vectors: Tensor, present: Tensor) -> Tensor:
        places = torch.arange(present.shape[1], device=present.device)
        mirror = torch.where(present, present.sum(dim=1, keepdim=True) - 1 - places, places)

        def mirrored(values: Tensor) -> Tensor:
            return values.gather(1, mirror[:, :, None].expand_as(values))

        return torch.cat([self.ahead(vectors)[0], mirrored(self.back(mirrored(vectors))[0])], dim=2)


class Resumable(nn.Module):
    """An LSTM whose state is one tensor, and at first a summary of the source."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.bridge = Hidden(width, 2 * width)
        self.lstm = nn.LSTM(width, width, batch_first=True)

    def first_state(self, memory: Tensor, present: Tensor) -> Tensor:
        mean = (memory * present[:, :, None]).sum(dim=1) / present.sum(dim=1, keepdim=True)
        return torch.tanh(self.bridge(mean))

    def forward(self, inputs: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        halves = tuple(half[None].contiguous() for half in state.chunk(2, dim=1))
        hidden, halves = self.lstm(inputs, halves)
        return hidden, torch.cat(halves, dim=2)[0]


class Rnn(Writer):
    presets: ClassVar = presets({"width": 128}, {})

    def __init__(self, game: Game, width: int, dropout: float) -> None:
        super().__init__(game, width, dropout)
        self.encoder = BothWays(width)
        self.decoder = Resumable(width)
        self.query = Hidden(width, width)
        self.merge = Hidden(2 * width, width)

    def begin(self, sources: Tensor) -> State:
        ids, present = self.shown(sources)
        memory = self.encoder(self.dropout(self.words(ids)), present)
        first = self.decoder.first_state(memory, present)
        return {"memory": memory, "present": present, "lstm": first}

    def advance(self, previous: Tensor, state: State, position: int) -> tuple[Tensor, State]:
        hidden, lstm = self.decoder(self.dropout(self.embed_written(previous)), state["lstm"])
        weights = attention(self.query(hidden), state["memory"], state["present"]).softmax(dim=2)
        merged = self.merge(torch.cat([hidden, weights @ state["memory"]], dim=2))
        return self.dropout(torch.tanh(merged)), state | {"lstm": lstm}
