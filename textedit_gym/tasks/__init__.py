"""Tasks: a game, and the pairs that it is played on."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from inspect import signature
from typing import TYPE_CHECKING, Any, cast

from textedit_gym.data.links import ARGUMENTS
from textedit_gym.errors import InputError, one_of

if TYPE_CHECKING:
    from textedit_gym.tasks.task import Task

TEXT_EDIT = "TextEdit-v0"
ARITHMETIC = ("AOR-v0", "AES-v0", "AEC-v0")
WRITING = ("SCAN-v0", "GEO-v0", "ADV-v0", "Geography-v0", "Advising-v0", "Translation-v0")

# Named rather than imported, so that registering the environments does not load Numba.
TASKS: dict[str, str | Callable[..., "Task"]] = {
    "AOR-v0": "textedit_gym.tasks.aor:OperatorRestoration",
    "AES-v0": "textedit_gym.tasks.aes:EquationSimplification",
    "AEC-v0": "textedit_gym.tasks.aec:EquationCorrection",
    TEXT_EDIT: "textedit_gym.tasks.text_edit:TextEditing",
    "SCAN-v0": "textedit_gym.tasks.scan:Scan",
    "GEO-v0": "textedit_gym.tasks.sql_linking:Geo",
    "ADV-v0": "textedit_gym.tasks.sql_linking:Adv",
    "Geography-v0": "textedit_gym.tasks.text_to_sql:Geography",
    "Advising-v0": "textedit_gym.tasks.text_to_sql:Advising",
    "Translation-v0": "textedit_gym.tasks.translation:Translation",
}


def load_task(env_id: str, **arguments: Any) -> "Task":
    """The task behind an environment, given that environment's arguments. None is a default."""
    from textedit_gym.data.linking import Linking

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
    known = _arguments_of(build)
    for argument in given:
        one_of(f"an argument of {env_id}", argument, dict.fromkeys([*known, *ARGUMENTS]))
    asked = {name: given.pop(name) for name in ARGUMENTS if name in given}
    linking, builder = Linking.of(**asked) if asked else None, partial(build, **given)
    task = builder(linking=linking) if "linking" in known else builder()
    task.builder = builder
    return task if linking is None or "linking" in known else task.relinked(linking)


def _arguments_of(build: Callable[..., "Task"]) -> list[str]:
    """A class with `**keywords` takes those of its base class too."""
    parameters = signature(build).parameters.values()
    names = [p.name for p in parameters if p.kind != p.VAR_KEYWORD]
    if isinstance(build, type) and len(names) < len(parameters):
        owner = next(base for base in build.__mro__ if "__init__" in vars(base))
        names += _arguments_of(owner.__mro__[1])
    return names
