"""Shortest edit scripts, read from left to right.

Ties break the same way from every state, so a script's tail is the script of the text that its
first edit leaves.
"""

from textedit_gym.arrays import Ints, Tokens
from textedit_gym.game.designs import slot_of_token
from textedit_gym.game.distances import (
    FAR,
    Workspace,
    fill_best_span_table,
    fill_token_table,
    substitutes,
)
from textedit_gym.game.edits import growth, put_splice, splice_at
from textedit_gym.game.rules import INSERT_DESIGN, SPAN, Rules
from textedit_gym.jit import inline
from textedit_gym.text.vocabulary import PAD

OUT_OF_REACH = -1


@inline
def plan(
    rules: Rules, context: Tokens, text: Tokens, target: Tokens, work: Workspace, script: Ints
) -> int:
    """Write a shortest script, with positions in `text`. Return its length or OUT_OF_REACH.

    `script` needs room for `len(text) + len(target)` splices.
    """
    if rules.metric == SPAN:
        return _plan_spans(rules, context, text, target, work, script)
    return _plan_tokens(rules, context, text, target, work.table, script)


@inline
def _plan_tokens(
    rules: Rules, context: Tokens, text: Tokens, target: Tokens, table: Tokens, script: Ints
) -> int:
    n, m = len(text), len(target)
    head = tail = 0
    distance = m - n  # where there are only insertions, if the walk below gets through
    if rules.design != INSERT_DESIGN:
        # Only the part between a common beginning and a common end needs a table.
        while head < min(n, m) and text[head] == target[head]:
            head += 1
        while tail < min(n, m) - head and text[n - 1 - tail] == target[m - 1 - tail]:
            tail += 1
        middle, wanted = text[head : n - tail], target[head : m - tail]
        distance = fill_token_table(rules, context, middle, wanted, table)
    if not 0 <= distance < FAR:
        return OUT_OF_REACH

    i = j = head
    for index in range(distance):
        while i < n and j < m and text[i] == target[j]:
            i, j = i + 1, j + 1
        remaining, surplus = distance - index, (n - i) - (m - j)
        writable = j < m and slot_of_token(rules, context, target[j]) != 0
        if remaining == abs(surplus):  # only insertions are left, or only deletions
            removes, writes = surplus > 0, surplus < 0
        elif writable and substitutes(rules) and table[j - head + 1, i - head + 1] < remaining:
            removes, writes = True, True
        else:
            # Writing comes before deleting, while what decides the token is still there to see.
            writes = writable and table[j - head + 1, i - head] < remaining
            removes = not writes
        if writes and not writable:
            return OUT_OF_REACH
        put_splice(script, index, i, i + removes, target[j] if writes else PAD)
        i, j = i + removes, j + writes
    if rules.design == INSERT_DESIGN:
        for rest in range(n - i):
            if text[i + rest] != target[j + rest]:
                return OUT_OF_REACH
    return distance


@inline
def _plan_spans(
    rules: Rules, context: Tokens, text: Tokens, target: Tokens, work: Workspace, script: Ints
) -> int:
    distance, any_span = fill_best_span_table(rules, context, text, target, work)
    if distance >= FAR:
        return OUT_OF_REACH
    table, stops = work
    i = index = 0
    for j in range(len(target)):
        remaining, after = distance - index, table[j + 1]
        if text[i] == target[j] and after[i + 1] == remaining:
            i += 1
            continue
        stop = stops[i]
        if stop > j + 1 + len(text) - len(target) or after[stop] >= remaining:
            stop = i + 1
            while any_span and after[stop] >= remaining:
                stop += 1
        put_splice(script, index, i, stop, target[j])
        i, index = stop, index + 1
    return distance


@inline
def put_in_play_order(rules: Rules, length: int, script: Ints) -> None:
    """Rewrite a script so that each splice has its position in the text as it then stands."""
    shift = 0
    for index in range(len(script)):
        start, stop, token = splice_at(script, index)
        if start == stop and length == rules.max_length:
            # The target fits, so a deletion is still to come: it goes first, to make room.
            later = index
            while script[later, 2] != PAD:
                later += 1
            start, stop, token = splice_at(script, later)
            for moved in range(later, index, -1):
                left, right, written = splice_at(script, moved - 1)
                put_splice(script, moved, left, right, written)
            for behind in range(later + 1, len(script)):
                script[behind, 0] -= 1
                script[behind, 1] -= 1
            put_splice(script, index, start + shift, stop + shift, token)
        else:
            put_splice(script, index, start + shift, stop + shift, token)
            shift += growth(start, stop, token)
        length += growth(start, stop, token)
