"""What the tagger needs from an encoder, and a small one that learns from nothing."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, chain
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from textedit_gym.errors import InputError

Words = Sequence[str]  # tokens as they are written, each with the space before it

VECTOR = 128
_BUCKETS = 2**15


class Features(NamedTuple):
    """Each is [texts, positions, width]. The first two begin and end with one for the edge."""

    starts: Tensor  # of each token
    ends: Tensor
    context: Tensor


class Encoder(nn.Module, ABC):
    width: int
    room: int  # the tokens of a text and its context that it can read at once

    def __init__(self, candidates: int) -> None:
        super().__init__()
        self.vectors = nn.Parameter(torch.randn(candidates, VECTOR) / 2)  # of what may be written

    @abstractmethod
    def read(self, texts: Sequence[Words], contexts: Sequence[Words]) -> Features: ...

    def take_weights(self, name: str, candidates: Words) -> None:
        raise InputError(f"this run's encoder is its own, and cannot take the weights of {name}")

    def padded(self, rows: Sequence[Sequence[int]], value: int = 0) -> Tensor:
        width = max(map(len, rows))
        full = [[*row, *[value] * (width - len(row))] for row in rows]
        return torch.tensor(full, dtype=torch.long, device=self.vectors.device)


class SmallEncoder(Encoder):
    """A BiLSTM over tokens, each the mean of its hashed runs of letters. No token is unknown."""

    room = 1024

    def __init__(self, candidates: int, width: int, buckets: int = _BUCKETS) -> None:
        super().__init__(candidates)
        self.width = width
        self.embedding = nn.EmbeddingBag(buckets, width // 2)
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.norm, self.dropout = nn.LayerNorm(width // 2), nn.Dropout(0.15)
        self.layers = nn.ModuleList(
            nn.LSTM(inputs, width // 2, batch_first=True)
            for inputs in (width // 2, width // 2, width, width)
        )

    def read(self, texts: Sequence[Words], contexts: Sequence[Words]) -> Features:
        rows = [[*c, "\n", *text, "\n"] for text, c in zip(texts, contexts, strict=True)]
        index = {word: i for i, word in enumerate(dict.fromkeys(chain(*rows)))}
        bags = [_hashes(word) for word in index]
        hashes = self.padded([[*chain(*bags)]])[0] % self.embedding.num_embeddings
        offsets = self.padded([[0, *accumulate(map(len, bags[:-1]))]])[0]
        words = self.norm(self.embedding(hashes, offsets))
        hidden = functional.embedding(self.padded([[index[w] for w in row] for row in rows]), words)
        # Each row is turned round within its own length, so that no direction reads padding first.
        backwards = self.padded([range(len(row) - 1, -1, -1) for row in rows])
        for forward, backward in zip(self.layers[::2], self.layers[1::2], strict=True):
            hidden = self.dropout(hidden)
            turned = backward(pick(hidden, backwards))[0]
            hidden = torch.cat([forward(hidden)[0], pick(turned, backwards)], dim=2)
        spans = [range(len(c), len(row)) for c, row in zip(contexts, rows, strict=True)]
        features = pick(hidden, self.padded(spans))
        return Features(features, features, hidden[:, : max(map(len, contexts))])


def pick(hidden: Tensor, positions: Tensor) -> Tensor:
    """[rows, any, width] at [rows, positions]."""
    rows = torch.arange(len(hidden), device=hidden.device)[:, None] * hidden.shape[1]
    picked = hidden.flatten(0, 1).index_select(0, (rows + positions).flatten())
    return picked.view(*positions.shape, hidden.shape[2])


@lru_cache(2**16)
def _hashes(word: str) -> tuple[int, ...]:
    bare = word.strip()
    marked = f"<{bare.lower()}>"
    shape = f"{word[0] == ' '} {bare[:1].isupper()} {bare.isupper()} {bare.isdigit()}"
    runs = (marked[i : i + 3] for i in range(len(marked) - 2))
    parts = (word, marked, marked, shape, marked[-3:] + "$", *runs)
    return tuple(zlib.crc32(part.encode(errors="replace")) for part in parts)
