"""Demonstrations as JSON Lines: `{"states": [...], "actions": [...]}` for each trajectory."""

import json
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

import numpy as np

from textedit_gym.atomic import replacing
from textedit_gym.demos.trajectories import Demonstrations
from textedit_gym.errors import InputError
from textedit_gym.game.board import INVALID, TERMINATED
from textedit_gym.game.designs import slot_count
from textedit_gym.game.engine import Engine
from textedit_gym.game.game import Game, checked_integers
from textedit_gym.text.texts import Pairs, Texts


def as_json_lines(game: Game, demonstrations: Demonstrations) -> Iterator[str]:
    for states, actions in demonstrations.trajectories():
        texts = [game.decode(state) for state in states.tolist()]
        yield json.dumps({"states": texts, "actions": actions.tolist()}) + "\n"


def write_demonstrations(
    path: str | PathLike[str], game: Game, demonstrations: Demonstrations
) -> None:
    with replacing(Path(path)) as file:
        file.writelines(line.encode() for line in as_json_lines(game, demonstrations))


def read_demonstrations(path: str | PathLike[str], game: Game) -> Demonstrations:
    """Read a file, and check by replaying it that its actions mean the same in this game."""
    states: list[list[int]] = []
    actions = [np.empty((0, slot_count(game.rules)), np.int64)]
    numbers: list[int] = []
    with Path(path).open("rb") as file:
        for number, line in enumerate(file, start=1):
            if not line.strip():
                continue
            try:
                record = json.loads(line)
                states += map(game.encode, record["states"])
                shape = (len(record["states"]), slot_count(game.rules))
                actions.append(checked_integers(record["actions"], shape, "the actions"))
            except (ValueError, KeyError, TypeError, RecursionError) as error:
                cause = error if isinstance(error, InputError) else "not a trajectory"
                raise InputError(f"{path}, line {number}: {cause}") from None
            numbers.append(number)

    offsets, played = np.cumsum([len(rows) for rows in actions]), np.concatenate(actions)
    engine = Engine.playing(game, Pairs.of(Texts.pack(states), Texts.pack([None] * len(states))))
    before = engine.observe()
    engine.step(played)
    last = np.isin(np.arange(len(played)), offsets - 1)
    follows = (engine.observe() == np.roll(before, -1, axis=0)).all(axis=1)
    outcome = engine.board.outcome & (TERMINATED | INVALID)
    for step in np.flatnonzero(np.where(last, outcome != TERMINATED, ~follows | (outcome != 0))):
        number = numbers[np.searchsorted(offsets, step, side="right") - 1]
        raise InputError(
            f"{path}, line {number}: the actions do not lead through the states; "
            "was it written for another task or design?"
        )
    return Demonstrations(before.astype(np.int32), played, offsets)
