"""Tasks: a game, and the pairs that it is played on."""

from collections.abc import Callable
from importlib import import_module
from inspect import signature
from typing import TYPE_CHECKING, Any, cast

from textedit_gym.errors import InputError, one_of

if TYPE_CHECKING:
    from textedit_gym.tasks.task import Task

TEXT_EDIT = "TextEdit-v0"
ARITHMETIC = ("AOR-v0", "AES-v0", "AEC-v0")

# Named rather than imported, so that registering the environments does not load Numba.
TASKS: dict[str, str | Callable[..., "Task"]] = {
    "AOR-v0": "textedit_gym.tasks.aor:OperatorRestoration",
    "AES-v0": "textedit_gym.tasks.aes:EquationSimplification",
    "AEC-v0": "textedit_gym.tasks.aec:EquationCorrection",
    TEXT_EDIT: "textedit_gym.tasks.text_edit:TextEditing",
}


def load_task(env_id: str, **arguments: Any) -> "Task":
    """The task behind an environment, given that environment's arguments. None is a default."""
    if env_id not in TASKS:
        raise InputError(
            f"the environment must be {' or '.join(TASKS)}, not {env_id!r}; register a task of "
            "your own first, or name its file with `textedit --plugin FILE`"
        )
    build = TASKS[env_id]
    if isinstance(build, str):
        module, _, name = build.partition(":")
        build = cast(Callable[..., "Task"], getattr(import_module(module), name))
    given = {name: value for name, value in arguments.items() if value is not None}
    for argument in given:
        one_of(f"an argument of {env_id}", argument, signature(build).parameters)
    return build(**given)
