"""TSV and CSV files, with or without a header."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from textedit_gym.data.columns import Columns, Roles, is_heading, is_usual
from textedit_gym.data.records import Record, record
from textedit_gym.errors import InputError
from textedit_gym.text.files import Line

SUFFIXES = {".csv": ",", ".tsv": "\t"}
_SEPARATORS = "\t;|,"  # the less usual in prose, the earlier
_ALIKE = 75  # percent
_TITLE_ROWS = 3  # that may look like pairs
_ROWS = 50  # that decide on the layout

Row = tuple[Line, list[str]]


class Layout(NamedTuple):
    separator: str
    quoted: bool
    roles: Roles
    names: list[str]  # empty strings, if there is no header
    header: int = 0  # the number of its line

    @property
    def width(self) -> int:
        return len(self.names)


def find_header(head: Sequence[Line], columns: Columns, suffix: str) -> Layout | None:
    """The first row that names the columns. What stands above it is a title."""
    tabular = suffix in SUFFIXES or bool(columns.given)
    separators = _SEPARATORS if tabular or not columns.plain else "\t"  # prose has the others
    for index, line in enumerate(head[:_ROWS]):
        # A single column fits every separator, so the file's usual one comes first.
        for separator in sorted(separators, key=lambda s: s != SUFFIXES.get(suffix)):
            # Quotes in a TSV are text, unless even its header has them.
            quoted = separator != "\t" or line.text.startswith('"')
            for _, cells in _sample([line], separator, quoted):
                roles = columns.named(names := cells[: _filled(cells)])
                if roles is None or not _are_names(names, roles, columns):
                    continue
                layout = Layout(separator, quoted, roles, names, line.number)
                if (roles.targets or tabular) and not _is_a_pair(head, index, layout):
                    return layout
    return None


def guess_layout(head: Sequence[Line], columns: Columns, suffix: str) -> Layout:
    """Without a header, every row must have the same number of fields."""
    samples = {s: _sample(head, s, s != "\t") for s in _SEPARATORS}
    evenness = {s: _evenness([len(cells) for _, cells in rows]) for s, rows in samples.items()}
    # Prose has commas, so tabs in half of the rows say more than commas in all.
    separator = "\t" if evenness["\t"] >= 0.5 else max(_SEPARATORS, key=evenness.__getitem__)
    if evenness[separator] < (0.5 if suffix in SUFFIXES else 1):
        separator = SUFFIXES.get(suffix, "\t")
    if not evenness[separator]:
        raise head[0].error(
            "nothing separates a source from a target, nor is there a header; for plain text give "
            "--noise, and for targets in another file give --data twice"
        )
    rows = samples[separator]
    line, first = next(row for row in rows if len(row[1]) > 1)
    if _filled(first) < 2:
        raise line.error("this row has no target; if it is a title, put a header below it")
    width = max(_filled(cells) for _, cells in rows[:_ROWS] if len(cells) == len(first))
    roles = columns.numbered(width)
    if roles is None or (not columns.given and _looks_like_a_header(first, rows)):
        raise line.error(columns.complaint(first))
    return Layout(separator, separator != "\t", roles, [""] * width)


def read_table(lines: Iterable[Line], layout: Layout) -> Iterator[Record]:
    source, targets, context = layout.roles
    needed = max(source, context or 0, *targets[:1])
    body = (line for line in lines if line.number > layout.header)
    for line, cells in _rows(body, layout.separator, layout.quoted):
        if layout.header and cells[: layout.width] == layout.names:  # files were put end to end
            continue
        if len(cells) != layout.width:
            if len(cells) <= needed or _filled(cells) > layout.width:
                raise line.error(_uneven(len(cells), layout))
            cells += [""] * (layout.width - len(cells))
        given = "" if context is None else cells[context]
        yield record(cells[source], [cells[i] for i in targets], given, line.origin, line.number)


def _rows(lines: Iterable[Line], separator: str, quoted: bool) -> Iterator[Row]:
    """The rows that are not empty, each with the line that it starts on."""
    rows = _unquoted(lines, separator) if quoted else ((n, n.text.split(separator)) for n in lines)
    return (row for row in rows if any(map(str.strip, row[1])))


def _unquoted(lines: Iterable[Line], separator: str) -> Iterator[Row]:
    pending: list[Line] = []

    def texts() -> Iterator[str]:
        for line in lines:
            pending.append(line)
            yield line.text.strip(" ") + "\n"

    try:
        for cells in csv.reader(texts(), delimiter=separator, skipinitialspace=True, strict=True):
            yield pending[0], cells
            pending.clear()
    except csv.Error as error:
        raise pending[0].error(f"a quoted field is not closed properly ({error})") from None


def _sample(head: Sequence[Line], separator: str, quoted: bool) -> list[Row]:
    rows: list[Row] = []
    with suppress(InputError):  # it may be the wrong separator, or the head may end in a field
        rows.extend(islice(_rows(head, separator, quoted), _ROWS))
    return rows


def _are_names(names: list[str], roles: Roles, columns: Columns) -> bool:
    """Numbers find their columns in any row, so the row must show by itself that it is a header."""
    named = any(isinstance(column, str) for column in columns.given)
    return named or (
        is_heading(names[roles.source]) and all(is_usual(names[i]) for i in roles.targets)
    )


def _is_a_pair(head: Sequence[Line], index: int, layout: Layout) -> bool:
    """Among other pairs, and above all in a list of words, `wrong<TAB>correct` is no header."""
    above, below = (
        [cells for _, cells in _sample(lines, layout.separator, layout.quoted)]
        for lines in (head[:index], head[index + 1 :])
    )
    if not above or any(_filled(cells) != layout.width for cells in above):
        return False
    return len(above) > _TITLE_ROWS or all(len(cells[0].split()) < 2 for cells in above + below)


def _looks_like_a_header(first: list[str], rows: list[Row]) -> bool:
    """It has a usual name, or is short beside all the rows below, and is no text with its edit."""
    if ratio(first[0].lower(), first[1].lower()) >= _ALIKE and "_" not in first[0]:
        return False
    below = [sum(map(len, cells)) for _, cells in rows[1:]]
    words = max(len(cell.split()) for cell in first)
    short = words <= 2 and len(below) >= 3 and 1.5 * sum(map(len, first)) < min(below)
    return short or any(map(is_heading, first))


def _evenness(widths: list[int]) -> float:
    """The share of rows that have the commonest number of fields, of those above one."""
    return max((widths.count(width) / len(widths) for width in widths if width > 1), default=0.0)


def _filled(cells: list[str]) -> int:
    """The number of fields, without empty ones at the end."""
    return max((index + 1 for index, cell in enumerate(cells) if cell.strip()), default=0)


def _uneven(count: int, layout: Layout) -> str:
    name = "a tab" if layout.separator == "\t" else repr(layout.separator)
    hint = f"quote a text that has {name} in it" if layout.quoted else "a text cannot hold a tab"
    if count < layout.width:
        hint = f"put {name} between them" + ", or a header below a title" * (not layout.header)
    return f"this row has {count} field{'s' * (count > 1)}, but others have {layout.width}; {hint}"
