"""Which token to write at a place: one of the candidates, or a copy from the context."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
from rapidfuzz.distance import OSA, Prefix
from rapidfuzz.process import cdist
from torch import Tensor, nn

from textedit_agents.models.agent import NEVER
from textedit_agents.models.text.encoder import VECTOR
from textedit_gym.arrays import Flags

_FARTHEST = 5
_PREFIXES = np.array([0, 1, 1, 2, 2, 3], np.uint8)  # a shared beginning's length, coarsely
_KINDS = (_FARTHEST + 1, 4, 2)
_CACHED_BYTES = 2**26


class Likeness:
    """How each candidate is spelt beside a token: their distance, their shared beginning, and
    whether the candidate has a capital. One weight for each kind serves all words alike, so a
    correction or another ending can be written for a word that training never showed."""

    def __init__(self, candidates: Sequence[str]) -> None:
        self._lower = [candidate.lower() for candidate in candidates]
        self._capitals = np.array([word[0].isupper() for word in candidates], np.uint8)
        self.kinds = lru_cache(_CACHED_BYTES // len(candidates))(self._kinds)

    def _kinds(self, token: str) -> Flags:
        word = [token.lower()]
        distances = cdist(word, self._lower, scorer=OSA.distance, dtype=np.int32)[0]
        shared = cdist(word, self._lower, scorer=Prefix.similarity, dtype=np.int32)[0]
        kinds = (
            np.minimum(distances, _FARTHEST),
            _PREFIXES.take(shared, mode="clip"),
            self._capitals,
        )
        return np.ravel_multi_index(kinds, _KINDS).astype(np.uint8)


class Chooser(nn.Module):
    """Choice 0 stands for a token that it cannot write. The candidates and the context follow."""

    def __init__(self, candidates: Sequence[str], width: int, context_width: int) -> None:
        super().__init__()
        self.likeness = Likeness(candidates)
        self.other = nn.Linear(width, 1)
        self.query = nn.Linear(width, VECTOR, bias=False)
        self.by_kind = nn.Linear(width, int(np.prod(_KINDS)))
        self.pointer = nn.Linear(width, context_width) if context_width else None
        for layer in (self.query, self.by_kind):
            nn.init.zeros_(layer.weight)
        distance, prefix, _ = torch.from_numpy(np.indices(_KINDS)).flatten(1)
        self.by_kind.bias.data = 2.0 * (_FARTHEST - distance) + prefix

    def forward(
        self,
        hidden: Tensor,
        replaced: Sequence[str],
        vectors: Tensor,
        context: Tensor,
        usable: Tensor,
        withheld: Tensor | None = None,
    ) -> Tensor:
        """Log-probabilities for each place, given the token that stands there, or "" in a gap.

        `context` is [places, positions, width], and `usable` marks the positions that are there.
        """
        ranks = torch.arange(1, len(vectors) + 1, device=hidden.device)
        logits = (self.query(hidden) @ vectors.T).float() - ranks.log()  # the commonest come first
        if rows := [row for row, token in enumerate(replaced) if token]:
            kinds = np.stack([self.likeness.kinds(replaced[row]) for row in rows])
            places = torch.tensor(rows, device=hidden.device)
            weights = self.by_kind(hidden[places]).float()
            alike = weights.gather(1, torch.from_numpy(kinds).to(places))
            logits = logits.index_add(0, places, alike)
        if withheld is not None:
            logits = logits.masked_fill(withheld, NEVER)
        parts = [self.other(hidden).float() - 3, logits]
        if self.pointer is not None:
            pointed = torch.einsum("pw,pcw->pc", self.pointer(hidden), context).float()
            parts.append((pointed / context.shape[2] ** 0.5 - 3).where(usable, NEVER))
        return torch.cat(parts, dim=1).log_softmax(dim=1)
