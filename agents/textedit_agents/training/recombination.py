"""New train pairs from old ones, after Jia and Liang (2016): a phrase that a target copies from its
source is swapped, in both, for another that was copied to the same kind of place."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, takewhile
from operator import eq

import numpy as np

from textedit_agents.models.writers.phrases import Phrase, Phrases
from textedit_gym.text.texts import Pairs, Texts

_PLACE = 3  # the tokens before a phrase that say what kind of place it is in
_LEAST = 4  # different phrases that a place must have taken; it must also mostly take copies
_SHARE = 0.5  # of the phrases that are swapped


class Recombination:
    """For pairs whose source is their context."""

    def __init__(self, pairs: Pairs) -> None:
        sources, targets = (map(tuple, texts.lists()) for texts in (pairs.contexts, pairs.targets))
        self._rows = [*zip(sources, targets, strict=True)]
        copies = [[*_copies(*row)] for row in self._rows]
        found = defaultdict(list)
        for phrase, place in chain.from_iterable(copies):
            found[place].append(phrase)
        windows = (t[i : i + _PLACE] for _, t in self._rows for i in range(len(t) - _PLACE))
        visits = Counter(filter(found.__contains__, windows))
        pools = {
            place: [*dict.fromkeys(phrases)]
            for place, phrases in found.items()
            if len(set(phrases)) >= _LEAST and 2 * len(phrases) > visits[place]
        }
        self._choices = [{p: pools[at] for p, at in some if at in pools} for some in copies]

    def __bool__(self) -> bool:
        return any(self._choices)

    def draw(self, random: np.random.Generator, limits: tuple[int, int]) -> Pairs:
        """A pair stays as it is if its new source or target would pass its limit."""
        rows = list(self._rows)
        for index, choices in enumerate(self._choices):
            chosen = (item for item in choices.items() if random.random() < _SHARE)
            if swaps := {phrase: pool[random.integers(len(pool))] for phrase, pool in chosen}:
                source, target = (Phrases(choices).rewrite(text, swaps) for text in rows[index])
                if len(source) <= limits[0] and len(target) <= limits[1]:
                    rows[index] = source, target
        contexts, targets = map(Texts.pack, zip(*rows, strict=True))
        return Pairs(Texts.empty(len(rows)), targets, contexts)


def _copies(source: Phrase, target: Phrase) -> Iterator[tuple[Phrase, Phrase]]:
    """The longest runs of the target that the source has just once, each with its place."""
    counts = Counter(source)
    once = {word: index for index, word in enumerate(source) if counts[word] == 1}
    start = _PLACE
    while start < len(target):
        length = 1
        if target[start] in once:
            alike = map(eq, source[once[target[start]] :], target[start:])
            length = sum(takewhile(bool, alike))
            yield target[start : start + length], target[start - _PLACE : start]
        start += length
