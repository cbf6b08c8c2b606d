"""The vocabulary of real text, which comes from the train split alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from textedit_gym.arrays import Ints, Script
from textedit_gym.data.records import Record
from textedit_gym.errors import InputError
from textedit_gym.game.game import Game
from textedit_gym.game.planning import plan_scripts, unbounded
from textedit_gym.game.rules import GENERAL_DESIGN, LCS, LONGEST_TEXT, Rules
from textedit_gym.text.texts import Pairs
from textedit_gym.text.tokens import BulkEncoder, Tokenizer
from textedit_gym.text.vocabulary import PAD, Vocabulary

VOCABULARY_SIZE = 50_000
LARGEST_VOCABULARY = 10_000_000

_OPEN = 0.02  # if more of the expert's writes are one of a kind, new text will need yet others


@dataclass(frozen=True, eq=False)
class TextPairs(Pairs):
    """A pair for each reference of each record. Scores come from the records' own strings."""

    records: Sequence[Record]

    @classmethod
    def encode(
        cls, records: Sequence[Record], tokenizer: Tokenizer, vocabulary: Vocabulary
    ) -> "TextPairs":
        owners, encode = owners_of(records), BulkEncoder(tokenizer, vocabulary).encode
        sources = encode(record.source for record in records)
        targets = encode(target for record in records for target in record.targets)
        contexts = encode(record.context for record in records)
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


def checked_tokens(tokens: Sequence[str]) -> Sequence[str]:
    if isinstance(tokens, str) or not all(isinstance(token, str) for token in tokens):
        raise InputError("vocabulary must be a list of tokens")
    return tokens


def with_room(longest: int, least: int) -> int:
    """A default length: a quarter above the longest text, for edits that add tokens."""
    return min(max(int(longest) * 5 // 4, least), LONGEST_TEXT)


class Lexicon(NamedTuple):
    tokens: Sequence[str]
    in_targets: int  # the first so many tokens
    needed: int  # the first so many are all that the expert is likely to write, even on new text
    insertion: int = 1  # how many tokens in a row it inserts, in all but one case in 100


def rank_tokens(train: Pairs, seen: Vocabulary, size: int) -> Lexicon:
    """The tokens that the expert writes most come first, then those of targets, then the rest.

    `seen` knows no token, and has encoded the train pairs and nothing else.
    """
    count = len(seen) + len(seen.unseen)
    game = Game(Rules(GENERAL_DESIGN, LCS, 0, 0, 0, seen.unknown), seen)
    splices, lengths = plan_scripts(unbounded(game, train), train)
    # A token that several references of one source need counts once.
    keys = np.sort(train.sources.starts.repeat(lengths) * count + splices[:, 2])
    written = keys[np.diff(keys, prepend=-1) > 0] % count
    read = sum(np.bincount(t.tokens, minlength=count) for t in (train.sources, train.contexts))
    targeted = np.bincount(train.targets.tokens, minlength=count)
    writes = np.bincount(written[written != PAD], minlength=count)
    order = np.lexsort((np.negative(read), -targeted, -writes))
    tokens = seen.decode(order[order >= len(seen)][:size].tolist())
    in_targets = min(int(np.count_nonzero(targeted)), size)
    is_open = np.count_nonzero(writes == 1) > _OPEN * writes.sum()
    needed = in_targets if is_open else min(int(np.count_nonzero(writes)), size)
    return Lexicon(tokens, in_targets, needed, _long_insertion(splices, lengths))


def _long_insertion(splices: Script, lengths: Ints) -> int:
    starts, stops, _ = splices.T
    gaps = (np.arange(len(lengths)).repeat(lengths) << 32 | starts)[starts == stops]
    runs = np.diff(np.flatnonzero(np.diff(gaps, prepend=-1, append=-1)))
    return int(np.quantile(runs, 0.99, method="higher")) if len(runs) else 1


def translated(pairs: TextPairs, seen: Vocabulary, vocabulary: Vocabulary) -> TextPairs:
    """The pairs that `seen` encoded, in the ids of `vocabulary`."""
    ids = np.array([PAD] * len(seen) + vocabulary.encode(seen.unseen), np.int32)
    sources, targets, contexts = (
        texts._replace(tokens=ids[texts.tokens])
        for texts in (pairs.sources, pairs.targets, pairs.contexts)
    )
    return replace(pairs, sources=sources, targets=targets, contexts=contexts)
