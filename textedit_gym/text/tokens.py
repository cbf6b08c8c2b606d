"""Real text as tokens, and back.

Tokens keep all of a text but the kind and amount of its white space. A punctuation mark or other
symbol has a `_` on each side where it touches its neighbour: `(Hi, you)` is `(_ Hi _, you _)`.
"""

import re
from abc import ABC, abstractmethod
from array import array
from collections.abc import Iterable, Sequence
from typing import ClassVar

import numpy as np
import regex

from textedit_gym.text.texts import Texts
from textedit_gym.text.vocabulary import Vocabulary

JOINER = "_"
SPACE = "<space>"

_WORD = r"\w+(?:(?:(?<=\p{L})['\u2019](?=\p{L})|(?<=\d)[.,](?=\d))\w+)*"
_CLITIC = r"^['\u2019](?:s|re|m|ll|ve|d)\b"  # as tokenised corpora have them: `it 's`
_PIECE = regex.compile(rf"({_WORD}|{_CLITIC})|(\X)")
_SYMBOL = regex.compile(r"(_?)(\W.*?)(_?)", regex.DOTALL)
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
_LATIN_LETTERS_IN_ONE = 3  # about what such a character says


class Tokenizer(ABC):
    name: ClassVar[str]

    @abstractmethod
    def chunks(self, text: str) -> Sequence[str]:
        """The parts of a text that can be split without looking at one another."""

    @abstractmethod
    def split_chunk(self, chunk: str) -> list[str]: ...

    @abstractmethod
    def pieces(self, text: str) -> list[str]:
        """Each token as it stands in the text."""

    @abstractmethod
    def surface(self, token: str) -> tuple[bool, str, bool]:
        """Whether a token touches the one before, how it is written, and if it touches the next."""

    @abstractmethod
    def windows(self, text: str, size: int) -> list[str]:
        """The text in parts of `size` words or characters."""

    def split(self, text: str) -> list[str]:
        return [token for chunk in self.chunks(text) for token in self.split_chunk(chunk)]

    def join(self, tokens: Iterable[str]) -> str:
        return "".join(self.spaced(tokens)).removeprefix(" ")

    def spaced(self, tokens: Iterable[str]) -> list[str]:
        """How each token is written, with the space before it if there is one."""
        written, touching = [], False
        for token in tokens:
            left, text, right = self.surface(token)
            written.append(text if left or touching else f" {text}")
            touching = right
        return written


class BulkEncoder(dict[str, bytes]):
    """Encodes many texts. Most chunks come many times, and are split and looked up only once."""

    def __init__(self, tokenizer: Tokenizer, vocabulary: Vocabulary) -> None:
        self._tokenizer, self._vocabulary = tokenizer, vocabulary

    def __missing__(self, chunk: str) -> bytes:
        ids = self._vocabulary.encode(self._tokenizer.split_chunk(chunk))
        self[chunk] = packed = array("i", ids).tobytes()
        return packed

    def encode(self, texts: Iterable[str]) -> Texts:
        ids, chunks, join = self.__getitem__, self._tokenizer.chunks, b"".join
        packed, lengths = bytearray(), []
        for text in texts:
            packed += (encoded := join(map(ids, chunks(text))))
            lengths.append(len(encoded) // 4)
        return Texts.end_to_end(np.frombuffer(packed, np.int32), np.array(lengths, np.int64))


class Words(Tokenizer):
    """Words such as `don't` and `3.14`, and single symbols."""

    name = "word"

    def chunks(self, text: str) -> list[str]:
        return text.split()

    def split_chunk(self, chunk: str) -> list[str]:
        if chunk.isascii() and chunk.isalnum():
            return [chunk]
        found = _PIECE.findall(chunk)
        words_follow = [bool(word) for word, _ in found[1:]] + [False]
        return [
            word or JOINER * (index > 0) + symbol + JOINER * words_follow[index]
            for index, (word, symbol) in enumerate(found)
        ]

    def pieces(self, text: str) -> list[str]:
        return [word or symbol for chunk in text.split() for word, symbol in _PIECE.findall(chunk)]

    def surface(self, token: str) -> tuple[bool, str, bool]:
        if JOINER in token and (symbol := _SYMBOL.fullmatch(token)):
            return bool(symbol[1]), symbol[2], bool(symbol[3])
        return False, token, False

    def windows(self, text: str, size: int) -> list[str]:
        if len(text) <= size or len(words := text.split()) <= size:
            return [text]
        return [" ".join(words[first : first + size]) for first in range(0, len(words), size)]


class Spaced(Words):
    """Whatever stands between spaces, for text that is tokenised already."""

    name = "space"

    def split_chunk(self, chunk: str) -> list[str]:
        return [chunk]

    def pieces(self, text: str) -> list[str]:
        return text.split()

    def surface(self, token: str) -> tuple[bool, str, bool]:
        return False, token, False

    def split(self, text: str) -> list[str]:
        return text.split()

    def join(self, tokens: Iterable[str]) -> str:
        return " ".join(tokens)


class Characters(Tokenizer):
    """Each character. A run of white space between two others is one `<space>`."""

    name = "character"

    def chunks(self, text: str) -> str:
        return " ".join(text.split())

    def split_chunk(self, chunk: str) -> list[str]:
        return [SPACE if chunk == " " else chunk]

    def pieces(self, text: str) -> list[str]:
        return re.findall(r"\s+|\S", text.strip())

    def surface(self, token: str) -> tuple[bool, str, bool]:
        return True, " " if token == SPACE else token, True

    def windows(self, text: str, size: int) -> list[str]:
        parts = (text[first : first + size].strip() for first in range(0, len(text), size))
        return [*filter(None, parts)]


TOKENIZERS: dict[str, Tokenizer] = {kind.name: kind() for kind in (Words, Characters, Spaced)}


def suitable_tokenizer(sample: str) -> Tokenizer:
    """Characters for a script that puts no spaces between words, and else words."""
    unspaced = len(_UNSPACED.findall(sample))
    spaced = sum(map(str.isalpha, sample)) - unspaced
    return TOKENIZERS["character" if _LATIN_LETTERS_IN_ONE * unspaced > spaced else "word"]


def phrase_pattern(*phrases: str) -> regex.Pattern[str]:
    """Finds any of the phrases, but not inside a longer word."""
    letter = rf"[\w--{_UNSPACED.pattern}]"
    some = "|".join(r"\s+".join(map(regex.escape, phrase.split())) for phrase in phrases)
    return regex.compile(rf"(?<!{letter})(?:{some})(?!{letter})", regex.VERSION1)
