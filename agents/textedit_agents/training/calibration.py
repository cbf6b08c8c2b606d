"""Choosing the tagger's confidence thresholds, on validation pairs."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cache

import numpy as np
import torch

from textedit_agents.editing import score_records
from textedit_agents.models.text.tagger import LOWEST, Tagger
from textedit_gym.data.records import Record
from textedit_gym.scores import merit
from textedit_gym.scores.report import unedited_scores
from textedit_gym.tasks.real.lexicon import TextPairs

THRESHOLDS = (LOWEST, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.97)
NEVER_EDIT = 1.0
_EVEN = THRESHOLDS.index(0.5)
_TOKENS, _TOKENS_A_MINUTE = 20_000, 8_000

Choice = tuple[int, int]  # indices of the thresholds for writing and for deleting


def validation_sample(pairs: TextPairs, minutes: float | None) -> Sequence[Record]:
    """The records, or always the same part of them, which is smaller under a short budget."""
    records, tokens = pairs.records, min(_TOKENS, _TOKENS_A_MINUTE * (minutes or np.inf))
    count = 1 + int(tokens / (pairs.sources.lengths.mean() + 1))
    return [records[i] for i in np.sort(np.random.default_rng(0).permutation(len(records))[:count])]


def calibrate(tagger: Tagger, records: Sequence[Record]) -> dict[str, float]:
    """Set the thresholds that score best, and return their scores. If none beat the unedited
    text, the tagger makes no edits.

    All values are tried with one call, for which one reading of the texts is enough. From the best
    of those, whole episodes are played with its neighbours while the score rises.
    """
    name, rules, indices = tagger.game.success_name, tagger.game.rules, range(len(THRESHOLDS))
    trial = copy(tagger)
    trial.memory = {}

    @cache
    def scores(choice: Choice, calls: int) -> dict[str, float]:
        trial.game = replace(tagger.game, rules=rules._replace(max_steps=calls))
        trial.thresholds.copy_(torch.tensor([THRESHOLDS[index] for index in choice]))
        return score_records(trial, records)

    def climb(choice: Choice, calls: int, reach: int) -> Choice:
        """Move one threshold at a time. Of equal scores, the one nearest to even odds wins."""
        while True:
            write, delete = choice
            steps = range(-reach, reach + 1)
            near = [c for s in steps for c in ((write + s, delete), (write, delete + s))]
            usable = (c for c in near if all(index in indices for index in c))
            better = max(usable, key=lambda c: (merit(name, scores(c, calls)[name]), -_bias(c), c))
            if better == choice:
                return choice
            choice = better

    choice = climb(climb((_EVEN, _EVEN), 1, len(THRESHOLDS)), rules.max_steps, 1)
    chosen = scores(choice, rules.max_steps)
    unedited = unedited_scores(records, tagger.tokenizer, name)
    helps = merit(name, chosen[name]) > merit(name, unedited[name])
    tagger.thresholds.copy_(torch.tensor([THRESHOLDS[i] if helps else NEVER_EDIT for i in choice]))
    return chosen if helps else unedited


def _bias(choice: Choice) -> int:
    return sum(abs(index - _EVEN) for index in choice)
