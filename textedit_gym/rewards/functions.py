"""A user's function as a reward. It is given what its parameters name, and nothing else is made."""

import reprlib
from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from typing import Any, ParamSpec, TypeVar

import numpy as np

from textedit_gym.arrays import Floats, Ints, Tokens
from textedit_gym.errors import InputError, one_of
from textedit_gym.game.board import INVALID, SUCCESS, TERMINATED, TRUNCATED, WAITING, Board
from textedit_gym.game.game import Game
from textedit_gym.rewards.terms import Term, add_to
from textedit_gym.text.texts import ABSENT

P = ParamSpec("P")
R = TypeVar("R")

RewardFunction = Callable[..., Any]

_TEXTS = ("source", "before", "text", "target", "context")
_FLAGS = {"done": TERMINATED, "truncated": TRUNCATED, "success": SUCCESS, "invalid": INVALID}
_NAMES = (*_TEXTS, *_FLAGS, *(f"{name}_ids" for name in _TEXTS))
_BY_NAME = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)


def batched(function: Callable[P, R]) -> Callable[P, R]:
    """Mark a reward that takes a whole batch: lists of texts, and arrays of ids and of flags."""

    @wraps(function)
    def marked(*args: P.args, **kwargs: P.kwargs) -> R:
        return function(*args, **kwargs)

    vars(marked)["is_batched"] = True
    return marked


class FunctionTerm(Term):
    def __init__(self, function: RewardFunction, game: Game) -> None:
        super().__init__(game)
        self._function = function
        self._title = f"the reward {getattr(function, '__name__', type(function).__name__)}"
        self._batched = getattr(getattr(function, "func", function), "is_batched", False)
        self._names = []
        for name, parameter in signature(function).parameters.items():
            if parameter.kind is Parameter.VAR_KEYWORD:
                continue
            if parameter.kind not in _BY_NAME:
                raise InputError(f"{self._title} must name each thing it takes, such as (text)")
            if name in _NAMES or parameter.default is Parameter.empty:
                self._names.append(one_of(f"a parameter of {self._title}", name, _NAMES))
        self.needs_target = not {"target", "target_ids", "success"}.isdisjoint(self._names)
        self._looks = not {"before", "before_ids"}.isdisjoint(self._names)

    def look(self, board: Board) -> Tokens | None:
        return board.text.copy() if self._looks else None

    def pay(self, board: Board, seen: Tokens, weight: float, paid: Floats) -> None:
        if len(rows := (board.outcome < WAITING).nonzero()[0]):
            columns = {name: self._column(name, board, seen, rows) for name in self._names}
            values = self._checked(self._call(columns, len(rows)), len(rows))
            if not add_to.unchecked(rows, values, weight, paid):
                raise self._complaint(values.tolist(), len(rows))

    def _column(self, name: str, board: Board, before: Tokens, rows: Ints) -> Any:
        if name in _FLAGS:
            flags = board.outcome[rows] & _FLAGS[name] != 0
            return flags if self._batched else flags.tolist()
        which = name.removesuffix("_ids")
        ids = (before if which == "before" else getattr(board, which)).take(rows, axis=0)
        if name != which:
            return ids
        texts: list[str | None] = [*self.game.spell(ids)]
        if name == "target":
            for index in (board.target_length[rows] == ABSENT).nonzero()[0]:
                texts[index] = None
        return texts

    def _call(self, columns: dict[str, Any], count: int) -> Any:
        if self._batched:
            return self._function(**columns)
        items = columns.items()
        return [self._function(**{name: c[row] for name, c in items}) for row in range(count)]

    def _checked(self, values: Any, count: int) -> Floats:
        try:
            array = np.asarray(values)
        except ValueError:  # items of unequal length
            array = np.empty(0)
        if array.shape != (count,) or array.dtype.kind not in "biuf":
            raise self._complaint(values, count)
        return array.astype(np.float64)

    def _complaint(self, values: object, count: int) -> InputError:
        return InputError(
            f"{self._title} must give one finite number for each text, "
            f"but for {count:,} it gave {reprlib.repr(values)}"
        )
