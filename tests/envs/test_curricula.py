import copy

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Indel

from tests.oracles import ToyTask, follow_expert
from textedit_gym import InputError
from textedit_gym.curricula import DifficultyCurriculum, WithoutTargets
from textedit_gym.envs.single import EditEnv
from textedit_gym.tasks import ARITHMETIC


@pytest.mark.parametrize("env_id", ARITHMETIC)
@pytest.mark.parametrize("design", [None, "general"])
@pytest.mark.parametrize("level", [0, 1, 3])
def test_an_episode_starts_where_the_expert_has_that_many_edits_left(env_id, design, level):
    arguments = {"design": design, "num_pairs": 100}
    eased = gym.make(env_id, curriculum=DifficultyCurriculum(level), **arguments)
    plain = gym.make(env_id, **arguments)
    for seed in range(30):
        eased.reset(seed=seed), plain.reset(seed=seed)
        while plain.distance > level:
            plain.step(plain.expert_action())
        assert (eased.text, eased.target) == (plain.text, plain.target)
        assert follow_expert(eased) == (plain.distance, True)


@given(st.text("abc", min_size=3, max_size=4), st.text("abc", max_size=4), st.integers(0, 4))
def test_a_full_text_is_eased_too(source, target, level):
    task = ToyTask("abc", "general", "lcs", max_length=4)
    task.load_splits = lambda: {"train": task.game.pair(" ".join(source), " ".join(target))}
    env = EditEnv(task, curriculum=DifficultyCurriculum(level))
    env.reset(seed=0)
    left = Indel.distance(env.text.replace(" ", ""), target)
    assert left == min(level, Indel.distance(source, target))


def test_the_level_follows_the_success_rate_and_stops_at_the_whole_task():
    curriculum = DifficultyCurriculum(level=1, threshold=0.75, window=4)
    env = gym.make("AOR-v0", data=[("2 3 4 9", "2 + 3 + 4 == 9")], curriculum=curriculum)

    def level_after(results):
        for wins in results:
            follow_expert(env) if wins else env.step([0, 0])
            env.reset()
        return curriculum.level

    env.reset(seed=0)
    assert level_after([1, 0, 1, 0]) == 1
    for _ in range(9):  # abandoned episodes do not count
        env.reset()
    assert level_after([1, 1, 0]) == 1
    assert (level_after([1]), env.distance) == (2, 2)
    assert (level_after([1] * 40), env.distance) == (3, 3)
    assert copy.deepcopy(env).curriculum.level == 3


@pytest.mark.skipif(gym.__version__ < "1.1", reason="it needs Gymnasium 1.1")
@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize(("skill", "level"), [(0, 1), (1, 5)])
def test_it_advances_in_the_vector_environment(mode, skill, level):
    curriculum = DifficultyCurriculum(window=50)
    envs = gym.make_vec("AOR-v0", 64, curriculum=curriculum, autoreset_mode=mode)
    envs.reset(seed=0)
    for _ in range(60):
        envs.step(envs.expert_actions() * skill)
    assert curriculum.level == level


def test_without_targets_only_the_sources_are_left():
    env = gym.make(
        "AOR-v0", data=[("2 2", "2 == 2")], curriculum=WithoutTargets(), reward="verifier"
    )
    env.reset(seed=0)
    assert (env.text, env.target, np.any(env.engine.board.target)) == ("2 2", None, False)
    assert [env.step(action)[1] for action in ([1, 5], [0, 0])] == [0, 1]


def test_wrong_arguments_are_named():
    for arguments in ({"level": -1}, {"threshold": 80}, {"window": 0}):
        with pytest.raises(InputError, match=next(iter(arguments))):
            DifficultyCurriculum(**arguments)
    for wrong in (True, DifficultyCurriculum):
        with pytest.raises(InputError, match="curriculum must be"):
            gym.make("AOR-v0", curriculum=wrong)
