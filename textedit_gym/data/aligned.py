"""Files whose lines match: sources in one, and targets in the others."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from textedit_gym.data.columns import Roles, is_heading
from textedit_gym.data.records import Record, record
from textedit_gym.text.files import aligned_lines


def read_aligned(paths: Sequence[Path], roles: Roles) -> Iterator[Record]:
    used = [roles.source, *roles.targets, *([] if roles.context is None else [roles.context])]
    last = 1 + len(roles.targets)
    for index, lines in enumerate(aligned_lines([paths[i] for i in used], may_be_empty=True)):
        texts = [line.text for line in lines]
        if index or not all(map(is_heading, texts[:2])):  # else, a header
            context = "".join(texts[last:])
            yield record(texts[0], texts[1:last], context, lines[0].origin, lines[0].number)
