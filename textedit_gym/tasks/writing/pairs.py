"""Pairs whose source is dealt as the context, beside an empty text."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from textedit_gym.data.records import Record
from textedit_gym.errors import InputError
from textedit_gym.tasks.real.lexicon import TextPairs
from textedit_gym.text.texts import Texts
from textedit_gym.text.tokens import Tokenizer
from textedit_gym.text.vocabulary import Vocabulary

Score = Callable[[Sequence[str], Sequence[Sequence[str]]], float]
"""Of outputs, and the references of each."""


@dataclass(frozen=True, eq=False)
class WrittenPairs(TextPairs):
    scores: Mapping[str, Score]  # beside token and sequence accuracy

    @classmethod
    def written(cls, pairs: TextPairs, scores: Mapping[str, Score]) -> "WrittenPairs":
        return cls(Texts.empty(len(pairs)), pairs.targets, pairs.sources, pairs.records, scores)


def commonest_tokens(
    train: Sequence[Record], tokenizer: Tokenizer, size: int
) -> tuple[list[str], int]:
    """The `size` commonest tokens, and how many of them targets have. Those come first, and of
    those, the ones that cannot always be copied."""
    seen = Vocabulary([])
    pairs = TextPairs.encode(train, tokenizer, seen)
    written, read = (Counter(texts.tokens.tolist()) for texts in (pairs.targets, pairs.sources))
    kept = [token for token, _ in (written + read).most_common(size)]
    rows = zip(pairs.sources.lists(), pairs.targets.lists(), strict=True)
    new = set[int]().union(*(set(target).difference(source) for source, target in rows))
    first = sorted((token for token in kept if token in written), key=lambda t: t not in new)
    if not first:
        raise InputError("the vocabulary has no token of a train target, so nothing can be written")
    return seen.decode(first + [token for token in kept if token not in written]), len(first)
