"""What the writers share. Each is only an encoder, and a decoder that can stop and go on."""

from abc import abstractmethod
from dataclasses import replace
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from textedit_agents.models.agent import NEVER, Agent
from textedit_agents.models.paper import spellings
from textedit_agents.models.writers.decoding import State, decode, take
from textedit_agents.rows import row_keys
from textedit_gym.arrays import Floats, Ints, Tokens
from textedit_gym.game.game import Game
from textedit_gym.text.texts import Pairs
from textedit_gym.text.vocabulary import PAD

_ANY = np.iinfo(np.int32).max


class Writer(Agent):
    """A label is the output's ids. PAD ends it, and is also what the decoder reads first.

    The output layer has PAD, the first `named` tokens, and `other` for the rest of a train target.
    """

    one_pass = reads_text = True

    def __init__(self, game: Game, width: int, dropout: float, named: int | None = None) -> None:
        free = spellings.unrestricted(game)
        super().__init__(replace(free, rules=free.rules._replace(writable=_ANY)))
        # Where texts are edited, a token that no action writes is still to be kept.
        every = game.rules.writable if game.writes else len(game.vocabulary.tokens)
        self.other = 1 + (every if named is None else named)
        self.unknown, self.end = game.rules.unknown, game.rules.unknown + 1
        self.words = nn.Embedding(self.end + 1, width)
        self.written = nn.Embedding(self.other + 1, width)
        self.output = nn.Linear(width, self.other + 1)
        self.dropout = nn.Dropout(dropout)

    @abstractmethod
    def begin(self, sources: Tensor) -> State:
        """Encode padded sources. Unseen tokens have ids of their own."""

    @abstractmethod
    def advance(self, previous: Tensor, state: State, position: int) -> tuple[Tensor, State]:
        """Read some more of the outputs, [rows, tokens], from this position on. Return a vector
        for what follows each, and the state to go on from."""

    def scores_of(self, hidden: Tensor, state: State, labels: Tensor, present: Tensor) -> Tensor:
        """The log-probability of each token of the labels that is `present`."""
        logits = self.output(select(hidden, present))
        return -functional.cross_entropy(
            logits, labels[present].clamp(max=self.other), reduction="none"
        )

    def likeliest(self, hidden: Tensor, state: State, count: int) -> tuple[Tensor, Tensor]:
        """The log-probabilities and the ids of each row's likeliest next tokens."""
        scores = self.output(hidden[:, 0]).float().log_softmax(dim=1)
        return top(scores[:, : self.other], count)

    def sources(self, states: Ints) -> Ints:
        """Each context and then its text, without padding between them."""
        return np.take_along_axis(states, np.argsort(states == PAD, axis=1, kind="stable"), 1)

    def shown(self, sources: Tensor) -> tuple[Tensor, Tensor]:
        """The ids to embed, with `end` after each source, and which of them are not padding."""
        lengths = (sources != PAD).sum(dim=1, keepdim=True)
        ids = sources.clamp(max=self.unknown).scatter(1, lengths, self.end)
        return ids, ids != PAD

    def embed_written(self, previous: Tensor) -> Tensor:
        return cast(Tensor, self.written(previous.clamp(max=self.other)))

    def likelihoods(self, states: Tensor, owners: Tensor, labels: Tensor) -> Tensor:
        """Only for the slots up to the longest label's end."""
        labels = labels[:, : int((labels != PAD).sum(dim=1).max()) + 1]
        previous = functional.pad(labels[:, :-1], (1, 0), value=PAD)
        present = functional.pad(labels[:, :-1] != PAD, (1, 0), value=True)
        sources = torch.from_numpy(self.sources(states.cpu().numpy())).to(states.device)
        hidden, state = self.advance(previous, take(self.begin(_trimmed(sources)), owners), 0)
        scores = self.scores_of(hidden, state, labels, present)
        return scores.new_zeros(labels.shape).masked_scatter(present, scores)

    def best(self, states: Tensor, count: int) -> tuple[Tensor, Tensor]:
        """`states` are what `sources` gives."""
        state = self.begin(_trimmed(states))
        return decode(self.advance, self.likeliest, state, count, self.game.rules.max_length)

    def predict(self, states: Ints, count: int) -> tuple[Ints, Floats]:
        """Sources that come to the same are written once."""
        sources = self.sources(states)
        _, distinct, twins = np.unique(row_keys(sources), return_index=True, return_inverse=True)
        labels, scores = super().predict(sources[distinct], count)
        return labels[twins], scores[twins]

    def examples(self, pairs: Pairs) -> tuple[Tokens, Ints]:
        rules = self.game.rules
        states = pairs.contexts.padded(rules.context_length)
        if pairs.sources.lengths.any() or not self.game.writes:
            states = np.hstack([states, pairs.sources.padded(rules.max_length)])
        return states, pairs.targets.padded(rules.max_length).astype(np.int64)

    def labels(self, actions: Ints) -> Ints:
        raise TypeError("a label of this agent is a whole episode, so no action has one")

    def splices(self, states: Ints, labels: Ints) -> Ints:
        texts = states[:, self.game.rules.context_length :]
        width = np.count_nonzero(texts.any(axis=0) | labels.any(axis=0))
        return spellings.rewrite(texts[:, :width], labels[:, :width])


def select(values: Tensor, present: Tensor) -> Tensor:
    """`values[present]`, with a gradient that repeats exactly on several threads."""
    return values.flatten(0, 1).index_select(0, present.flatten().nonzero()[:, 0])


def top(scores: Tensor, count: int) -> tuple[Tensor, Tensor]:
    if count == 1:
        return scores.max(dim=1, keepdim=True)
    return scores.topk(min(count, scores.shape[1]))


def attention(queries: Tensor, keys: Tensor, present: Tensor) -> Tensor:
    """Scores before the softmax: [rows, queries, keys]."""
    return (queries @ keys.mT).masked_fill(~present[:, None], NEVER)


def _trimmed(sources: Tensor) -> Tensor:
    """With padding only for the longest source's end."""
    return functional.pad(sources[:, : int((sources != PAD).sum(dim=1).max())], (0, 1))
