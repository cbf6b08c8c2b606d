"""Checking a final text against its source alone."""

from dataclasses import dataclass

import numpy as np

from textedit_gym.arrays import Bools, Ints, Tokens
from textedit_gym.game.board import Board, text_of
from textedit_gym.jit import Kernel, inline
from textedit_gym.tasks.arithmetic.evaluation import (
    CLOSING,
    NO,
    OPENING,
    TOO_LARGE,
    YES,
    Calculator,
    evaluate,
    solves,
)
from textedit_gym.text.vocabulary import PAD, Vocabulary

RESTORED, SIMPLIFIED = range(2)
"""A true equation over the source's numbers; the source with each bracket replaced by its value."""


@dataclass(frozen=True, eq=False)
class EquationVerifier:
    rule: int
    vocabulary: Vocabulary
    calculator: Calculator

    def __call__(self, board: Board, rows: Ints) -> Bools:
        verdicts = np.empty(len(rows), np.int64)
        if _verify.unchecked(self.rule, self.calculator, board, rows, verdicts):
            for index in np.flatnonzero(verdicts == TOO_LARGE):
                texts = (board.text[rows[index]], board.source[rows[index]])
                exact = Calculator.exact(*map(self.vocabulary.decode, texts))
                verdicts[index] = _check(self.rule, *exact)
        return np.equal(verdicts, YES)


@Kernel
def _verify(rule: int, calculator: Calculator, board: Board, rows: Ints, verdicts: Ints) -> bool:
    """Return whether any verdict is TOO_LARGE."""
    undecided = False
    for index, row in enumerate(rows):
        length = 0
        for token in board.source[row]:
            length += token != PAD
        verdicts[index] = _check(rule, calculator, text_of(board, row), board.source[row, :length])
        undecided |= verdicts[index] == TOO_LARGE
    return undecided


@inline
def _check(rule: int, calculator: Calculator, text: Tokens, source: Tokens) -> int:
    if rule == RESTORED:
        return solves(calculator, text, source)
    return _simplifies(calculator, text, source)


@inline
def _simplifies(calculator: Calculator, text: Tokens, source: Tokens) -> int:
    meanings = calculator.meanings
    depth = start = j = 0
    for i in range(len(source)):
        depth += int(meanings[source[i]] == -OPENING) - int(meanings[source[i]] == -CLOSING)
        if depth > 0:
            continue
        if depth < 0 or j == len(text):
            return NO
        written = meanings[text[j]]
        if start < i:
            verdict, numerator, denominator = evaluate(calculator, source[start : i + 1])
            if verdict != YES:
                return verdict
            if written < 0 or numerator != written * denominator:
                return NO
        elif written != meanings[source[i]]:
            return NO
        start, j = i + 1, j + 1
    return YES if depth == 0 and j == len(text) else NO
