"""D2, the paper's non-autoregressive agent: a BiLSTM encoder under two decoders."""

from itertools import accumulate
from typing import ClassVar, cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from textedit_agents.models.agent import NEVER, Agent, Preset, Recipe
from textedit_gym.arrays import Ints
from textedit_gym.game.designs import slot_sizes
from textedit_gym.game.game import Game
from textedit_gym.text.vocabulary import PAD

State = tuple[Tensor, Tensor]

_TEACHER_FORCING = 0.5


class Encoder(nn.Module):
    def __init__(self, tokens: int, width: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.embedding = nn.Embedding(tokens, width)
        self.dropout = nn.Dropout(dropout)
        self.lstm = nn.LSTM(
            width, width // 2, layers, batch_first=True, dropout=dropout, bidirectional=True
        )

    def forward(self, states: Tensor) -> Tensor:
        return cast(Tensor, self.lstm(self.dropout(self.embedding(states)))[0])


class Decoder(nn.Module):
    """Attention over the encoding, one LSTM layer and an output layer, for all slots at once."""

    def __init__(self, outputs: int, width: int, dropout: float) -> None:
        super().__init__()
        self.query = nn.Linear(width, width)
        self.dropout = nn.Dropout(dropout)
        self.lstm = nn.LSTM(2 * width, width, batch_first=True)
        self.output = nn.Linear(width, outputs)

    def forward(
        self, inputs: Tensor, encoding: Tensor, padding: Tensor, state: State | None = None
    ) -> tuple[Tensor, State]:
        scores = (self.query(inputs) @ encoding.mT).masked_fill(padding[:, None], NEVER)
        attended = scores.softmax(dim=-1) @ encoding  # [batch, slots, width]
        hidden, final = self.lstm(self.dropout(torch.cat([inputs, attended], dim=-1)), state)
        return self.output(hidden), final


class DualDecoder(Agent):
    presets: ClassVar[dict[str, Preset]] = {
        "laptop": Preset(
            {"width": 96, "layers": 2, "dropout": 0.0, "initial_std": None},
            Recipe(learning_rate=1.5e-2, batch_size=128, weight_decay=0.1),
        ),
        "paper": Preset(
            {"width": 512, "layers": 4, "dropout": 0.5, "initial_std": 0.01},
            Recipe(learning_rate=1e-3, restart_epochs=32, patience=512),
        ),
    }

    offsets: Tensor
    foreign: Tensor

    def __init__(
        self, game: Game, width: int, layers: int, dropout: float, initial_std: float | None
    ) -> None:
        super().__init__(game)
        # The decoders share one output vocabulary, in which each slot has its own range.
        sizes = slot_sizes(game.rules)
        owner = torch.arange(len(sizes)).repeat_interleave(torch.tensor(sizes))
        self.register_buffer("offsets", torch.tensor([0, *accumulate(sizes[:-1])]), False)
        self.register_buffer("foreign", owner != torch.arange(len(sizes))[:, None], False)
        self.begin = sum(sizes)

        self.encoder = Encoder(len(game.vocabulary), width, layers, dropout)
        self.align = nn.Linear(game.rules.observation_length, len(sizes))
        self.first = Decoder(sum(sizes), width, dropout)
        self.guess_embedding = nn.Embedding(sum(sizes) + 1, width)
        self.second = Decoder(sum(sizes), width, dropout)
        if initial_std is not None:
            for parameter in self.parameters():
                nn.init.normal_(parameter, std=initial_std)

    def forward(self, states: Tensor, truth: Tensor | None = None) -> Tensor:
        """The sum of both decoders' log-probabilities: [batch, slots, outputs]."""
        encoding, padding = self.encoder(states), states == PAD
        logits, state = self.first(self.align(encoding.mT).mT, encoding, padding)
        first = self._log_probabilities(logits)
        guess = first.argmax(dim=-1)
        if truth is not None:
            forced = torch.rand(guess.shape, device=guess.device) < _TEACHER_FORCING
            guess = torch.where(forced, truth, guess)
        shifted = functional.pad(guess[:, :-1], (1, 0), value=self.begin)
        logits, _ = self.second(self.guess_embedding(shifted), encoding, padding, state)
        return first + self._log_probabilities(logits)

    def loss(self, states: Tensor, labels: Tensor) -> Tensor:
        truth = labels + self.offsets
        return functional.nll_loss(self(states, truth).flatten(0, 1), truth.flatten())

    def choose(self, states: Tensor) -> Ints:
        actions = self(states).argmax(dim=-1) - self.offsets
        return self.game.splices(actions.cpu().numpy())[:, None]

    def _log_probabilities(self, logits: Tensor) -> Tensor:
        return logits.masked_fill(self.foreign, NEVER).log_softmax(dim=-1)
