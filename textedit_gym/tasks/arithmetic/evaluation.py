"""Exact arithmetic on tokens, as fractions of whole numbers.

The same functions run compiled, on int64, where they give up on numbers that could overflow, and
as plain Python on unbounded integers.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from textedit_gym.arrays import Tokens
from textedit_gym.jit import inline
from textedit_gym.tasks.arithmetic.notation import (
    EQUALS,
    MINUS,
    OPERATORS,
    OVER,
    PLUS,
    TIMES,
    is_number,
)

OPENING, CLOSING, OTHER = range(EQUALS + 1, EQUALS + 4)
_SYMBOLS = dict(zip((*OPERATORS, "(", ")"), range(PLUS, OTHER), strict=True))

NO, YES, TOO_LARGE = range(3)

LONGEST_NUMBER = 640
"""Python may refuse to read more digits than this; a longer number makes an equation false."""


class Calculator(NamedTuple):
    meanings: Any  # by token id: a number's value, or minus a symbol's code
    stack: Any  # [brackets, 5]: the sum and term that each open bracket interrupted
    limit: int  # the size from which a product could overflow; 0 for none

    @classmethod
    def compiled(cls, tokens: Sequence[str], max_length: int) -> "Calculator":
        meanings = np.array([-OTHER, *map(_meaning, tokens), -OTHER], np.int64)
        return cls(meanings, np.zeros((max_length, 5), np.int64), 2**31)

    @classmethod
    def exact(cls, first: Sequence[str], second: Sequence[str]) -> tuple["Calculator", Any, Any]:
        """A calculator on unbounded integers, for plain Python, and these two texts in its ids."""
        tokens = [*first, *second]
        calculator = cls([*map(_meaning, tokens)], np.zeros((len(tokens), 5), object), 0)
        return calculator, range(len(first)), range(len(first), len(tokens))


def _meaning(token: str) -> int:
    if is_number(token) and len(token) <= LONGEST_NUMBER:
        return int(token)
    return -_SYMBOLS.get(token, OTHER)


def solves_exactly(output: Sequence[str], target: Sequence[str]) -> bool:
    """`solves`, for tokens as strings and numbers of any size."""
    return solves(*Calculator.exact(output, target)) == YES


@inline
def solves(calculator: Calculator, text: Tokens, target: Tokens) -> int:
    """Whether `text` is a true equation that ends in `== n` and has the target's numbers."""
    meanings = calculator.meanings
    if len(text) < 3 or meanings[text[-2]] != -EQUALS or meanings[text[-1]] < 0:
        return NO
    j = 0
    for token in text:
        if meanings[token] >= 0:
            while j < len(target) and meanings[target[j]] < 0:
                j += 1
            if j == len(target) or meanings[target[j]] != meanings[token]:
                return NO
            j += 1
    for token in target[j:]:
        if meanings[token] >= 0:
            return NO
    verdict, numerator, denominator = evaluate(calculator, text[:-2])
    if verdict != YES:
        return verdict
    return YES if numerator == meanings[text[-1]] * denominator else NO


@inline
def evaluate(calculator: Calculator, text: Tokens) -> tuple[int, int, int]:
    """`(YES, numerator, denominator)` for a well-formed expression that divides by no zero.

    Operands and operators alternate. A minus sign may open the expression or a bracket.
    """
    meanings, stack, limit = calculator
    total, total_under, term, term_under, divides = 0, 1, 1, 1, False
    depth, previous = 0, OPENING  # the previous symbol, or 0 after an operand
    for token in text:
        meaning = meanings[token]
        symbol, under = -meaning, 1
        if meaning >= 0:
            if previous == 0:
                return NO, 0, 1
        elif symbol == OPENING and previous != 0:
            saved = stack[depth]
            saved[0], saved[1], saved[2], saved[3] = total, total_under, term, term_under
            saved[4] = divides
            total, total_under, term, term_under, divides = 0, 1, 1, 1, False
            depth, previous = depth + 1, OPENING
            continue
        elif symbol == CLOSING and previous == 0 and depth > 0:
            meaning, under = total * term_under + term * total_under, total_under * term_under
            depth -= 1
            saved = stack[depth]
            total, total_under, term, term_under = saved[0], saved[1], saved[2], saved[3]
            divides = saved[4] != 0
        elif symbol == MINUS and previous == OPENING:
            term, previous = -1, MINUS
            continue
        elif symbol <= OVER and previous == 0:
            if symbol < TIMES:
                total = total * term_under + term * total_under
                total_under *= term_under
                term, term_under = (1 if symbol == PLUS else -1), 1
            divides, previous = symbol == OVER, symbol
            continue
        else:
            return NO, 0, 1
        # An operand, `meaning / under`, joins the term.
        if limit and (abs(meaning) | abs(under) | abs(total) | abs(total_under)) >= limit:
            return TOO_LARGE, 0, 1
        term, term_under = (
            (term * under, term_under * meaning)
            if divides
            else (term * meaning, term_under * under)
        )
        if term_under == 0:
            return NO, 0, 1
        if limit and (abs(term) | abs(term_under)) >= limit:
            return TOO_LARGE, 0, 1
        previous = 0
    if previous != 0 or depth > 0:
        return NO, 0, 1
    under = total_under * term_under
    if limit and abs(under) >= limit:
        return TOO_LARGE, 0, 1
    return YES, total * term_under + term * total_under, under
