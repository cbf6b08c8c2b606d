"""One Gymnasium ID for each task, a user's own included."""

from collections.abc import Callable
from functools import partial

import gymnasium as gym

from textedit_gym.errors import InputError, one_of
from textedit_gym.tasks import TASKS
from textedit_gym.text.files import Data, read_splits


def register_environments() -> None:
    for env_id in TASKS:
        _register(env_id)


def register_task(
    env_id: str,
    pairs: Data,
    design: str = "general",
    judge: Callable[[str, str], object] | None = None,
    verifier: Callable[[str, str], object] | None = None,
    goal: str = "Edit the text until it is right.",
) -> None:
    """Make `env_id` an environment over these pairs, whose tokens are separated by spaces.

    `judge(text, target)` says whether a final text is right; by default it must equal the target.
    `verifier(text, source)` says so without the target, for the reward of that name. `goal` opens
    the prompt of the text interface. Registering an ID of your own again replaces its task.
    """
    from textedit_gym.game.rules import DESIGNS
    from textedit_gym.tasks.custom import CustomTask, Definition

    try:
        gym.envs.registration.parse_env_id(env_id)
    except (gym.error.Error, TypeError):
        raise InputError(f"an environment's ID looks like 'Sorting-v0', not {env_id!r}") from None
    if env_id in gym.registry and not callable(TASKS.get(env_id)):
        raise InputError(f"{env_id} is another environment's ID; choose a new one")
    for name, check in {"judge": judge, "verifier": verifier}.items():
        if check is not None and not callable(check):
            raise InputError(f"{name} must be a function of two texts, not {check!r}")
    lines = read_splits(pairs)
    if not lines.get("train"):
        raise InputError(f"{env_id} has no train pairs, from which its vocabulary would come")
    definition = Definition(lines, one_of("design", design, DESIGNS), judge, verifier, goal)
    gym.registry.pop(env_id, None)
    _register(env_id)
    TASKS[env_id] = partial(CustomTask, definition)


def _register(env_id: str) -> None:
    # Gymnasium 0.29 drops the arguments of a native vector environment.
    native = not gym.__version__.startswith("0.")
    gym.register(
        env_id,
        entry_point="textedit_gym.envs.single:EditEnv",
        vector_entry_point="textedit_gym.envs.vector:EditVectorEnv" if native else None,
        kwargs={"task": env_id},
        # The environment checks its input and the order of calls itself, at less cost.
        order_enforce=False,
        disable_env_checker=True,
    )
