"""Random true equations: draw a left side, and keep it if its value is one of the numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textedit_gym.arrays import Streams, Tokens
from textedit_gym.errors import InputError
from textedit_gym.game.board import Board, begin_episode, target_of, text_of, waiting_rows
from textedit_gym.game.rules import Rules
from textedit_gym.game.streams import independent_streams, mix, random_below
from textedit_gym.jit import Kernel, inline
from textedit_gym.tasks.arithmetic.evaluation import YES, Calculator, evaluate
from textedit_gym.tasks.arithmetic.notation import EQUALS, ID_OFFSET, MINUS, PLUS, SMALLEST, TIMES
from textedit_gym.text.texts import Texts, text_at
from textedit_gym.text.vocabulary import PAD

_SEED = 2022
_UNIFORM_OPERATORS = 7
"""Up to this many operators, all four are equally likely. Longer equations keep the same expected
number of `*` and `/`, since otherwise almost no draw would come out whole and in range."""


class Setting(NamedTuple):
    integer_size: int  # the paper's N
    num_integers: int  # the paper's L
    calculator: Calculator


@dataclass(frozen=True)
class Generator:
    rules: Rules
    setting: Setting
    corrupt: Kernel[[Board, Setting], None]
    """Writes, on each WAITING row, a source for the row's target."""

    def distinct(self, count: int) -> Board:
        """`count` pairs with different equations; the same ones on every call."""
        self._check_there_are(count)
        board = Board.empty(self.rules, count)
        board.streams[:] = independent_streams(count, _SEED)
        seen = np.zeros(2 ** (2 * count).bit_length(), np.uint64)
        _draw_distinct.unchecked(board, self.setting, seen)
        self.corrupt.unchecked(board, self.setting)
        return board

    def avoiding(self, held_out: list[Texts]) -> Callable[[Board], None]:
        """A dealer of pairs whose source and target are both outside `held_out`."""
        self._check_there_are(1)
        seen = np.zeros(2 ** sum(2 * len(texts.lengths) for texts in held_out).bit_length(), "u8")
        for texts in held_out:
            _remember.unchecked(texts, seen)
        dealer = _FreshDealer(self, seen)
        trial = Board.empty(self.rules, 64)
        trial.streams[:] = independent_streams(64, _SEED, 1)
        if not any(dealer.attempt(trial) < 64 for _ in range(1000)):
            raise InputError("fresh has no equations to draw: the data holds them all out")
        return dealer

    def _check_there_are(self, count: int) -> None:
        size, length, _ = self.setting
        left_sides = (2 * size - 1) * (4 * size) ** (length - 2)
        if left_sides > 1000 * count:  # more than one in a thousand is true
            return
        found = _count.unchecked(self.setting, left_sides, count, np.zeros(2 * length, np.int32))
        if found < count:
            raise InputError(
                f"only {found:,} equations exist for integer_size={size} and "
                f"num_integers={length}, but {count:,} were asked for"
            )


@dataclass(frozen=True, eq=False)
class _FreshDealer:
    generator: Generator
    held_out: Streams

    def __call__(self, board: Board) -> None:
        while self.attempt(board):
            pass

    def attempt(self, board: Board) -> int:
        """Draw once for each WAITING row, and return how many drew something held out."""
        _draw.unchecked(board, self.generator.setting)
        self.generator.corrupt.unchecked(board, self.generator.setting)
        return _admit.unchecked(board, self.held_out)


@inline
def random_number(setting: Setting, streams: Streams, row: int) -> int:
    return SMALLEST + random_below(streams, row, setting.integer_size)


@inline
def _open(setting: Setting, choice: int, text: Tokens) -> int:
    """Write one of the 2N - 1 first operands, 2 to N + 1 or -2 to -N. Return the length."""
    negative = choice >= setting.integer_size
    text[0] = MINUS
    text[int(negative)] = ID_OFFSET + SMALLEST + choice - negative * setting.integer_size
    return 1 + negative


@inline
def _result(setting: Setting, left_side: Tokens) -> int:
    """The value, if it is one of the setting's numbers; else 0."""
    verdict, numerator, denominator = evaluate(setting.calculator, left_side)
    in_range = SMALLEST * denominator <= numerator <= (setting.integer_size + 1) * denominator
    if verdict == YES and in_range and numerator % denominator == 0:
        return numerator // denominator
    return 0


@inline
def _draw_target(board: Board, setting: Setting, row: int) -> None:
    text, streams = board.target[row], board.streams
    operators = setting.num_integers - 2
    odds = 4 * max(operators, _UNIFORM_OPERATORS)
    result = length = 0
    while result == 0:
        length = _open(setting, random_below(streams, row, 2 * setting.integer_size - 1), text)
        for _ in range(operators):
            choice = random_below(streams, row, odds)
            text[length] = (TIMES if choice < 2 * _UNIFORM_OPERATORS else PLUS) + (choice & 1)
            text[length + 1] = ID_OFFSET + random_number(setting, streams, row)
            length += 2
        result = _result(setting, text[:length])
    text[length], text[length + 1] = EQUALS, ID_OFFSET + result
    for i in range(length + 2, len(text)):
        text[i] = PAD
    board.target_length[row] = length + 2


@inline
def _look_up(seen: Streams, text: Tokens) -> tuple[int, np.uint64]:
    """A text's digest, and its place in the open-addressed set `seen`: there, or empty.

    Two texts that share a digest only cost a draw, so no collision can let one through.
    """
    digest = np.uint64(len(text))
    for token in text:
        digest = mix(digest + np.uint64(token))
    digest |= np.uint64(1)
    place = int(np.int64(digest >> np.uint64(1))) & (len(seen) - 1)
    while seen[place] != 0 and seen[place] != digest:
        place = (place + 1) & (len(seen) - 1)
    return place, digest


@Kernel
def _draw(board: Board, setting: Setting) -> None:
    for row in waiting_rows(board):
        _draw_target(board, setting, row)


@Kernel
def _draw_distinct(board: Board, setting: Setting, seen: Streams) -> None:
    row = 0
    while row < len(board.length):
        _draw_target(board, setting, row)
        place, digest = _look_up(seen, target_of(board, row))
        row += seen[place] == 0
        seen[place] = digest


@Kernel
def _remember(texts: Texts, seen: Streams) -> None:
    for index in range(len(texts.lengths)):
        place, digest = _look_up(seen, text_at(texts, index))
        seen[place] = digest


@Kernel
def _admit(board: Board, held_out: Streams) -> int:
    refused = 0
    for row in waiting_rows(board):
        source, _ = _look_up(held_out, text_of(board, row))
        target, _ = _look_up(held_out, target_of(board, row))
        if held_out[source] or held_out[target]:
            refused += 1
        else:
            begin_episode(board, row, True)
    return refused


@Kernel
def _count(setting: Setting, left_sides: int, enough: int, text: Tokens) -> int:
    """Count true equations, one left side after another, until there are `enough`."""
    size, found = setting.integer_size, 0
    for index in range(left_sides):
        rest, choice = divmod(index, 2 * size - 1)
        length = _open(setting, choice, text)
        for _ in range(setting.num_integers - 2):
            rest, choice = divmod(rest, 4 * size)
            text[length] = PLUS + (choice & 3)
            text[length + 1] = ID_OFFSET + SMALLEST + (choice >> 2)
            length += 2
        found += _result(setting, text[:length]) != 0
        if found == enough:
            break
    return found
