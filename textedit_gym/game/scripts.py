"""Shortest edit scripts, read from left to right.

Ties break the same way from every state, so a script's tail is the script of the text that its
first edit leaves.
"""

from textedit_gym.arrays import Script, Tokens
from textedit_gym.game.designs import slot_of_token
from textedit_gym.game.distances import (
    FAR,
    Workspace,
    fill_best_span_table,
    fill_token_table,
    substitutes,
)
from textedit_gym.game.edits import put_splice
from textedit_gym.game.rules import INSERT_DESIGN, SPAN, Rules
from textedit_gym.jit import inline
from textedit_gym.text.vocabulary import PAD

OUT_OF_REACH = -1


@inline
def plan(
    rules: Rules, context: Tokens, text: Tokens, target: Tokens, work: Workspace, script: Script
) -> int:
    """Write a shortest script, with positions in `text`. Return its length or OUT_OF_REACH.

    `script` needs room for `len(text) + len(target)` splices.
    """
    if rules.metric != SPAN:
        return plan_tokens(rules, context, text, target, work.table, script)
    distance = _plan_one_token_per_group(rules, context, text, target, script)
    if distance == OUT_OF_REACH:
        distance = _plan_spans(rules, context, text, target, work, script)
    return distance


@inline
def plan_tokens(
    rules: Rules, context: Tokens, text: Tokens, target: Tokens, table: Tokens, script: Script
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
def _plan_one_token_per_group(
    rules: Rules, context: Tokens, text: Tokens, target: Tokens, script: Script
) -> int:
    """The usual case needs no table: if the outermost groups and the tokens between them are as
    many as the target's tokens, each must become its counterpart."""
    depth = lowest = start = j = count = 0
    for i in range(len(text)):
        if j == len(target):
            return OUT_OF_REACH
        # Arithmetic in place of branches, which would be mispredicted at every bracket.
        depth += (text[i] == rules.opening) - (text[i] == rules.closing)
        lowest, closed = min(lowest, depth), depth == 0
        put_splice(script, count, start, i + 1, target[j])
        count += closed & ((start != i) | (text[i] != target[j]))
        start += closed * (i + 1 - start)
        j += closed
    if lowest < 0 or depth > 0 or j < len(target):
        return OUT_OF_REACH
    for index in range(count):
        if not slot_of_token(rules, context, script[index, 2]):
            return OUT_OF_REACH
    return count


@inline
def _plan_spans(
    rules: Rules, context: Tokens, text: Tokens, target: Tokens, work: Workspace, script: Script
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
def next_edit(rules: Rules, length: int, script: Script) -> int:
    """Which of a script's edits to make first: the leftmost, unless it needs room."""
    index = 0
    if length == rules.max_length and script[0, 0] == script[0, 1]:
        while script[index, 2] != PAD:  # the target fits, so there is a deletion to come
            index += 1
    return index
