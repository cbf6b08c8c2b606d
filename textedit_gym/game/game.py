"""A game: the rules, the judge, and the way between strings and the engine's ids."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from textedit_gym.arrays import Bools, Ints, Tokens
from textedit_gym.errors import InputError
from textedit_gym.game.board import SUCCESS, TERMINATED, Board
from textedit_gym.game.dealers import table_dealer
from textedit_gym.game.designs import decode_actions, encode_splices, slot_count
from textedit_gym.game.judges import Judge, Verifier, equals_target
from textedit_gym.game.rules import Rules
from textedit_gym.text.texts import Pairs, Texts
from textedit_gym.text.tokens import Tokenizer
from textedit_gym.text.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class Game:
    rules: Rules
    vocabulary: Vocabulary
    tokenize: Callable[[str], list[str]] = str.split
    judge: Judge = equals_target
    verifier: Verifier | None = None
    success_name: str = "success_rate"  # what the share of texts that the judge accepts is called
    tokenizer: Tokenizer | None = None  # of real text, whose tokens are not all apart
    writes: bool = False  # a pair's source is dealt as the context, and the text begins empty

    @property
    def takes_contexts(self) -> bool:
        """Whether a pair has a context as well as a source."""
        return self.rules.context_length > 0 and not self.writes

    def forked(self) -> "Game":
        """The same game for passing texts, whose unseen tokens are then not kept here."""
        return replace(self, vocabulary=self.vocabulary.fork())

    def encode(self, text: str) -> list[int]:
        return self._encode(text, "max_length", self.rules.max_length)

    def encode_context(self, text: str) -> list[int]:
        return self._encode(text, "the context length", self.rules.context_length)

    def decode(self, ids: Iterable[int]) -> str:
        return self._join(self.vocabulary.decode(ids))

    def spell(self, padded: Tokens) -> list[str]:
        """Each padded row as a string."""
        return self.vocabulary.spell(padded, self._join)

    def strings(self, texts: Texts) -> list[str]:
        return [self.decode(ids) for ids in texts.lists()]

    def rows(self, pairs: Pairs) -> list[tuple[str, ...]]:
        """Each pair's source and target, and its context if the game has them."""
        columns = [pairs.contexts if self.writes else pairs.sources, pairs.targets]
        if self.takes_contexts:
            columns.append(pairs.contexts)
        return [*zip(*map(self.strings, columns), strict=True)]

    def pair(self, source: str = "", target: str | None = None, context: str = "") -> Pairs:
        """In a game that `writes`, the source is the context; beside a context, it is a draft."""
        if self.writes and context == "":
            source, context = "", source
        return Pairs(
            Texts.pack([self.encode(source)]),
            Texts.pack([None if target is None else self.encode(target)]),
            Texts.pack([self.encode_context(context)]),
        )

    def check_fits(self, pairs: Pairs) -> None:
        """Refuse pairs that were encoded for a larger game. Kernels do not check bounds."""
        longest = max(pairs.sources.lengths.max(initial=0), pairs.targets.lengths.max(initial=0))
        context = pairs.contexts.lengths.max(initial=0)
        if longest > self.rules.max_length or context > self.rules.context_length:
            raise InputError("these pairs are longer than this game allows; raise its max_length")

    def splices(self, actions: Ints) -> Ints:
        """The splice that each action spells: [rows, slots] to [rows, 3]."""
        actions = checked_integers(actions, (len(actions), slot_count(self.rules)), "actions")
        splices = np.empty((len(actions), 3), np.int64)
        decode_actions.unchecked(self.rules, actions, splices)
        return splices

    def actions(self, splices: Ints) -> Ints:
        """The action that spells each legal splice: [rows, 3] to [rows, slots]."""
        splices = checked_integers(splices, (len(splices), 3), "splices")
        actions = np.empty((len(splices), slot_count(self.rules)), np.int64)
        encode_splices.unchecked(self.rules, splices, actions)
        return actions

    def plausible(self, texts: Texts) -> Bools:
        """Whether the judge would accept each text if it were the target, as it does a true
        equation. That much can be checked without knowing the target."""
        return self.accepts(texts, texts)

    def accepts(self, texts: Texts, targets: Texts) -> Bools:
        """The judge's verdict on each final text."""
        longest = max(texts.lengths.max(initial=1), targets.lengths.max(initial=1))
        board = Board.empty(self.rules._replace(max_length=int(longest)), len(texts.lengths))
        table_dealer(Pairs.of(texts, targets), in_order=True)(board)
        board.outcome[:] = TERMINATED
        self.judge(board)
        return (board.outcome & SUCCESS).astype(np.bool_)

    @property
    def _join(self) -> Callable[[Iterable[str]], str]:
        return " ".join if self.tokenizer is None else self.tokenizer.join

    def _encode(self, text: str, limit_name: str, limit: int) -> list[int]:
        if not isinstance(text, str):
            raise InputError(f"a text must be a string, not {type(text).__name__}")
        tokens = self.tokenize(text)
        if len(tokens) > limit:
            raise InputError(f"the text has {len(tokens):,} tokens, but {limit_name} is {limit:,}")
        return self.vocabulary.encode(tokens)


def checked_integers(values: object, shape: tuple[int, ...], name: str) -> Ints:
    """`values` as the int64 array that kernels expect, or an error if it is something else."""
    try:
        array = np.asarray(values)
    except ValueError:  # rows of unequal length
        array = np.empty(0, object)
    if array.shape != shape or array.dtype.kind not in "iu":
        raise InputError(
            f"{name} must be integers of shape {shape}, not {array.dtype} of shape {array.shape}"
        )
    return np.ascontiguousarray(array, np.int64)
