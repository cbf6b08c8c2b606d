"""A user's data, read, split, and with its noise: all of a task that is still strings."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from random import Random

from textedit_gym.data.columns import Columns
from textedit_gym.data.noise import Noise, build_noise
from textedit_gym.data.reading import Reader, paths_in
from textedit_gym.data.records import Record, digest
from textedit_gym.data.splitting import completed, without
from textedit_gym.data.supply import Supply, spoilt
from textedit_gym.errors import InputError
from textedit_gym.text.files import Data
from textedit_gym.text.tokens import Tokenizer, suitable_tokenizer


class Corpus:
    def __init__(
        self,
        data: Data,
        extra: Data | None,
        reader: Reader,
        tokenizer: Tokenizer | None,
        noise: str | Noise | None,
        seed: int,
    ) -> None:
        given = {split: records for split, records in reader.splits(data).items() if records}
        if not given:
            raise InputError("the data has no pairs")
        first = given.get("train") or given.get("val") or next(iter(given.values()))
        if not any(record.source or record.context for record in first):
            raise first[0].error("this source and all others are empty; is it the right column?")
        self.tokenizer = tokenizer or tokenizer_for(first)
        self._window, self._seed = reader.window, seed
        self._given = {split: self._windowed(records) for split, records in given.items()}
        self._splits = completed(self._given, seed)
        own = self._splits.get("train", [])
        self._extra = self._windowed(_read_extra(extra, reader))
        held_out = [r for split in ("val", "test") for r in self._splits.get(split, [])]
        kept = without(self._extra, held_out)
        self._noise = noise
        spoil = build_noise(noise, own, kept, self.tokenizer) if noise is not None and own else None
        self.supply = Supply(own, kept, spoil)

    @cached_property
    def splits(self) -> dict[str, list[Record]]:
        """The pairs to play on."""
        return {
            split: self.supply.everything(self._seed) if split == "train" else self._paired(records)
            for split, records in self._splits.items()
        }

    @cached_property
    def given(self) -> dict[str, list[Record]]:
        """The splits that the data came with, or all of it as `UNSPLIT`."""
        return {split: self._paired(records) for split, records in self._given.items()}

    def fingerprint(self) -> str:
        """A digest of the data's texts, followed by one of the extra texts if there are any."""
        return digest(self._given) + digest({"": self._extra}) * bool(self._extra)

    def _paired(self, records: list[Record]) -> list[Record]:
        """Plain text gets a noise that the seed fixes, and that the extra data does not shape."""
        if self._noise is None or all(record.targets for record in records):
            return records
        noise = build_noise(self._noise, self.supply.own, [], self.tokenizer)
        random = Random(repr(self._seed))
        return [record if record.targets else spoilt(record, noise, random) for record in records]

    def _windowed(self, records: list[Record]) -> list[Record]:
        """Long lines of plain text are cut before they get noise."""
        if all(record.targets for record in records):
            return records
        windows = self.tokenizer.windows
        return [
            record._replace(source=text)
            for record in records
            for text in (
                [record.source] if record.targets else windows(record.source, self._window)
            )
        ]


def tokenizer_for(records: list[Record]) -> Tokenizer:
    sample = records[:: 1 + len(records) // 100]
    texts = (text[:200] for record in sample for text in (record.source, *record.targets))
    return suitable_tokenizer(" ".join(texts))


def _read_extra(extra: Data | None, reader: Reader) -> list[Record]:
    """Each path stands for itself, and all of its splits count."""
    if extra is None:
        return []
    sets: Iterable[Data] = paths_in(extra, reader.columns.plain) or [extra]
    return [r for data in sets for records in _splits_of(data, reader).values() for r in records]


def _splits_of(extra: Data, reader: Reader) -> dict[str, list[Record]]:
    """Columns are named for the user's own data. Other files may have those, or the usual ones."""
    try:
        return reader.splits(extra)
    except InputError as error:
        if reader.columns.given and paths_in(extra):
            with suppress(InputError):
                return Reader(Columns(plain=reader.columns.plain), reader.window).splits(extra)
        raise error from None
