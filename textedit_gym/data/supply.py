"""What there is to train on: the user's own records, extra ones, and noise on both."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from random import Random

import numpy as np

from textedit_gym.data.noise import Noise
from textedit_gym.data.records import Record
from textedit_gym.errors import InputError

_EXTRA_SHARE = 4  # extra records in an epoch for each own one, so that they do not drown those


def spoilt(record: Record, noise: Noise, random: Random) -> Record:
    """The record with noise on its source. Plain text is its own target."""
    source = noise(record.source, random)
    if not isinstance(source, str):
        raise InputError(f"a noise must return a string, not {source!r}")
    return record._replace(source=source, targets=record.targets or (record.source,))


@dataclass(frozen=True, eq=False)
class Supply:
    """Own pairs count as they are. Under noise, they and all else also count with new noise."""

    own: list[Record]
    extra: list[Record]
    noise: Noise | None

    @property
    def epoch_size(self) -> int:
        return self._own_size + min(len(self.extra), _EXTRA_SHARE * len(self.own))

    def everything(self, seed: object) -> list[Record]:
        if self.noise is None:
            return self.own + self.extra
        return self._draw(range(len(self._records)), seed)

    def part_of_epoch(self, part: int, parts: int, *seed: int) -> list[Record]:
        """An epoch has the own records and a sample of the extra, shuffled, in equal parts."""
        random = np.random.default_rng(seed)
        extra = self._own_size + random.permutation(len(self.extra))
        epoch = np.concatenate([np.arange(self._own_size), extra])[: self.epoch_size]
        return self._draw(random.permutation(epoch)[part::parts].tolist(), (*seed, part))

    def one(self, seed: int) -> Record:
        return self._draw([seed % len(self._records)], seed)[0]

    def _draw(self, indices: Iterable[int], seed: object) -> list[Record]:
        noise, records, random = self.noise, self._records, Random(repr(seed))
        if noise is None:
            return [records[index] for index in indices]
        clean = len(self._pairs)
        return [records[i] if i < clean else spoilt(records[i], noise, random) for i in indices]

    @cached_property
    def _pairs(self) -> list[Record]:
        return [record for record in self.own if record.targets]

    @cached_property
    def _records(self) -> list[Record]:
        return self._pairs + (self.own if self.noise else []) + self.extra

    @property
    def _own_size(self) -> int:
        return len(self._records) - len(self.extra)
