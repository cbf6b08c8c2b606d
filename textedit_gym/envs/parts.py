"""From an environment's arguments to the parts that the single and the vector one both use."""

from typing import Any

import numpy as np
from gymnasium import spaces

from textedit_gym.errors import InputError
from textedit_gym.game.engine import Engine
from textedit_gym.tasks import load_task
from textedit_gym.tasks.task import Task


def resolve_task(task: str | Task, arguments: dict[str, Any]) -> Task:
    if isinstance(task, str):
        return load_task(task, **arguments)
    if arguments:
        raise InputError(f"a task that is already built takes no {', '.join(arguments)}")
    return task


def observation_space(engine: Engine) -> spaces.Space[Any]:
    return spaces.Box(0, engine.rules.unknown, (engine.rules.observation_length,), np.int64)


def action_space(engine: Engine) -> spaces.MultiDiscrete:
    return spaces.MultiDiscrete(list(engine.slot_sizes))
