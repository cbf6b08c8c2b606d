"""The built-in rewards."""

import math
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from textedit_gym.arrays import Bools, Flags, Floats, Ints
from textedit_gym.errors import InputError
from textedit_gym.game.board import SUCCESS, TERMINATED, WAITING, Board, rows_where
from textedit_gym.game.expert import Scratch, plan_row, scratch_for
from textedit_gym.game.game import Game
from textedit_gym.game.rules import LCS, Rules
from textedit_gym.game.scripts import OUT_OF_REACH
from textedit_gym.jit import Kernel
from textedit_gym.text.texts import ABSENT


class Term(ABC):
    """One reward of a sum. What it pays to a row that took no step is ignored."""

    needs_target = True
    only_on = 0  # the outcome flags without which it pays nothing

    def __init__(self, game: Game) -> None:
        self.game = game

    def look(self, board: Board) -> Any:
        """What `pay` needs to know of the board before the step."""
        return None

    @abstractmethod
    def pay(self, board: Board, seen: Any, weight: float, paid: Floats) -> None:
        """Add each row's weighted reward to `paid`."""


class OutcomeTerm(ABC):
    """A reward that follows from the outcome flags alone, and so can be looked up."""

    needs_target = True

    def __init__(self, game: Game) -> None:
        self.game = game

    @abstractmethod
    def of(self, outcome: Flags) -> Floats: ...


AnyTerm = Term | OutcomeTerm


class Success(OutcomeTerm):
    """1 for DONE on a text that the judge accepts."""

    def of(self, outcome: Flags) -> Floats:
        return np.where(outcome & SUCCESS, 1.0, 0.0)


class EditCost(OutcomeTerm):
    """Every step but DONE costs `1 / max_steps`, so a success is always worth its edits."""

    needs_target = False

    def of(self, outcome: Flags) -> Floats:
        return np.where(outcome & TERMINATED, 0.0, -1 / self.game.rules.max_steps)


class Verdict(Term):
    """1 for DONE on a text that passes a check."""

    only_on = TERMINATED

    @abstractmethod
    def passes(self, board: Board, rows: Ints) -> Bools: ...

    def pay(self, board: Board, seen: None, weight: float, paid: Floats) -> None:
        rows = board.chosen[: _choose_finished.unchecked(board)].copy()
        add_to.unchecked(rows, self.passes(board, rows).astype(np.float64), weight, paid)


class ExactMatch(Verdict):
    def passes(self, board: Board, rows: Ints) -> Bools:
        same: Bools = (board.text[rows] == board.target[rows]).all(axis=1)
        same &= board.target_length[rows] != ABSENT
        return same


class Verified(Verdict):
    needs_target = False

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        if game.verifier is None:
            raise InputError(
                "this task has no verifier reward: its source alone does not say what is right"
            )
        self._verifier = game.verifier

    def passes(self, board: Board, rows: Ints) -> Bools:
        return self._verifier(board, rows)


class Shaping(Term):
    """By how many edits a step brings the target nearer.

    The potential of a lost episode stays where it ended. Were it set to 0, as is usual, giving up
    would pay as much as solving.
    """

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._scratch = scratch_for(game.rules)

    def look(self, board: Board) -> Ints:
        distances = np.empty(len(board.outcome), np.int64)
        _measure.unchecked(self.game.rules, board, self._scratch, distances)
        return distances

    def pay(self, board: Board, seen: Ints, weight: float, paid: Floats) -> None:
        _add_fall.unchecked(seen, self.look(board), weight, paid)


@Kernel
def _measure(rules: Rules, board: Board, scratch: Scratch, out: Ints) -> None:
    far = 1 + rules.max_length * (2 if rules.metric == LCS else 1)  # beyond the longest script
    for row in range(len(out)):
        distance = 0
        if not board.outcome[row] & SUCCESS:
            distance = plan_row(rules, board, row, scratch)
        out[row] = far if distance == OUT_OF_REACH else distance


@Kernel
def _add_fall(before: Ints, after: Ints, weight: float, paid: Floats) -> None:
    for row in range(len(paid)):
        paid[row] += weight * (before[row] - after[row])


@Kernel
def _choose_finished(board: Board) -> int:
    return len(rows_where(board, TERMINATED | WAITING, TERMINATED))


@Kernel
def add_to(rows: Ints, values: Floats, weight: float, paid: Floats) -> bool:
    """Add the weighted values to these rows. Return whether all of them were finite."""
    finite = True
    for index, row in enumerate(rows):
        paid[row] += weight * values[index]
        finite &= math.isfinite(values[index])
    return finite
