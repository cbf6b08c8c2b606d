"""TextEdit: the user's own texts, from pairs or from plain text and noise."""

from collections.abc import Sequence
from random import Random

import numpy as np

from textedit_gym.data.columns import Column, Columns
from textedit_gym.data.corpus import Corpus
from textedit_gym.data.noise import Noise
from textedit_gym.data.reading import DEFAULT_WINDOW, Reader
from textedit_gym.data.records import UNSPLIT, Record
from textedit_gym.errors import InputError, one_of, whole_number
from textedit_gym.game.board import WAITING, Board
from textedit_gym.game.dealers import Dealer, table_dealer
from textedit_gym.game.game import Game
from textedit_gym.game.rules import DESIGNS, LONGEST_TEXT, METRICS, Rules
from textedit_gym.game.streams import independent_streams
from textedit_gym.scores import SCORES
from textedit_gym.tasks.real.judge import ReferenceJudge
from textedit_gym.tasks.real.lexicon import (
    LARGEST_VOCABULARY,
    VOCABULARY_SIZE,
    Lexicon,
    TextPairs,
    checked_tokens,
    rank_tokens,
    translated,
    with_room,
)
from textedit_gym.tasks.task import Task, choose_design, step_limit
from textedit_gym.text.files import Data
from textedit_gym.text.texts import Pairs, Texts
from textedit_gym.text.tokens import TOKENIZERS
from textedit_gym.text.vocabulary import Vocabulary

_LEAST_ROOM = 64


class TextEditing(Task):
    """`vocabulary`, in place of the train split's, lets a run's game stand without its data."""

    goal = "Edit the text until it is right."

    def __init__(
        self,
        data: Data | None = None,
        extra: Data | None = None,
        noise: str | Noise | None = None,
        source_column: Column | None = None,
        target_column: Column | Sequence[Column] | None = None,
        context_column: Column | None = None,
        tokens: str | None = None,
        window: int = DEFAULT_WINDOW,
        split_seed: int = 0,
        score: str = SCORES[0],
        vocabulary_size: int = VOCABULARY_SIZE,
        vocabulary: Sequence[str] | None = None,
        writable: int | None = None,
        design: str | None = None,
        metric: str | None = None,
        max_steps: int | None = None,
        max_length: int | None = None,
        context_length: int | None = None,
    ) -> None:
        design, metric = choose_design(["general", "insert", "span"], design, metric)
        columns = Columns.of(source_column, target_column, context_column, noise is not None)
        reader = Reader(columns, whole_number("window", window, 1, LONGEST_TEXT))
        split_seed = whole_number("split_seed", split_seed, 0, 2**63 - 1)
        size = whole_number("vocabulary_size", vocabulary_size, 1, LARGEST_VOCABULARY)
        one_of("score", score, SCORES)
        tokenizer = None if tokens is None else TOKENIZERS[one_of("tokens", tokens, TOKENIZERS)]
        if data is None and vocabulary is None:
            raise InputError("TextEdit-v0 needs data: a file, a folder, or (source, target) pairs")
        checked_tokens(vocabulary or ())

        self._corpus = None
        if data is not None:
            self._corpus = Corpus(data, extra, reader, tokenizer, noise, split_seed)
            tokenizer = self._corpus.tokenizer
        self.tokenizer = tokenizer or TOKENIZERS["word"]
        self.has_noise = noise is not None
        lexicon, known, self.splits = self._encode(vocabulary, size)

        writable = lexicon.in_targets if writable is None else writable
        writable = whole_number("writable", writable, 1, len(lexicon.tokens))
        self.lexicon = lexicon._replace(needed=max(1, min(lexicon.needed, writable)))
        max_length, context_length = self._lengths(max_length, context_length)
        max_steps = step_limit(max_steps, max_length)
        self.arguments = {
            "noise": noise,
            "source_column": columns.source,
            "target_column": [*columns.targets] or None,
            "context_column": columns.context,
            "tokens": self.tokenizer.name,
            "window": reader.window,
            "split_seed": split_seed,
            "score": score,
            "vocabulary_size": size,
            "writable": writable,
            "design": design,
            "metric": metric,
            "max_steps": max_steps,
            "max_length": max_length,
            "context_length": context_length,
        }
        limits = (max_length, max_steps, writable, known.unknown, context_length)
        self._judge, self._judged = ReferenceJudge(), set[str]()
        self.game = Game(
            Rules(DESIGNS[design], METRICS[metric], *limits),
            known,
            self.tokenizer.split,
            self._judge,
            success_name=score,
            tokenizer=self.tokenizer,
        )

    @property
    def corpus(self) -> Corpus:
        if self._corpus is None:
            raise InputError("this task was given a vocabulary, but no data")
        return self._corpus

    @property
    def records(self) -> dict[str, list[Record]]:
        return self.corpus.given

    def load_splits(self) -> dict[str, Pairs]:
        given = self.corpus.given
        return {split: self._encoded(given[split]) for split in given if split != UNSPLIT}

    def unsplit(self) -> Pairs | None:
        given = self.corpus.given
        return self._encoded(given[UNSPLIT]) if UNSPLIT in given else None

    def pairs(self, split: str) -> Pairs:
        pairs = super().pairs(split)
        if split not in self._judged:
            self._judged.add(split)
            self._judge.learn(pairs)
        return pairs

    def fingerprint(self) -> str:
        return self.corpus.fingerprint()

    def fresh_dealer(self) -> Dealer:
        if not (self.has_noise and self.corpus.supply.own):
            raise InputError("fresh pairs come from noise on the train split, so fresh needs noise")
        return self._deal_fresh

    def fresh_like(self, split: str, *seed: int) -> Pairs:
        self.dealer(split, fresh=True)
        pairs = self._encoded(self.corpus.supply.everything(seed))
        return pairs.take(np.flatnonzero(pairs.lengths <= self.game.rules.max_length))

    def noisy_sources(self, targets: Texts, *seed: int) -> Texts:
        noise, game, random = self.corpus.supply.noise, self.game, Random(repr(seed))
        assert noise is not None
        clean = game.strings(targets)
        drawn = (self.tokenizer.split(noise(text, random)) for text in clean)
        fitting = (
            game.vocabulary.encode(tokens) if len(tokens) <= game.rules.max_length else target
            for tokens, target in zip(drawn, targets.lists(), strict=True)
        )
        return Texts.pack([*fitting])

    def _deal_fresh(self, board: Board) -> None:
        for row in np.flatnonzero(board.outcome & WAITING).tolist():
            while True:
                board.streams[row], seed = independent_streams(2, int(board.streams[row]))
                pairs = self._encoded([self.corpus.supply.one(int(seed))])
                if pairs.lengths.max() <= self.game.rules.max_length:
                    break
            table_dealer(pairs, vouched=True)(Board._make(part[row : row + 1] for part in board))

    def _encoded(self, records: Sequence[Record]) -> TextPairs:
        return TextPairs.encode(records, self.tokenizer, self.game.vocabulary)

    def _encode(
        self, tokens: Sequence[str] | None, size: int
    ) -> tuple[Lexicon, Vocabulary, dict[str, Pairs]]:
        records = {} if self._corpus is None else self._corpus.splits
        splits: dict[str, Pairs] = {}
        if tokens is not None:
            lexicon, known = Lexicon(tokens, len(tokens), len(tokens)), Vocabulary(tokens)
        elif "train" not in records:
            raise InputError("the data has no train pairs, from which the vocabulary would come")
        else:
            train = TextPairs.encode(records["train"], self.tokenizer, seen := Vocabulary([]))
            train.refuse_longer(train.lengths, LONGEST_TEXT, "the limit")
            if not (lexicon := rank_tokens(train, seen, size)).in_targets:
                raise InputError("the train targets are all empty, so there is nothing to write")
            splits["train"] = translated(train, seen, known := Vocabulary(lexicon.tokens))
        for split in records:
            if split not in splits:
                splits[split] = TextPairs.encode(records[split], self.tokenizer, known)
        return lexicon, known, splits

    def _lengths(self, max_length: int | None, context_length: int | None) -> tuple[int, int]:
        splits = [pairs for pairs in self.splits.values() if isinstance(pairs, TextPairs)]
        if max_length is None:
            max_length = with_room(max((p.lengths.max() for p in splits), default=0), _LEAST_ROOM)
        if context_length is None:
            longest = max((pairs.contexts.lengths.max() for pairs in splits), default=0)
            context_length = with_room(longest, _LEAST_ROOM) if longest else 0
        max_length = whole_number("max_length", max_length, 1, LONGEST_TEXT)
        context_length = whole_number("context_length", context_length, 0, LONGEST_TEXT)
        for pairs in splits:
            pairs.refuse_longer(pairs.lengths, max_length, "max_length")
            pairs.refuse_longer(pairs.contexts.lengths, context_length, "context_length")
        return max_length, context_length
