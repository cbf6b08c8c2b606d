import pickle
from functools import partial

import gymnasium as gym
import numpy as np
import pytest

from textedit_gym import InputError
from textedit_gym.rewards import batched, register_reward

native = pytest.mark.skipif(gym.__version__ < "1.1", reason="it needs Gymnasium 1.1")


def growth(before, text, done):
    return len(text.split()) - len(before.split()) + 10 * done


@batched
def growth_of_lists(before, text, done):
    return (
        np.array([len(a.split()) - len(b.split()) for a, b in zip(text, before, strict=True)])
        + 10 * done
    )


@batched
def growth_of_ids(before_ids, text_ids, done, bonus=10):
    return np.count_nonzero(text_ids, axis=1) - np.count_nonzero(before_ids, axis=1) + bonus * done


def test_a_function_is_given_what_it_names():
    calls = []

    def spy(source, before, text, *, target, context, done, truncated, success, invalid, **rest):
        calls.append((source, before, text, target, context, done, truncated, success, invalid))
        return len(calls)

    env = gym.make("AOR-v0", reward=spy, max_steps=3)
    env.reset(options={"source": "2 2", "target": "2 == 2"})
    assert [env.step(action)[1] for action in ([1, 5], [9, 1], [0, 0])] == [1, 2, 3]
    env.reset(options={"source": "3"})
    for _ in range(3):
        env.step([0, 2])
    assert calls[:3] == [
        ("2 2", "2 2", "2 == 2", "2 == 2", "", False, False, False, False),
        ("2 2", "2 == 2", "2 == 2", "2 == 2", "", False, False, False, True),
        ("2 2", "2 == 2", "2 == 2", "2 == 2", "", True, False, True, False),
    ]
    assert calls[-1] == ("3", "- - 3", "- - - 3", None, "", False, True, False, False)


@native
@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize(
    "reward",
    [growth, growth_of_lists, partial(growth_of_ids, bonus=10), {growth: 2, growth_of_ids: -1}],
)
def test_every_form_pays_alike_in_the_vector_and_the_single_environment(mode, reward):
    built_in = "exact_match + verifier + 0.25 * shaping + edit_cost"
    summed = (reward if isinstance(reward, dict) else {reward: 1}) | {built_in: 1}
    ours = gym.make_vec("AES-v0", 5, autoreset_mode=mode, reward=summed, max_steps=4)
    ours = pickle.loads(pickle.dumps(ours))
    plain = {"reward": {growth: 1, built_in: 1}, "max_steps": 4}
    sync = gym.make_vec("AES-v0", 5, "sync", {"autoreset_mode": mode}, **plain)
    ours.reset(seed=0), sync.reset(seed=0), ours.action_space.seed(0)
    paid = []
    for step in range(50):
        actions = ours.expert_actions() if step % 5 else ours.action_space.sample()
        paid.append(ours.step(actions)[1])
        np.testing.assert_allclose(paid[-1], sync.step(actions)[1])
    assert np.max(paid) == 12


def test_a_function_cannot_write_into_the_game():
    def vandal(text_ids, source_ids):
        text_ids[:] = source_ids[:] = 1
        return 0

    env = gym.make("AOR-v0", reward={vandal: 1, "verifier": 1})
    env.reset(options={"source": "2 2"})
    assert [env.step(action)[1] for action in ([1, 5], [0, 0])] == [0, 1]


def test_a_registered_function_is_known_by_name(registries):
    register_reward("growth", growth)
    env = gym.make("AOR-v0", reward="success - 2 * growth")
    env.reset(seed=0)
    assert env.step([0, 1])[1] == -2
    for name, function in [("success", growth), ("two words", growth), ("fine", 3)]:
        with pytest.raises(InputError, match="reward"):
            register_reward(name, function)


@pytest.mark.parametrize("function", [lambda txt: 0, lambda *texts: 0, len])
def test_a_function_that_asks_for_something_else_is_refused(function):
    with pytest.raises(InputError, match=f"the reward {function.__name__} must"):
        gym.make("AOR-v0", reward=function)


@pytest.mark.parametrize("value", [None, "1", float("nan"), [1, 2], [[1], [1, 2]]])
@pytest.mark.parametrize("form", [lambda function: function, batched])
def test_what_is_not_one_number_for_each_text_is_refused(value, form):
    env = gym.make("AOR-v0", reward=form(lambda text: value))
    env.reset(seed=0)
    with pytest.raises(InputError, match="one finite number"):
        env.step([0, 1])
