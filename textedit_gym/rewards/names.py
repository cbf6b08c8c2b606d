"""Rewards by name, and sums of them as text: `success + 0.1 * shaping`."""

import re
from collections.abc import Callable
from functools import partial

from textedit_gym.errors import InputError, one_of
from textedit_gym.game.game import Game
from textedit_gym.rewards import terms
from textedit_gym.rewards.functions import FunctionTerm, RewardFunction

REWARDS: dict[str, Callable[[Game], terms.AnyTerm]] = {
    "success": terms.Success,
    "exact_match": terms.ExactMatch,
    "shaping": terms.Shaping,
    "edit_cost": terms.EditCost,
    "verifier": terms.Verified,
}
_BUILT_IN = frozenset(REWARDS)

_NAME = r"[a-z]\w*"
_NUMBER = r"(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?"
_SUMMAND = re.compile(rf"(^|[-+]) ?(?:({_NUMBER}) ?\* ?)?({_NAME}(?:-{_NAME})*) ?", re.ASCII)
_LONGEST_SUM = 1000


def register_reward(name: str, function: RewardFunction) -> None:
    """Give a function a name, by which environments and the command line then know it."""
    if not (isinstance(name, str) and re.fullmatch("[a-z][a-z0-9_]*", name)):
        raise InputError(f"a reward's name is lower-case letters, digits and _, not {name!r}")
    if name in _BUILT_IN:
        raise InputError(f"{name} is a built-in reward; choose another name")
    if not callable(function):
        raise InputError(f"a reward must be a function, not {function!r}")
    REWARDS[name] = partial(FunctionTerm, function)


def term_named(name: str, game: Game) -> terms.AnyTerm:
    return REWARDS[one_of("a reward", name.lower().replace("-", "_"), REWARDS)](game)


def summands(text: str) -> list[tuple[str, float]]:
    """Each name of a sum, with its weight."""
    if len(text) > _LONGEST_SUM:
        raise InputError(f"a reward has at most {_LONGEST_SUM:,} characters")
    tidy = " ".join(text.lower().split())
    if not tidy or _SUMMAND.sub("", tidy):
        raise InputError(f"a reward is a sum such as 'success + 0.1 * shaping', not {text!r}")
    return [(name, float(sign + (weight or "1"))) for sign, weight, name in _SUMMAND.findall(tidy)]
