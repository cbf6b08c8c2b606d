"""Demonstrations as a Minari dataset. The extra `minari` installs the library."""

import shutil
import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import gymnasium as gym
import minari
import numpy as np
from minari.data_collector import EpisodeBuffer
from minari.dataset.minari_dataset import parse_dataset_id
from minari.storage import get_dataset_path

from textedit_gym.arrays import Flags, Floats, Ints
from textedit_gym.data import links
from textedit_gym.data.reading import stored_paths
from textedit_gym.demos import Demonstrations
from textedit_gym.envs.single import EditEnv
from textedit_gym.errors import InputError
from textedit_gym.game.board import INVALID, SUCCESS, TERMINATED, TRUNCATED, WAITING
from textedit_gym.game.engine import Engine
from textedit_gym.text.texts import Pairs, Texts

_DATA = ("data", "extra", "dictionary")
_APPLIED = {*_DATA[1:], "noise", "aligned", *links.ARGUMENTS}  # to the pairs in play, already


def export_dataset(
    dataset_id: str, env: gym.Env[Any, Any], demonstrations: Demonstrations, **metadata: Any
) -> minari.MinariDataset:
    """Store the demonstrations, with the rewards that `env` pays them, among Minari's datasets.

    An episode's `options` hold its source and target, so that `reset` can begin it again.
    `metadata`, such as `author`, goes to `minari.create_dataset_from_buffers`.
    """
    if not isinstance(env, EditEnv) or env.spec is None:
        raise InputError("a Minari dataset needs an environment from gym.make, without wrappers")
    spec = replace(env.spec, kwargs=_stored_arguments(env, env.spec.kwargs))
    try:
        parse_dataset_id(dataset_id)
        spec.to_json()
    except (ValueError, TypeError) as error:
        raise InputError(f"Minari cannot store this ID or these arguments: {error}") from None
    if (folder := get_dataset_path(dataset_id)).exists():
        raise InputError(f"Minari already has {dataset_id}, at {folder}; choose another ID")
    episodes = _episodes(env, demonstrations)
    options: dict[str, Any] = {"algorithm_name": "textedit_gym's expert"} | metadata
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", r"`\w+` is set to None")
            return minari.create_dataset_from_buffers(dataset_id, [*episodes], spec, **options)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)  # half a dataset would pass for a whole one
        raise


def _stored_arguments(env: EditEnv, given: dict[str, Any]) -> dict[str, Any]:
    """A dataset is made to be shared, so it holds no pairs but those of the split in play."""
    if given.get("data") is None:
        return given
    named = {name: stored_paths(given.get(name), env.task.has_noise) for name in _DATA}
    if all(paths or given.get(name) is None for name, paths in named.items()):
        return given | {name: paths for name, paths in named.items() if paths}
    split, game = given.get("split", "train"), env.task.game
    played = game.rows(env.task.pairs(split))
    # Fresh pairs could no longer avoid the held-out ones.
    stored = given | env.task.arguments | {"data": {split: played}, "fresh": False}
    if game.tokenizer is not None:
        data = dict.fromkeys([split, "val", "train"], played)  # so that none is split off
        stored |= {"data": data, "vocabulary": game.vocabulary.tokens}
    return stored | dict.fromkeys(_APPLIED & stored.keys())


def _episodes(env: EditEnv, demonstrations: Demonstrations) -> Iterator[EpisodeBuffer]:
    offsets, strings = demonstrations.offsets, env.task.game.strings
    texts = demonstrations.texts(0, demonstrations.num_trajectories)
    firsts, lasts = (texts.take(steps).lists() for steps in (offsets[:-1], offsets[1:] - 1))
    ends = (Texts.pack([[*filter(None, ids)] for ids in some]) for some in (firsts, lasts))
    pairs = Pairs(next(ends), next(ends), demonstrations.contexts)
    rewards, outcomes = _replay(env, demonstrations, pairs)
    options = {"source": strings(pairs.sources), "target": strings(pairs.targets)}
    if env.task.game.rules.context_length:
        options["context"] = strings(pairs.contexts)
    for index, (shown, actions) in enumerate(demonstrations.trajectories()):
        steps = slice(offsets[index], offsets[index + 1])
        flags = np.insert(outcomes[steps], 0, 0)  # `reset` has an info too
        yield EpisodeBuffer(
            id=index,
            options={name: column[index] for name, column in options.items()},
            observations=np.vstack([shown, shown[-1:]], dtype=np.int64),
            actions=actions,
            rewards=rewards[steps],
            terminations=flags[1:] & TERMINATED != 0,
            truncations=flags[1:] & TRUNCATED != 0,
            infos={"is_success": flags & SUCCESS != 0, "invalid_action": flags & INVALID != 0},
        )


def _replay(env: EditEnv, demonstrations: Demonstrations, pairs: Pairs) -> tuple[Floats, Flags]:
    """Each step's reward and outcome, from playing all the trajectories side by side."""
    complaint = "the demonstrations do not replay in this environment; check design and max_steps"
    widths = (demonstrations.states.shape[1:], demonstrations.actions.shape[1:])
    if widths != (env.observation_space.shape, env.action_space.shape):
        raise InputError(complaint)
    engine = Engine.playing(env.task.game, pairs)
    rewards = np.zeros(len(demonstrations.actions))
    outcomes = np.zeros(len(rewards), np.uint8)
    steps: Ints = demonstrations.offsets[:-1]
    ends = demonstrations.offsets[1:]
    while len(steps):
        if (engine.observe() != demonstrations.states[steps]).any():
            raise InputError(complaint)
        seen = env.reward.look(engine.board)
        union = engine.step(demonstrations.actions[steps])
        if union & (WAITING | TRUNCATED | INVALID):
            raise InputError(complaint)
        rewards[steps] = env.reward.pay(engine.board, seen, union)
        outcomes[steps] = engine.board.outcome
        going = np.flatnonzero(steps + 1 < ends)
        engine, steps, ends = engine.take(going), steps[going] + 1, ends[going]
    return rewards, outcomes
