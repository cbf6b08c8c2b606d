"""Comparing, ranking and grouping the rows of arrays."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from textedit_gym.arrays import Floats, Ints


def leaders(groups: Ints, scores: Floats, count: int) -> Ints:
    """The indices of each group's `count` highest scores: by group, and then from the highest."""
    order = np.lexsort((-scores, groups))
    ordered = groups[order]
    return order[np.arange(len(order)) - np.searchsorted(ordered, ordered) < count]


def row_keys(*columns: NDArray[Any]) -> NDArray[np.void]:
    """One value for each row of these integer columns, so that rows sort and compare as wholes."""
    rows = np.ascontiguousarray(np.column_stack(columns), np.int32)
    return rows.view(f"V{rows.shape[1] * rows.itemsize}")[:, 0]


def by_length(lengths: Ints, tokens: int) -> Iterator[Ints]:
    """Batches of the indices of texts of similar lengths, with about so many tokens once padded."""
    order = np.argsort(-lengths, kind="stable")
    while len(order):
        size = max(1, round(tokens / (lengths[order[0]] + 1)))
        yield order[:size]
        order = order[size:]
