"""The dynamic programmes. Each fills `table[j, i]`: the edits from `text[i:]` to `target[j:]`."""

from typing import NamedTuple

import numpy as np

from textedit_gym.arrays import Tokens
from textedit_gym.game.designs import slot_of_token
from textedit_gym.game.rules import GENERAL_DESIGN, LEVENSHTEIN, Rules
from textedit_gym.jit import inline

FAR = 1 << 16
"""Distances from here up mean "impossible". Sums of them stay within an int32."""


class Workspace(NamedTuple):
    """Scratch memory for one text at a time."""

    table: Tokens
    group_stops: Tokens  # where the group that opens at each position stops

    @classmethod
    def sized_for(cls, rules: Rules) -> "Workspace":
        size = rules.max_length + 1
        return cls(np.empty((size, size), np.int32), np.empty(size, np.int32))


@inline
def writing_cost(rules: Rules, context: Tokens, token: int) -> int:
    return 1 if slot_of_token(rules, context, token) else FAR


@inline
def deleting_cost(rules: Rules) -> int:
    return 1 if rules.design == GENERAL_DESIGN else FAR


@inline
def substitutes(rules: Rules) -> bool:
    return rules.design == GENERAL_DESIGN and rules.metric == LEVENSHTEIN


@inline
def fill_token_table(
    rules: Rules, context: Tokens, text: Tokens, target: Tokens, table: Tokens
) -> int:
    """Levenshtein or LCS, with the operations that the design has. Return the distance."""
    n, m = len(text), len(target)
    deleting = deleting_cost(rules)
    for i in range(n + 1):
        table[m, i] = min((n - i) * deleting, FAR)
    for j in range(m - 1, -1, -1):
        here, after, token = table[j], table[j + 1], target[j]
        writing = writing_cost(rules, context, token)
        replacing = writing if substitutes(rules) else FAR
        best = here[n] = after[n] + writing
        for i in range(n - 1, -1, -1):
            at = np.uint64(i)  # an unsigned index spares Numba's test for negative ones
            diagonal = after[at + np.uint64(1)] + (0 if text[at] == token else replacing)
            best = min(best + deleting, min(diagonal, after[at] + writing))
            here[at] = best
    return int(table[0, 0])


@inline
def find_groups(rules: Rules, text: Tokens, stops: Tokens) -> None:
    """`stops[i]` is one past the bracket that closes position `i`, or else `i + 1`."""
    innermost = -1  # the brackets still open form a list, linked through `stops`
    for i in range(len(text)):
        stops[i] = i + 1
        if text[i] == rules.opening:
            stops[i], innermost = innermost, i
        elif text[i] == rules.closing and innermost >= 0:
            opened, innermost = innermost, stops[innermost]
            stops[opened] = i + 1
    while innermost >= 0:
        opened, innermost = innermost, stops[innermost]
        stops[opened] = opened + 1


@inline
def fill_span_table(
    rules: Rules, context: Tokens, text: Tokens, target: Tokens, work: Workspace, any_span: bool
) -> int:
    """Each edit replaces a token or a whole group, or with `any_span` any span at all.

    No such edit lengthens a text, so only the cells with `0 <= i - j <= n - m` are filled.
    """
    table, stops = work
    n, m = len(text), len(target)
    if n < m:
        return FAR
    for i in range(m, n + 1):
        table[m, i] = 0 if i == n else FAR
    for j in range(m - 1, -1, -1):
        here, after, token = table[j], table[j + 1], target[j]
        writing = writing_cost(rules, context, token)
        last, nearest = j + n - m, FAR
        for i in range(last, j - 1, -1):
            following = after[i + 1]
            if any_span:
                nearest = min(nearest, following)
            else:
                nearest = min(following, after[stops[i]] if stops[i] <= last + 1 else FAR)
            here[i] = min(nearest + writing, following if text[i] == token else FAR)
    return int(table[0, 0])


@inline
def fill_best_span_table(
    rules: Rules, context: Tokens, text: Tokens, target: Tokens, work: Workspace
) -> tuple[int, bool]:
    """Keep to tokens and whole groups if they suffice. Return the distance, and `any_span`."""
    find_groups(rules, text, work.group_stops)
    distance = fill_span_table(rules, context, text, target, work, False)
    if distance < FAR:
        return distance, False
    return fill_span_table(rules, context, text, target, work, True), True
