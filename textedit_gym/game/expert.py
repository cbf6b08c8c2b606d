"""The expert: the next action of a shortest script, and the set of all optimal actions."""

import numpy as np

from textedit_gym.arrays import Ints, Script
from textedit_gym.game.board import Board, target_of, text_of
from textedit_gym.game.designs import encode, slot_count, slot_sizes
from textedit_gym.game.distances import Workspace
from textedit_gym.game.edits import DONE, splice_at
from textedit_gym.game.optimal import list_optimal
from textedit_gym.game.rules import Rules
from textedit_gym.game.scripts import OUT_OF_REACH, next_edit, plan
from textedit_gym.jit import Kernel, inline
from textedit_gym.text.texts import ABSENT

Scratch = tuple[Workspace, Script]


def scratch_for(rules: Rules) -> Scratch:
    return Workspace.sized_for(rules), np.empty((2 * rules.max_length, 3), np.int32)


@inline
def plan_row(rules: Rules, board: Board, row: int, scratch: Scratch) -> int:
    """Write a row's shortest script into the scratch. Return its length or OUT_OF_REACH."""
    if board.target_length[row] == ABSENT:
        return OUT_OF_REACH
    text, target = text_of(board, row), target_of(board, row)
    return plan(rules, board.context[row], text, target, scratch[0], scratch[1])


class Expert:
    """Advises on any board of one game. Where the target is out of reach, it says DONE."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._scratch = scratch_for(rules)

    def __reduce__(self) -> tuple[type["Expert"], tuple[Rules]]:
        return Expert, (self._rules,)  # scratch memory is not worth copying

    def advise(self, board: Board) -> tuple[Ints, Ints]:
        """Each row's next action, and its distance from the target or OUT_OF_REACH."""
        rows = len(board.length)
        actions = np.empty((rows, slot_count(self._rules)), np.int64)
        distances = np.empty(rows, np.int64)
        _advise.unchecked(self._rules, board, self._scratch, actions, distances)
        return actions, distances

    def all_optimal_actions(self, board: Board) -> tuple[Ints, Ints]:
        """Every action that begins a shortest script, sorted, row after row: its row, and it."""
        shape = (len(board.length), *slot_sizes(self._rules))
        work = self._scratch[0]
        found = np.empty((8 * shape[0] + 64, len(shape)), np.int64)
        while (count := list_optimal.unchecked(self._rules, board, work, found)) > len(found):
            found = np.empty((count, len(shape)), np.int64)
        keys = np.sort(np.ravel_multi_index(tuple(found[:count].T), shape))
        rows, *slots = np.unravel_index(keys[np.diff(keys, prepend=-1) > 0], shape)
        return rows, np.stack(slots, axis=1)

    def optimal_actions_by_row(self, board: Board) -> list[Ints]:
        rows, actions = self.all_optimal_actions(board)
        return np.split(actions, np.flatnonzero(np.diff(rows)) + 1)


@Kernel
def _advise(rules: Rules, board: Board, scratch: Scratch, actions: Ints, distances: Ints) -> None:
    for row in range(len(actions)):
        distances[row] = plan_row(rules, board, row, scratch)
        start, stop, token = DONE
        if distances[row] > 0:
            script = scratch[1]
            start, stop, token = splice_at(script, next_edit(rules, board.length[row], script))
        encode(rules, board.context[row], start, stop, token, actions[row])
