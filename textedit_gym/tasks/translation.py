"""Translation: the user's own sources and targets, which need not resemble each other."""

from collections.abc import Mapping, Sequence
from typing import Any

from textedit_gym.data.columns import Column, Columns
from textedit_gym.data.corpus import tokenizer_for
from textedit_gym.data.dictionaries import align, read_dictionary
from textedit_gym.data.reading import Reader
from textedit_gym.data.records import Record, digest
from textedit_gym.errors import InputError, one_of
from textedit_gym.scores.ngrams import bleu
from textedit_gym.tasks.writing.pairs import Score
from textedit_gym.tasks.writing.task import Splits, Writing
from textedit_gym.text.files import Data
from textedit_gym.text.tokens import TOKENIZERS


class Translation(Writing):
    """Vocabulary augmentation adds the word pairs of a `dictionary`, or `aligned` ones."""

    goal = "Write the translation of the source."
    chosen_by, least_room = "bleu", 64

    def __init__(
        self,
        data: Data | None = None,
        source_column: Column | None = None,
        target_column: Column | Sequence[Column] | None = None,
        tokens: str | None = None,
        dictionary: Data | None = None,
        aligned: bool = False,
        **shared: Any,
    ) -> None:
        if aligned not in (True, False):
            raise InputError(f"aligned must be True or False, not {aligned!r}")
        self._data, self._aligned = data, aligned
        self._columns = columns = Columns.of(source_column, target_column)
        self._dictionary = [] if dictionary is None else read_dictionary(dictionary)
        if tokens is None:
            self.tokenizer = tokenizer_for(next(iter(self.records.values())))
        else:
            self.tokenizer = TOKENIZERS[one_of("tokens", tokens, TOKENIZERS)]
        super().__init__(**shared)
        self.arguments |= {
            "source_column": columns.source,
            "target_column": [*columns.targets] or None,
            "tokens": self.tokenizer.name,
            "aligned": bool(aligned),
        }

    def read(self) -> Splits:
        if self._data is None:
            raise InputError(
                "Translation-v0 needs data: files, a folder, or (source, target) pairs"
            )
        splits = Reader(self._columns).splits(self._data)
        for record in (r for records in splits.values() for r in records if r.context):
            raise record.error("this has a context beside its source; TextEdit-v0 takes those")
        return splits

    def additions(self, train: list[Record]) -> list[Record]:
        return self._dictionary + (align(train, self.tokenizer) if self._aligned else [])

    def scores(self) -> Mapping[str, Score]:
        return {"bleu": bleu}

    def fingerprint(self) -> str:
        return super().fingerprint() + digest({"": self._dictionary}) * bool(self._dictionary)
