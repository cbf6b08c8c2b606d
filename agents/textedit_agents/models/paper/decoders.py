"""Decoders: from an encoded text to a probability for each value of each slot."""

from abc import ABC, abstractmethod
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from textedit_agents.models.agent import NEVER
from textedit_agents.models.beams import Beam
from textedit_agents.models.paper.spellings import Slots


class Encoded(NamedTuple):
    vectors: Tensor  # [texts, positions, width]
    padding: Tensor  # [texts, positions]

    def take(self, rows: Tensor) -> "Encoded":
        return Encoded(self.vectors.index_select(0, rows), self.padding.index_select(0, rows))

    def attend(self, queries: Tensor) -> Tensor:
        scores = (queries @ self.vectors.mT).masked_fill(self.padding[:, None], NEVER)
        return scores.softmax(dim=-1) @ self.vectors  # [texts, queries, width]


class Decoder(nn.Module, ABC):
    """Its outputs are one vocabulary, in which each slot may only use its own range."""

    offsets: Tensor
    foreign: Tensor

    def __init__(self, slots: Slots, length: int, width: int, dropout: float) -> None:
        super().__init__()
        offsets, sizes = torch.tensor(slots.offsets), torch.tensor(slots.sizes)
        self.outputs = int((offsets + sizes).max())
        values = torch.arange(self.outputs) - offsets[:, None]
        self.register_buffer("offsets", offsets, False)
        self.register_buffer("foreign", (values < 0) | (values >= sizes[:, None]), False)

    @abstractmethod
    def forward(self, encoded: Encoded, truth: Tensor | None) -> Tensor:
        """Log-probabilities, [texts, slots, outputs]. `truth` has the true outputs, if known."""

    def likelihoods(self, encoded: Encoded, labels: Tensor, played: bool = False) -> Tensor:
        """D2 is cloned on the sum of its two stages, and `played` on that sum normalised."""
        truth = labels + self.offsets
        scores = self.forward(encoded, truth)
        if played:
            scores = scores.log_softmax(dim=-1)
        return scores.gather(2, truth[:, :, None])[:, :, 0]

    def best(self, encoded: Encoded, count: int) -> tuple[Tensor, Tensor]:
        beam = Beam.empty(encoded.padding)
        for slot in self.forward(encoded, None).log_softmax(dim=-1).unbind(dim=1):
            beam = beam.extend(slot[:, None], count)
        return self.labels_in(beam), beam.scores

    def normalise(self, logits: Tensor, slots: slice = slice(None)) -> Tensor:
        return logits.masked_fill(self.foreign[slots], NEVER).log_softmax(dim=-1)

    def labels_in(self, beam: Beam) -> Tensor:
        """A beam that is wider than the choice has foreign values, with the score NEVER."""
        return (beam.labels - self.offsets) * (beam.scores > NEVER / 2)[:, :, None]


class LinearDecoder(Decoder):
    """A linear map over the length axis gives each slot a vector, and another its logits."""

    def __init__(self, slots: Slots, length: int, width: int, dropout: float) -> None:
        super().__init__(slots, length, width, dropout)
        self.align = nn.Linear(length, len(slots.sizes))
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(width, self.outputs)

    def forward(self, encoded: Encoded, truth: Tensor | None) -> Tensor:
        return self.normalise(self.output(self.dropout(self.align(encoded.vectors.mT).mT)))


class AutoregressiveDecoder(Decoder):
    """An LSTM reads the slots so far, and its state attends over the encoding for the next."""

    def __init__(self, slots: Slots, length: int, width: int, dropout: float) -> None:
        super().__init__(slots, length, width, dropout)
        self.embedding = nn.Embedding(self.outputs + 1, width)  # the last begins a label
        self.dropout = nn.Dropout(dropout)
        self.bridge = nn.Linear(width, 2 * width)
        self.lstm = nn.LSTM(width, width, batch_first=True)
        self.query = nn.Linear(width, width)
        self.merge = nn.Linear(2 * width, width)
        self.output = nn.Linear(width, self.outputs)

    def forward(self, encoded: Encoded, truth: Tensor | None) -> Tensor:
        assert truth is not None, "without the truth, `best` decodes slot by slot"
        previous = functional.pad(truth[:, :-1], (1, 0), value=self.outputs)
        inputs = self._inputs(encoded, previous, slice(None))
        hidden, _ = self._advance(inputs, self._first_state(encoded))
        return self.normalise(self._logits(encoded, hidden))

    def best(self, encoded: Encoded, count: int) -> tuple[Tensor, Tensor]:
        beam, state = Beam.empty(encoded.padding), self._first_state(encoded)[:, None]
        previous = torch.full_like(beam.parents, self.outputs)
        for slot in range(len(self.offsets)):
            this = slice(slot, slot + 1)
            inputs = self._inputs(encoded, previous, this).flatten(0, 1)
            hidden, state = self._advance(inputs[:, None], state.flatten(0, 1))
            logits = self._logits(encoded, hidden.reshape(*previous.shape, -1))
            beam = beam.extend(self.normalise(logits, this), count)
            state = beam.inherit(state.reshape(*previous.shape, -1))
            previous = beam.labels[:, :, -1]
        return self.labels_in(beam), beam.scores

    def _first_state(self, encoded: Encoded) -> Tensor:
        present = ~encoded.padding[:, :, None]
        mean = (encoded.vectors * present).sum(dim=1) / present.sum(dim=1).clamp(min=1)
        return torch.tanh(self.bridge(mean))

    def _inputs(self, encoded: Encoded, previous: Tensor, slots: slice) -> Tensor:
        return cast(Tensor, self.embedding(previous))

    def _advance(self, inputs: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """A state is the LSTM's two vectors side by side."""
        halves = tuple(half[None].contiguous() for half in state.chunk(2, dim=1))
        hidden, halves = self.lstm(self.dropout(inputs), halves)
        return hidden, torch.cat(halves, dim=2)[0]

    def _logits(self, encoded: Encoded, hidden: Tensor) -> Tensor:
        both = torch.cat([hidden, encoded.attend(self.query(hidden))], dim=-1)
        return cast(Tensor, self.output(self.dropout(torch.tanh(self.merge(both)))))


class TagDecoder(AutoregressiveDecoder):
    """Each position has its own slots, and the LSTM is shown that position's vector for them."""

    def _inputs(self, encoded: Encoded, previous: Tensor, slots: slice) -> Tensor:
        count, length = len(self.offsets), encoded.vectors.shape[1]
        positions = torch.arange(count, device=previous.device)[slots] // (count // length)
        return super()._inputs(encoded, previous, slots) + encoded.vectors[:, positions]
