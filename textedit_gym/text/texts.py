"""Batches of encoded texts, stored without padding."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from textedit_gym.arrays import Ints, Tokens
from textedit_gym.jit import view

ABSENT = -1
"""The length of a text that is not there, as opposed to an empty one."""


class Texts(NamedTuple):
    """Text `i` is `tokens[starts[i] : starts[i] + lengths[i]]`."""

    tokens: Tokens
    starts: Ints
    lengths: Ints

    @classmethod
    def pack(cls, texts: Sequence[Sequence[int] | None]) -> "Texts":
        lengths = np.array([ABSENT if text is None else len(text) for text in texts], np.int64)
        tokens = np.fromiter(chain.from_iterable(filter(None, texts)), np.int32)
        return cls.end_to_end(tokens, lengths)

    @classmethod
    def empty(cls, count: int) -> "Texts":
        return cls.end_to_end(np.empty(0, np.int32), np.zeros(count, np.int64))

    @classmethod
    def end_to_end(cls, tokens: Tokens, lengths: Ints) -> "Texts":
        return cls(tokens, _starts(lengths), lengths)

    @classmethod
    def unpad(cls, padded: Tokens, lengths: Ints) -> "Texts":
        tokens = padded[np.arange(padded.shape[1]) < lengths[:, None]]
        return cls.end_to_end(tokens, lengths.copy())

    def padded(self, width: int) -> Tokens:
        padded = np.zeros((len(self.lengths), width), np.int32)
        sizes = np.clip(self.lengths, 0, width)
        rows = np.arange(len(sizes)).repeat(sizes)
        columns = np.arange(len(rows)) - _starts(sizes)[rows]
        padded[rows, columns] = self.tokens[self.starts[rows] + columns]
        return padded

    def take(self, indices: Ints | slice) -> "Texts":
        return Texts(self.tokens, self.starts[indices].copy(), self.lengths[indices].copy())

    def lists(self) -> list[list[int]]:
        spans = zip(self.starts.tolist(), np.maximum(self.lengths, 0).tolist(), strict=True)
        return [self.tokens[start : start + length].tolist() for start, length in spans]


@view
def text_at(texts: Texts, index: int) -> Tokens:
    start = texts.starts[index]
    return texts.tokens[start : start + max(texts.lengths[index], 0)]


def _starts(lengths: Ints) -> Ints:
    sizes = np.maximum(lengths, 0)
    starts: Ints = np.cumsum(sizes) - sizes
    return starts


@dataclass(frozen=True, eq=False)
class Pairs:
    """What episodes start from: a source each, a target or none, and a read-only context."""

    sources: Texts
    targets: Texts
    contexts: Texts

    @classmethod
    def of(cls, sources: Texts, targets: Texts, contexts: Texts | None = None) -> "Pairs":
        return cls(sources, targets, contexts or Texts.empty(len(sources.lengths)))

    @classmethod
    def unanswered(cls, sources: Texts, contexts: Texts | None = None) -> "Pairs":
        absent = np.full_like(sources.lengths, ABSENT)
        targets = Texts(np.empty(0, np.int32), np.zeros_like(absent), absent)
        return cls.of(sources, targets, contexts)

    def __len__(self) -> int:
        return len(self.sources.lengths)

    def take(self, indices: Ints | slice) -> "Pairs":
        return Pairs(
            self.sources.take(indices), self.targets.take(indices), self.contexts.take(indices)
        )

    def without_targets(self) -> "Pairs":
        return Pairs.unanswered(self.sources, self.contexts)
