"""Pairs of texts as users give them: a folder in the published layout, or lists in memory."""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TextIO, TypeVar

from textedit_gym.errors import InputError, one_of

SPLITS = ("train", "val", "test")
LONGEST_LINE = 1_000_000
LARGEST_FILE = 2**31  # bytes; pairs are held in memory

T = TypeVar("T")
Data = str | PathLike[str] | Iterable[Any]  # a path, paths, pairs, or a mapping of splits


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


def read_lines(file: TextIO, origin: str, ends: bool = False) -> Iterator[Line]:
    try:
        for number, text in enumerate(iter(partial(file.readline, LONGEST_LINE + 1), ""), start=1):
            line = Line(text if ends else text.removesuffix("\n"), origin, number)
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
    for path in (source_path, target_path):
        if not path.exists():
            raise InputError(f"{path} is missing; sources and targets come as two files")
    return [(source, target) for source, target in aligned_lines([source_path, target_path])]


def lines_of(path: Path) -> Generator[Line, None, None]:
    if path.stat().st_size > LARGEST_FILE:
        raise InputError(f"{path} is larger than the limit of {LARGEST_FILE // 2**30} GiB")
    with path.open(encoding="utf-8-sig") as file:
        yield from read_lines(file, str(path))


def aligned_lines(paths: Sequence[Path], may_be_empty: bool = False) -> Iterator[tuple[Line, ...]]:
    """A line of each file, for each text. Empty lines are skipped, unless texts `may_be_empty`
    and the files have as many lines but not as many texts."""
    files = [list(lines_of(path)) for path in paths]
    filled = [[line for line in lines if line.text.strip()] for lines in files]
    first, count = filled[0], len(filled[0])
    for path, texts in zip(paths, filled, strict=True):
        if len(texts) != count:
            if may_be_empty and len({*map(len, files)}) == 1:
                rows = zip(*files, strict=True)
                return (row for row in rows if any(line.text.strip() for line in row))
            raise InputError(
                f"{paths[0]} has {count:,} texts but {path} has {len(texts):,}; "
                "they must match line for line"
            )
        # With empty lines at different places in both files, a text may be missing from each.
        if count and min(first[-1].number, texts[-1].number) > count:
            for one, other in zip(first, texts, strict=True):
                if one.number != other.number:
                    raise one.error(f"the empty lines here and in {path} do not line up")
    return zip(*filled, strict=True)
