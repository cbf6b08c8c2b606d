"""The expert's scripts for many pairs at once."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from textedit_gym.arrays import Ints, Script
from textedit_gym.game.distances import Workspace
from textedit_gym.game.game import Game
from textedit_gym.game.rules import Rules
from textedit_gym.game.scripts import OUT_OF_REACH, plan
from textedit_gym.jit import Kernel
from textedit_gym.text.texts import ABSENT, Pairs, Texts, text_at


class Scripts(NamedTuple):
    splices: Script  # every pair's script in turn, with positions in its source
    lengths: Ints  # [pairs]: the edits in each, or OUT_OF_REACH


def unbounded(game: Game, pairs: Pairs) -> Game:
    """The game with room to plan these pairs, and with every token writable."""
    longest = max(pairs.sources.lengths.max(initial=1), pairs.targets.lengths.max(initial=1))
    context = int(pairs.contexts.lengths.max(initial=0))
    rules = game.rules._replace(max_length=int(longest), context_length=context)
    return replace(game, rules=rules._replace(writable=np.iinfo(np.int32).max))


def plan_scripts(game: Game, pairs: Pairs) -> Scripts:
    game.check_fits(pairs)
    work = Workspace.sized_for(game.rules)
    room = 2 * game.rules.max_length
    scripts = Scripts(np.empty((5 * len(pairs) + room, 3), np.int32), np.empty(len(pairs), "i8"))
    texts = (pairs.sources, pairs.targets, pairs.contexts)
    done = used = 0
    while True:
        done, used = _plan.unchecked(game.rules, *texts, work, scripts, done, used)
        if done == len(pairs):
            return Scripts(scripts.splices[:used], scripts.lengths)
        larger = np.empty((2 * used + room, 3), np.int32)
        larger[:used] = scripts.splices[:used]
        scripts = Scripts(larger, scripts.lengths)


@Kernel
def _plan(
    rules: Rules,
    sources: Texts,
    targets: Texts,
    contexts: Texts,
    work: Workspace,
    scripts: Scripts,
    index: int,
    used: int,
) -> tuple[int, int]:
    """Plan from pair `index` on while there is room. Return the new `index` and `used`."""
    while index < len(scripts.lengths) and used + 2 * rules.max_length <= len(scripts.splices):
        length = OUT_OF_REACH
        if targets.lengths[index] != ABSENT:
            source, target = text_at(sources, index), text_at(targets, index)
            context = text_at(contexts, index)
            length = plan(rules, context, source, target, work, scripts.splices[used:])
        scripts.lengths[index] = length
        index, used = index + 1, used + max(length, 0)
    return index, used
