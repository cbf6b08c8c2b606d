"""Every action that begins a shortest script, rather than the one that the expert prefers."""

from textedit_gym.arrays import Ints, Tokens
from textedit_gym.game.board import Board, target_of, text_of
from textedit_gym.game.designs import encode, is_legal
from textedit_gym.game.distances import (
    FAR,
    Workspace,
    deleting_cost,
    fill_best_span_table,
    fill_token_table,
    substitutes,
    writing_cost,
)
from textedit_gym.game.edits import DONE_START
from textedit_gym.game.rules import SPAN, Rules
from textedit_gym.jit import Kernel, inline
from textedit_gym.text.texts import ABSENT
from textedit_gym.text.vocabulary import PAD


@Kernel
def list_optimal(rules: Rules, board: Board, work: Workspace, found: Ints) -> int:
    """Write `(row, *action)` for each optimal action, with repeats; DONE for a row with none.

    Return how many there are, even if `found` has no room for them all.
    """
    count = 0
    for row in range(len(board.length)):
        before = count
        if board.target_length[row] != ABSENT:
            count = _list_edits(rules, board, row, work, found, count)
        if count == before:
            count = _add(rules, board, row, found, count, DONE_START, DONE_START, PAD)
    return count


@inline
def _list_edits(
    rules: Rules, board: Board, row: int, work: Workspace, found: Ints, count: int
) -> int:
    """Follow every shortest path through the table, and list the edits on them."""
    context, text, target = board.context[row], text_of(board, row), target_of(board, row)
    table, stops = work
    n, m = len(text), len(target)
    spans, any_span = rules.metric == SPAN, False
    if spans:
        distance, any_span = fill_best_span_table(rules, context, text, target, work)
    else:
        distance = fill_token_table(rules, context, text, target, table)
    if distance >= FAR:
        return count
    _follow(table, 0, 0, distance)
    for j in range(m + 1):
        first, last = (j, j + n - m) if spans else (0, n)
        for i in range(first, last + 1):
            if table[j, i] >= 0:
                continue
            remaining = ~table[j, i]
            deletes = not spans and i < n
            if deletes and _follow(table, j, i + 1, remaining - deleting_cost(rules)):
                count = _add(rules, board, row, found, count, i, i + 1, PAD)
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
                    count = _add(rules, board, row, found, count, i, stop, target[j])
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
    rules: Rules, board: Board, row: int, found: Ints, count: int, start: int, stop: int, token: int
) -> int:
    if start != DONE_START and not is_legal(rules, board.length[row], start, stop, token != PAD):
        return count
    if count < len(found):
        found[count, 0] = row
        encode(rules, board.context[row], start, stop, token, found[count, 1:])
    return count + 1
