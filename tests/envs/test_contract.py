"""What every registered environment promises to Gymnasium and to the libraries built on it."""

import copy
import pickle
import random
from functools import partial

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from stable_baselines3 import PPO
from stable_baselines3.common.env_checker import check_env as check_for_sb3
from stable_baselines3.common.env_util import make_vec_env

from tests.oracles import follow_expert
from textedit_gym import InputError
from textedit_gym.tasks import ARITHMETIC, WRITING


class Maker:
    """Makes one environment, on small data if it has none of its own."""

    def __init__(self, env_id, questions):
        self.id, self.writes, self.data = env_id, env_id in WRITING, {}
        if env_id == "Translation-v0":
            self.data = {
                "data": [(f"{n // 9} und {n % 9}", f"{n % 9} {n // 9}") for n in range(81)]
            }
        elif self.writes and env_id != "SCAN-v0":
            self.data = {"data": questions}

    def __call__(self, **arguments):
        return gym.make(self.id, **self.data | arguments)

    def showing(self, text):
        """The options that begin an episode with this text."""
        return {"source": text} | ({"context": "again"} if self.writes else {})


@pytest.fixture(params=ARITHMETIC + WRITING)
def make(request, questions):
    return Maker(request.param, questions)


@pytest.fixture(params=["usual", "other pairs", "other design"])
def arguments(request, make):
    others = {"fresh": True}
    if make.id == "SCAN-v0":
        others = {"linking": "inductive", "num_primitives": 1, "num_variants": 1}
    elif make.writes:
        others = {"aligned": True} if make.id == "Translation-v0" else {"entities": "train"}
        others = {"linking": "deductive"} if make.id in ("GEO-v0", "ADV-v0") else others
    design = {"design": "insert" if make.writes else "general"}
    return {"usual": {}, "other pairs": others, "other design": design}[request.param]


def rollout(env, steps=60):
    """Half the expert's actions and half random ones, across resets."""
    env.action_space.seed(0)
    for step in range(steps):
        result = env.step(env.unwrapped.expert_action() if step % 2 else env.action_space.sample())
        yield result
        if result[2] or result[3]:
            yield env.reset()


def test_the_checkers_pass_without_a_warning(make, arguments):
    check_env(make(**arguments).unwrapped)
    check_for_sb3(make(render_mode="rgb_array", **arguments), skip_render_check=False)


def test_the_expert_earns_one_at_the_end(make, arguments):
    env = make(**arguments)
    for seed in range(50):
        env.reset(seed=seed)
        edits = env.distance
        rewards = [env.step(env.expert_action())[1] for _ in range(edits + 1)]
        assert rewards == [0.0] * edits + [1.0]
        assert env.text == env.target


def test_a_returned_observation_never_changes(make):
    env = make()
    first = env.reset(seed=0)
    kept = [(first, copy.deepcopy(first))]
    kept += [(result, copy.deepcopy(result)) for result in rollout(env)]
    np.testing.assert_equal(*zip(*kept, strict=True))


def test_writing_into_an_observation_leaves_the_game_alone(make):
    env = make()
    observation, _ = env.reset(seed=0)
    text = env.text
    observation[:] = 1
    assert env.text == text


def test_a_seed_fixes_all_later_episodes_whatever_the_global_generators_do(make, arguments):
    def sources(seed, noise):
        random.seed(noise)
        np.random.seed(noise)  # noqa: NPY002
        env = make(**arguments)
        env.reset(seed=seed)
        drawn = [env.reset()[0].tolist() for _ in range(20)]
        assert np.random.random() == np.random.RandomState(noise).random()  # noqa: NPY002
        return drawn

    assert sources(1, noise=5) == sources(1, noise=6) != sources(2, noise=5)
    assert len(set(map(tuple, sources(1, noise=5)))) > 15


def test_unseeded_environments_differ(make):
    first, second = make(), make()
    assert any((first.reset()[0] != second.reset()[0]).any() for _ in range(5))


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_made_in_mid_episode_goes_on_identically(make, arguments, clone):
    env = make(**arguments)
    env.reset(seed=3)
    while env.distance < 2:
        env.reset()
    env.step(env.expert_action())
    twin = clone(env)
    np.testing.assert_equal(list(rollout(env)), list(rollout(twin)))


def test_spawned_workers_build_the_same_environment(make):
    afar = partial(gym.make, f"textedit_gym:{make.id}", **make.data)
    workers = gym.vector.AsyncVectorEnv([afar, afar], context="spawn")
    try:
        assert (workers.reset(seed=4)[0][1] == make().reset(seed=5)[0]).all()
    finally:
        workers.close()


@pytest.mark.parametrize(("last", "flags"), [(0, (True, False)), (-1, (False, True))])
def test_the_last_step_sets_one_end_flag(make, last, flags):
    env = make(max_steps=2)
    env.reset(seed=0)
    nonsense = np.full(env.action_space.shape, -1)
    assert env.step(nonsense)[2:4] == (False, False)
    assert env.step(np.full(env.action_space.shape, last))[2:4] == flags


def test_a_right_text_pays_nothing_without_done(make):
    env = make(max_steps=1)
    env.reset(options=make.showing("2 + 3 == 5") | {"target": "2 + 3 == 5"})
    _, reward, _, truncated, info = env.step(np.full(env.action_space.shape, -1))
    assert (reward, truncated, info["is_success"]) == (0.0, True, False)


def test_a_senseless_action_in_the_space_is_a_flagged_no_op(make):
    env = make()
    before, _ = env.reset(options={"source": "2 3 5", "target": "2 + 3 == 5"})
    after, reward, terminated, truncated, info = env.step(env.action_space.nvec - 1)
    assert (after == before).all()
    assert (reward, terminated, truncated) == (0.0, False, False)
    assert info == {"is_success": False, "invalid_action": True}


@pytest.mark.parametrize("action", [0, [1], [1, 1, 1, 1], [[1, 1], [1]], "11", None, [1.5, 1.0]])
def test_what_is_no_action_is_refused_and_costs_no_step(make, action):
    env = make(max_steps=1)
    env.reset(seed=0)
    with pytest.raises(InputError, match="must be integers of shape"):
        env.step(action)
    assert env.step(np.zeros(env.action_space.shape, np.uint8))[2:4] == (True, False)


def test_actions_of_any_integer_type_and_layout_mean_the_same(make):
    env = make()
    forms = [list, tuple, np.int32, lambda a: np.repeat(a, 2)[::2], lambda a: a.astype(">i8")]
    for seed, form in enumerate(forms):
        env.reset(seed=seed)
        for _ in range(env.distance):
            env.step(form(env.expert_action()))
        assert env.text == env.target


def test_steps_outside_an_episode_pay_nothing(make):
    env = make()
    done = np.zeros(env.action_space.shape, int)
    with pytest.raises(ResetNeeded):
        env.step(done)
    env.reset(seed=0)
    follow_expert(env)
    with pytest.warns(UserWarning, match="episode is over"):
        assert env.step(done)[1:3] == (0.0, True)


def test_the_observation_is_the_text_whatever_the_target(make):
    env = make()
    words = list(env.vocabulary.tokens[-3:]) if make.writes else ["2", "3", "5"]
    for target in ("2 + 3 == 5", "4 == 4", None):
        observation, info = env.reset(options={"source": " ".join(words), "target": target})
        assert env.vocabulary.decode(observation) == words
        assert info == {"is_success": False, "invalid_action": False}
        assert env.target == target


def test_an_episode_without_a_target_cannot_be_won(make):
    env = make()
    env.reset(options=make.showing("2 + 3 == 5"))
    assert env.out_of_reach
    assert follow_expert(env) == (0, False)


def test_a_refused_reset_leaves_the_episode_as_it_was(make):
    env = make()
    env.reset(seed=0)
    for options, cause in [
        ({"source": "2 " * 99}, "99 tokens, but (max_length|the context length) is"),
        *[({"source": "2 + 500"}, "500 is outside")] * (not make.writes),
        ({"source": 7}, "must be a string"),
        ({"target": "2 == 2"}, "need a 'source'"),
        ({"sauce": "2"}, "not 'sauce'"),
    ]:
        with pytest.raises(InputError, match=cause):
            env.reset(options=options)
    assert follow_expert(env)[1]


def test_every_split_has_the_same_spaces(make):
    train, *others = (make(split=split) for split in ("train", "val", "test"))
    for other in others:
        assert other.observation_space == train.observation_space
        assert other.action_space == train.action_space
        assert other.vocabulary.tokens == train.vocabulary.tokens


@pytest.mark.parametrize(
    "wrong",
    [
        {"split": "dev"},
        {"split": "test", "fresh": True},
        {"fresh": "no"},
        {"design": "sideways"},
        {"design": "general", "metric": "span"},
        {"metric": "hamming"},
        {"reward": "money"},
        {"max_steps": 0},
        {"max_length": 1},
        {"max_length": 10**6},
        {"integer_size": 2.5},
        {"num_integers": 1},
        {"num_pairs": 10**12},
        {"size": 3},
    ],
    ids=str,
)
def test_a_wrong_argument_is_named(make, wrong):
    with pytest.raises(InputError, match=list(wrong)[-1]):
        make(**wrong)


def test_ppo_runs_on_it(make):
    envs = make_vec_env(make.id, 2, env_kwargs={"max_steps": 8} | make.data)
    model = PPO("MlpPolicy", envs, n_steps=32, n_epochs=1, seed=0, device="cpu")
    assert len(model.learn(64).ep_info_buffer) > 0
