"""Demonstrations as JSON Lines: `{"states": [...], "actions": [...]}` for each trajectory.

A trajectory with a context also has `"context"`. One whose states would split into other tokens
than they were joined from also has `"tokens"`, a list for each state.
"""

import json
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from textedit_gym.arrays import Bools, Ints
from textedit_gym.atomic import replacing
from textedit_gym.demos.trajectories import Demonstrations
from textedit_gym.errors import InputError
from textedit_gym.game.board import INVALID, TERMINATED
from textedit_gym.game.designs import slot_count
from textedit_gym.game.engine import Engine
from textedit_gym.game.game import Game, checked_integers
from textedit_gym.text.texts import Pairs, Texts, text_at

_CELLS = 2**22  # that are replayed at once


def as_json_lines(game: Game, demonstrations: Demonstrations) -> Iterator[str]:
    offsets, decode = demonstrations.offsets, game.vocabulary.decode
    for index in range(demonstrations.num_trajectories):
        states = demonstrations.texts(index, index + 1).lists()
        texts = [*map(game.decode, states)]
        actions = demonstrations.actions[offsets[index] : offsets[index + 1]]
        record: dict[str, object] = {"states": texts, "actions": actions.tolist()}
        if game.rules.context_length:
            record["context"] = game.decode(text_at(demonstrations.contexts, index).tolist())
        if game.tokenizer and [*map(game.tokenize, texts)] != (tokens := [*map(decode, states)]):
            record["tokens"] = tokens
        yield json.dumps(record) + "\n"


def write_demonstrations(
    path: str | PathLike[str], game: Game, demonstrations: Demonstrations
) -> None:
    with replacing(Path(path)) as file:
        file.writelines(line.encode() for line in as_json_lines(game, demonstrations))


def read_demonstrations(path: str | PathLike[str], game: Game) -> Demonstrations:
    """Read a file, and check by replaying it that its actions mean the same in this game."""
    states: list[list[int]] = []
    contexts: list[list[int]] = []
    actions = [np.empty((0, slot_count(game.rules)), np.int64)]
    numbers: list[int] = []
    with Path(path).open("rb") as file:
        for number, line in enumerate(file, start=1):
            if not line.strip():
                continue
            try:
                record = json.loads(line)
                states += (read := _states(record, game))
                contexts.append(game.encode_context(record.get("context", "")))
                shape = (len(read), slot_count(game.rules))
                actions.append(checked_integers(record["actions"], shape, "the actions"))
            except (ValueError, KeyError, TypeError, RecursionError) as error:
                cause = error if isinstance(error, InputError) else "not a trajectory"
                raise InputError(f"{path}, line {number}: {cause}") from None
            numbers.append(number)

    offsets, played = np.cumsum([len(rows) for rows in actions]), np.concatenate(actions)
    texts, shown = Texts.pack(states), Texts.pack(contexts)
    owners = np.arange(len(numbers)).repeat(np.diff(offsets))
    steps = Pairs.unanswered(texts, shown.take(owners))
    last = np.isin(np.arange(len(played)), offsets - 1)
    for first in range(0, len(played), size := 1 + _CELLS // game.rules.observation_length):
        part = slice(first, first + size + 1)
        for step in _astray(game, steps.take(part), played[part], last[part]):
            raise InputError(
                f"{path}, line {numbers[owners[first + step]]}: the actions do not lead through "
                "the states; was it written for another task or design?"
            )
    bounds = np.append(texts.starts, len(texts.tokens))
    return Demonstrations(game.rules, texts.tokens, bounds, shown, played, offsets)


def _states(record: dict[str, Any], game: Game) -> list[list[int]]:
    if "tokens" not in record:
        return [*map(game.encode, record["states"])]
    states = [game.vocabulary.encode(map(str.strip, tokens)) for tokens in record["tokens"]]
    if [*map(game.decode, states)] != record["states"]:
        raise InputError("the tokens do not spell the states")
    return states


def _astray(game: Game, steps: Pairs, actions: Ints, last: Bools) -> Ints:
    """The steps whose action does not lead to the next one, or to DONE if they are `last`."""
    engine = Engine.playing(game, steps)
    before = engine.board.text.copy()
    engine.step(actions)
    follows = np.append((engine.board.text[:-1] == before[1:]).all(axis=1), True)
    outcome = engine.board.outcome & (TERMINATED | INVALID)
    return np.flatnonzero(np.where(last, outcome != TERMINATED, ~follows | (outcome != 0)))
