"""The state of a batch of episodes, one per row, and what an agent sees of it."""

from typing import NamedTuple

import numpy as np

from textedit_gym.arrays import Bools, Flags, Ints, Streams, Tokens
from textedit_gym.game.rules import Rules
from textedit_gym.jit import Kernel, inline, view
from textedit_gym.memory import copy_tokens
from textedit_gym.text.vocabulary import PAD

# What a row's last step came to, as bits of `Board.outcome`.
TERMINATED = 1  # the agent said DONE
TRUNCATED = 2  # it ran out of steps
SUCCESS = 4  # the judge accepted its text
INVALID = 8  # its action made no sense
WAITING = 16  # the row needs a new pair; until then it ignores actions, and keeps how it ended
ENDED = TERMINATED | TRUNCATED


class Board(NamedTuple):
    text: Tokens  # [rows, max_length], padded
    source: Tokens  # [rows, max_length], padded: the text as it was dealt
    target: Tokens  # [rows, max_length], padded
    context: Tokens  # [rows, context_length], padded
    length: Ints
    target_length: Ints  # ABSENT where the episode has no target
    vouched: Bools  # the dealer knows that the judge accepts the target, which saves judging it
    steps: Ints
    last_edit: Ints  # [rows, 3]: the splice that the last step made
    outcome: Flags
    streams: Streams
    chosen: Ints  # scratch for `rows_where`

    @classmethod
    def empty(cls, rules: Rules, rows: int) -> "Board":
        return cls(
            text=np.zeros((rows, rules.max_length), np.int32),
            source=np.zeros((rows, rules.max_length), np.int32),
            target=np.zeros((rows, rules.max_length), np.int32),
            context=np.zeros((rows, rules.context_length), np.int32),
            length=np.zeros(rows, np.int64),
            target_length=np.zeros(rows, np.int64),
            vouched=np.zeros(rows, np.bool_),
            steps=np.zeros(rows, np.int64),
            last_edit=np.zeros((rows, 3), np.int64),
            outcome=np.full(rows, WAITING, np.uint8),
            streams=np.zeros(rows, np.uint64),
            chosen=np.zeros(rows, np.int64),
        )

    def take(self, rows: Ints) -> "Board":
        """A copy of these rows."""
        return Board._make(part.take(rows, axis=0) for part in self)


@view
def rows_where(board: Board, mask: int, flags: int) -> Ints:
    """The rows whose outcome has just these flags of the mask; valid until the next call.

    Listing them first takes no branch. Testing each as it comes would be mispredicted so often as
    to cost more than the work.
    """
    return board.chosen[: _choose_rows(board, mask, flags)]


@inline
def _choose_rows(board: Board, mask: int, flags: int) -> int:
    count = 0
    for row in range(len(board.outcome)):
        board.chosen[count] = row
        count += board.outcome[row] & mask == flags
    return count


@view
def waiting_rows(board: Board) -> Ints:
    return rows_where(board, WAITING, WAITING)


@view
def text_of(board: Board, row: int) -> Tokens:
    return board.text[row, : board.length[row]]


@view
def target_of(board: Board, row: int) -> Tokens:
    return board.target[row, : max(board.target_length[row], 0)]


@inline
def note_edit(board: Board, row: int, start: int, stop: int, token: int) -> None:
    board.last_edit[row, 0] = start
    board.last_edit[row, 1] = stop
    board.last_edit[row, 2] = token


@inline
def begin_episode(board: Board, row: int, vouched: bool) -> None:
    copy_tokens(board.source[row], board.text[row])
    board.vouched[row] = vouched
    board.steps[row] = 0
    board.outcome[row] = 0
    note_edit(board, row, 0, 0, PAD)


@inline
def _show(tokens: Tokens, unknown: int, out: Ints) -> None:
    """Write tokens as an agent sees them: the unseen ones all alike."""
    for i in range(len(tokens)):
        out[i] = min(tokens[i], np.int32(unknown))


@Kernel
def observe(shown: tuple[Tokens, Tokens, int], out: Ints) -> None:
    """Write each row's padded context, then its padded text, into the flat array `out`."""
    context, text, unknown = shown
    before, width = context.shape[1], context.shape[1] + text.shape[1]
    if before == 0:  # one long loop is much faster than a short one for each row
        _show(text.reshape(text.size), unknown, out)
    else:
        for row in range(len(text)):
            _show(context[row], unknown, out[row * width :])
            _show(text[row], unknown, out[row * width + before :])
