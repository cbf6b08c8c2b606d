"""A source with its references, as strings."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from textedit_gym.errors import InputError
from textedit_gym.text.files import Line

UNSPLIT = "all"
"""The name of the one split of data that comes without any."""


class Record(NamedTuple):
    source: str
    targets: tuple[str, ...]  # each of them is right; plain text has none
    context: str
    origin: str
    number: int

    def error(self, cause: object) -> InputError:
        return Line(self.source, self.origin, self.number).error(cause)


def record(source: str, targets: Sequence[str], context: str, origin: str, number: int) -> Record:
    """An empty target is a missing one, unless all are: then the text is to be deleted."""
    filled = tuple(filter(None, map(str.strip, targets)))
    return Record(source.strip(), filled or ("",) * bool(targets), context.strip(), origin, number)


def references(records: Sequence[Record]) -> list[tuple[str, ...]]:
    """Each record's targets. One with a single target also takes those of its equal sources."""
    pooled: defaultdict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for source, targets, context, _, _ in records:
        pooled[source, context].update(dict.fromkeys(targets))
    return [r.targets if len(r.targets) > 1 else (*pooled[r.source, r.context],) for r in records]


def digest(splits: Mapping[str, Sequence[Record]]) -> str:
    """Of the splits' names and texts, whatever their white space."""
    summed = hashlib.sha256()
    for split, records in sorted(splits.items()):
        summed.update(f"{split}\n".encode() if split else b"")
        for source, targets, context, _, _ in records:
            summed.update(" ".join("\0".join([source, context, *targets]).split()).encode() + b"\n")
    return summed.hexdigest()
