"""Beam search over sequences of edits, for many texts at once. It is never shown a target."""

from typing import NamedTuple

import numpy as np

from textedit_agents.editor import Editor, look
from textedit_agents.rows import leaders, row_keys
from textedit_gym.arrays import Bools, Floats, Ints
from textedit_gym.game.board import ENDED
from textedit_gym.game.engine import Engine
from textedit_gym.text.texts import Texts

_BRANCHES = 32  # the most moves that are tried from an edited text
_TRIED = 4  # moves played for each place in the beam, since many of them lead to the same text
_PLAUSIBLE = 1e7  # added to the score of a text that passes the check, to put it above all others
_RULED_OUT = -1e6  # a score below this comes from a masked move


class Drafts(NamedTuple):
    """Edited texts of all the sources, one to a row of the engine."""

    engine: Engine
    sources: Ints  # which source each began as
    scores: Floats  # log-probabilities
    moves: list[Ints]  # for each step so far: [drafts, splices, 3]

    def take(self, rows: Ints) -> "Drafts":
        moves = [step[rows] for step in self.moves]
        return Drafts(self.engine.take(rows), self.sources[rows], self.scores[rows], moves)


def search(editor: Editor, engine: Engine, width: int) -> Ints:
    """The moves to each row's likeliest final text: [rows, steps, splices, 3].

    A text that passes `Game.plausible`, as a true equation does, beats any that does not.
    """
    count = len(engine.board.length)
    beam = Drafts(engine, np.arange(count), np.zeros(count), [])
    merits = np.full(count, -np.inf)  # of each source's best final text so far
    plans: dict[int, Ints] = {}
    while len(beam.sources):
        drafts, ended = _merge(*_expand(editor, beam, width))

        final = _judge(drafts.take(np.flatnonzero(ended)))
        final = final.take(np.flatnonzero(final.scores > merits[final.sources]))
        merits[final.sources] = final.scores
        plans |= dict(zip(final.sources.tolist(), np.stack(final.moves, axis=1), strict=True))

        live = np.flatnonzero(~ended)
        live = live[leaders(drafts.sources[live], drafts.scores[live], width)]
        # A source is settled once its unfinished drafts could not win even if they all joined up.
        bound = _add_up(drafts.scores[live], drafts.sources[live], count) + _PLAUSIBLE
        beam = drafts.take(live[(bound > merits)[drafts.sources[live]]])

    padded = np.zeros((count, len(beam.moves), *beam.moves[0].shape[1:]), np.int64)
    for source, plan in plans.items():
        padded[source, : len(plan)] = plan
    return padded


def _expand(editor: Editor, beam: Drafts, width: int) -> tuple[Drafts, Bools]:
    """Play each source's likeliest next moves. As in greedy play, one that changes nothing ends."""
    before = look(editor, beam.engine)
    moves, gains = editor.propose(before, min(width, _BRANCHES) if beam.moves else width)
    scores = (beam.scores[:, None] + gains).ravel()
    tried = leaders(beam.sources.repeat(gains.shape[1]), scores, _TRIED * width)
    tried = tried[scores[tried] > _RULED_OUT]
    parents, choices = np.divmod(tried, gains.shape[1])
    engine, sources, _, past = beam.take(parents)
    engine.apply(moves[parents, choices])
    ended = (engine.board.outcome & ENDED != 0) | (look(editor, engine) == before[parents]).all(1)
    return Drafts(engine, sources, scores[tried], [*past, moves[parents, choices]]), ended


def _merge(drafts: Drafts, ended: Bools) -> tuple[Drafts, Bools]:
    """The same edits in another order make the same text, which is as likely as all its ways."""
    keys = row_keys(drafts.sources, ended, drafts.engine.board.text)
    _, distinct, twins = np.unique(keys, return_index=True, return_inverse=True)
    scores = _add_up(drafts.scores, twins, len(distinct))
    return drafts.take(distinct)._replace(scores=scores), ended[distinct]


def _judge(finished: Drafts) -> Drafts:
    """Each source's best text, with the bonus in its score if it is plausible."""
    game, board = finished.engine.game, finished.engine.board
    scores = finished.scores + _PLAUSIBLE * game.plausible(Texts.unpad(board.text, board.length))
    return finished._replace(scores=scores).take(leaders(finished.sources, scores, 1))


def _add_up(log_probabilities: Floats, groups: Ints, count: int) -> Floats:
    totals = np.full(count, -np.inf)
    np.logaddexp.at(totals, groups, log_probabilities)
    return totals
