"""The expert: the next action of a shortest script, and the set of all optimal actions."""

import numpy as np

from textedit_gym.arrays import Ints, Script, Tokens
from textedit_gym.game.board import Board, target_of, text_of
from textedit_gym.game.designs import encode, encode_splices, is_legal, slot_count
from textedit_gym.game.distances import (
    FAR,
    Workspace,
    deleting_cost,
    fill_best_span_table,
    fill_token_table,
    substitutes,
    writing_cost,
)
from textedit_gym.game.edits import DONE, Splice, put_splice, splice_at
from textedit_gym.game.rules import SPAN, Rules
from textedit_gym.game.scripts import OUT_OF_REACH, next_edit, plan
from textedit_gym.jit import Kernel, inline
from textedit_gym.text.texts import ABSENT
from textedit_gym.text.vocabulary import PAD


class Expert:
    """Advises on any board of one game. Where the target is out of reach, it says DONE."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._work = Workspace.sized_for(rules)
        self._script = np.empty((2 * rules.max_length, 3), np.int32)

    def __reduce__(self) -> tuple[type["Expert"], tuple[Rules]]:
        return Expert, (self._rules,)  # scratch memory is not worth copying

    def advise(self, board: Board) -> tuple[Ints, Ints]:
        """Each row's next action, and its distance from the target or OUT_OF_REACH."""
        rows = len(board.length)
        actions = np.empty((rows, slot_count(self._rules)), np.int64)
        distances = np.empty(rows, np.int64)
        _advise.unchecked(self._rules, board, self._work, self._script, actions, distances)
        return actions, distances

    def optimal_actions(self, board: Board, row: int) -> Ints:
        """Every action that begins a shortest script for this row, sorted: [actions, slots]."""
        rules, text, target = self._rules, text_of(board, row), target_of(board, row)
        splices: list[Splice] = []
        if board.target_length[row] != ABSENT:
            found = np.empty((4 * rules.max_length, 3), np.int64)
            arguments = (rules, board.context[row], text, target, self._work)
            while (count := _optimal_splices.unchecked(*arguments, found)) > len(found):
                found = np.empty((count, 3), np.int64)
            splices = sorted(set(map(tuple, found[:count].tolist())))
        chosen = np.array(splices or [DONE], np.int64)
        actions = np.empty((len(chosen), slot_count(rules)), np.int64)
        encode_splices.unchecked(rules, board.context[row], chosen, actions)
        return actions


@Kernel
def _advise(
    rules: Rules, board: Board, work: Workspace, script: Script, actions: Ints, distances: Ints
) -> None:
    for row in range(len(actions)):
        context, text = board.context[row], text_of(board, row)
        distance = OUT_OF_REACH
        if board.target_length[row] != ABSENT:
            distance = plan(rules, context, text, target_of(board, row), work, script)
        start, stop, token = DONE
        if distance > 0:
            start, stop, token = splice_at(script, next_edit(rules, len(text), script))
        encode(rules, context, start, stop, token, actions[row])
        distances[row] = distance


@Kernel
def _optimal_splices(
    rules: Rules, context: Tokens, text: Tokens, target: Tokens, work: Workspace, found: Ints
) -> int:
    """Follow every shortest path through the table, and list the edits on them, with repeats.

    Return how many there are, even if `found` has no room for them all.
    """
    table, stops = work
    n, m = len(text), len(target)
    spans, any_span = rules.metric == SPAN, False
    if spans:
        distance, any_span = fill_best_span_table(rules, context, text, target, work)
    else:
        distance = fill_token_table(rules, context, text, target, table)
    if distance >= FAR:
        return 0
    count = 0
    _follow(table, 0, 0, distance)
    for j in range(m + 1):
        first, last = (j, j + n - m) if spans else (0, n)
        for i in range(first, last + 1):
            if table[j, i] >= 0:
                continue
            remaining = ~table[j, i]
            deletes = not spans and i < n
            if deletes and _follow(table, j, i + 1, remaining - deleting_cost(rules)):
                count = _add(rules, n, found, count, i, i + 1, PAD)
            if j == m:
                continue
            if i < n and text[i] == target[j]:
                _follow(table, j + 1, i + 1, remaining)
            rest = remaining - writing_cost(rules, context, target[j])
            lowest = i + 1 if spans else i
            highest = last + 1 if spans else min(i + substitutes(rules), n)
            for stop in range(lowest, highest + 1):
                allowed = not spans or any_span or stop == i + 1 or stop == stops[i]
                if allowed and _follow(table, j + 1, stop, rest):
                    count = _add(rules, n, found, count, i, stop, target[j])
    return count


@inline
def _follow(table: Tokens, j: int, i: int, distance: int) -> bool:
    """If the cell holds `distance`, mark it as on a shortest path by inverting its bits."""
    if distance < 0 or (table[j, i] != distance and table[j, i] != ~distance):
        return False
    table[j, i] = ~distance
    return True


@inline
def _add(
    rules: Rules, length: int, found: Ints, count: int, start: int, stop: int, token: int
) -> int:
    if not is_legal(rules, length, start, stop, token != PAD):
        return count
    if count < len(found):
        put_splice(found, count, start, stop, token)
    return count + 1
