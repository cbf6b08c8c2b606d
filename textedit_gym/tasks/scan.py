"""SCAN (Lake and Baroni, 2018): write the actions that a command stands for."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from textedit_gym.data.linking import Linking
from textedit_gym.data.links import Link
from textedit_gym.data.reading import Reader, paths_in
from textedit_gym.data.records import Record
from textedit_gym.data.splitting import completed, shuffled
from textedit_gym.errors import InputError, one_of
from textedit_gym.tasks.writing.task import Splits, Writing
from textedit_gym.text.files import Data

VERBS = ("jump", "look", "run", "walk")
_VARIANTS = 10


@cache
def commands() -> tuple[Record, ...]:
    """All 20,910 commands of the grammar, with their actions."""
    moves = {verb: [f"I_{verb.upper()}"] for verb in VERBS}
    for (verb, act), side in product([*moves.items(), ("turn", [])], ("left", "right")):
        turn = [f"I_TURN_{side.upper()}"]
        moves[f"{verb} {side}"] = turn + act
        moves[f"{verb} opposite {side}"] = 2 * turn + act
        moves[f"{verb} around {side}"] = 4 * (turn + act)
    repeats = {"": 1, " twice": 2, " thrice": 3}
    clauses = {move + word: moves[move] * repeats[word] for move, word in product(moves, repeats)}
    pairs = dict(clauses)
    for one, other in product(clauses, repeat=2):
        pairs[f"{one} and {other}"] = clauses[one] + clauses[other]
        pairs[f"{one} after {other}"] = clauses[other] + clauses[one]
    return tuple(
        Record(command, (" ".join(actions),), "", "SCAN's commands", number)
        for number, (command, actions) in enumerate(pairs.items(), start=1)
    )


def _divided(records: Sequence[Record], is_test: Callable[[Record], bool]) -> Splits:
    train = [record for record in records if not is_test(record)]
    return {"train": train, "test": [*filter(is_test, records)]}


def _simple() -> Splits:
    records = shuffled(commands())
    return {"train": records[len(records) // 5 :], "test": records[: len(records) // 5]}


def _adding(primitive: str) -> Splits:
    """Training has the primitive only by itself, as a tenth of its pairs."""
    splits = _divided(commands(), lambda record: primitive in record.source)
    bare = [record for record in splits["test"] if record.source == primitive]
    splits["test"].remove(*bare)
    splits["train"] += bare * (len(splits["train"]) // 9)
    return splits


def _around_right() -> Splits:
    records = [record for record in commands() if "turn around right" not in record.source]
    return _divided(records, lambda record: "around right" in record.source)


class _Split(NamedTuple):
    make: Callable[[], Splits]
    folder: str  # as published
    name: str

    def file(self, split: str) -> str:
        return f"tasks_{split}_{self.name}.txt"


SCAN_SPLITS = {
    "simple": _Split(_simple, "simple_split", "simple"),
    "length": _Split(
        lambda: _divided(commands(), lambda record: len(record.targets[0].split()) > 22),
        "length_split",
        "length",
    ),
    "add_jump": _Split(lambda: _adding("jump"), "add_prim_split", "addprim_jump"),
    "add_turn_left": _Split(lambda: _adding("turn left"), "add_prim_split", "addprim_turn_left"),
    "around_right": _Split(_around_right, "template_split", "template_around_right"),
}


class Scan(Writing):
    """`data` is SCAN's own folder or one inside it, or other commands in any format."""

    goal = "Write the actions that the command stands for."
    rivals = ("turn",)

    def __init__(
        self,
        data: Data | None = None,
        scan_split: str | None = None,
        linking: Linking | None = None,
        **shared: Any,
    ) -> None:
        if scan_split is not None and linking is not None:
            raise InputError("linking makes splits of its own, so it goes without scan_split")
        name = "simple" if scan_split is None else str(scan_split).lower().replace("-", "_")
        name = one_of("scan_split", name.replace(" ", "_"), SCAN_SPLITS)
        self._data, self._classic, self._is_named = data, SCAN_SPLITS[name], scan_split is not None
        super().__init__(linking, **shared)
        self.arguments["scan_split"] = name if self._is_named else None

    def read(self) -> Splits:
        if self._data is None:
            return self._classic.make()
        for folder in filter(Path.is_dir, paths_in(self._data)):
            there = [n for n, s in SCAN_SPLITS.items() if (folder / s.file("train")).is_file()]
            if len(there) > 1 and not self._is_named:
                raise InputError(f"{folder} has {' and '.join(there)}; name one as scan_split")
            for place in (folder / self._classic.folder, folder):
                files = {split: place / self._classic.file(split) for split in ("train", "test")}
                if files["train"].is_file():
                    return Reader().splits(files)
            if self._is_named:
                raise InputError(f"{folder} has no {files['train'].name}, which scan_split names")
        return Reader().splits(self._data)

    def held_apart(self) -> Splits:
        """A command that training repeats, such as the bare `jump`, is never held out."""
        train = self.records.get("train", [])
        counts = Counter(record.source for record in train)
        repeated = [record for record in train if counts[record.source] > 1]
        if not 0 < len(repeated) < len(train) / 2:
            return super().held_apart()
        splits = completed(self.records | {"train": [r for r in train if counts[r.source] == 1]}, 0)
        return splits | {"train": splits["train"] + repeated}

    def links(self) -> list[Link]:
        variants = {verb: [f"{verb}_{index}" for index in range(_VARIANTS)] for verb in VERBS}
        return [Link(verb, variants[verb], "[concept] twice") for verb in VERBS]

    def to_link(self) -> Splits:
        return {"train": [record for part in self.records.values() for record in part]}
