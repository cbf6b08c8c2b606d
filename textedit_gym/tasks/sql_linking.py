"""GEO and ADV: questions whose entities are variants of four primitives, and their SQL.

A query names the kind of each entity, such as CITY_NAME, so all variants of a primitive mean the
same. The paper's builders were not published; these come within a percent of its sizes.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product
from math import prod
from typing import Any, ClassVar, NamedTuple

from textedit_gym.data.linking import MOST_PAIRS, Linking
from textedit_gym.data.links import Link
from textedit_gym.data.records import Record
from textedit_gym.data.splitting import shuffled_texts
from textedit_gym.data.text2sql import Question, kind_of
from textedit_gym.errors import InputError
from textedit_gym.tasks.writing.questions import Answering
from textedit_gym.tasks.writing.task import Splits


class Concept(NamedTuple):
    primitive: str
    variant: str  # the one that the paper shows
    prompt: str
    meaning: str
    suffix: str = ""


class _SqlLinking(Answering):
    concepts: ClassVar[dict[str, Concept]]  # by their kind of variable
    most_variants: ClassVar[int | None] = None

    def __init__(self, linking: Linking | None = None, **shared: Any) -> None:
        super().__init__(linking=linking or Linking(), **shared)

    def others(self, question: Question, variable: str) -> Sequence[str]:
        """The values of a variable that has no primitive."""
        return self._observed[kind_of(variable)]

    def read(self) -> Splits:
        return {"train": [*self._filled({})]}

    def links(self) -> list[Link]:
        return [*self._links.values()]

    def to_link(self) -> Splits:
        """Where a question has several entities, the test has every combination of them."""
        assert self._linking is not None
        if self._linking.links:
            return self.records
        chosen = (link.variants for link in self._linking.chosen(self.links()))
        prior = {record.source for record in self.records["train"]}
        filled = self._filled(dict(zip(self.concepts, chosen, strict=False)))
        return self.records | {"test": [record for record in filled if record.source not in prior]}

    def _filled(self, variants: Mapping[str, Sequence[str]]) -> Iterator[Record]:
        names = {kind: concept.meaning for kind, concept in self.concepts.items()}
        values = {k: [c.primitive, *variants.get(k, ())] for k, c in self.concepts.items()}
        templates: dict[str, Question] = {}
        for question in self.questions:
            templates.setdefault(question.text.lower(), question)
        origin = f"the templates of {self.path}"
        options = [
            [values.get(kind_of(v)) or self.others(question, v) for v in question.values]
            for question in templates.values()
        ]
        if (size := sum(prod(map(len, choices)) for choices in options)) > MOST_PAIRS:
            cause = f"{origin} make {size:,} pairs, but the limit is {MOST_PAIRS:,}"
            raise InputError(f"{cause}; is it {self.file}?")
        for number, (question, choices) in enumerate(
            zip(templates.values(), options, strict=True), start=1
        ):
            targets = (question.typed(names),)
            for filling in product(*choices):
                text = question.asked(dict(zip(question.values, filling, strict=True)))
                yield Record(text.lower(), targets, "", origin, number)

    @cached_property
    def _links(self) -> dict[str, Link]:
        links = {}
        for kind, (primitive, shown, prompt, meaning, suffix) in self.concepts.items():
            found = (value + suffix for value in shuffled_texts(self._observed.get(kind, [])))
            variants = [*dict.fromkeys([shown, *(value for value in found if value != primitive)])]
            links[kind] = Link(primitive, variants[: self.most_variants], prompt, meaning)
        return links

    @cached_property
    def _observed(self) -> dict[str, list[str]]:
        values: dict[str, dict[str, None]] = {}
        for question in self.questions:
            for variable, value in question.values.items():
                values.setdefault(kind_of(variable), {})[value.lower()] = None
        return {kind: [*found] for kind, found in values.items()}


class Geo(_SqlLinking):
    file = "geography.json"
    concepts: ClassVar = {
        "city_name": Concept(
            "new york city", "houston city", "how many people in [concept]", "CITY_NAME", " city"
        ),
        "river_name": Concept(
            "mississippi rivier", "red rivier", "how long is [concept]", "RIVER_NAME", " rivier"
        ),
        "state_name": Concept("dc", "kansas", "where is [concept]", "STATE_NAME"),
        "capital": Concept("dover", "salem", "what states capital is [concept]", "CAPITAL_NAME"),
    }


class Adv(_SqlLinking):
    file, most_variants = "advising.json", 5
    concepts: ClassVar = {
        "topic": Concept(
            "a history of american film",
            "advanced ai techniques",
            "who teaches [concept] ?",
            "TOPIC",
        ),
        "instructor": Concept(
            "aaron magid", "cargo", "does [concept] give upper-level courses ?", "INSTRUCTOR"
        ),
        "department": Concept(
            "aaptis", "survmeth", "name core courses for [concept] .", "DEPARTMENT"
        ),
        "number": Concept("100", "171", "can undergrads take [concept] ?", "NUMBER"),
    }

    def others(self, question: Question, variable: str) -> Sequence[str]:
        """Every value of each would make millions of pairs. These rules give the paper's sizes."""
        kind, linked = kind_of(variable), any(kind_of(v) in self.concepts for v in question.values)
        if kind in ("semester", "level") and not linked:
            return super().others(question, variable)
        return ["core" if kind == "requirement" else question.values[variable]]  # as in the prompt
