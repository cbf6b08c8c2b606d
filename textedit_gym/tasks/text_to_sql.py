"""Geography and Advising: real questions and their SQL, on the published question split."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from textedit_gym.data.records import Record
from textedit_gym.errors import one_of
from textedit_gym.scores.execution import execution_accuracy
from textedit_gym.tasks.writing.pairs import Score
from textedit_gym.tasks.writing.questions import Answering
from textedit_gym.tasks.writing.task import Splits

ENTITIES = ("none", "train", "paper")


class _TextToSql(Answering):
    """`entities` adds a pair `x -> x` for each entity of the train questions, or as in the paper,
    for those of the test questions too."""

    def __init__(self, entities: str = "none", **shared: Any) -> None:
        self._entities = one_of("entities", entities, ENTITIES)
        super().__init__(**shared)
        self.arguments["entities"] = entities

    def read(self) -> Splits:
        """The paper trains on all that is not test."""
        splits: Splits = {"train": [], "test": []}
        for number, question in enumerate(self.questions, start=1):
            asked, origin = question.asked(question.values), f"the questions of {self.path}"
            record = Record(asked, (question.answered(),), "", origin, number)
            splits["test" if question.split == "test" else "train"].append(record)
        return splits

    def additions(self, train: list[Record]) -> list[Record]:
        if self._entities == "none":
            return []
        questions = self.questions
        if self._entities == "train":
            questions = [questions[record.number - 1] for record in train]
        found = dict.fromkeys(value for question in questions for value in question.values.values())
        return [Record(x, (x,), "", "the entities", n) for n, x in enumerate(found, start=1)]

    def held_apart(self) -> Splits:
        """Validation is on the published dev questions."""
        splits: Splits = {}
        for split, records in self.records.items():
            for record in records:
                is_dev = self.questions[record.number - 1].split == "dev"
                splits.setdefault("val" if is_dev else split, []).append(record)
        return splits if "val" in splits else super().held_apart()


class Geography(_TextToSql):
    file = "geography.json"

    def scores(self) -> Mapping[str, Score]:
        database = self.path.with_name("geography-db.added-in-2020.sqlite")
        found = database.is_file()
        return {"execution_accuracy": partial(execution_accuracy, database)} if found else {}


class Advising(_TextToSql):
    file = "advising.json"
