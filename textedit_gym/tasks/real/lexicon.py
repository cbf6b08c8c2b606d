"""The vocabulary of real text, which comes from the train split alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from textedit_gym.arrays import Ints
from textedit_gym.data.records import Record
from textedit_gym.game.game import Game
from textedit_gym.game.planning import plan_scripts, unbounded
from textedit_gym.game.rules import GENERAL_DESIGN, LCS, Rules
from textedit_gym.text.texts import Pairs
from textedit_gym.text.tokens import Tokenizer
from textedit_gym.text.vocabulary import PAD, Vocabulary

_OPEN = 0.02  # if more of the expert's writes are one of a kind, new text will need yet others


@dataclass(frozen=True, eq=False)
class TextPairs(Pairs):
    """A pair for each reference of each record. Scores come from the records' own strings."""

    records: Sequence[Record]

    @classmethod
    def encode(
        cls, records: Sequence[Record], tokenizer: Tokenizer, vocabulary: Vocabulary
    ) -> "TextPairs":
        owners = owners_of(records)
        sources = tokenizer.encode_all([record.source for record in records], vocabulary)
        targets = tokenizer.encode_all([t for r in records for t in r.targets], vocabulary)
        contexts = tokenizer.encode_all([record.context for record in records], vocabulary)
        return cls(sources.take(owners), targets, contexts.take(owners), records)

    @property
    def lengths(self) -> Ints:
        """Of the longer text of each pair."""
        return np.maximum(self.sources.lengths, self.targets.lengths)

    def refuse_longer(self, lengths: Ints, limit: int, name: str) -> None:
        for index in np.flatnonzero(lengths > limit):
            record = self.records[owners_of(self.records)[index]]
            raise record.error(f"a text has {lengths[index]:,} tokens, but {name} is {limit:,}")


def owners_of(records: Sequence[Record]) -> Ints:
    """The record of each pair."""
    return np.arange(len(records)).repeat([len(record.targets) for record in records])


class Lexicon(NamedTuple):
    tokens: Sequence[str]
    in_targets: int  # the first so many tokens
    needed: int  # the first so many are all that the expert is likely to write, even on new text


def rank_tokens(train: Pairs, seen: Vocabulary, size: int) -> Lexicon:
    """The tokens that the expert writes most come first, then those of targets, then the rest.

    `seen` knows no token, and has encoded the train pairs and nothing else.
    """
    count = len(seen) + len(seen.unseen)
    game = Game(Rules(GENERAL_DESIGN, LCS, 0, 0, 0, seen.unknown), seen)
    splices, lengths = plan_scripts(unbounded(game, train), train)
    # A token that several references of one source need counts once.
    written = np.unique(train.sources.starts.repeat(lengths) * count + splices[:, 2]) % count
    read = sum(np.bincount(t.tokens, minlength=count) for t in (train.sources, train.contexts))
    targeted = np.bincount(train.targets.tokens, minlength=count)
    writes = np.bincount(written[written != PAD], minlength=count)
    order = np.lexsort((np.negative(read), -targeted, -writes))
    tokens = seen.decode(order[order >= len(seen)][:size].tolist())
    in_targets = min(int(np.count_nonzero(targeted)), size)
    is_open = np.count_nonzero(writes == 1) > _OPEN * writes.sum()
    needed = in_targets if is_open else min(int(np.count_nonzero(writes)), size)
    return Lexicon(tokens, in_targets, needed)


def translated(pairs: TextPairs, seen: Vocabulary, vocabulary: Vocabulary) -> TextPairs:
    """The pairs that `seen` encoded, in the ids of `vocabulary`."""
    ids = np.array([PAD] * len(seen) + vocabulary.encode(seen.unseen), np.int32)
    sources, targets, contexts = (
        texts._replace(tokens=ids[texts.tokens])
        for texts in (pairs.sources, pairs.targets, pairs.contexts)
    )
    return replace(pairs, sources=sources, targets=targets, contexts=contexts)
