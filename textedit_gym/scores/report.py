"""All the scores of one task's outputs."""

from collections.abc import Sequence

from textedit_gym.data.records import Record, references
from textedit_gym.errors import one_of
from textedit_gym.scores import SCORES, ngrams
from textedit_gym.scores.edits import edit_scores
from textedit_gym.text.tokens import Tokenizer

_STANDARD = {"gleu": ngrams.gleu, "sari": ngrams.sari, "ter": ngrams.ter}


def text_scores(
    records: Sequence[Record], outputs: Sequence[str], tokenizer: Tokenizer, name: str
) -> dict[str, float]:
    """The scores that count edits, and last of all the one of this name."""
    sources, targets = [record.source for record in records], references(records)
    split = tokenizer.split
    scores = edit_scores(
        [*map(split, sources)], [*map(split, outputs)], [[*map(split, some)] for some in targets]
    )
    if one_of("score", name, SCORES) in scores:
        scores[name] = scores.pop(name)
        return scores

    def spaced(texts: Sequence[str]) -> list[str]:
        return [" ".join(tokenizer.chunks(text)) for text in texts]

    standard = _STANDARD[name](spaced(sources), spaced(outputs), [*map(spaced, targets)])
    return scores | {name: standard}


def unedited_scores(records: Sequence[Record], tokenizer: Tokenizer, name: str) -> dict[str, float]:
    return text_scores(records, [record.source for record in records], tokenizer, name)
