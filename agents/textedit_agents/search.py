"""Beam search over sequences of edits, for many texts at once. It is never shown a target."""

import numpy as np

from textedit_agents.editor import Editor
from textedit_agents.rows import leaders, row_keys
from textedit_gym.arrays import Floats, Ints
from textedit_gym.game.board import ENDED
from textedit_gym.game.engine import Engine
from textedit_gym.text.texts import Texts

_BRANCHES = 32  # the most moves that are tried from an edited text
_TRIED = 4  # moves played for each place in the beam, since many of them lead to the same text
_PLAUSIBLE = 1e7  # added to the score of a text that passes the check, to put it above all others


def search(editor: Editor, engine: Engine, width: int) -> Ints:
    """The moves to each row's likeliest final text: [rows, steps, splices, 3].

    A text that passes `Game.plausible`, as a true equation does, beats any that does not.
    """
    rows = len(engine.board.length)
    owners, scores, branches = np.arange(rows), np.zeros(rows), width
    best = np.full(rows, -np.inf)
    plans: dict[int, Ints] = {}
    paths: list[Ints] = []  # for each step so far, the move of each text in the beam
    while len(owners):
        before = engine.observe()
        moves, gains = editor.propose(before, branches)
        totals = (scores[:, None] + gains).ravel()
        tried = leaders(owners.repeat(gains.shape[1]), totals, _TRIED * width)
        tried = tried[totals[tried] > -_PLAUSIBLE]  # no move that the editor rules out
        parents, choices = np.divmod(tried, gains.shape[1])
        owners, engine = owners[parents], engine.take(parents)
        paths = [*(step[parents] for step in paths), moves[parents, choices]]
        engine.apply(paths[-1])

        board = engine.board
        ended = (board.outcome & ENDED != 0) | (engine.observe() == before[parents]).all(axis=1)
        # The same edits in another order make the same text, which is as likely as all its ways.
        keys = row_keys(owners, ended, board.text)
        _, distinct, twins = np.unique(keys, return_index=True, return_inverse=True)
        scores = _add_up(totals[tried], twins, len(distinct))[twins]

        final = distinct[ended[distinct]]
        plausible = editor.game.plausible(Texts.unpad(board.text[final], board.length[final]))
        merits = scores[final] + _PLAUSIBLE * plausible
        top = leaders(owners[final], merits, 1)
        top = top[merits[top] > best[owners[final[top]]]]
        winners = final[top]
        best[owners[winners]] = merits[top]
        found = np.stack([step[winners] for step in paths], axis=1)
        plans.update(zip(owners[winners].tolist(), found, strict=True))

        live = distinct[~ended[distinct]]
        live = live[leaders(owners[live], scores[live], width)]
        hopeful = _add_up(scores[live], owners[live], rows) + _PLAUSIBLE > best
        live = live[hopeful[owners[live]]]
        owners, scores, engine = owners[live], scores[live], engine.take(live)
        paths, branches = [step[live] for step in paths], min(width, _BRANCHES)

    padded = np.zeros((rows, len(paths), *paths[0].shape[1:]), np.int64)
    for row, plan in plans.items():
        padded[row, : len(plan)] = plan
    return padded


def _add_up(log_probabilities: Floats, groups: Ints, count: int) -> Floats:
    totals = np.full(count, -np.inf)
    np.logaddexp.at(totals, groups, log_probabilities)
    return totals
