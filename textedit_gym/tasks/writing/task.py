"""The arguments, vocabulary and splits of a writing task."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import ClassVar

from textedit_gym.data.linking import Linked, Linking
from textedit_gym.data.links import Link
from textedit_gym.data.records import UNSPLIT, Record, digest
from textedit_gym.data.splitting import completed, without
from textedit_gym.errors import InputError, whole_number
from textedit_gym.game.game import Game
from textedit_gym.game.rules import DESIGNS, LONGEST_TEXT, METRICS, Rules
from textedit_gym.tasks.real.judge import ReferenceJudge
from textedit_gym.tasks.real.lexicon import (
    LARGEST_VOCABULARY,
    VOCABULARY_SIZE,
    TextPairs,
    checked_tokens,
    with_room,
)
from textedit_gym.tasks.task import Task, choose_design, step_limit
from textedit_gym.tasks.writing.pairs import Score, WrittenPairs, commonest_tokens
from textedit_gym.text.texts import Pairs
from textedit_gym.text.tokens import TOKENIZERS, Tokenizer
from textedit_gym.text.vocabulary import Vocabulary

Splits = dict[str, list[Record]]


class Writing(Task):
    """Given a `vocabulary` and both lengths, as a run has them, it reads no data until it must."""

    tokenizer: Tokenizer = TOKENIZERS["space"]
    chosen_by: ClassVar[str] = "sequence_accuracy"
    least_room: ClassVar[int] = 16  # the default lengths are at least this
    rivals: ClassVar[tuple[str, ...]] = ()  # as `Linking.apply` takes them

    def __init__(
        self,
        linking: Linking | None = None,
        vocabulary_size: int = VOCABULARY_SIZE,
        vocabulary: Sequence[str] | None = None,
        writable: int | None = None,
        design: str | None = None,
        metric: str | None = None,
        max_steps: int | None = None,
        max_length: int | None = None,
        context_length: int | None = None,
    ) -> None:
        design, metric = choose_design(["general", "insert"], design, metric)
        size = whole_number("vocabulary_size", vocabulary_size, 1, LARGEST_VOCABULARY)
        self._linking, self._judge, self._judged = linking, ReferenceJudge(), set[str]()
        if vocabulary is not None:
            tokens, written = checked_tokens(vocabulary), len(vocabulary)
        elif "train" in self._played:
            tokens, written = commonest_tokens(self._played["train"], self.tokenizer, size)
        else:
            raise InputError("the data has no train pairs, from which the vocabulary would come")
        self._known = known = Vocabulary(tokens)
        writable = whole_number(
            "writable", written if writable is None else writable, 1, len(tokens)
        )

        if max_length is None:
            max_length = self._room("targets")
        if context_length is None:
            context_length = self._room("contexts")
        max_length = whole_number("max_length", max_length, 1, LONGEST_TEXT)
        context_length = whole_number("context_length", context_length, 1, LONGEST_TEXT)
        max_steps = step_limit(max_steps, max_length)
        self.arguments = (linking.arguments if linking else {}) | {
            "vocabulary_size": size,
            "writable": writable,
            "design": design,
            "metric": metric,
            "max_steps": max_steps,
            "max_length": max_length,
            "context_length": context_length,
        }
        limits = (max_length, max_steps, writable, known.unknown, context_length)
        self.game = Game(
            Rules(DESIGNS[design], METRICS[metric], *limits),
            known,
            self.tokenizer.split,
            self._judge,
            success_name=self.chosen_by,
            tokenizer=self.tokenizer,
            writes=True,
        )
        if vocabulary is None:
            for pairs in self.splits.values():
                self._fitting(pairs)

    @abstractmethod
    def read(self) -> Splits:
        """The splits as they were published or given, or all records as `UNSPLIT`."""

    def links(self) -> Sequence[Link]:
        """What linking uses if it is given none."""
        return ()

    def additions(self, train: list[Record]) -> list[Record]:
        """What augmentation adds to these train pairs."""
        return []

    def held_apart(self) -> Splits:
        """The records, with the splits that they came without."""
        return completed(self.records, 0)

    def scores(self) -> Mapping[str, Score]:
        return {}

    @cached_property
    def records(self) -> Splits:
        if not (given := {split: part for split, part in self.read().items() if part}):
            raise InputError("the data has no pairs")
        return given

    def relinked(self, linking: Linking) -> Task:
        return self.rebuilt(linking=linking)

    def load_splits(self) -> dict[str, Pairs]:
        return {split: self._encoded(records) for split, records in self._played.items()}

    def published(self, split: str) -> Pairs:
        if self._linking or split not in self.records:
            return self.pairs(split)
        records = self.records[split]
        if split == "train":
            records = self._augmented(records, self.records)
        return self._fitting(self._encoded(records))

    def unsplit(self) -> Pairs | None:
        whole = self.records.get(UNSPLIT)
        return None if whole is None else self._fitting(self._encoded(whole))

    def pairs(self, split: str) -> Pairs:
        pairs = self._fitting(super().pairs(split))
        if split not in self._judged:
            self._judged.add(split)
            self._judge.learn(pairs)
        return pairs

    def fingerprint(self) -> str:
        return digest(self.records)

    @property
    def link_samples(self) -> range:
        return self._linked.samples if self._linking else range(0)

    @cached_property
    def splits(self) -> dict[str, Pairs]:
        return self.load_splits()

    @cached_property
    def _linked(self) -> Linked:
        assert self._linking is not None
        return self._linking.apply(self.to_link(), self.links(), self.rivals)

    @cached_property
    def _played(self) -> Splits:
        splits = dict(self._linked.splits) if self._linking else self.held_apart()
        if "train" in splits:
            splits["train"] = self._augmented(splits["train"], splits)
        return splits

    def _augmented(self, train: list[Record], splits: Splits) -> list[Record]:
        added = self.additions(train)
        return train + without(added, splits.get("val", []) + splits.get("test", []))

    def _encoded(self, records: Sequence[Record]) -> WrittenPairs:
        pairs = TextPairs.encode(records, self.tokenizer, self._known)
        return WrittenPairs.written(pairs, self.scores())

    def _room(self, side: str) -> int:
        lengths = (getattr(pairs, side).lengths.max() for pairs in self.splits.values())
        return with_room(max(lengths), self.least_room)

    def _fitting(self, pairs: Pairs) -> Pairs:
        assert isinstance(pairs, WrittenPairs)
        rules = self.game.rules
        pairs.refuse_longer(pairs.lengths, rules.max_length, "max_length")
        pairs.refuse_longer(pairs.contexts.lengths, rules.context_length, "context_length")
        return pairs
