"""Actions in words, such as `insert 3 +`. Positions count from 0."""

import re

import numpy as np

from textedit_gym.arrays import Ints
from textedit_gym.errors import InputError
from textedit_gym.game.designs import OPERATIONS, slot_count
from textedit_gym.game.game import Game
from textedit_gym.game.rules import GENERAL_DESIGN, INSERT_DESIGN, SPAN_DESIGN
from textedit_gym.text.tokens import Words

_FORMS: dict[int, dict[str, tuple[str, ...]]] = {
    INSERT_DESIGN: {"insert": ("POSITION", "TOKEN")},
    SPAN_DESIGN: {"replace": ("LEFT", "RIGHT", "TOKEN")},
    GENERAL_DESIGN: {
        "insert": ("POSITION", "TOKEN"),
        "delete": ("POSITION",),
        "substitute": ("POSITION", "TOKEN"),
    },
}
_MEANINGS = {
    "insert": "put TOKEN before that position; the text's length is its end",
    "replace": "put TOKEN in place of positions LEFT to RIGHT, both included",
    "delete": "remove the token at that position",
    "substitute": "put TOKEN in place of the token at that position",
    "done": "hand in the text as it is",
}
_LISTED_TOKENS = 30


def usage(game: Game) -> str:
    forms = _FORMS[game.rules.design]
    return ", ".join([*(" ".join([verb, *forms[verb]]) for verb in forms), "done"])


def explain(game: Game) -> str:
    """A line for each kind of action, and one for the tokens if they are few."""
    forms, writable = {**_FORMS[game.rules.design], "done": ()}, game.rules.writable
    lines = [f"{' '.join([verb, *forms[verb]])}: {_MEANINGS[verb]}" for verb in forms]
    if writable <= _LISTED_TOKENS:
        lines.append(f"TOKEN is one of: {' '.join(game.vocabulary.tokens[:writable])}")
    if isinstance(game.tokenizer, Words):
        lines.append("A _ beside a mark joins it to its neighbour: _, follows a word with no space")
    if game.rules.context_length:
        lines.append("As a TOKEN, @0 copies the context's first token, @1 its second, and so on")
    return "\n".join(lines)


def describe(game: Game, action: Ints) -> str:
    values, forms = action.tolist(), _FORMS[game.rules.design]
    if game.rules.design == GENERAL_DESIGN:
        verb = OPERATIONS[values.pop(0)]
    else:
        verb = next(iter(forms)) if values[-1] else "done"
    fields = zip(forms.get(verb, ()), values, strict=False)
    return " ".join([verb, *(_spelt(game, v) if n == "TOKEN" else str(v) for n, v in fields)])


def parse(game: Game, command: str, abbreviations: bool = True) -> Ints:
    """The action that `describe` puts this way. An abbreviation is a verb cut short: `i 3 +`."""
    forms = {**_FORMS[game.rules.design], "done": ()}
    verb, *words = command.split() or [""]
    matches = str.startswith if abbreviations else str.__eq__
    verbs = [
        name for name in forms if matches(name, verb.lower()) and len(forms[name]) == len(words)
    ]
    if not verb or len(verbs) != 1:
        raise InputError(f"an action is one of: {usage(game)}")
    values = [OPERATIONS.index(verbs[0])] if game.rules.design == GENERAL_DESIGN else []
    for name, word in zip(forms[verbs[0]], words, strict=True):
        values.append(_token(game, word) if name == "TOKEN" else _position(name, word))
    return np.array(values + [0] * (slot_count(game.rules) - len(values)), np.int64)


def _spelt(game: Game, slot: int) -> str:
    """A copy from the context is written as `@` and its position there."""
    position = slot - game.rules.writable - 1
    return "".join(game.vocabulary.decode([slot])) if position < 0 else f"@{position}"


def _position(name: str, word: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", word):
        raise InputError(f"{name} must be a whole number from 0")
    return int(word)


def _token(game: Game, word: str) -> int:
    vocabulary, rules = game.vocabulary, game.rules
    if re.fullmatch("@[0-9]{1,9}", word) and int(word[1:]) < rules.context_length:
        return rules.writable + 1 + int(word[1:])
    tokens = [word] if word in vocabulary else game.tokenize(word)
    token = vocabulary[tokens[0]] if len(tokens) == 1 and tokens[0] in vocabulary else None
    if token is None or token > rules.writable:
        raise InputError(f"an action cannot write {word!r} in this game")
    return token
