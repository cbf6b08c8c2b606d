"""From whatever a user gives as `data` to records."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from textedit_gym.data import labels, m2, objects, scan, tables
from textedit_gym.data.aligned import read_aligned
from textedit_gym.data.columns import Columns, Roles
from textedit_gym.data.folders import SPLIT_OF, split_files
from textedit_gym.data.records import UNSPLIT, Record, record
from textedit_gym.errors import InputError, one_of
from textedit_gym.text.files import Data, Line, LinePairs, lines_of, read_splits

DEFAULT_WINDOW = 200
_HEAD = 200  # the lines that decide on a file's format


def paths_in(data: object, plain: bool = False) -> list[Path]:
    """The files or the folder that `data` names; none if it holds the texts themselves."""
    if isinstance(data, str | os.PathLike):
        data = [Path(data)]
    if not isinstance(data, list | tuple):
        return []
    if not all(isinstance(path, str | os.PathLike) for path in data):
        return []
    if plain and data and isinstance(data[0], str) and not os.path.exists(data[0]):  # noqa: PTH110
        return []  # they are texts, of a length that `Path` might raise on
    return [Path(path).expanduser() for path in data]


def stored_paths(data: object, plain: bool) -> str | list[str] | None:
    """Those paths as JSON can hold them, and so that they can be found from any folder."""
    paths = [str(path.resolve()) for path in paths_in(data, plain)]
    return paths if len(paths) > 1 else next(iter(paths), None)


@dataclass(frozen=True)
class Reader:
    columns: Columns = Columns()  # noqa: RUF009 - it is frozen
    window: int = DEFAULT_WINDOW

    def splits(self, data: Data) -> dict[str, list[Record]]:
        """The splits that `data` has, or else all of its records as `UNSPLIT`."""
        if isinstance(data, Mapping):
            names = {SPLIT_OF[one_of("a split", name, SPLIT_OF)]: name for name in data}
            if len(names) < len(data):
                raise InputError(f"two of {', '.join(data)} name the same split")
            return {s: self._records(data[name], f"{name} pairs") for s, name in names.items()}
        paths = paths_in(data, self.columns.plain)
        if len(paths) == 1 and paths[0].is_dir():
            return {split: self._set(files) for split, files in split_files(paths[0]).items()}
        return {UNSPLIT: self._records(data, "the pairs")}

    def _records(self, data: Data, origin: str) -> list[Record]:
        paths = paths_in(data, self.columns.plain)
        for path in paths:
            if not path.exists() or path.is_dir():
                raise InputError(f"{path} {'is not a file' if path.exists() else 'does not exist'}")
        if len(paths) == 1:
            return self._file(paths[0])
        if paths:
            return list(read_aligned(paths, self._roles_of(paths)))
        if hasattr(data, "columns") and hasattr(data, "to_dict"):  # a data frame of pandas
            data = data.to_dict("records")
        if not isinstance(data, Iterable):
            raise InputError(f"data must be a file, a folder or pairs, not {data!r}")
        return list(objects.read_objects(enumerate(data, start=1), origin, self.columns))

    def _set(self, files: dict[str, Path]) -> list[Record]:
        names, paths = list(files), list(files.values())
        if len(paths) == 1 and not self.columns.is_one_side(names[0]):
            return self._file(paths[0])
        if (roles := self.columns.named(names)) is None:
            if len(paths) == 1:
                raise InputError(f"{paths[0]} has no file of sources or targets to go with it")
            raise InputError(f"{paths[0].parent}: {self.columns.complaint(names, 'file endings')}")
        return list(read_aligned(paths, roles))

    def _roles_of(self, paths: Sequence[Path]) -> Roles:
        """Sources come first and then references, unless options differ, or a file's ending shows
        that it is a context."""
        endings = [path.suffix[1:] for path in paths]
        roles = self.columns.named(endings)
        if self.columns.given:
            if (roles := roles or self.columns.numbered(len(paths))) is None or not roles.targets:
                raise InputError(self.columns.complaint(endings, "file endings"))
            return roles
        if roles and roles.context is not None and len(roles.targets) + 2 == len(paths):
            return roles
        return Roles(0, [*range(1, len(paths))], None)

    def _file(self, path: Path) -> list[Record]:
        with closing(lines_of(path)) as lines:
            head = list(islice((line for line in lines if line.text.strip()), _HEAD))
            records = list(self._parse(path, head, lines)) if head else []
        if not records:
            raise InputError(f"{path} has no texts")
        return records

    def _parse(self, path: Path, head: list[Line], rest: Iterator[Line]) -> Iterator[Record]:
        lines, columns, suffix = chain(head, rest), self.columns, path.suffix.lower()
        start = "".join("".join(line.text[:100] for line in head[:2]).split())
        start *= suffix not in tables.SUFFIXES
        if start.startswith('[{"') or (start.startswith("[") and suffix == ".json"):
            return objects.read_json_list(lines, str(path), columns)
        if start.startswith('{"') or suffix in (".jsonl", ".ndjson", ".json"):
            return objects.read_json_lines(lines, str(path), columns)
        if any(map(scan.is_scan, head[:3])):
            return scan.read_scan(lines)
        if suffix == ".m2" or any(m2.EDIT.match(line.text) for line in head):
            return m2.read_m2(lines)
        if not columns.given and labels.is_labelled(head):
            return labels.read_labelled(lines, self.window)
        layout = tables.find_header(head, columns, suffix)
        if layout is None and columns.plain and not columns.given and not _is_table(head, suffix):
            return (record(n.text, (), "", n.origin, n.number) for n in lines if n.text.strip())
        return tables.read_table(lines, layout or tables.guess_layout(head, columns, suffix))


def line_pairs(data: Data) -> dict[str, LinePairs]:
    """For the tasks that have one target for a source. A file of pairs is their train split."""
    paths = paths_in(data)
    if not (paths and paths[0].is_file()):
        return read_splits(data)
    records = Reader().splits(data)[UNSPLIT]
    return {
        "train": [
            (Line(source, origin, number), Line(target, origin, number))
            for source, targets, _, origin, number in records
            for target in targets
        ]
    }


def _is_table(head: list[Line], suffix: str) -> bool:
    return suffix in tables.SUFFIXES or all("\t" in line.text.strip() for line in head)
