"""One step of every episode: the game's transition function."""

from textedit_gym.arrays import Ints
from textedit_gym.game.board import (
    ENDED,
    INVALID,
    TERMINATED,
    TRUNCATED,
    WAITING,
    Board,
    note_edit,
    rows_where,
)
from textedit_gym.game.designs import decode, is_legal, slot_count, token_in_slot
from textedit_gym.game.edits import DONE_START, NOTHING, splice, splice_at
from textedit_gym.game.rules import Rules
from textedit_gym.jit import Kernel, inline
from textedit_gym.text.vocabulary import PAD


@inline
def _move(rules: Rules, board: Board, row: int, start: int, stop: int, slot: int) -> int:
    if start == DONE_START:
        note_edit(board, row, 0, 0, PAD)
        return TERMINATED
    token = token_in_slot(rules, board.context[row], slot)
    length = board.length[row]
    if (slot != 0 and token == PAD) or not is_legal(rules, length, start, stop, token != PAD):
        note_edit(board, row, 0, 0, PAD)
        return INVALID
    board.length[row] = splice(board.text[row], length, start, stop, token)
    note_edit(board, row, start, stop, token)
    return 0


@inline
def _retire_finished(board: Board) -> int:
    """A finished episode ignores a step, and from then on waits for a new pair."""
    union = 0
    for row in range(len(board.outcome)):
        outcome = board.outcome[row]
        board.outcome[row] = (outcome & ENDED) | WAITING if outcome & (ENDED | WAITING) else 0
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
