"""The state of a batch of episodes, one per row, and what an agent sees of it."""

from typing import NamedTuple

import numpy as np

from textedit_gym.arrays import Flags, Ints, Streams, Tokens
from textedit_gym.game.rules import Rules
from textedit_gym.jit import Kernel, inline, view
from textedit_gym.text.vocabulary import PAD

# What a row's last step came to, as bits of `Board.outcome`.
TERMINATED = 1  # the agent said DONE
TRUNCATED = 2  # it ran out of steps
SUCCESS = 4  # the judge accepted its text
INVALID = 8  # its action made no sense
WAITING = 16  # the row needs a new pair; it ignores actions until it is dealt one
ENDED = TERMINATED | TRUNCATED


class Board(NamedTuple):
    text: Tokens  # [rows, max_length], padded
    target: Tokens  # [rows, max_length], padded
    context: Tokens  # [rows, context_length], padded
    length: Ints
    target_length: Ints  # ABSENT where the episode has no target
    steps: Ints
    last_edit: Ints  # [rows, 3]: the splice that the last step made
    outcome: Flags
    streams: Streams

    @classmethod
    def empty(cls, rules: Rules, rows: int) -> "Board":
        return cls(
            text=np.zeros((rows, rules.max_length), np.int32),
            target=np.zeros((rows, rules.max_length), np.int32),
            context=np.zeros((rows, rules.context_length), np.int32),
            length=np.zeros(rows, np.int64),
            target_length=np.zeros(rows, np.int64),
            steps=np.zeros(rows, np.int64),
            last_edit=np.zeros((rows, 3), np.int64),
            outcome=np.full(rows, WAITING, np.uint8),
            streams=np.zeros(rows, np.uint64),
        )


@view
def text_of(board: Board, row: int) -> Tokens:
    return board.text[row, : board.length[row]]


@view
def target_of(board: Board, row: int) -> Tokens:
    return board.target[row, : max(board.target_length[row], 0)]


@inline
def write_padded(destination: Tokens, tokens: Tokens) -> None:
    for i in range(len(destination)):
        destination[i] = tokens[i] if i < len(tokens) else PAD


@inline
def note_edit(board: Board, row: int, start: int, stop: int, token: int) -> None:
    board.last_edit[row, 0] = start
    board.last_edit[row, 1] = stop
    board.last_edit[row, 2] = token


@inline
def begin_episode(board: Board, row: int) -> None:
    board.steps[row] = 0
    board.outcome[row] = 0
    note_edit(board, row, 0, 0, PAD)


@inline
def write_observation(rules: Rules, context: Tokens, text: Tokens, out: Ints | Tokens) -> None:
    """The padded context, then the padded text, with unseen tokens shown as unknown."""
    unknown = np.int32(rules.unknown)
    for i in range(len(context)):
        out[i] = min(context[i], unknown)
    rest = out[rules.context_length :]
    for i in range(len(text)):
        rest[i] = min(text[i], unknown)


@Kernel
def observe(rules: Rules, board: Board, out: Ints) -> None:
    """Write every row's observation into the flat array `out`."""
    width = rules.context_length + rules.max_length
    for row in range(len(board.length)):
        write_observation(rules, board.context[row], board.text[row], out[row * width :])
