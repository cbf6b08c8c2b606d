"""The M2 format of grammar corpora: a sentence, then each annotator's edits."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from textedit_gym.data.records import Record, record
from textedit_gym.text.files import Line

EDIT = re.compile(r"A (-?[0-9]{1,9}) (-?[0-9]{1,9})\|\|\|")
_UNCORRECTED = ("noop", "um", "unk")


def read_m2(lines: Iterable[Line]) -> Iterator[Record]:
    """Each annotator gives one reference."""
    sentence: Line | None = None
    edits: list[Line] = []
    for line in lines:
        text = line.text.strip()
        if text == "S" or text.startswith("S "):
            if sentence is not None:
                yield _corrected(sentence, edits)
            sentence, edits = line._replace(text=text[2:]), []
        elif text.startswith("A ") and sentence is not None:
            edits.append(line._replace(text=text))
        elif text and (sentence is not None or EDIT.match(text)):  # else it is a title
            raise line.error("in M2, a line is a sentence after 'S ', or an edit of it after 'A '")
    if sentence is not None:
        yield _corrected(sentence, edits)


def _corrected(sentence: Line, lines: list[Line]) -> Record:
    tokens = [token for token in sentence.text.split(" ") if token]
    scripts: defaultdict[str, list[tuple[int, int, str, Line]]] = defaultdict(list)
    for line in lines:
        fields = line.text.split("|||")
        if not (edit := EDIT.match(line.text)) or len(fields) != 6:
            raise line.error("an edit is 'A start end|||type|||correction|||-|||-|||annotator'")
        script = scripts[fields[5].strip()]
        if fields[1].lower() not in _UNCORRECTED and edit[1] != "-1":
            first_choice = fields[2].partition("||")[0].replace("-NONE-", "")
            script.append((int(edit[1]), int(edit[2]), first_choice, line))
    targets = []
    for script in [scripts[annotator] for annotator in sorted(scripts)] or [[]]:
        parts, done = [], 0
        for start, stop, correction, line in sorted(script, key=lambda edit: edit[:2]):
            if not 0 <= start <= stop <= len(tokens):
                raise line.error(f"the edit lies outside the sentence's {len(tokens)} tokens")
            if start < done:
                raise line.error("the edit overlaps another by the same annotator")
            parts += [*tokens[done:start], correction.strip()]
            done = stop
        targets.append(" ".join(filter(None, [*parts, *tokens[done:]])))
    return record(" ".join(tokens), targets, "", sentence.origin, sentence.number)
