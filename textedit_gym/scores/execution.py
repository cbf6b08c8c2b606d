"""Execution accuracy: whether a query returns what its reference does."""

import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from statistics import fmean

from textedit_gym.errors import InputError
from textedit_gym.scores.ngrams import References

_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION)
_STEPS = 5_000_000  # of SQLite's machine, for one query
_LITERAL = re.compile(r'"(%?) ([^"]*) (%?)"')


def execution_accuracy(database: Path, outputs: Sequence[str], references: References) -> float:
    """Rows are compared as sets. A query that fails or takes too long is wrong, unless it is the
    reference itself. The database is opened read-only, and a query may do nothing but select."""
    address = f"{database.resolve().as_uri()}?mode=ro&immutable=1"
    try:
        with closing(sqlite3.connect(address, uri=True, cached_statements=0)) as connection:
            connection.execute("SELECT count(*) FROM sqlite_master")
            connection.set_authorizer(_authorize)
            connection.set_progress_handler(lambda: 1, _STEPS)
            rows = cache(partial(_rows, connection))
            return fmean(
                output in targets
                or (rows(output) is not None and rows(output) in map(rows, targets))
                for output, targets in zip(outputs, references, strict=True)
            )
    except sqlite3.Error as error:
        raise InputError(f"{database}: {error}") from None


def _authorize(action: int, *_: str | None) -> int:
    return sqlite3.SQLITE_OK if action in _READING else sqlite3.SQLITE_DENY


def _rows(connection: sqlite3.Connection, query: str) -> frozenset[object] | None:
    query = _LITERAL.sub(
        lambda found: "'" + "".join(found.groups()).replace("'", "''") + "'", query
    )
    try:
        cursor = connection.execute(query)
        return None if cursor.description is None else frozenset(cursor)
    except (sqlite3.Error, sqlite3.Warning, ValueError):
        return None
