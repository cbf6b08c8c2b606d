"""JSON Lines, and rows in memory."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from textedit_gym.data.columns import Columns
from textedit_gym.data.records import Record, record
from textedit_gym.errors import InputError
from textedit_gym.text.files import Line


def read_json_lines(lines: Iterable[Line], origin: str, columns: Columns) -> Iterator[Record]:
    numbered = ((line.number, line.parsed(_decoded)) for line in lines if line.text.strip())
    return read_objects(numbered, origin, columns)


def read_json_list(lines: Iterable[Line], origin: str, columns: Columns) -> Iterator[Record]:
    try:
        rows = _decoded("\n".join(line.text for line in lines))
    except InputError as error:
        raise InputError(f"{origin}: {error}") from None
    assert isinstance(rows, list)  # it begins with a bracket
    return read_objects(enumerate(rows, start=1), f"the list in {origin}", columns)


def read_objects(
    rows: Iterable[tuple[int, object]], origin: str, columns: Columns
) -> Iterator[Record]:
    """A row is a mapping, `(source, target)`, `(source, target, context)`, or plain text.

    A list in a target's place holds several.
    """
    roles_of = cache(columns.named)
    for number, row in rows:
        if isinstance(row, Mapping):
            names, values = tuple(map(str, row)), list(row.values())
            if (roles := roles_of(names)) is None:
                raise Line("", origin, number).error(columns.complaint(names, "keys"))
            given = [values[index] for index in roles.targets]
            context = None if roles.context is None else values[roles.context]
            source = values[roles.source]
        elif isinstance(row, tuple | list) and len(row) in (2, 3):
            source, given, context = row[0], [row[1]], row[2] if len(row) == 3 else None
        elif isinstance(row, str) and columns.plain:
            source, given, context = row, [], None
        else:
            hint = "; plain text needs noise" * isinstance(row, str)
            raise Line("", origin, number).error(f"this is not a source and a target{hint}")
        targets = [t for one in given for t in (one if isinstance(one, list | tuple) else [one])]
        targets = [target for target in targets if target is not None]
        if given and not targets:
            raise Line("", origin, number).error("the target is missing")
        for text in (source, *targets, context or ""):
            _check_text(text, origin, number)
        made = record(source, targets, context or "", origin, number)
        if made.source or made.context or any(made.targets):
            yield made


def _check_text(text: object, origin: str, number: int) -> None:
    if not isinstance(text, str):
        raise Line("", origin, number).error(f"a text must be a string, not {text!r:.40}")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise Line("", origin, number).error("a text has half of a surrogate pair") from None


def _decoded(text: str) -> object:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, " * (error.lineno > 1) + f"column {error.colno}"
        raise InputError(f"not JSON: {error.msg} ({where})") from None
    except (ValueError, RecursionError):
        raise InputError("not JSON that can be read: it is nested or numbered too far") from None
