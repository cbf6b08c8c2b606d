"""The likeliest labels of each state, built slot by slot."""

from typing import NamedTuple

import torch
from torch import Tensor

DRAW = 0
"""In place of a count of labels: one label, drawn at random by its probability."""


class Beam(NamedTuple):
    labels: Tensor  # [states, kept, slots so far]
    scores: Tensor  # [states, kept]: log-probabilities, falling
    parents: Tensor  # [states, kept]: which of the previous beam's labels each one extends

    @classmethod
    def empty(cls, like: Tensor) -> "Beam":
        """One label with no slots, for each row of `like`."""
        zeros = torch.zeros(len(like), 1, dtype=torch.int64, device=like.device)
        return cls(zeros[:, :, None][:, :, :0], zeros.float(), zeros)

    def extend(self, log_probabilities: Tensor, count: int) -> "Beam":
        """Add a slot, given its log-probabilities: [states, kept or 1, values]."""
        values = log_probabilities.shape[2]
        totals = (self.scores[:, :, None] + log_probabilities).flatten(1)
        if count == DRAW:
            shares = log_probabilities[:, 0].float().exp().cumsum(dim=1)
            # Above 0, so that it never lands on a masked value.
            mark = (1 - torch.rand_like(shares[:, :1])) * shares[:, -1:]
            chosen = torch.searchsorted(shares, mark)
            scores = totals.gather(1, chosen)
        elif count == 1:  # greedy play, which takes the first of equals
            scores, chosen = totals.max(dim=1, keepdim=True)
        else:
            scores, chosen = totals.topk(min(count, totals.shape[1]))
        extended = self._replace(scores=scores, parents=chosen // values)
        labels = torch.cat([extended.inherit(self.labels), (chosen % values)[:, :, None]], dim=2)
        return extended._replace(labels=labels)

    def inherit(self, values: Tensor) -> Tensor:
        """Each label's share of what the previous beam had: [states, previously kept, ...]."""
        return values[torch.arange(len(values), device=values.device)[:, None], self.parents]
