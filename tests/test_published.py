"""The paper's own data, and the figures that are known about it."""

import numpy as np
import pytest
from rapidfuzz.distance import Indel, Levenshtein

from textedit_gym.demos import augment, demonstrate
from textedit_gym.game.board import INVALID, SUCCESS, TERMINATED, TRUNCATED
from textedit_gym.game.engine import Engine
from textedit_gym.metrics import equation_accuracy
from textedit_gym.tasks import load_task

DISTANCES = {
    "levenshtein": Levenshtein.distance,
    "lcs": Indel.distance,
    "span": lambda source, target: source.count("("),
}


def lines(folder, name):
    return (folder / f"{name}.txt").read_text().splitlines()


@pytest.mark.parametrize(
    ("env_id", "design", "metric"),
    [
        *[("AOR-v0", d, m) for d in ("insert", "general") for m in ("levenshtein", "lcs")],
        *[(e, "general", m) for e in ("AES-v0", "AEC-v0") for m in ("levenshtein", "lcs")],
        ("AES-v0", "span", "span"),
    ],
)
def test_the_expert_solves_every_pair_in_the_fewest_edits(published, env_id, design, metric):
    folder = published(env_id)
    task = load_task(env_id, data=folder, design=design, metric=metric)
    for split, count in {"train": 7000, "val": 1500, "test": 1500}.items():
        sources, targets = ([x.split() for x in lines(folder, f"{split}_{s}")] for s in "xy")
        engine = Engine.playing(task.game, task.pairs(split))
        solved = 0
        while solved < count:
            union = engine.step(engine.expert.advise(engine.board)[0])
            assert not union & (INVALID | TRUNCATED)
            solved += np.count_nonzero(engine.board.outcome == SUCCESS | TERMINATED)
            assert engine.board.outcome.min() == 0 or solved == count
        assert [text.split() for text in engine.texts()] == targets
        assert (engine.board.steps - 1).tolist() == list(map(DISTANCES[metric], sources, targets))


@pytest.mark.parametrize(
    ("env_id", "steps", "trajectories"),
    [("AOR-v0", 37_511, 145_176), ("AES-v0", 24_294, 65_948), ("AEC-v0", 17_142, 19_764)],
)
def test_tg_and_ta_have_the_papers_sizes(published, env_id, steps, trajectories):
    task = load_task(env_id, data=published(env_id))
    game, pairs = task.game, task.pairs("train")
    assert len(demonstrate(game, pairs).states) == steps
    assert demonstrate(game, augment(game, pairs)).num_trajectories == trajectories


@pytest.mark.parametrize(("env_id", "percent"), [("AOR-v0", 0), ("AES-v0", 17.8), ("AEC-v0", 25.7)])
def test_copying_the_source_scores_as_known(published, env_id, percent):
    sources, targets = (lines(published(env_id), f"test_{side}") for side in "xy")
    assert round(100 * equation_accuracy(sources, targets), 1) == percent
