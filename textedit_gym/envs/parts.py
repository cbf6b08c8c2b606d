"""From an environment's arguments to the parts that the single and the vector one both use."""

from typing import Any

import numpy as np
from gymnasium import spaces

from textedit_gym.errors import InputError
from textedit_gym.game.dealers import TableDealer
from textedit_gym.game.engine import Engine
from textedit_gym.tasks import load_task
from textedit_gym.tasks.task import Task


def resolve_task(task: str | Task, arguments: dict[str, Any]) -> Task:
    if isinstance(task, str):
        return load_task(task, **arguments)
    if arguments:
        raise InputError(f"a task that is already built takes no {', '.join(arguments)}")
    return task


def build_engine(task: Task, split: str, fresh: bool, rows: int | None = None) -> Engine:
    if fresh and split != "train":
        raise InputError(f"fresh draws new training pairs, so split cannot be {split!r}")
    if fresh:
        return Engine(task.game, task.fresh_dealer(), rows)
    task.game.check_fits(task.pairs(split))
    return Engine(task.game, TableDealer(task.pairs(split)), rows)


def observation_space(engine: Engine) -> spaces.Box:
    return spaces.Box(0, engine.rules.unknown, (engine.rules.observation_length,), np.int64)


def action_space(engine: Engine) -> spaces.MultiDiscrete:
    return spaces.MultiDiscrete(list(engine.slot_sizes))
