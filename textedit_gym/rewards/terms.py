"""The built-in rewards."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from textedit_gym.arrays import Bools, Flags, Floats, Ints
from textedit_gym.errors import InputError
from textedit_gym.game.board import SUCCESS, TERMINATED, WAITING, Board
from textedit_gym.game.expert import Expert
from textedit_gym.game.game import Game
from textedit_gym.game.rules import LCS
from textedit_gym.text.texts import ABSENT


class Term(ABC):
    """One reward of a sum. What it pays to a row that took no step is ignored."""

    needs_target = True

    def __init__(self, game: Game) -> None:
        self.game = game

    def look(self, board: Board) -> Any:
        """What `pay` needs to know of the board before the step."""
        return None

    @abstractmethod
    def pay(self, board: Board, seen: Any) -> Floats: ...


class OutcomeTerm(Term):
    """A reward that follows from the outcome flags alone, and so can be looked up."""

    @abstractmethod
    def of(self, outcome: Flags) -> Floats: ...

    def pay(self, board: Board, seen: None) -> Floats:
        return self.of(board.outcome)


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

    @abstractmethod
    def passes(self, board: Board, rows: Ints) -> Bools: ...

    def pay(self, board: Board, seen: None) -> Floats:
        paid = np.zeros(len(board.outcome))
        if len(rows := (board.outcome & (TERMINATED | WAITING) == TERMINATED).nonzero()[0]):
            paid[rows] = self.passes(board, rows)
        return paid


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
        self._expert = Expert(game.rules)
        longest_script = game.rules.max_length * (2 if game.rules.metric == LCS else 1)
        self._far = np.uint64(longest_script + 1)

    def look(self, board: Board) -> Floats:
        # Without its sign, OUT_OF_REACH is the largest distance.
        distances = self._expert.advise(board)[1].view(np.uint64)
        return np.minimum(distances, self._far).astype(np.float64)

    def pay(self, board: Board, seen: Floats) -> Floats:
        return np.where(board.outcome & SUCCESS, seen, seen - self.look(board))
