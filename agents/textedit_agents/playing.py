"""Let an agent edit texts, and score what it writes. It is never shown a target."""

from collections.abc import Iterator

import numpy as np

from textedit_agents.editor import Editor, look
from textedit_agents.search import search as beam_search
from textedit_agents.settings import WIDEST_SEARCH
from textedit_gym.arrays import Ints
from textedit_gym.envs.rendering import as_text
from textedit_gym.errors import whole_number
from textedit_gym.game.board import ENDED, WAITING
from textedit_gym.game.engine import Engine
from textedit_gym.game.game import Game
from textedit_gym.metrics import sequence_accuracy, token_accuracy
from textedit_gym.text.texts import Pairs, Texts

BATCH = 2048
_BEAM_ROWS = 16384


def play(editor: Editor, engine: Engine, search: int = 1) -> Iterator[Ints]:
    """Play the engine's episodes to their end. After each step, yield the rows that it changed.

    `search` is the width of a beam search; 1 is greedy play.
    """
    planned = iter(beam_search(editor, engine, search).swapaxes(0, 1)) if search > 1 else None
    outcome, observations = engine.board.outcome, look(editor, engine)
    while len(rows := np.flatnonzero(outcome & (ENDED | WAITING) == 0)):
        before = observations[rows]
        moves = editor.propose(before)[0][:, 0] if planned is None else next(planned)[rows]
        splices = np.zeros((len(outcome), *moves.shape[1:]), np.int64)
        splices[rows] = moves
        engine.apply(splices)
        observations = look(editor, engine)
        changed = (observations[rows] != before).any(axis=1)
        # On an unchanged text the editor would only do the same again, until its steps ran out.
        outcome[rows[~changed]] |= WAITING
        yield rows[changed]


def edit_all(editor: Editor, pairs: Pairs, search: int = 1) -> Iterator[str]:
    for engine in engines(editor.game, pairs, search):
        for _ in play(editor, engine, search):
            pass
        yield from engine.texts()


def trace_all(editor: Editor, pairs: Pairs, search: int = 1) -> Iterator[tuple[list[str], str]]:
    """Each episode's states as they are rendered, and its final text."""
    for engine in engines(editor.game, pairs, search):
        states = [[text] for text in engine.texts()]
        for rows in play(editor, engine, search):
            for row in rows.tolist():
                states[row].append(as_text(engine, row))
        yield from zip(states, engine.texts(), strict=True)


def score(editor: Editor, pairs: Pairs, search: int = 1) -> dict[str, float]:
    """Token accuracy, sequence accuracy and, last, the share that the game's judge accepts."""
    game, outputs = editor.game, list(edit_all(editor, pairs, search))
    targets = game.strings(pairs.targets)
    scores = {m.__name__: m(outputs, targets) for m in (token_accuracy, sequence_accuracy)}
    accepted = game.accepts(Texts.pack([*map(game.encode, outputs)]), pairs.targets)
    return scores | {game.success_name: float(accepted.mean())}


def engines(game: Game, pairs: Pairs, search: int) -> Iterator[Engine]:
    size = min(BATCH, _BEAM_ROWS // whole_number("search", search, 1, WIDEST_SEARCH))
    for first in range(0, len(pairs), size):
        yield Engine.playing(game, pairs.take(slice(first, first + size)).without_targets())
