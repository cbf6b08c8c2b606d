"""Which word of a source goes with which of a target, by how often they come together."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from textedit_gym.arrays import Floats

_CELLS = 2**22  # of the table of all items, that are counted at once
_LEAST_DICE = 0.3
_LEAST_PAIRS = 2


class Association(NamedTuple):
    left: Any
    right: Any
    both: float  # the weight of the pairs that have both
    with_left: float
    with_right: float


def associations(
    lefts: Iterable[Iterable[Hashable]],
    rights: Iterable[Iterable[Hashable]],
    weights: Floats,
    least: float,
) -> list[Association]:
    """The left and right items of pairs whose Dice coefficient is at `least` so high, the closest
    first."""
    (left_items, ones), (right_items, others) = _incidence(lefts), _incidence(rights)
    with_left, with_right = weights @ ones, weights @ others
    owners = ones.T.multiply(weights).tocsr()
    work = np.cumsum(np.minimum(ones.T @ others.sum(axis=1), len(right_items)))
    cuts = np.flatnonzero(np.diff(work // _CELLS, prepend=-1, append=-1))
    found: list[tuple[float, int, int, float]] = []
    for first, last in pairwise(cuts.tolist()):
        table = (owners[first:last] @ others).tocoo()
        left, right, both = first + table.row, table.col, table.data
        dice = (2 * both / (with_left[left] + with_right[right])).round(9)
        found += zip(
            *(part[dice >= least].tolist() for part in (-dice, left, right, both)), strict=True
        )
    return [
        Association(left_items[left], right_items[right], both, with_left[left], with_right[right])
        for _, left, right, both in sorted(found)
    ]


def aligned_words(
    sources: Sequence[Sequence[str]], targets: Sequence[Sequence[str]]
) -> list[tuple[str, str]]:
    """Competitive linking: the closest two words are paired, then the closest of the rest."""
    pairs: dict[str, str] = {}
    taken = set()
    for word, other, both, _, _ in associations(
        sources, targets, np.ones(len(sources)), _LEAST_DICE
    ):
        if both >= _LEAST_PAIRS and word not in pairs and other not in taken:
            pairs[word] = other
            taken.add(other)
    return [*pairs.items()]


def _incidence(rows: Iterable[Iterable[Hashable]]) -> tuple[list[Hashable], Any]:
    """The distinct items, and a sparse matrix of which row has which."""
    from scipy.sparse import csr_array  # slow to import, and most commands never get here

    items: dict[Hashable, int] = {}
    columns: list[int] = []
    bounds = [0]
    for row in rows:
        columns += {items.setdefault(item, len(items)) for item in row}
        bounds.append(len(columns))
    shape = (len(bounds) - 1, len(items))
    return [*items], csr_array((np.ones(len(columns)), columns, bounds), shape)
