"""A user's own task: pairs of texts whose tokens are separated by spaces, and perhaps a judge."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from textedit_gym.arrays import Bools, Ints, Tokens
from textedit_gym.errors import InputError, whole_number
from textedit_gym.game.board import SUCCESS, Board
from textedit_gym.game.game import Game
from textedit_gym.game.judges import equals_target, rows_to_compare
from textedit_gym.game.rules import DESIGNS, LONGEST_TEXT, METRICS, Rules
from textedit_gym.tasks.task import Task, choose_design, step_limit
from textedit_gym.text.files import Data, LinePairs, read_splits
from textedit_gym.text.texts import Pairs
from textedit_gym.text.vocabulary import Vocabulary

Check = Callable[[str, str], object]


@dataclass(frozen=True)
class Definition:
    lines: dict[str, LinePairs]
    design: str
    judge: Check | None  # of a final text and its target
    verifier: Check | None  # of a final text and its source
    goal: str


class CustomTask(Task):
    """An action can write the tokens of the train split's targets."""

    def __init__(
        self,
        definition: Definition,
        /,
        design: str | None = None,
        metric: str | None = None,
        max_steps: int | None = None,
        max_length: int | None = None,
    ) -> None:
        self._definition, self._lines, self.goal = definition, definition.lines, definition.goal
        designs = [*dict.fromkeys([definition.design, "general", *DESIGNS])]
        design, metric = choose_design(designs, design, metric)
        if max_length is None:
            lines = (line for split in self._lines.values() for pair in split for line in pair)
            max_length = min(max(1, *(len(line.text.split()) for line in lines)), LONGEST_TEXT)
        max_length = whole_number("max_length", max_length, 1, LONGEST_TEXT)
        max_steps = step_limit(max_steps, max_length)
        self.arguments = {
            "design": design,
            "metric": metric,
            "max_steps": max_steps,
            "max_length": max_length,
        }

        read, written = (
            {token for pair in self._lines["train"] for token in pair[side].text.split()}
            for side in range(2)
        )
        if not written:
            raise InputError("the train targets are all empty, so an action has nothing to write")
        vocabulary = Vocabulary([*sorted(written), *sorted(read - written)])
        limits = (max_length, max_steps, len(written), vocabulary.unknown)
        judge, verifier = definition.judge, definition.verifier
        self.game = Game(
            Rules(DESIGNS[design], METRICS[metric], *limits),
            vocabulary,
            judge=equals_target if judge is None else _Asker(judge, vocabulary).judge,
            verifier=None if verifier is None else _Asker(verifier, vocabulary).verify,
        )

    def with_pairs(self, data: Data) -> Task:
        assert isinstance(self.builder, partial)
        task = CustomTask(
            replace(self._definition, lines=read_splits(data)), **self.builder.keywords
        )
        task.builder = self.builder
        return task

    def load_splits(self) -> dict[str, Pairs]:
        complaint = "the judge does not accept the target itself"
        return {split: self.encode(lines, complaint) for split, lines in self._lines.items()}


@dataclass(frozen=True, eq=False)
class _Asker:
    """Puts a board's texts to a user's function."""

    check: Check
    vocabulary: Vocabulary

    def judge(self, board: Board) -> int:
        rows = rows_to_compare(board)
        accepted = rows[self._ask(board.text[rows], board.target[rows])]
        board.outcome[accepted] |= SUCCESS
        return SUCCESS if len(accepted) else 0

    def verify(self, board: Board, rows: Ints) -> Bools:
        return self._ask(board.text[rows], board.source[rows])

    def _ask(self, texts: Tokens, others: Tokens) -> Bools:
        answers = map(self.check, self.vocabulary.spell(texts), self.vocabulary.spell(others))
        return np.fromiter(map(bool, answers), np.bool_, len(texts))
