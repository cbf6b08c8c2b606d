import itertools
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st

from tests import oracles
from tests.oracles import start, toy_env
from textedit_gym import InputError
from textedit_gym.tasks import ARITHMETIC
from textedit_gym.wrappers import FixedHorizon, FlatActions, TextInterface

STACKS = [
    [FlatActions],
    [FixedHorizon],
    [TextInterface],
    [FlatActions, FixedHorizon],
    [FixedHorizon, FlatActions],
    [FixedHorizon, TextInterface],
]


@pytest.mark.filterwarnings("ignore:.*different from the unwrapped version")
@pytest.mark.parametrize("stack", STACKS, ids=lambda stack: "-".join(w.__name__ for w in stack))
@pytest.mark.parametrize("env_id", ARITHMETIC)
def test_a_wrapped_environment_passes_the_checker_and_its_expert_wins(env_id, stack):
    env = gym.make(env_id, integer_size=10, num_pairs=100)
    for wrapper in stack:
        env = wrapper(env)
    check_env(env, skip_render_check=True)
    for env in (pickle.loads(pickle.dumps(env)), gym.make(env.spec)):  # noqa: B020
        env.reset(seed=1)
        total, ended = 0, False
        while not ended:
            action = env.expert_action()
            assert action in env.action_space
            assert any(np.array_equal(action, other) for other in env.optimal_actions())
            observation, reward, terminated, truncated, info = env.step(action)
            assert observation in env.observation_space
            total, ended = total + reward, terminated or truncated
        assert (total, info["is_success"]) == (1, True)


@pytest.mark.parametrize(
    ("design", "metric"), [("insert", "lcs"), ("span", "span"), ("general", "lcs")]
)
@pytest.mark.parametrize("source", ["", "c", "cdc", "cdcd"])
def test_flat_masks_are_exact_and_reach_every_legal_result(design, metric, source):
    env = FlatActions(toy_env("ab", design, metric, max_length=4, context_length=2))
    results = []
    for number in range(-2, env.action_space.n + 2):
        start(env, source, "a", context="x")
        allowed = 0 <= number < env.action_space.n and env.action_masks()[number]
        _, _, terminated, _, info = env.step(number)
        assert (info["invalid_action"], terminated) == (not allowed, number == 0)
        results += [tuple(env.unwrapped.text.split())] * bool(allowed and not terminated)
    expected = [
        oracles.step(design, tuple(source), action, "abx", 4)
        for action in itertools.product(*map(range, env.unwrapped.action_space.nvec))
        if not (design == "general" and action[0] == 2 and action[2] != 0)
    ]
    assert sorted(results) == sorted(text for text in expected if isinstance(text, tuple))


@pytest.mark.skipif(gym.__version__ < "1.1", reason="it needs Gymnasium 1.1")
def test_the_flat_vector_environment_plays_as_single_ones_do():
    from textedit_gym.wrappers import vector

    ours = vector.FlatActions(gym.make_vec("AEC-v0", 4))
    sync = gym.make_vec("AEC-v0", 4, "sync", wrappers=[FlatActions])
    assert ours.action_space == sync.action_space
    ours.reset(seed=0), sync.reset(seed=0), ours.action_space.seed(0)
    for step in range(40):
        assert (ours.action_masks() == sync.call("action_masks")).all()
        np.testing.assert_equal(ours.optimal_actions(), list(sync.call("optimal_actions")))
        actions = ours.expert_actions() if step % 3 else ours.action_space.sample()
        np.testing.assert_equal(ours.step(actions), sync.step(actions))


@given(st.integers(1, 8), st.lists(st.sampled_from([[0, 0], [1, 5], [9, 1]]), min_size=8))
def test_every_episode_has_the_horizons_length_and_the_games_return(horizon, actions):
    plain, inner = (
        gym.make("AOR-v0", num_pairs=10, max_steps=horizon, reward="success + edit_cost")
        for _ in "12"
    )
    env, pair = FixedHorizon(inner), {"source": "2 2", "target": "2 == 2"}
    plain.reset(options=pair), env.reset(options=pair)
    over = won = False
    for step, action in enumerate(actions[:horizon], start=1):
        observation, reward, terminated, truncated, info = env.step(action)
        shown, paid = 0 * observation, 0
        if not over:
            text, paid, over, _, facts = plain.step(action)
            won = facts["is_success"]
            shown = shown if over else text
        assert (terminated, truncated) == (False, step == horizon)
        assert (observation.tolist(), reward, info["is_success"]) == (shown.tolist(), paid, won)
    with pytest.raises(ResetNeeded):
        env.step([0, 0])


def spoken(**options):
    env = TextInterface(gym.make("AOR-v0", num_pairs=10), **options)
    return env, env.reset(options={"source": "2 3 5", "target": "2 + 3 == 5"})[0]


def test_the_prompt_shows_the_text_and_the_actions_but_not_the_target():
    env, prompt = spoken()
    for part in ("true equation", "2 3 5", "0:2 1:3 2:5", "insert POSITION TOKEN", "+ - * / =="):
        assert part in prompt
    assert prompt == env.reset(options={"source": "2 3 5", "target": "4 == 4"})[0]
    assert spoken(template="{text}; {steps_left}")[1] == "2 3 5; 21"


@pytest.mark.parametrize("token", ["+", "*"])
@pytest.mark.parametrize(
    "reply",
    [
        "insert 1 {}",
        "  INSERT\t1  {} \r\n",
        "Two and three... done?\nAction: insert 1 {}.",
        "**Action:** `insert 1 {}`",
        "```\ninsert 1 {}\n```\n",
        '"insert 1 {}"',
        "**insert 1 {}**",
    ],
)
def test_a_reply_may_be_dressed_as_language_models_dress_it(reply, token):
    env, _ = spoken()
    prompt, _, _, _, info = env.step(reply.format(token))
    assert f"2 {token} 3 5" in prompt
    assert not any(info.values())


@given(
    st.text()
    | st.sampled_from(
        ["insert 1", "insert -1 +", "insert 1 7", "d", "not done", "i 1 +", "`" * 10**6]
    )
)
def test_a_malformed_reply_is_a_flagged_no_op_that_uses_a_step(reply):
    env, _ = spoken(template="{text}; {steps_left}; {feedback}")
    prompt, *rest = env.step(reply)
    assert prompt.startswith("2 3 5; 20; Your last reply was not an action")
    flags = {"is_success": False, "invalid_action": True, "malformed_action": True}
    assert rest == [0, False, False, flags]


def test_a_well_formed_reply_that_does_not_fit_is_invalid_but_not_malformed():
    prompt, *_, info = spoken()[0].step("insert 4 +")
    assert "did not fit" in prompt
    assert (info["invalid_action"], info["malformed_action"]) == (True, False)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda env: FlatActions(gym.make("CartPole-v1")), "textedit_gym environment"),
        (lambda env: FlatActions(FlatActions(env)), "own actions"),
        (lambda env: FlatActions(env).step([1, 1]), "a flat action must be integers"),
        (lambda env: FlatActions(gym.make("AES-v0", max_length=4000)), "limited to 10,000,000"),
        (lambda env: FixedHorizon(TextInterface(env)), "apply it first"),
        (lambda env: TextInterface(env, "{target}"), "not 'target'"),
        (lambda env: TextInterface(env, "{text"), "not a format string"),
        (lambda env: TextInterface(env).step(3), "must be a string"),
    ],
)
def test_a_misuse_is_named(attempt, cause):
    with pytest.raises(InputError, match=cause):
        attempt(gym.make("AOR-v0", num_pairs=10))
