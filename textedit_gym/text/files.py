"""Pairs of texts as users give them: a folder in the published layout, or lists in memory."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TextIO, TypeVar

from textedit_gym.errors import InputError, one_of

SPLITS = ("train", "val", "test")
LONGEST_LINE = 1_000_000

T = TypeVar("T")
TextPairs = Iterable[tuple[str, str]]
Data = str | PathLike[str] | TextPairs | Mapping[str, TextPairs]


class Line(NamedTuple):
    """A text, and where to send its author when something is wrong with it."""

    text: str
    origin: str
    number: int

    def error(self, cause: object) -> InputError:
        return InputError(f"{self.origin}, line {self.number}: {cause}")

    def parsed(self, parse: Callable[[str], T]) -> T:
        try:
            return parse(self.text)
        except InputError as error:
            raise self.error(error) from None


LinePairs = list[tuple[Line, Line]]


def read_lines(file: TextIO, origin: str) -> Iterator[Line]:
    try:
        for number, text in enumerate(iter(partial(file.readline, LONGEST_LINE + 1), ""), start=1):
            line = Line(text.removesuffix("\n"), origin, number)
            if len(line.text) > LONGEST_LINE:
                raise line.error(f"longer than the limit of {LONGEST_LINE:,} characters")
            yield line
    except UnicodeDecodeError:
        raise InputError(f"{origin} is not UTF-8 text; save it as UTF-8") from None


def read_splits(data: Data) -> dict[str, LinePairs]:
    """The splits that `data` has, by name. Pairs given as one list are the train split."""
    if isinstance(data, str | PathLike):
        return _read_folder(Path(data).expanduser())
    named = data if isinstance(data, Mapping) else {"train": data}
    return {one_of("a split", name, SPLITS): _numbered(name, named[name]) for name in named}


def _numbered(split: str, pairs: object) -> LinePairs:
    if not isinstance(pairs, Iterable):
        raise InputError(f"data must be a folder or (source, target) pairs, not {pairs!r}")
    lines = []
    for number, pair in enumerate(pairs, start=1):
        match pair:
            case (str(source), str(target)):
                origin = f"{split} pairs"
                lines.append((Line(source, origin, number), Line(target, origin, number)))
            case _:
                raise InputError(f"{split} pair {number} is not a (source, target) pair of strings")
    return lines


def _read_folder(folder: Path) -> dict[str, LinePairs]:
    layout = "data is a folder with {train,val,test}_{x,y}.txt"
    if not folder.is_dir():
        problem = "is not a folder" if folder.exists() else "does not exist"
        raise InputError(f"{folder} {problem}; {layout}")
    splits = {}
    for split in SPLITS:
        sources, targets = (_find(folder, f"{split}_{side}.txt") for side in "xy")
        if sources.exists() or targets.exists():
            splits[split] = _read_aligned(sources, targets)
    if not splits:
        raise InputError(f"{folder} has no train_x.txt; {layout}")
    return splits


def _find(folder: Path, name: str) -> Path:
    matches = [path for path in folder.iterdir() if path.name.lower() == name]
    if len(matches) > 1:
        raise InputError(f"{folder} has both {matches[0].name} and {matches[1].name}; keep one")
    return matches[0] if matches else folder / name


def _read_aligned(source_path: Path, target_path: Path) -> LinePairs:
    sources, targets = _filled_lines(source_path), _filled_lines(target_path)
    if len(sources) != len(targets):
        raise InputError(
            f"{source_path} has {len(sources):,} texts but {target_path} has {len(targets):,}; "
            "they must match line for line"
        )
    pairs = list(zip(sources, targets, strict=True))
    # With empty lines at different places in both files, a text may be missing from each.
    if pairs and min(sources[-1].number, targets[-1].number) > len(pairs):
        for source, target in pairs:
            if source.number != target.number:
                raise source.error(f"the empty lines here and in {target_path} do not line up")
    return pairs


def _filled_lines(path: Path) -> list[Line]:
    if not path.exists():
        raise InputError(f"{path} is missing; sources and targets come as two files")
    with path.open(encoding="utf-8-sig") as file:
        return [line for line in read_lines(file, str(path)) if line.text.strip()]
