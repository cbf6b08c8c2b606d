"""Actions in words, such as `insert 3 +`. Positions count from 0."""

import re

import numpy as np

from textedit_gym.arrays import Ints
from textedit_gym.errors import InputError
from textedit_gym.game.designs import OPERATIONS, slot_count
from textedit_gym.game.game import Game
from textedit_gym.game.rules import GENERAL_DESIGN, INSERT_DESIGN, SPAN_DESIGN

_FORMS: dict[int, dict[str, tuple[str, ...]]] = {
    INSERT_DESIGN: {"insert": ("POSITION", "TOKEN")},
    SPAN_DESIGN: {"replace": ("LEFT", "RIGHT", "TOKEN")},
    GENERAL_DESIGN: {
        "insert": ("POSITION", "TOKEN"),
        "delete": ("POSITION",),
        "substitute": ("POSITION", "TOKEN"),
    },
}


def usage(game: Game) -> str:
    forms = _FORMS[game.rules.design]
    return ", ".join([*(" ".join([verb, *forms[verb]]) for verb in forms), "done"])


def describe(game: Game, action: Ints) -> str:
    values, forms = action.tolist(), _FORMS[game.rules.design]
    if game.rules.design == GENERAL_DESIGN:
        verb = OPERATIONS[values.pop(0)]
    else:
        verb = next(iter(forms)) if values[-1] else "done"
    fields = zip(forms.get(verb, ()), values, strict=False)
    return " ".join(
        [verb, *(game.decode([v]) if name == "TOKEN" else str(v) for name, v in fields)]
    )


def parse(game: Game, command: str) -> Ints:
    """The action that `describe` puts this way. A verb may be cut short: `i 3 +`."""
    forms = {**_FORMS[game.rules.design], "done": ()}
    verb, *words = command.split() or [""]
    verbs = [
        name for name in forms if name.startswith(verb.lower()) and len(forms[name]) == len(words)
    ]
    if not verb or len(verbs) != 1:
        raise InputError(f"an action is one of: {usage(game)}")
    values = [OPERATIONS.index(verbs[0])] if game.rules.design == GENERAL_DESIGN else []
    for name, word in zip(forms[verbs[0]], words, strict=True):
        values.append(_token(game, word) if name == "TOKEN" else _position(name, word))
    return np.array(values + [0] * (slot_count(game.rules) - len(values)), np.int64)


def _position(name: str, word: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", word):
        raise InputError(f"{name} must be a whole number from 0")
    return int(word)


def _token(game: Game, word: str) -> int:
    ids = game.encode(word)
    if len(ids) != 1 or ids[0] > game.rules.writable:
        raise InputError(f"an action cannot write {word!r} in this game")
    return ids[0]
