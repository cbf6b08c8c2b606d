"""The states that a tagger learns from, each with the expert's whole script as one label."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, groupby, islice, pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from textedit_agents.models.text.tagger import DELETE, KEEP, WRITE, Tagger
from textedit_gym.arrays import Ints
from textedit_gym.data.records import Record
from textedit_gym.game.edits import Splice
from textedit_gym.game.planning import plan_scripts, unbounded
from textedit_gym.game.rules import LCS
from textedit_gym.tasks.real.lexicon import TextPairs, owners_of
from textedit_gym.text.texts import Pairs, Texts
from textedit_gym.text.vocabulary import PAD

_STAGES = {0.0: 0.68, 0.5: 0.1, 0.75: 0.07, 0.875: 0.05, 1.0: 0.1}
"""How many of its edits a text has had, and the share of such texts. The later stages teach the
tagger to go on from its own edits, and to stop."""

_LONGEST_RUN = 6  # of tokens that are matched by their spelling, and not just in order


class Example(NamedTuple):
    context: list[int]
    text: list[int]
    labels: Ints  # [references, sites]


def tag_records(
    tagger: Tagger, records: Sequence[Record], augment: bool, random: np.random.Generator
) -> list[Example]:
    """One state for each record, in pieces if it is long. The tagger's vocabulary grows."""
    pairs: Pairs = TextPairs.encode(records, tagger.tokenizer, tagger.game.vocabulary)
    owners = owners_of(records)
    if augment:
        pairs, owners = _staged(tagger, pairs, owners, random)
    texts, contexts = pairs.sources.lists(), pairs.contexts.lists()
    scripts = _scripts(tagger, pairs)
    examples: list[Example] = []
    for _, group in groupby(scripts, owners.__getitem__):
        rows = list(group)
        text, context = texts[rows[0]], contexts[rows[0]]
        labels = [_tags(tagger, len(text), context, scripts[row]) for row in rows]
        examples += _pieces(Example(context, text, np.array(labels)), tagger.window, random)
    return examples


def _scripts(tagger: Tagger, pairs: Pairs) -> dict[int, list[Splice]]:
    """The edits of each pair whose target the design can reach.

    The fewest edits may write a word again one place on. LCS keeps it, even if it is unseen.
    """
    game, texts = unbounded(tagger.game, pairs), pairs.sources.lists()
    splices, lengths = plan_scripts(replace(game, rules=game.rules._replace(metric=LCS)), pairs)
    scripts = np.split(splices, np.maximum(lengths, 0).cumsum()[:-1])
    return {
        row: [e for run in _runs(scripts[row].tolist()) for e in _matched(tagger, texts[row], run)]
        for row in np.flatnonzero(lengths >= 0).tolist()
    }


def _staged(
    tagger: Tagger, pairs: Pairs, owners: Ints, random: np.random.Generator
) -> tuple[Pairs, Ints]:
    """A source keeps all its references. A later stage is on the way to one of them."""
    counts = np.bincount(owners)
    stages = random.choice([*_STAGES], len(counts), p=[*_STAGES.values()])[owners]
    chosen = (counts.cumsum() - counts + random.integers(counts))[owners]
    kept = np.flatnonzero((stages == 0) | (chosen == np.arange(len(pairs))))
    pairs, stages, owners = pairs.take(kept), stages[kept], owners[kept]
    texts, later = pairs.sources.lists(), np.flatnonzero(stages)
    for index, script in _scripts(tagger, pairs.take(later)).items():
        row = later[index]
        for start, stop, token in reversed(script):
            if random.random() < stages[row]:
                texts[row][start:stop] = [token] * (token != PAD)
    return Pairs(Texts.pack(texts), pairs.targets, pairs.contexts), owners


def _tags(tagger: Tagger, length: int, context: list[int], script: list[Splice]) -> list[int]:
    """Of several tokens for one gap, the first; later calls write the rest."""
    tags = [KEEP] * (2 * length + 1)
    for start, stop, token in reversed(script):
        if token > tagger.candidates:
            choice = tagger.candidates + 1 + context.index(token) if token in context else 0
        else:
            choice = token
        tags[start + stop] = DELETE if token == PAD else WRITE + choice
    return tags


def _runs(script: list[Splice]) -> Iterator[list[Splice]]:
    """Edits with no kept token between them."""
    cuts = [i for i in range(1, len(script)) if script[i][0] != script[i - 1][1]]
    return (script[a:b] for a, b in pairwise([0, *cuts, len(script)]) if a < b)


def _matched(tagger: Tagger, text: list[int], run: list[Splice]) -> list[Splice]:
    """The run, with a substitution for each deletion and insertion that can make one. A token is
    replaced by the one spelt most like it: `car` by the second of `a cars`."""
    first, last = run[0][0], run[-1][1]
    written = [token for _, _, token in run if token != PAD]
    fewer, more = sorted([last - first, len(written)])
    if not fewer or tagger.game.rules.metric == LCS:
        return run
    decode = tagger.game.vocabulary.decode
    old, new = ([token.lower() for token in decode(ids)] for ids in (text[first:last], written))
    short, long = (old, new) if len(old) < len(new) else (new, old)
    matched = max(
        islice(combinations(range(more), fewer), 1 if more > _LONGEST_RUN else None),
        key=lambda picks: sum(map(Indel.normalized_similarity, short, (long[i] for i in picks))),
    )
    edits, at, tokens = [], first, iter(written)
    for index in range(more):
        removes, writes = index in matched or long is old, index in matched or long is new
        edits.append((at, at + removes, next(tokens) if writes else PAD))
        at += removes
    return edits


def _pieces(example: Example, window: int, random: np.random.Generator) -> Iterator[Example]:
    """Cut at other places in each epoch, and without looking at the labels."""
    context, text, labels = example
    first = 0
    while True:
        left = len(text) - first
        least = max(window // 2, left - window) if left < 2 * window else window // 2
        last = len(text) if left <= window else first + int(random.integers(least, window + 1))
        piece = labels[:, 2 * first : 2 * last + 1].copy()
        if first:
            piece[:, 0] = KEEP  # that gap was the last of the piece before
        yield Example(context, text[first:last], piece)
        if (first := last) == len(text):
            return
