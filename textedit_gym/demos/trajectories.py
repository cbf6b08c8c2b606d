"""Trajectory generation (TG): every state on the expert's way, with the action taken there."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from textedit_gym.arrays import Ints, Tokens
from textedit_gym.game.designs import encode, slot_count
from textedit_gym.game.distances import Workspace
from textedit_gym.game.edits import DONE_START, growth, splice, splice_at
from textedit_gym.game.game import Game
from textedit_gym.game.planning import Scripts, plan_scripts
from textedit_gym.game.rules import Rules
from textedit_gym.game.scripts import OUT_OF_REACH, next_edit, plan_tokens
from textedit_gym.jit import Kernel
from textedit_gym.memory import copy_tokens, write_padded
from textedit_gym.text.texts import Pairs, Texts, text_at
from textedit_gym.text.vocabulary import PAD

_PADDED_WIDTH = 128  # up to here, states are stored as they are shown, which saves a copy
_CELLS = 2**22  # that are padded at once


@dataclass(frozen=True, eq=False)
class Demonstrations:
    """State-action pairs, trajectory after trajectory. Each ends with DONE on its target."""

    rules: Rules
    tokens: Tokens  # the steps' texts end to end, perhaps with padding; unseen tokens are distinct
    bounds: Ints  # [steps + 1]: where each text begins in `tokens`
    contexts: Texts  # one for each trajectory
    actions: Ints  # [steps, slots]: what the environment takes
    offsets: Ints  # [trajectories + 1]: trajectory `t` is steps `offsets[t]:offsets[t + 1]`
    unreachable: int = 0  # the pairs left out because no actions lead to their target
    has_unseen: bool = True  # if not, `tokens` can be shown as they are

    @property
    def num_trajectories(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def states(self) -> Tokens:
        """What the environment shows: [steps, observation length]. Built when first asked for."""
        return self._shown(0, self.num_trajectories)

    def trajectories(self) -> Iterator[tuple[Tokens, Ints]]:
        """Each one's states and actions. Only a few are padded at a time."""
        count = max(1, _CELLS // self.rules.observation_length)
        firsts = np.unique(np.searchsorted(self.offsets, range(0, len(self.actions), count)))
        for first, last in pairwise([*firsts.tolist(), self.num_trajectories]):
            states, base = self._shown(first, last), int(self.offsets[first])
            for start, stop in pairwise(self.offsets[first : last + 1].tolist()):
                yield states[start - base : stop - base], self.actions[start:stop]

    def texts(self, first: int, last: int) -> Texts:
        """The texts of the steps of trajectories `first:last`."""
        bounds = self.bounds[self.offsets[first] : self.offsets[last] + 1]
        return Texts(self.tokens, bounds[:-1], np.diff(bounds))

    def _shown(self, first: int, last: int) -> Tokens:
        rules, steps = self.rules, self.offsets[last] - self.offsets[first]
        states = self.tokens[self.bounds[self.offsets[first]] : self.bounds[self.offsets[last]]]
        if len(states) == steps * rules.max_length:
            states = states.reshape(steps, rules.max_length)
        else:
            states = self.texts(first, last).padded(rules.max_length)
        if rules.context_length:
            contexts = self.contexts.take(slice(first, last)).padded(rules.context_length)
            lengths = np.diff(self.offsets[first : last + 1])
            states = np.hstack([contexts.repeat(lengths, axis=0), states])
        return np.minimum(states, np.int32(rules.unknown)) if self.has_unseen else states


def demonstrate(game: Game, pairs: Pairs) -> Demonstrations:
    """One trajectory for each pair whose target can be reached, in order."""
    rules, scripts = game.rules, plan_scripts(game, pairs)
    count = int(np.count_nonzero(scripts.lengths != OUT_OF_REACH))
    steps, slots = len(scripts.splices) + count, slot_count(rules)
    least, room = rules.max_length, steps * rules.max_length
    if rules.max_length > _PADDED_WIDTH or game.tokenizer is not None:
        longest = np.minimum(pairs.sources.lengths + scripts.lengths, rules.max_length)
        least, room = 0, int((scripts.lengths + 1) @ longest)
    # One block for all: mapping fresh memory takes as long as filling it, and the allocator
    # reuses one large block more readily than several smaller ones.
    numbers = (slots + 1) * steps + 1
    block = np.empty(2 * numbers + room, np.int32)
    flat, bounds = np.split(block[: 2 * numbers].view(np.int64), [slots * steps])
    tokens, actions = block[2 * numbers :], flat.reshape(steps, slots)
    offsets = np.zeros(count + 1, np.int64)
    scratch = (np.empty(rules.max_length, np.int32), Workspace.sized_for(rules).table)
    texts = (pairs.sources, pairs.targets, pairs.contexts)
    _replay.unchecked(rules, texts, scripts, scratch, least, (tokens, bounds, actions, offsets))
    contexts = pairs.contexts
    if count < len(pairs):
        contexts = contexts.take(np.flatnonzero(scripts.lengths != OUT_OF_REACH))
    made = (tokens[: bounds[-1]], bounds, contexts, actions, offsets, len(pairs) - count)
    return Demonstrations(rules, *made, game.vocabulary.has_unseen)


@Kernel
def _replay(
    rules: Rules,
    texts: tuple[Texts, Texts, Texts],
    scripts: Scripts,
    scratch: tuple[Tokens, Tokens],
    least: int,
    out: tuple[Tokens, Ints, Ints, Ints],
) -> None:
    """Each text is padded to `least` tokens."""
    (sources, targets, contexts), (state, table) = texts, scratch
    tokens, bounds, actions, offsets = out
    step = trajectory = used = bounds[0] = 0
    for index in range(len(scripts.lengths)):
        if scripts.lengths[index] == OUT_OF_REACH:
            continue
        length, shift, context = sources.lengths[index], 0, text_at(contexts, index)
        text = state[: max(least, length + scripts.lengths[index])]
        write_padded(text, text_at(sources, index))
        for _ in range(scripts.lengths[index]):
            script = scripts.splices[step - trajectory :]  # every step but DONE has its splice
            chosen = next_edit(rules, length, script)
            start, stop, token = splice_at(script, chosen)
            bounds[step + 1] = used = used + copy_tokens(tokens[used:], text[: max(least, length)])
            encode(rules, context, start + shift, stop + shift, token, actions[step])
            length = splice(text, length, start + shift, stop + shift, token)
            step, shift = step + 1, shift + growth(start, stop, token)
            if chosen:  # after an edit out of turn, the expert may break ties another way
                target, shift = text_at(targets, index), 0
                plan_tokens(rules, context, text[:length], target, table, script[1:])
        bounds[step + 1] = used = used + copy_tokens(tokens[used:], text[: max(least, length)])
        encode(rules, context, DONE_START, DONE_START, PAD, actions[step])
        step, trajectory = step + 1, trajectory + 1
        offsets[trajectory] = step
