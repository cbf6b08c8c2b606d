"""One Gymnasium ID for each task, and the names of a user's own tasks and noises."""

import re
from collections.abc import Callable
from functools import partial
from random import Random

import gymnasium as gym

from textedit_gym.data.reading import line_pairs
from textedit_gym.errors import InputError, one_of
from textedit_gym.tasks import TASKS
from textedit_gym.text.files import Data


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
    lines = line_pairs(pairs)
    if not lines.get("train"):
        raise InputError(f"{env_id} has no train pairs, from which its vocabulary would come")
    definition = Definition(lines, one_of("design", design, DESIGNS), judge, verifier, goal)
    gym.registry.pop(env_id, None)
    _register(env_id)
    TASKS[env_id] = partial(CustomTask, definition)


def register_noise(name: str, noise: Callable[[str, Random], str]) -> None:
    """Name a function `noise(text, random)`, so that runs and the command line can use it."""
    from textedit_gym.data.noise import BUILT_IN, NOISES

    if not (isinstance(name, str) and re.fullmatch("[a-z][a-z0-9_]*", name)) or name in BUILT_IN:
        raise InputError(f"a noise needs a new name in lower case, such as 'ocr', not {name!r}")
    if not callable(noise):
        raise InputError(f"a noise is a function of a text and a random.Random, not {noise!r}")
    NOISES[name] = lambda *_: noise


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
