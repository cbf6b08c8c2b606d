"""Demonstrations for the `imitation` library, which the extra of that name installs."""

import numpy as np
from imitation.data.types import Trajectory, Transitions

from textedit_agents.sb3 import ExpertPolicy
from textedit_gym.arrays import Bools, Ints
from textedit_gym.demos import Demonstrations
from textedit_gym.errors import InputError, whole_number

__all__ = ["ExpertPolicy", "as_trajectories", "as_transitions"]


def as_trajectories(demonstrations: Demonstrations, horizon: int | None = None) -> list[Trajectory]:
    """With a `horizon`, they are the expert's inside `FixedHorizon`, at that `max_steps`."""
    before, actions, after, offsets = _steps(demonstrations, horizon)
    observations = np.insert(before, offsets[1:], after[offsets[1:] - 1], axis=0)
    bounds = zip(offsets[:-1].tolist(), offsets[1:].tolist(), strict=True)
    return [
        Trajectory(observations[start + index : stop + index + 1], actions[start:stop], None, True)
        for index, (start, stop) in enumerate(bounds)
    ]


def as_transitions(demonstrations: Demonstrations, horizon: int | None = None) -> Transitions:
    """The steps of `as_trajectories`, end to end."""
    before, actions, after, offsets = _steps(demonstrations, horizon)
    dones = np.zeros(len(actions), np.bool_)
    dones[offsets[1:] - 1] = True
    infos = np.array([{} for _ in actions])
    return Transitions(obs=before, acts=actions, infos=infos, next_obs=after, dones=dones)


def _steps(demonstrations: Demonstrations, horizon: int | None) -> tuple[Ints, Ints, Ints, Ints]:
    """Each step's observation, action and next observation, and the trajectories' offsets."""
    before, actions = demonstrations.states.astype(np.int64), demonstrations.actions.copy()
    offsets, lengths = demonstrations.offsets, np.diff(demonstrations.offsets)
    if horizon is not None:
        if whole_number("horizon", horizon, 1, 10**9) < (longest := lengths.max(initial=0)):
            raise InputError(f"a trajectory has {longest} steps, but the horizon is {horizon}")
        played = (np.arange(horizon) < lengths[:, None]).ravel()
        before, actions = _spread(before, played), _spread(actions, played)
        offsets = horizon * np.arange(len(offsets))
    after, last = np.roll(before, -1, axis=0), offsets[1:] - 1
    after[last] = before[last] if horizon is None else 0
    return before, actions, after, offsets


def _spread(rows: Ints, places: Bools) -> Ints:
    spread = np.zeros((len(places), *rows.shape[1:]), np.int64)
    spread[places] = rows
    return spread
