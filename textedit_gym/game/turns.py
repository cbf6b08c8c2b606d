"""One step of every episode: the game's transition function."""

from textedit_gym.arrays import Ints
from textedit_gym.game.board import (
    ENDED,
    INVALID,
    SUCCESS,
    TERMINATED,
    TRUNCATED,
    WAITING,
    Board,
    note_edit,
    rows_where,
)
from textedit_gym.game.designs import decode, makes_sense, slot_count, token_in_slot
from textedit_gym.game.edits import DONE_START, NOTHING, splice, splice_at
from textedit_gym.game.rules import Rules
from textedit_gym.jit import Kernel, inline
from textedit_gym.text.vocabulary import PAD


@inline
def _move(rules: Rules, board: Board, row: int, start: int, stop: int, slot: int) -> int:
    if start == DONE_START:
        note_edit(board, row, 0, 0, PAD)
        return TERMINATED
    length = board.length[row]
    if not makes_sense(rules, board.context[row], length, start, stop, slot):
        note_edit(board, row, 0, 0, PAD)
        return INVALID
    token = token_in_slot(rules, board.context[row], slot)
    board.length[row] = splice(board.text[row], length, start, stop, token)
    note_edit(board, row, start, stop, token)
    return 0


@inline
def _retire_finished(board: Board) -> int:
    """A finished episode ignores a step, and from then on waits for a new pair."""
    union = 0
    for row in range(len(board.outcome)):
        ending = board.outcome[row] & (ENDED | SUCCESS | WAITING)
        board.outcome[row] = ending | WAITING if ending else 0
        union |= board.outcome[row]
    return union


@inline
def _count_step(rules: Rules, board: Board, row: int, outcome: int) -> None:
    board.steps[row] += 1
    if board.steps[row] >= rules.max_steps and not outcome & TERMINATED:
        outcome |= TRUNCATED
    board.outcome[row] = outcome


@Kernel
def play_actions(rules: Rules, board: Board, actions: Ints) -> int:
    """Play one action per row, from a flat array. Return the union of the outcomes."""
    slots, union = slot_count(rules), _retire_finished(board)
    for row in rows_where(board, WAITING, 0):
        start, stop, slot = decode(rules, actions[row * slots : (row + 1) * slots])
        _count_step(rules, board, row, _move(rules, board, row, start, stop, slot))
        union |= board.outcome[row]
    return union


@Kernel
def play_splices(rules: Rules, board: Board, splices: Ints) -> int:
    """Play a list of splices per row, in order, as one step. Return the union of the outcomes."""
    union = _retire_finished(board)
    for row in rows_where(board, WAITING, 0):
        outcome = 0
        for index in range(splices.shape[1]):
            start, stop, slot = splice_at(splices[row], index)
            if index and (outcome & TERMINATED or (start, stop, slot) == NOTHING):
                break
            outcome |= _move(rules, board, row, start, stop, slot)
        _count_step(rules, board, row, outcome)
        union |= board.outcome[row]
    return union
