"""SCAN's file format: `IN: jump twice OUT: I_JUMP I_JUMP` on each line."""

import re
from collections.abc import Iterable, Iterator

from textedit_gym.data.records import Record, record
from textedit_gym.text.files import Line

_OUT = re.compile(r"\sOUT:", re.IGNORECASE)


def is_scan(line: Line) -> bool:
    return line.text.lstrip()[:3].upper() == "IN:" and _OUT.search(line.text) is not None


def read_scan(lines: Iterable[Line]) -> Iterator[Record]:
    """Lines above the first pair are a title."""
    begun = False
    for line in lines:
        if is_scan(line):
            begun = True
            command, actions = _OUT.split(line.text.lstrip()[3:], maxsplit=1)
            yield record(command, [actions], "", line.origin, line.number)
        elif begun and line.text.strip():
            raise line.error("this is not of the form 'IN: command OUT: actions'")
