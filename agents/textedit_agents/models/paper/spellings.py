"""How a row of slots spells an episode's edits: as the whole output, or as a tag for each token.

Both may write anything, so they are played under the general design, whatever the task's own.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from textedit_gym.arrays import Bools, Ints
from textedit_gym.game.edits import DONE
from textedit_gym.game.game import Game
from textedit_gym.game.planning import plan_scripts
from textedit_gym.game.rules import GENERAL_DESIGN, LEVENSHTEIN
from textedit_gym.game.scripts import OUT_OF_REACH
from textedit_gym.text.texts import Pairs
from textedit_gym.text.vocabulary import PAD

KEEP, DELETE = range(2)
"""A token's fate. Any higher value substitutes the token with the id `fate - DELETE`."""


class Slots(NamedTuple):
    sizes: list[int]  # how many values each slot can take
    offsets: list[int]  # where they begin among the decoder's outputs


def unrestricted(game: Game) -> Game:
    writable = len(game.vocabulary.tokens)
    rules = game.rules._replace(design=GENERAL_DESIGN, metric=LEVENSHTEIN, writable=writable)
    return replace(game, rules=rules)


def rewrite(texts: Ints, outputs: Ints) -> Ints:
    """The splices that turn each padded text into its output, which ends at its first PAD."""
    had = np.count_nonzero(texts, axis=1)[:, None]
    outputs = outputs * np.logical_and.accumulate(outputs != PAD, axis=1)
    wanted = np.count_nonzero(outputs, axis=1)[:, None]
    positions = np.arange(texts.shape[1])
    start = np.minimum(positions, wanted)
    return _script(start, start + (positions < had), outputs, texts != outputs)


def tag(game: Game, pairs: Pairs) -> tuple[Ints, Bools]:
    """The expert's scripts as tags, [pairs, positions, inserted token and fate], and whether tags
    can spell each script: one position has room for only one insertion."""
    scripts, length = plan_scripts(game, pairs), game.rules.max_length
    rows = np.repeat(np.arange(len(pairs)), np.maximum(scripts.lengths, 0))
    start, stop, token = scripts.splices.T
    tags = np.zeros((len(pairs), length + 1, 2), np.int64)
    for offset in range((stop - start).max(initial=0)):  # a span's first token is substituted
        inside = start + offset < stop
        tags[rows[inside], start[inside] + offset, 1] = DELETE + token[inside] * (offset == 0)
    inserts = start == stop
    tags[rows[inserts], start[inserts], 0] = token[inserts]
    spelt = np.count_nonzero(tags[:, :length, 0], axis=1)
    complete = spelt == np.bincount(rows[inserts], minlength=len(pairs))
    return tags[:, :length], complete & (scripts.lengths != OUT_OF_REACH)


def realise(texts: Ints, tags: Ints) -> Ints:
    """The splices of `tag`'s tags. Fates come first, to make room for the insertions."""
    inserted, fate = tags[:, :, 0], tags[:, :, 1] * (texts != PAD)
    positions = np.arange(texts.shape[1])
    deleted = fate == DELETE
    moved = positions - (deleted.cumsum(axis=1) - deleted)
    inserts = (inserted != PAD) & (positions <= np.count_nonzero(texts, axis=1)[:, None])
    gaps = moved + inserts.cumsum(axis=1) - inserts
    return _script(
        np.hstack([moved, gaps]),
        np.hstack([moved + 1, gaps]),
        np.hstack([fate - DELETE, inserted]),
        np.hstack([fate != KEEP, inserts]),
    )


def _script(start: Ints, stop: Ints, token: Ints, wanted: Bools) -> Ints:
    """The wanted splices in their order, and then DONE: [texts, splices, 3]."""
    script = np.tile(DONE, (len(wanted), wanted.shape[1] + 1, 1))
    splices = np.stack([start, stop, token], axis=2)
    script[wanted.nonzero()[0], wanted.cumsum(axis=1)[wanted] - 1] = splices[wanted]
    return script
