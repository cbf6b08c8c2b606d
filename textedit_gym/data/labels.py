"""The word-and-label format of punctuation corpora: a word a line, and the mark that follows it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from textedit_gym.data.records import Record
from textedit_gym.text.files import Line

MARKS = {
    "O": "",
    "COMMA": ",",
    "PERIOD": ".",
    "QUESTION": "?",
    "EXCLAMATION": "!",
    "COLON": ":",
    "SEMICOLON": ";",
}
_LABELLED = re.compile(rf'("?)(.*?)\1([\t ,;|]) *\1({"|".join(MARKS)})\1[\s,;|]*', re.IGNORECASE)
_LONGEST_ROW = 1000
_ABOVE = 5  # the most lines of title and header


def is_labelled(head: Sequence[Line]) -> bool:
    rows = [_labelled(line) for line in head if not _is_empty(line)]
    first = next((index for index, row in enumerate(rows) if row), len(rows))
    labelled = sum(map(bool, rows))
    return first <= _ABOVE and labelled >= max(2, 0.8 * (len(rows) - first))


def read_labelled(lines: Iterable[Line], window: int) -> Iterator[Record]:
    """Windows of so many words. They end where the count says, never where a label does."""
    words = list(_words(lines))
    for first in range(0, len(words), window):
        places, plain, marks = zip(*words[first : first + window], strict=True)
        target = " ".join(map(str.__add__, plain, marks))
        yield Record(" ".join(plain), (target,), "", places[0].origin, places[0].number)


def _words(lines: Iterable[Line]) -> Iterator[tuple[Line, str, str]]:
    """The mark of an empty token goes to the word before, unless that has one of its own."""
    last: tuple[Line, str, str] | None = None
    for line in lines:
        if not (row := _labelled(line)):
            if last is None or _is_empty(line):
                continue
            raise line.error(f"a line must be a word and one of the labels {', '.join(MARKS)}")
        word, mark = row[2].strip(), MARKS[row[4].upper()]
        if row[3] in ",;" and len(word) > 2 and word[0] == word[-1] == '"':
            word = word[1:-1].replace('""', '"')
        if word:
            if last is not None:
                yield last
            last = line, word, mark
        elif last is not None:
            last = *last[:2], last[2] or mark
    if last is not None:
        yield last


def _labelled(line: Line) -> re.Match[str] | None:
    return _LABELLED.fullmatch(line.text) if len(line.text) <= _LONGEST_ROW else None


def _is_empty(line: Line) -> bool:
    return not line.text.strip(" \t,;|")
