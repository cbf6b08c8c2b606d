"""Equations as people type them, and as token ids."""

import re
import reprlib

from textedit_gym.errors import InputError
from textedit_gym.text.vocabulary import Vocabulary

OPERATORS = ("+", "-", "*", "/", "==")
PLUS, MINUS, TIMES, OVER, EQUALS = range(1, 6)
SMALLEST = 2
ID_OFFSET = EQUALS + 1 - SMALLEST
"""A number's id is its value plus this."""

NUMBER = re.compile("[0-9]+")
_TOKEN = re.compile(rf"{NUMBER.pattern}|==|\S")
_SPELLINGS = {
    "=": "==",
    "\N{MINUS SIGN}": "-",
    "\N{EN DASH}": "-",
    "\N{MULTIPLICATION SIGN}": "*",
    "x": "*",
    "X": "*",
    "\N{DIVISION SIGN}": "/",
}


def split_equation(text: str) -> list[str]:
    """Tokens in their usual spelling: `(2+03)=5` gives `( 2 + 3 ) == 5`."""
    return [
        (token.lstrip("0") or "0") if token[0] == "0" else _SPELLINGS.get(token, token)
        for token in _TOKEN.findall(text)
    ]


def is_number(token: str) -> bool:
    return token.isascii() and token.isdigit()


class Notation:
    """The tokens of one setting: the operators, the numbers 2 to N + 1, and perhaps brackets."""

    def __init__(self, integer_size: int, brackets: bool) -> None:
        self._largest = integer_size + 1
        self._symbols = (*OPERATORS, "(", ")") if brackets else OPERATORS
        numbers = map(str, range(SMALLEST, self._largest + 1))
        self.vocabulary = Vocabulary([*OPERATORS, *numbers, *self._symbols[len(OPERATORS) :]])
        self._known = frozenset(self.vocabulary.tokens)

    def tokenize(self, text: str) -> list[str]:
        tokens = text.split()
        if self._known.issuperset(tokens):
            return tokens
        tokens = split_equation(text)
        for token in tokens:
            if token not in self._known:
                raise InputError(self._complaint(token))
        return tokens

    def _complaint(self, token: str) -> str:
        numbers = f"{SMALLEST} to {self._largest}"
        if is_number(token):
            shown = reprlib.repr(token).strip("'")
            return f"{shown} is outside this task's numbers, {numbers} (set by integer_size)"
        symbols = " ".join(self._symbols)
        return f"{token!r} is not in this task, which has the whole numbers {numbers} and {symbols}"
