"""D2, the paper's non-autoregressive dual decoder, and the two ablations that it builds on."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from textedit_agents.models.paper.decoders import Decoder, Encoded
from textedit_agents.models.paper.spellings import Slots

State = tuple[Tensor, Tensor]

_TEACHER_FORCING = 0.5


class Stage(nn.Module):
    """Attention over the encoding, one LSTM layer and an output layer, for all slots at once."""

    def __init__(self, outputs: int, width: int, dropout: float) -> None:
        super().__init__()
        self.query = nn.Linear(width, width)
        self.dropout = nn.Dropout(dropout)
        self.lstm = nn.LSTM(2 * width, width, batch_first=True)
        self.output = nn.Linear(width, outputs)

    def forward(
        self, inputs: Tensor, encoded: Encoded, state: State | None = None
    ) -> tuple[Tensor, State]:
        both = torch.cat([inputs, encoded.attend(self.query(inputs))], dim=-1)
        hidden, final = self.lstm(self.dropout(both), state)
        return self.output(hidden), final


class SingleDecoder(Decoder):
    """Decoder0: one stage reads the encoding, shortened to one vector for each slot."""

    def __init__(self, slots: Slots, length: int, width: int, dropout: float) -> None:
        super().__init__(slots, length, width, dropout)
        self.align = nn.Linear(length, len(slots.sizes))
        self.first = Stage(self.outputs, width, dropout)

    def forward(self, encoded: Encoded, truth: Tensor | None) -> Tensor:
        return self.guess(encoded)[0]

    def guess(self, encoded: Encoded) -> tuple[Tensor, State]:
        logits, state = self.first(self.align(encoded.vectors.mT).mT, encoded)
        return self.normalise(logits), state


class SharedDualDecoder(SingleDecoder):
    """Shared D2: the stage runs again on its own guesses, and the log-probabilities add up."""

    def __init__(self, slots: Slots, length: int, width: int, dropout: float) -> None:
        super().__init__(slots, length, width, dropout)
        self.guess_embedding = nn.Embedding(self.outputs + 1, width)  # the last begins a label

    @property
    def reviser(self) -> Stage:
        return self.first

    def forward(self, encoded: Encoded, truth: Tensor | None) -> Tensor:
        first, state = self.guess(encoded)
        guess = first.argmax(dim=-1)
        if truth is not None and self.training:
            forced = torch.rand(guess.shape, device=guess.device) < _TEACHER_FORCING
            guess = torch.where(forced, truth, guess)
        shifted = functional.pad(guess[:, :-1], (1, 0), value=self.outputs)
        logits, _ = self.reviser(self.guess_embedding(shifted), encoded, state)
        return first + self.normalise(logits)


class DualDecoder(SharedDualDecoder):
    """D2: the second stage has weights of its own."""

    def __init__(self, slots: Slots, length: int, width: int, dropout: float) -> None:
        super().__init__(slots, length, width, dropout)
        self.second = Stage(self.outputs, width, dropout)

    @property
    def reviser(self) -> Stage:
        return self.second
