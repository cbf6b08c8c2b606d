"""Finding links. If a target has an anchor's mark but its source lacks the anchor, then whatever is
new in the source must mean the same."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

from textedit_agents.models.writers.anchors import LONGEST, Pair, marks_of
from textedit_agents.models.writers.phrases import Phrase, Phrases
from textedit_gym.text.vocabulary import PAD


class Puzzles:
    """The pairs that lack just one anchor, and what the pairs that lack none make familiar."""

    def __init__(self, pairs: list[Pair], anchors: dict[Phrase, list[Phrase]]) -> None:
        self._anchors, self._finder = anchors, Phrases(anchors)
        by_mark = {marks[0]: anchor for anchor, marks in anchors.items()}
        self._rules = {m[-1:]: anchor for anchor, marks in reversed(anchors.items()) for m in marks}
        self._explained: list[Phrase] = []
        self._sources: defaultdict[tuple[Phrase, Phrase], list[Phrase]] = defaultdict(list)
        for source, target, _ in pairs:
            due = {by_mark[mark] for mark in by_mark.keys() & marks_of(target)}
            if target in self._rules:
                due = {self._rules[target]}
            if not (missing := due.difference(self._finder.split(source))):
                self._explained.append(source)
            elif len(missing) == 1:
                self._sources[missing.pop(), target].append(source)
        self._known = {pair[:2] for pair in pairs}
        self._met = {two for source in self._explained for two in pairwise((PAD, *source, PAD))}
        parts = (part for source in self._explained for part in self._finder.split(source))
        self._old = {part[0] for part in parts if len(part) == 1}
        firsts, lasts = ({anchor[side] for anchor in anchors} for side in (0, -1))
        self._before = {one for one, other in self._met if other in firsts}
        self._after = {other for one, other in self._met if one in lasts}

    def links(self, unknown: int) -> dict[Phrase, Phrase]:
        claims = defaultdict(set)
        for (anchor, target), sources in self._sources.items():
            is_rule = target in self._rules  # then a whole source is the phrase
            for phrase in sources if is_rule else self._solutions(anchor, target, sources):
                is_free = self._anchors.keys().isdisjoint(self._finder.split(phrase))
                if 0 < len(phrase) <= LONGEST and is_free and max(phrase) < unknown:
                    claims[phrase].add(anchor)
        # A phrase that comes without the mark too does not mean it.
        finder = Phrases([*claims, *self._anchors])
        refuted = {part for source in self._explained for part in finder.split(source)}
        return {p: some.pop() for p, some in claims.items() if len(some) == 1 and p not in refuted}

    def _solutions(self, anchor: Phrase, target: Phrase, sources: list[Phrase]) -> Iterator[Phrase]:
        """A phrase counts if the anchor in its place gives a known pair. Else it must have a new
        word, and be just that word or share its frame with another phrase."""
        precedes, follows = partial(self._meet, other=anchor[0]), partial(self._meet, anchor[-1])
        phrases = _unframed([self._novelty(s, precedes, follows) for s in sources], anchor)
        frames = [*map(partial(_replaced, anchor), sources, phrases)]
        witnesses = Counter(frame for frame in frames if len(frame) > len(anchor) + 1)
        for source, phrase, frame in zip(sources, phrases, frames, strict=True):
            is_new = not self._old.issuperset(phrase)
            if (frame, target) in self._known or (is_new and witnesses[frame] > 1):
                yield phrase
                continue
            if len(phrase) > 1:  # the frame may be known from another anchor
                phrase = self._novelty(source, self._before.__contains__, self._after.__contains__)
            if len(phrase) == 1 and phrase[0] not in self._old:
                yield phrase

    def _meet(self, one: int, other: int) -> bool:
        return one != other and (one, other) in self._met

    def _novelty(
        self, source: Phrase, precedes: Callable[[int], bool], follows: Callable[[int], bool]
    ) -> Phrase:
        """The shortest part that breaks up all neighbours that never met, and has such words on
        its two sides."""
        words = (PAD, *source, PAD)
        strange = [i for i, two in enumerate(pairwise(words)) if two not in self._met]
        if not strange:
            return ()
        first, last = sorted((strange[0] + 1, strange[-1]))
        first, last = max(first, 1), min(last, len(source))
        while first > 1 and not precedes(words[first - 1]):
            first -= 1
        while last < len(source) and not follows(words[last + 1]):
            last += 1
        return words[first : last + 1]


def _replaced(anchor: Phrase, source: Phrase, phrase: Phrase) -> Phrase:
    return Phrases([phrase]).rewrite(source, {phrase: anchor}) if phrase else source


def _unframed(phrases: list[Phrase], anchor: Phrase) -> list[Phrase]:
    """Without the words that all of them begin or end with, unless the anchor does so too."""
    for side, rest in ((0, slice(1, None)), (-1, slice(-1))):
        while len(set(phrases)) > 1 and min(map(len, phrases)) > 1:
            edges = {phrase[side] for phrase in phrases}
            if len(edges) > 1 or anchor[side] in edges:
                break
            phrases = [phrase[rest] for phrase in phrases]
    return phrases
