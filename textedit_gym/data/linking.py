"""Semantic linking: prior knowledge, a few samples that link each variant to it, and a test that
asks for every variant wherever its primitive was."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from textedit_gym.data.links import ARGUMENTS, CONCEPT, LEVELS, METHODS, Link, Links, read_links
from textedit_gym.data.records import Record
from textedit_gym.data.splitting import shuffled
from textedit_gym.errors import InputError, one_of, whole_number
from textedit_gym.text.tokens import phrase_pattern

MOST_PAIRS = 5_000_000

_VALIDATION = 500


class Linked(NamedTuple):
    splits: dict[str, list[Record]]
    samples: range  # the train pairs that are not prior knowledge


@dataclass(frozen=True)
class Linking:
    """`method` is `none` for the control, which has the test but no link samples."""

    links: Sequence[Link] = ()  # none stands for a task's own
    method: str = METHODS[0]
    level: str = LEVELS[0]
    num_primitives: int | None = None
    num_variants: int | None = None
    samples_per_variant: int = 1

    @classmethod
    def of(cls, links: Links | None = None, linking: str | None = None, **others: Any) -> "Linking":
        """From an environment's arguments. None is a default."""
        for name in others:
            one_of("an argument of linking", name, ARGUMENTS)
        given = {name: value for name, value in others.items() if value is not None}
        method = cls.method if linking is None else linking
        return cls([] if links is None else read_links(links), method, **given)

    def __post_init__(self) -> None:
        one_of("linking", self.method, METHODS)
        one_of("level", self.level, LEVELS)
        levels = LEVELS[: len(LEVELS) - METHODS.index(self.method)]
        one_of(f"with linking {self.method}, level", self.level, levels)
        for name in ARGUMENTS[3:]:
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, whole_number(name, value, 1, 10**9))
        if self.method == "none" and self.samples_per_variant > 1:
            raise InputError("linking none has no samples, so it takes no samples_per_variant")

    @property
    def arguments(self) -> dict[str, Any]:
        values = asdict(self) | {"links": [*map(asdict, self.links)] or None}
        return dict(zip(ARGUMENTS, values.values(), strict=True))

    def chosen(self, own: Sequence[Link] = ()) -> list[Link]:
        """The first so many primitives, each with its first so many variants."""
        if not (links := self.links or own):
            raise InputError("linking needs links: primitives, each with its variants")
        most = max(len(link.variants) for link in links)
        count = whole_number("num_primitives", self.num_primitives or len(links), 1, len(links))
        each = whole_number("num_variants", self.num_variants or most, 1, most)
        return [replace(link, variants=link.variants[:each]) for link in links[:count]]

    def apply(
        self, given: dict[str, list[Record]], own: Sequence[Link] = (), rivals: Sequence[str] = ()
    ) -> Linked:
        """Link the train split. A test split is used if `given` has one, and else it is made.

        The challenging level treats the phrases in `rivals` as it does primitives.
        """
        concepts = [_Concept(link, given["train"]) for link in self.chosen(own)]
        bare = {link.primitive for link in self.links or own}
        prior = [record for record in given["train"] if record.source not in bare]
        if (size := sum(len(c.uses) * len(c.link.variants) for c in concepts)) > MOST_PAIRS:
            raise InputError(f"the test would have {size:,} pairs; the limit is {MOST_PAIRS:,}")
        test = given.get("test") or [r for concept in concepts for r in concept.tests()]

        first = [sample for concept in concepts for sample in self._samples(concept)]
        more = [sample for c in concepts for sample in c.further(self.samples_per_variant - 1)]
        _refuse_conflicts(prior, first + more)
        if shown := {record.source for record in more}:
            test = [record for record in test if record.source not in shown]
        if self.method == "inductive" and self.level != "standard":
            hidden = {r.source for c in concepts for r in self._hidden(c, prior, rivals)}
            prior = [record for record in prior if record.source not in hidden]
        train = prior + first + more
        # The test asks for all prior knowledge again, so training can spare none for validation.
        splits = {"train": train, "val": given.get("val") or shuffled(train)[:_VALIDATION]}
        ends = (sum(len(record.targets) for record in part) for part in (prior, train))
        return Linked(splits | {"test": test}, range(*ends))

    def _samples(self, concept: "_Concept") -> list[Record]:
        link = concept.link
        if self.method == "inductive":
            return [*concept.swapped(concept.prompt, link.variants)]
        if self.method == "deductive":
            phrases = [link.primitive] * (self.level == "standard") + [*link.variants]
            return [*concept.swapped(concept.rule, phrases)]
        return []

    def _hidden(
        self, concept: "_Concept", prior: list[Record], rivals: Sequence[str]
    ) -> list[Record]:
        if self.level == "difficult":
            return [concept.prompt]
        length = len(concept.prompt.source.split())
        alike = phrase_pattern(concept.link.primitive, *rivals)
        return [r for r in prior if len(r.source.split()) == length and alike.search(r.source)]


def _refuse_conflicts(prior: list[Record], samples: list[Record]) -> None:
    linked = {(record.source, record.context): record.targets for record in samples}
    known = {r[:3] for r in prior if (r.source, r.context) in linked}
    agreed = {(s, c) for s, targets, c in known if targets == linked[s, c]}
    for source, _, context in sorted(known):
        if (source, context) not in agreed:
            raise InputError(f"the link sample {source!r} is a train source with another target")


class _Concept:
    """A primitive, and the pairs that have it."""

    def __init__(self, link: Link, train: list[Record]) -> None:
        self.link, self._pattern = link, phrase_pattern(link.primitive)
        found = [record for record in train if self._pattern.search(record.source)]
        self.uses = [*{r[:3]: r for r in found if r.source != link.primitive}.values()]
        if not self.uses:
            raise InputError(f"no train source has the primitive {link.primitive!r} in a context")
        bare = (record.targets[0] for record in found if record.source == link.primitive)
        self._meaning = link.meaning or next(bare, None)
        copied = sum(bool(self._pattern.search(record.targets[0])) for record in self.uses)
        if self._meaning is None and 2 * copied > len(self.uses):
            self._meaning = link.primitive

    @cached_property
    def prompt(self) -> Record:
        if self.link.prompt is None:
            return min(self.uses, key=lambda record: (len(record.source.split()), record.source))
        wanted = self.link.prompt.replace(CONCEPT, self.link.primitive)
        for record in self.uses:
            if record.source.split() == wanted.split():
                return record
        raise InputError(f"no train source is {wanted!r}, so the prompt has no known target")

    @property
    def rule(self) -> Record:
        if self._meaning is None:
            raise InputError(f"a deductive rule needs the meaning of {self.link.primitive!r}")
        return Record(self.link.primitive, (self._meaning,), "", "the rules", 1)

    def tests(self) -> Iterator[Record]:
        for record in self.uses:
            yield from self.swapped(record, self.link.variants)

    def further(self, count: int) -> Iterator[Record]:
        """So many samples for each variant, in contexts of its own other than the prompt."""
        if count == 0:
            return
        others = shuffled([record for record in self.uses if record is not self.prompt])
        if count >= len(others):
            most = f"{len(others):,}, or no test would be left for {self.link.primitive!r}"
            raise InputError(f"samples_per_variant can be at most {most}")
        for index, variant in enumerate(self.link.variants):
            for place in range(index * count, (index + 1) * count):
                yield from self.swapped(others[place % len(others)], [variant])

    def swapped(self, record: Record, phrases: Sequence[str]) -> Iterator[Record]:
        """Targets change too if the primitive stands for itself there."""
        source, targets, context, origin, number = record
        split, copied = self._pattern.split, self._meaning == self.link.primitive
        sources, contexts = split(source), split(context)
        for phrase in phrases:
            outputs = tuple(phrase.join(split(t)) for t in targets) if copied else targets
            yield Record(phrase.join(sources), outputs, phrase.join(contexts), origin, number)
