"""Tokens and their ids."""

from collections.abc import Callable, Iterable
from copy import copy

from textedit_gym.arrays import Tokens

PAD = 0


class Vocabulary:
    """Id 0 is padding, the known tokens follow in order, and then comes `unknown`.

    Any other token gets an id of its own above `unknown`, so that judges and outputs stay exact.
    Only observations show such ids as `unknown`.
    """

    def __init__(self, tokens: Iterable[str]) -> None:
        self.tokens = tuple(tokens)
        self.unknown = len(self.tokens) + 1
        self._spellings = ["<pad>", *self.tokens, "<unk>"]
        self._ids = {token: index for index, token in enumerate(self.tokens, start=1)}

    def __len__(self) -> int:
        """The number of ids that an observation can hold."""
        return self.unknown + 1

    def __contains__(self, token: str) -> bool:
        return self._ids.get(token, self.unknown) < self.unknown

    def __getitem__(self, token: str) -> int:
        """The id of a known token."""
        if token not in self:
            raise KeyError(token)
        return self._ids[token]

    @property
    def has_unseen(self) -> bool:
        return len(self._spellings) > len(self)

    @property
    def unseen(self) -> list[str]:
        """The other tokens that were encoded, in the order of their ids."""
        return self._spellings[len(self) :]

    def encode(self, tokens: Iterable[str]) -> list[int]:
        return [self._ids.get(token) or self._add(token) for token in tokens]

    def decode(self, ids: Iterable[int]) -> list[str]:
        """The tokens with these ids, without padding."""
        return [self._spellings[index] for index in ids if index != PAD]

    def spell(self, padded: Tokens, join: Callable[[Iterable[str]], str] = " ".join) -> list[str]:
        """Each padded row as one string."""
        spelling = self._spellings.__getitem__
        return [join(map(spelling, filter(None, ids))) for ids in padded.tolist()]

    def fork(self) -> "Vocabulary":
        """A copy to encode passing texts with, so that their unseen tokens are not kept here."""
        fork = copy(self)
        fork._spellings, fork._ids = self._spellings.copy(), self._ids.copy()
        return fork

    def _add(self, token: str) -> int:
        self._ids[token] = len(self._spellings)
        self._spellings.append(token)
        return self._ids[token]
