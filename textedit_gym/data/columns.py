"""Which column, key or file holds the source, the targets and the context."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from textedit_gym.errors import InputError

Column = str | int

# Of two names in one list, the earlier wins.
_SOURCES = """mt source src input before original orig incorrect wrong error erroneous noisy
corrupted complex normal raw draft x sentence text"""
_TARGETS = """pe postedit postedited target tgt trg output after corrected correction correct
reference ref simplified simplification simple simp edited revised fixed clean gold y"""
_PLAIN = ("text", "sentence")
_CONTEXTS = "context ctx"
_TRANSLATED = "source src original"  # beside `mt`, this is the context


class Roles(NamedTuple):
    """Indices of columns."""

    source: int
    targets: list[int]
    context: int | None


@dataclass(frozen=True)
class Columns:
    """Each is a name, a number from 1, or None for the usual names."""

    source: Column | None = None
    targets: tuple[Column, ...] = ()
    context: Column | None = None
    plain: bool = False  # whether there may be no targets

    @classmethod
    def of(
        cls,
        source: Column | None = None,
        targets: Column | Sequence[Column] | None = None,
        context: Column | None = None,
        plain: bool = False,
    ) -> "Columns":
        several = targets if isinstance(targets, list | tuple) else [targets]
        chosen = [column for column in map(_checked, several) if column is not None]
        return cls(_checked(source), tuple(chosen), _checked(context), plain)

    @property
    def given(self) -> list[Column]:
        return [c for c in (self.source, *self.targets, self.context) if c is not None]

    def named(self, names: Sequence[str]) -> Roles | None:
        """The roles of columns with these names; None if they are not a header that has them."""
        if any(_find(column, names) is None for column in self.given):
            return None
        taken = [_find(column, names) for column in self.given]
        kinds = [None if i in taken else _kind(name) for i, name in enumerate(names)]
        sources = _chosen(self.source, names) or _usual(_SOURCES, kinds)
        targets = [i for column in self.targets for i in _chosen(column, names)]
        targets = targets or _usual(_TARGETS, kinds)
        contexts = _chosen(self.context, names) or _usual(_CONTEXTS, kinds)
        if sources and _kind(names[sources[0]]) == "mt":
            contexts = contexts or _usual(_TRANSLATED, kinds)
        if len(sources) != 1:
            return None
        # A `source` beside other columns is not clean text: its target has an unusual name.
        clean = self.source is not None or len(names) == 1 or kinds[sources[0]] in _PLAIN
        if not (targets or (self.plain and clean)):
            return None
        return Roles(sources[0], targets, contexts[0] if contexts else None)

    def numbered(self, width: int) -> Roles | None:
        """The roles of columns without names; None if they cannot be told."""
        if not all(isinstance(column, int) and column <= width for column in self.given):
            return None
        source = None if self.source is None else int(self.source) - 1
        context = None if self.context is None else int(self.context) - 1
        targets = [int(column) - 1 for column in self.targets]
        free = [i for i in range(width) if i not in (source, context, *targets)]
        if len(free) == (source is None) + (not targets):
            source = free.pop(0) if source is None else source
            targets = targets or free
        if source is None or not (targets or self.plain):
            return None
        return Roles(source, targets, context)

    def is_one_side(self, name: str) -> bool:
        """Whether a file with this ending has only sources or only targets, and needs the other."""
        return is_usual(name) and not self.plain

    def complaint(self, names: Sequence[str], what: str = "columns") -> str:
        listed = ", ".join(repr(name[:30]) for name in names[:12])
        for column in self.given:
            if _find(column, names) is None:
                return f"{column!r} is none of the {what} {listed}"
        return (
            f"cannot tell the source and the target among the {what} {listed}; name them with "
            "--source-column and --target-column, or number them if there is no header"
        )


def is_usual(name: str) -> bool:
    return _kind(name) in f"{_SOURCES} {_TARGETS} {_CONTEXTS}".split()


def is_heading(cell: str) -> bool:
    """Whether a row's first text is a column's name. `Input 1` and `Wrong!` are texts."""
    return is_usual(cell) and not re.search(r"[\d.?!]", cell)


def _checked(column: object) -> Column | None:
    if isinstance(column, str) and re.fullmatch("[0-9]{1,6}", column):
        column = int(column)
    if column is None or isinstance(column, str) or (type(column) is int and column > 0):
        return column
    raise InputError(f"a column is a name or a number from 1, not {column!r}")


def _kind(name: str) -> str:
    """`Target_Text 2` and `targets` are both a `target`."""
    letters = re.sub(r"[\W\d_]", "", name.lower())
    return re.sub("(?<=..)((?<!con)text|sentence|sent)?s?$", "", letters, count=1)


def _find(column: Column, names: Sequence[str]) -> int | None:
    if isinstance(column, int):
        return column - 1 if column <= len(names) else None
    folded = [name.strip().casefold() for name in names]
    if column in names:
        return names.index(column)
    if (wanted := column.strip().casefold()) in folded:
        return folded.index(wanted)
    endings = [index for index, name in enumerate(folded) if name.endswith(f".{wanted}")]
    return endings[0] if len(endings) == 1 else None  # as `de` finds `train.lc.tok.de`


def _chosen(column: Column | None, names: Sequence[str]) -> list[int]:
    return [] if column is None or (index := _find(column, names)) is None else [index]


def _usual(usual: str, kinds: Sequence[str | None]) -> list[int]:
    best = next((kind for kind in usual.split() if kind in kinds), "none of them")
    return [index for index, kind in enumerate(kinds) if kind == best]
