"""An *anchor* is a phrase that comes when, and only when, the target has a certain *mark*: a token,
or a token after another."""

from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from textedit_agents.models.writers.phrases import Phrase
from textedit_gym.data.alignment import associations
from textedit_gym.text.vocabulary import PAD

LONGEST = 12  # words in a phrase

_SUFFICIENT = 0.9  # the share of a phrase's pairs that have the mark
_NECESSARY = 0.75  # the share of the mark's pairs that have the phrase
_OTHERWISE = 0.25  # at most this share of the pairs without the phrase have the mark
_ALWAYS = 0.98
_SUPPORT = 3  # different targets, unless a pair is nothing but the word and the token


class Pair(NamedTuple):
    source: Phrase
    target: Phrase
    weight: float  # each different target counts once, however many wordings it has


def marks_of(target: Phrase) -> list[Phrase]:
    return [*zip(target), *pairwise(target)]


def find_anchors(pairs: list[Pair], unknown: int) -> dict[Phrase, list[Phrase]]:
    """Each anchor's marks, the surest first. A word that is copied needs none."""
    weights = np.array([pair.weight for pair in pairs])
    sources, total = (pair.source for pair in pairs), weights.sum()
    sure = [
        found
        for found in associations(sources, (marks_of(p.target) for p in pairs), weights, _NECESSARY)
        if found.both >= max(_SUFFICIENT * found.with_left, _NECESSARY * found.with_right)
        and found.with_right - found.both < _OTHERWISE * (total - found.with_left)
    ]
    rules = {(p.source[0], p.target) for p in pairs if len(p.source) == len(p.target) == 1}
    copied = {word for word, mark, *_ in sure if word in mark}
    marks: dict[int, list[Phrase]] = defaultdict(list)
    peers: dict[Phrase, set[int]] = defaultdict(set)
    taken = set()
    for word, mark, both, _, _ in sure:
        peers[mark].add(word)
        usable = both > _SUPPORT - 0.5 or (word, mark) in rules
        if usable and word not in copied and mark not in taken and max(word, *mark) < unknown:
            marks[word].append(mark)
            taken.add(mark)
    uses = defaultdict(list)
    for pair in pairs:
        for word in marks.keys() & pair.source:
            uses[word].append(pair)
    anchors: dict[Phrase, list[Phrase]] = {}
    for word, own in marks.items():
        anchors.setdefault(_grown(word, uses[word], peers[own[0]], unknown), []).extend(own)
    return anchors


def _grown(word: int, uses: list[Pair], peers: set[int], unknown: int) -> Phrase:
    """The word with the neighbours that it always has, or nearly so if they go with its mark."""
    phrase, total = [word], sum(pair.weight for pair in uses)
    for step in (-1, 1):
        for distance in range(1, LONGEST):
            neighbours: defaultdict[int, float] = defaultdict(float)
            for source, _, weight in uses:
                place = source.index(word) + step * distance
                neighbours[source[place] if 0 <= place < len(source) else PAD] += weight
            usual = max(neighbours, key=neighbours.__getitem__)
            needed = _SUFFICIENT if usual in peers else _ALWAYS
            if not PAD < usual < unknown or neighbours[usual] < needed * total:
                break
            phrase.insert(len(phrase) * (step > 0), usual)
    return tuple(phrase)
