"""From an environment's arguments to the parts that every kind of environment uses."""

from typing import Any

import numpy as np
from gymnasium import spaces

from textedit_gym.curricula import Curriculum, SemanticLinking
from textedit_gym.errors import InputError
from textedit_gym.game.board import INVALID, SUCCESS, TERMINATED, TRUNCATED, WAITING
from textedit_gym.game.designs import slot_sizes
from textedit_gym.game.engine import Engine
from textedit_gym.game.rules import Rules
from textedit_gym.tasks import load_task
from textedit_gym.tasks.task import Task

REPORTS = [
    (
        bool(outcome & TERMINATED),
        bool(outcome & TRUNCATED),
        {"is_success": bool(outcome & SUCCESS), "invalid_action": bool(outcome & INVALID)},
    )
    for outcome in range(2 * WAITING)
]
"""What a step reports for each outcome. Looking it up is faster than testing four bits."""


def resolve_task(task: str | Task, arguments: dict[str, Any], curriculum: object = None) -> Task:
    if isinstance(task, str):
        task = load_task(task, **arguments)
    elif arguments:
        raise InputError(f"a task that is already built takes no {', '.join(arguments)}")
    return curriculum.linked(task) if isinstance(curriculum, SemanticLinking) else task


def build_engine(
    task: Task, split: str, fresh: bool, curriculum: Curriculum | None, rows: int | None
) -> Engine:
    dealer = task.dealer(split, fresh)
    if curriculum is not None:
        if isinstance(curriculum, type) or not isinstance(curriculum, Curriculum):
            raise InputError(f"curriculum must be like DifficultyCurriculum(), not {curriculum!r}")
        dealer = curriculum.dealer(task.game, dealer, rows or 1)
    return Engine(task.game, dealer, rows)


def observation_space(rules: Rules) -> spaces.Space[Any]:
    return spaces.Box(0, rules.unknown, (rules.observation_length,), np.int64)


def action_space(rules: Rules) -> spaces.MultiDiscrete:
    return spaces.MultiDiscrete(list(slot_sizes(rules)))
