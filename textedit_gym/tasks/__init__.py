"""Tasks: a game, and the pairs that it is played on."""

from collections.abc import Callable
from importlib import import_module
from inspect import signature
from typing import TYPE_CHECKING, Any

from textedit_gym.errors import one_of

if TYPE_CHECKING:
    from textedit_gym.tasks.task import Task

# Named rather than imported, so that registering the environments does not load Numba.
TASKS = {
    "AOR-v0": "textedit_gym.tasks.aor:OperatorRestoration",
    "AES-v0": "textedit_gym.tasks.aes:EquationSimplification",
    "AEC-v0": "textedit_gym.tasks.aec:EquationCorrection",
}


def load_task(env_id: str, **arguments: Any) -> "Task":
    """The task behind an environment, given that environment's arguments."""
    module, _, name = TASKS[one_of("the environment", env_id, TASKS)].partition(":")
    build: Callable[..., Task] = getattr(import_module(module), name)
    for argument in arguments:
        one_of(f"an argument of {env_id}", argument, signature(build).parameters)
    return build(**arguments)
