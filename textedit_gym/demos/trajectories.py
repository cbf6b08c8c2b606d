"""Trajectory generation (TG): every state on the expert's way, with the action taken there."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from textedit_gym.arrays import Ints, Tokens
from textedit_gym.demos.planning import Scripts, plan_scripts
from textedit_gym.game.board import write_observation, write_padded
from textedit_gym.game.designs import encode, slot_count
from textedit_gym.game.edits import DONE_START, splice, splice_at
from textedit_gym.game.game import Game
from textedit_gym.game.rules import Rules
from textedit_gym.game.scripts import OUT_OF_REACH, put_in_play_order
from textedit_gym.jit import Kernel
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
    states = np.empty((steps, rules.observation_length), np.int32)
    actions = np.empty((steps, slot_count(rules)), np.int64)
    offsets = np.zeros(reachable + 1, np.int64)
    scratch = np.empty(rules.observation_length, np.int32)
    _replay.unchecked(
        rules, pairs.sources, pairs.contexts, scripts, scratch, states, actions, offsets
    )
    return Demonstrations(states, actions, offsets, len(pairs) - reachable)


@Kernel
def _replay(
    rules: Rules,
    sources: Texts,
    contexts: Texts,
    scripts: Scripts,
    scratch: Tokens,
    states: Tokens,
    actions: Ints,
    offsets: Ints,
) -> None:
    context, text = scratch[: rules.context_length], scratch[rules.context_length :]
    step = trajectory = 0
    for index in range(len(scripts.lengths)):
        if scripts.lengths[index] == OUT_OF_REACH:
            continue
        first = step - trajectory  # each earlier trajectory has one step more than edits
        script = scripts.splices[first : first + scripts.lengths[index]]
        write_padded(context, text_at(contexts, index))
        write_padded(text, text_at(sources, index))
        length = sources.lengths[index]
        put_in_play_order(rules, length, script)
        for edit in range(len(script)):
            start, stop, token = splice_at(script, edit)
            write_observation(rules, context, text, states[step])
            encode(rules, context, start, stop, token, actions[step])
            length = splice(text, length, start, stop, token)
            step += 1
        write_observation(rules, context, text, states[step])
        encode(rules, context, DONE_START, DONE_START, PAD, actions[step])
        step, trajectory = step + 1, trajectory + 1
        offsets[trajectory] = step
