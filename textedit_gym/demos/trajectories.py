"""Trajectory generation (TG): every state on the expert's way, with the action taken there."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from textedit_gym.arrays import Ints, Tokens
from textedit_gym.demos.planning import Scripts, plan_scripts
from textedit_gym.game.designs import encode, slot_count
from textedit_gym.game.distances import Workspace
from textedit_gym.game.edits import DONE_START, growth, splice, splice_at
from textedit_gym.game.game import Game
from textedit_gym.game.rules import Rules
from textedit_gym.game.scripts import OUT_OF_REACH, next_edit, plan_tokens
from textedit_gym.jit import Kernel
from textedit_gym.memory import copy_tokens, write_padded
from textedit_gym.text.texts import Pairs, Texts, text_at
from textedit_gym.text.vocabulary import PAD


@dataclass(frozen=True, eq=False)
class Demonstrations:
    """State-action pairs, trajectory after trajectory. Each ends with DONE on its target."""

    states: Tokens  # [steps, observation length]: what the environment shows
    actions: Ints  # [steps, slots]: what the environment takes
    offsets: Ints  # [trajectories + 1]: trajectory `t` is steps `offsets[t]:offsets[t + 1]`
    unreachable: int = 0  # the pairs left out because no actions lead to their target

    @property
    def num_trajectories(self) -> int:
        return len(self.offsets) - 1

    def trajectories(self) -> Iterator[tuple[Tokens, Ints]]:
        for start, stop in zip(self.offsets[:-1].tolist(), self.offsets[1:].tolist(), strict=True):
            yield self.states[start:stop], self.actions[start:stop]


def demonstrate(game: Game, pairs: Pairs) -> Demonstrations:
    """One trajectory for each pair whose target can be reached, in order."""
    rules, scripts = game.rules, plan_scripts(game, pairs)
    reachable = int(np.count_nonzero(scripts.lengths != OUT_OF_REACH))
    steps = len(scripts.splices) + reachable
    # One block for both: mapping fresh memory takes as long as filling it, and the allocator
    # reuses one large block more readily than two smaller ones.
    slots = slot_count(rules)
    block = np.empty(steps * (2 * slots + rules.observation_length), np.int32)
    actions = block[: 2 * slots * steps].view(np.int64).reshape(steps, slots)
    states = block[2 * slots * steps :].reshape(steps, rules.observation_length)
    offsets = np.zeros(reachable + 1, np.int64)
    scratch = (np.empty(rules.observation_length, np.int32), Workspace.sized_for(rules).table)
    texts = (pairs.sources, pairs.targets, pairs.contexts)
    _replay.unchecked(rules, texts, scripts, scratch, states, actions, offsets)
    if game.vocabulary.has_unseen:
        np.minimum(states, rules.unknown, out=states)
    return Demonstrations(states, actions, offsets, len(pairs) - reachable)


@Kernel
def _replay(
    rules: Rules,
    texts: tuple[Texts, Texts, Texts],
    scripts: Scripts,
    scratch: tuple[Tokens, Tokens],
    states: Tokens,
    actions: Ints,
    offsets: Ints,
) -> None:
    (sources, targets, contexts), (state, table) = texts, scratch
    context, text = state[: rules.context_length], state[rules.context_length :]
    step = trajectory = 0
    for index in range(len(scripts.lengths)):
        if scripts.lengths[index] == OUT_OF_REACH:
            continue
        if rules.context_length:
            write_padded(context, text_at(contexts, index))
        write_padded(text, text_at(sources, index))
        length, shift = sources.lengths[index], 0
        for _ in range(scripts.lengths[index]):
            script = scripts.splices[step - trajectory :]  # every step but DONE has its splice
            chosen = next_edit(rules, length, script)
            start, stop, token = splice_at(script, chosen)
            copy_tokens(states[step], state)
            encode(rules, context, start + shift, stop + shift, token, actions[step])
            length = splice(text, length, start + shift, stop + shift, token)
            step, shift = step + 1, shift + growth(start, stop, token)
            if chosen:  # after an edit out of turn, the expert may break ties another way
                target, shift = text_at(targets, index), 0
                plan_tokens(rules, context, text[:length], target, table, script[1:])
        copy_tokens(states[step], state)
        encode(rules, context, DONE_START, DONE_START, PAD, actions[step])
        step, trajectory = step + 1, trajectory + 1
        offsets[trajectory] = step
