"""Let an agent edit texts, and score what it writes. It is never shown a target."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from textedit_gym.arrays import Ints
from textedit_gym.envs.rendering import as_text
from textedit_gym.game.board import ENDED, WAITING
from textedit_gym.game.engine import Engine
from textedit_gym.game.game import Game
from textedit_gym.metrics import accuracies
from textedit_gym.text.texts import Pairs

BATCH = 2048


class Editor(Protocol):
    game: Game

    def propose(self, observations: Ints) -> Ints:
        """A list of splices for each observation: [observations, splices, 3]."""


def play(editor: Editor, engine: Engine) -> Iterator[Ints]:
    """Play the engine's episodes to their end. After each step, yield the rows that it changed."""
    outcome, observations = engine.board.outcome, engine.observe()
    while len(rows := np.flatnonzero(outcome & (ENDED | WAITING) == 0)):
        before = observations[rows]
        proposed = editor.propose(before)
        splices = np.zeros((len(outcome), *proposed.shape[1:]), np.int64)
        splices[rows] = proposed
        engine.apply(splices)
        observations = engine.observe()
        changed = (observations[rows] != before).any(axis=1)
        # On an unchanged text the editor would only do the same again, until its steps ran out.
        outcome[rows[~changed]] |= WAITING
        yield rows[changed]


def edit_all(editor: Editor, pairs: Pairs) -> Iterator[str]:
    for engine in _engines(editor.game, pairs):
        for _ in play(editor, engine):
            pass
        yield from engine.texts()


def trace_all(editor: Editor, pairs: Pairs) -> Iterator[tuple[list[str], str]]:
    """Each episode's states as they are rendered, and its final text."""
    for engine in _engines(editor.game, pairs):
        states = [[text] for text in engine.texts()]
        for rows in play(editor, engine):
            for row in rows.tolist():
                states[row].append(as_text(engine, row))
        yield from zip(states, engine.texts(), strict=True)


def score(editor: Editor, pairs: Pairs) -> dict[str, float]:
    return accuracies(list(edit_all(editor, pairs)), editor.game.strings(pairs.targets))


def _engines(game: Game, pairs: Pairs) -> Iterator[Engine]:
    for first in range(0, len(pairs), BATCH):
        yield Engine.playing(game, pairs.take(slice(first, first + BATCH)).without_targets())
