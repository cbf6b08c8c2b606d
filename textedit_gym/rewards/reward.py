"""An environment's reward: a weighted sum of terms."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from textedit_gym.arrays import Floats
from textedit_gym.errors import InputError
from textedit_gym.game.board import WAITING, Board
from textedit_gym.game.game import Game
from textedit_gym.rewards.functions import FunctionTerm, RewardFunction
from textedit_gym.rewards.names import summands, term_named
from textedit_gym.rewards.terms import AnyTerm, OutcomeTerm, Term

RewardSpec = str | RewardFunction | Mapping[Any, float]
"""A name or a sum of names, a function, or a weight for each of several."""

_OUTCOMES = np.arange(2 * WAITING, dtype=np.uint8)
_STEPPED = np.where(_OUTCOMES & WAITING, 0.0, 1.0)


class Reward:
    """Call `look` before a step, and `pay` after it but before any row is dealt a new pair."""

    def __init__(self, spec: RewardSpec, game: Game) -> None:
        weighted = _weighted_terms(spec, 1.0, game)
        self.needs_target = any(term.needs_target for term, _ in weighted)
        self.by_outcome = np.zeros(len(_OUTCOMES))
        self.terms: list[tuple[Term, float]] = []  # those that `by_outcome` does not hold
        for term, weight in weighted:
            if isinstance(term, OutcomeTerm):
                self.by_outcome += weight * term.of(_OUTCOMES) * _STEPPED
            else:
                self.terms.append((term, weight))

    def look(self, board: Board) -> list[Any]:
        return [term.look(board) for term, _ in self.terms]

    def pay(self, board: Board, seen: list[Any], union: int) -> Floats:
        """`union` is what the engine's step returned."""
        paid = self.by_outcome.take(board.outcome)
        for index, (term, weight) in enumerate(self.terms):
            if union & term.only_on == term.only_on:
                term.pay(board, seen[index], weight, paid)
        if union & WAITING and self.terms:
            np.putmask(paid, board.outcome >= WAITING, 0)
        return paid


def _weighted_terms(spec: object, weight: object, game: Game) -> list[tuple[AnyTerm, float]]:
    scale = _finite(weight)
    if isinstance(spec, Mapping) and spec:
        return [found for part, its in spec.items() for found in _weighted_terms(part, its, game)]
    if callable(spec):
        return [(FunctionTerm(spec, game), scale)]
    if not isinstance(spec, str):
        raise InputError(f"reward must be a name, a function or a dict of weights, not {spec!r}")
    return [(term_named(name, game), scale * _finite(its)) for name, its in summands(spec)]


def _finite(weight: object) -> float:
    if not isinstance(weight, Real) or not math.isfinite(weight):
        raise InputError(f"a reward's weight must be a finite number, not {weight!r}")
    return float(weight)
