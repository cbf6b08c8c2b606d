"""Heads that turn a reading of the text into a splice, `(start, stop, token)`, under any design."""

from abc import abstractmethod
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from textedit_agents.models.agent import NEVER, Agent, Choices, every
from textedit_agents.models.beams import Beam
from textedit_agents.models.blocks import GatedBlock
from textedit_agents.models.legality import LONG, Legality
from textedit_agents.models.numbers import BilinearHead, NumberEmbedding
from textedit_gym.arrays import Ints
from textedit_gym.game.edits import DONE_START
from textedit_gym.game.game import Game
from textedit_gym.game.rules import INSERT_DESIGN


class Reading(NamedTuple):
    states: Tensor
    features: Tensor  # [states, positions, width]
    start_logits: Tensor  # [states, 1 + positions]: DONE, then each position


class Table(nn.Module):
    """One softmax over every splice of at most one token. It suits a small vocabulary.

    A position is then likely because some token fits there, which is easier to learn than where
    to edit before knowing what to write.
    """

    penalties: Tensor  # [situations, spans and tokens]: NEVER for what is not legal

    def __init__(self, game: Game, width: int) -> None:
        super().__init__()
        self.spans = 1 if game.rules.design == INSERT_DESIGN else 2
        self.tokens = 1 + game.rules.writable
        self.output = nn.Linear(width, self.spans * self.tokens)
        self.legality = Legality(game.rules)
        allowed = self.legality.allowed[:, : self.spans, torch.arange(self.tokens).clamp(max=1)]
        self.register_buffer("penalties", torch.where(allowed.flatten(1), 0, NEVER), False)

    def forward(self, reading: Reading) -> Tensor:
        starts = reading.start_logits.float()
        edits = functional.embedding(self.legality.situations(reading.states)[0], self.penalties)
        edits = edits + self.output(reading.features) + starts[:, 1:, None]
        return torch.cat([starts[:, :1], edits.flatten(1)], dim=1).log_softmax(dim=1)

    def likelihoods(self, reading: Reading, owners: Tensor, splices: Tensor) -> Tensor:
        start, stop, token = splices.unbind(dim=1)
        cells = 1 + (start * self.spans + stop - start) * self.tokens + token
        return self.forward(reading)[owners, cells.where(start != DONE_START, 0), None]

    def best(self, reading: Reading, owners: Tensor, count: int) -> tuple[Tensor, Tensor]:
        beam = Beam.empty(owners).extend(self.forward(reading)[owners, None], count)
        cells = beam.labels[:, :, 0] - 1
        start, span = cells // (self.spans * self.tokens), cells // self.tokens % self.spans
        return _splices(start, span, cells % self.tokens), beam.scores


class Writer(nn.Module):
    """Chooses the start, then the span, then the token, from a window centred on the start.

    What it learns about one place holds at every other, and it scores the vocabulary only there.
    """

    def __init__(self, game: Game, width: int, blocks: int, reach: int, dropout: float) -> None:
        super().__init__()
        length, vocabulary, look = game.rules.max_length, game.vocabulary, 32
        self.reach, self.tokens = reach, 1 + game.rules.writable
        self.legality = Legality(game.rules)

        self.window_embedding = NumberEmbedding(vocabulary, look)
        self.read_window = nn.Linear((2 * reach + 1) * look, width)
        self.read_text = nn.Linear(width, width)
        self.start_embedding = nn.Embedding(length, width)
        self.focus = GatedBlock(width, dropout)
        self.span_head = nn.Linear(width, 1 + length)

        self.span_embedding = nn.Embedding(1 + length, width)
        self.what = nn.Sequential(
            *(GatedBlock(width, dropout) for _ in range(blocks)), nn.LayerNorm(width)
        )
        self.token_head = nn.Linear(width, look)
        self.token_embedding = NumberEmbedding(vocabulary, look)
        self.bilinear_head = BilinearHead(vocabulary, width, 2 * reach + 1)
        for quiet in (self.read_text, self.start_embedding, self.span_embedding):
            nn.init.zeros_(quiet.weight)

    def likelihoods(self, reading: Reading, owners: Tensor, splices: Tensor) -> Tensor:
        situations, room = self.legality.situations(reading.states)
        starts = self._starts(reading, situations)[owners, splices[:, 0] - DONE_START]
        edits = (splices[:, 0] != DONE_START).nonzero()[:, 0]
        start, stop, token = splices[edits].unbind(dim=1)
        place = (owners[edits], start)
        focus, window = self._look(reading, *place)
        spans = self._spans(focus, situations[place], room[place])
        spans = spans.gather(1, (stop - start)[:, None])
        tokens = self._tokens(focus, window, stop - start).gather(1, token[:, None])
        rest = starts.new_zeros(len(starts), 2).index_put((edits,), torch.cat([spans, tokens], 1))
        return torch.cat([starts[:, None], rest], dim=1)

    def best(self, reading: Reading, owners: Tensor, count: int) -> tuple[Tensor, Tensor]:
        situations, room = self.legality.situations(reading.states)
        beam = Beam.empty(owners).extend(self._starts(reading, situations)[owners, None], count)
        start = (beam.labels[:, :, 0] + DONE_START).clamp(min=0)
        place = (owners[:, None].expand_as(start), start)
        focus, window = self._look(reading, *place)
        spans = self._spans(focus, situations[place], room[place])
        beam = beam.extend(_unless_done(beam, spans), count)
        span = beam.labels[:, :, 1]
        focus, window = beam.inherit(focus).flatten(0, 1), beam.inherit(window).flatten(0, 1)
        tokens = self._tokens(focus, window, span.flatten()).reshape(*span.shape, -1)
        beam = beam.extend(_unless_done(beam, tokens), count)
        start, span, token = beam.labels.unbind(dim=2)
        return _splices(start + DONE_START, span, token), beam.scores

    def _look(self, reading: Reading, owners: Tensor, start: Tensor) -> tuple[Tensor, Tensor]:
        around = start[..., None] + torch.arange(2 * self.reach + 1, device=start.device)
        window = functional.pad(reading.states, (self.reach, self.reach))[owners[..., None], around]
        seen = self.read_window(functional.embedding(window, self.window_embedding()).flatten(-2))
        read = self.read_text(reading.features[owners, start])
        return self.focus(seen + read + self.start_embedding(start)), window

    def _starts(self, reading: Reading, situations: Tensor) -> Tensor:
        idle = ~self.legality.allowed.any(dim=(1, 2))[situations]
        logits = reading.start_logits.float().masked_fill(functional.pad(idle, (1, 0)), NEVER)
        return logits.log_softmax(dim=1)

    def _spans(self, focus: Tensor, situations: Tensor, room: Tensor) -> Tensor:
        spans = torch.arange(self.span_head.out_features, device=focus.device)
        allowed = self.legality.allowed.any(dim=2)[:, spans.clamp(max=LONG)][situations]
        logits = self.span_head(focus).float().where(allowed & (spans <= room[..., None]), NEVER)
        return functional.log_softmax(logits, dim=-1)

    def _tokens(self, focus: Tensor, window: Tensor, span: Tensor) -> Tensor:
        """Log-probabilities of the writable tokens, with PAD for writing nothing."""
        hidden = self.what(focus + self.span_embedding(span))
        logits = self.token_head(hidden) @ self.token_embedding().T
        logits = logits.float() + self.bilinear_head(hidden, window)
        deletes = self.legality.allowed[:, :, 0].any(dim=0)[span.clamp(max=LONG), None]
        logits = torch.cat([logits[:, :1].where(deletes, NEVER), logits[:, 1 : self.tokens]], 1)
        return functional.log_softmax(logits, dim=-1)


class SpliceAgent(Agent):
    """An agent whose labels are splices."""

    head: Table | Writer

    @abstractmethod
    def read(self, states: Tensor) -> Reading: ...

    def likelihoods(self, states: Tensor, owners: Tensor, labels: Tensor) -> Tensor:
        return self.head.likelihoods(self.read(states), owners, labels)

    def best(self, states: Tensor, count: int) -> tuple[Tensor, Tensor]:
        return self.head.best(self.read(states), every(states), count)

    def choices(self, states: Tensor) -> Choices:
        reading = self.read(states)
        likelihoods = partial(self.head.likelihoods, reading)
        return Choices(reading.features, likelihoods, partial(self.head.best, reading))

    def labels(self, actions: Ints) -> Ints:
        splices = self.game.splices(actions)
        splices[:, 1] = splices[:, :2].max(axis=1)  # a backward span is as illegal as an empty one
        return splices

    def actions(self, labels: Ints) -> Ints:
        return self.game.actions(labels)

    def splices(self, states: Ints, labels: Ints) -> Ints:
        return labels[:, None]


def _unless_done(beam: Beam, log_probabilities: Tensor) -> Tensor:
    """DONE has no further slots: it goes on with value 0 alone, at no cost."""
    only_zero = torch.full_like(log_probabilities[0, 0], NEVER)
    only_zero[0] = 0
    return log_probabilities.where(beam.labels[:, :, :1] != 0, only_zero)


def _splices(start: Tensor, span: Tensor, token: Tensor) -> Tensor:
    edits = start != DONE_START
    return torch.stack([start, start + span * edits, token * edits], dim=-1)
