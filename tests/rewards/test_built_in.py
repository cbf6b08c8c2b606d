"""The built-in rewards pay what their definitions say, and cannot be gamed."""

import re

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Indel, Levenshtein

from tests import oracles
from textedit_gym import InputError
from textedit_gym.envs.single import EditEnv
from textedit_gym.tasks import ARITHMETIC, load_task

ALONE = ("success", "exact_match", "shaping", "verifier")
SUMS = (*ALONE, *(f"{name} + edit_cost" for name in ALONE))
CASES = [(e, r) for e in ARITHMETIC for r in SUMS if not (e == "AEC-v0" and "verifier" in r)]
GENERAL = {env_id: load_task(env_id, design="general", num_pairs=200) for env_id in ARITHMETIC}
INSERT, DELETE, SUBSTITUTE = 1, 2, 3


def done(env):
    return np.zeros(env.action_space.shape, int)


def expert_rewards(env):
    return [env.step(env.expert_action())[1] for _ in range(env.distance + 1)]


def rewrite(env, text):
    """Delete all, write this, and say DONE. Return the rewards."""
    actions = [[DELETE, 0, 0]] * len(env.text.split())
    actions += [[INSERT, i, env.vocabulary[token]] for i, token in enumerate(text.split())]
    rewards = [env.step(action)[1] for action in [*actions, done(env)]]
    assert env.text == text
    return rewards


def discounted(rewards, discount=1.0):
    return sum(reward * discount**step for step, reward in enumerate(rewards))


def wrong_starts(env):
    """Seeds whose source the judge would refuse."""
    for seed in range(30):
        env.reset(seed=seed)
        if not oracles.solves(env.text, env.target) or "(" in env.text:
            yield seed


@pytest.mark.parametrize(("env_id", "reward"), CASES)
@pytest.mark.parametrize("design", [None, "general"])
def test_stopping_at_once_on_a_wrong_text_earns_less_than_the_expert(env_id, reward, design):
    env = gym.make(env_id, reward=reward, design=design, num_pairs=200)
    seeds = list(wrong_starts(env))
    assert len(seeds) > 10
    for seed in seeds:
        env.reset(seed=seed)
        stopping = env.step(done(env))[1]
        env.reset(seed=seed)
        assert stopping < sum(expert_rewards(env))


@pytest.mark.parametrize(("env_id", "reward"), CASES)
def test_a_trivially_true_equation_earns_less_than_the_expert(env_id, reward):
    env = EditEnv(GENERAL[env_id], reward=reward)
    for seed in range(20):
        env.reset(seed=seed)
        last = env.target.split()[-1]
        cheating = sum(rewrite(env, f"{last} == {last}"))
        env.reset(seed=seed)
        assert cheating < sum(expert_rewards(env))


@pytest.mark.parametrize(("env_id", "reward"), CASES)
@pytest.mark.parametrize("discount", [1.0, 0.9])
def test_undoing_and_redoing_earns_nothing_extra(env_id, reward, discount):
    env = EditEnv(GENERAL[env_id], reward=reward)
    for seed in list(wrong_starts(env)):
        env.reset(seed=seed)
        direct = discounted(expert_rewards(env), discount)
        before = env.reset(seed=seed)[0]
        operation, position, _ = edit = env.expert_action()
        undo = [
            {INSERT: DELETE, DELETE: INSERT}.get(operation, operation),
            position,
            before[position],
        ]
        rewards = [env.step(action)[1] for action in [edit, undo] * 2]
        assert (env.observe() == before).all()
        assert discounted(rewards + expert_rewards(env), discount) <= direct + 1e-12


@pytest.mark.parametrize(("env_id", "reward"), CASES)
@given(seed=st.integers(0, 999), moves=st.lists(st.integers(0, 2**32), max_size=25))
def test_no_play_that_fails_earns_more_than_the_expert(env_id, reward, seed, moves):
    env = EditEnv(GENERAL[env_id], reward=reward)
    env.reset(seed=seed)
    best = sum(expert_rewards(env))
    env.reset(seed=seed)
    total = 0.0
    for move in moves:
        noise = np.unravel_index(move % env.action_space.nvec.prod(), env.action_space.nvec)
        _, paid, terminated, truncated, info = env.step(noise if move % 2 else env.expert_action())
        total += paid
        if terminated or truncated:
            break
    if not (moves and (info["is_success"] or (env.distance == 0 and "edit_cost" not in reward))):
        assert total <= best + 1e-12


@pytest.mark.parametrize(("metric", "peer"), [("levenshtein", Levenshtein), ("lcs", Indel)])
def test_shaping_pays_the_fall_in_edit_distance(metric, peer):
    env = gym.make("AEC-v0", reward="shaping", metric=metric, num_pairs=200)
    env.reset(seed=0)
    env.action_space.seed(0)
    for _ in range(300):
        before = peer.distance(env.text.split(), env.target.split())
        action = env.action_space.sample(mask=env.slot_masks())
        _, reward, terminated, truncated, info = env.step(action)
        after = 0 if info["is_success"] else peer.distance(env.text.split(), env.target.split())
        assert reward == before - after
        if terminated or truncated:
            env.reset()


@pytest.mark.parametrize(
    ("reward", "expected"),
    [
        ("success", [0, 0, 1]),
        ("exact_match", [0, 0, 0]),
        ("verifier", [0, 0, 1]),
        ("shaping", [2 - 11, 0, 11]),  # out of reach is one more than max_length away
        ("edit_cost", [-1 / 21, -1 / 21, 0]),
        (" Success+2*EXACT-MATCH - .5e1 * edit_cost ", [5 / 21, 5 / 21, 1]),
        ({"success": 3, "verifier + shaping": -1}, [9, 0, 3 - 1 - 11]),
    ],
    ids=str,
)
def test_another_true_equation_is_a_solution(reward, expected):
    env = gym.make("AOR-v0", reward=reward)
    env.reset(options={"source": "2 2 4", "target": "2 + 2 == 4"})
    actions = [[1, env.vocabulary["*"]], [3, env.vocabulary["=="]], [0, 0]]
    assert [env.step(action)[1] for action in actions] == pytest.approx(expected)
    with pytest.warns(UserWarning, match="episode is over"):
        assert env.step([1, 1])[1::3] == (0, {"is_success": False, "invalid_action": True})


def verified(env, source, text):
    """What the verifier pays for this final text, in an episode that has no target."""
    env.reset(options={"source": source})
    return rewrite(env, text)[-1]


@given(st.lists(st.sampled_from(["2", "4", "6", "+", "-", "*", "/", "=="]), max_size=7), st.data())
def test_the_aor_verifier_agrees_with_pythons_parser(tokens, data):
    texts = [" ".join(tokens), "2 + 4 == 6", "4 / 2 == 2", "- 2 + 6 == 4", "2 + 2 == 6"]
    text = data.draw(st.sampled_from(texts))
    source = " ".join(map(str, oracles.numbers(data.draw(st.sampled_from([text, *texts])))))
    env = EditEnv(GENERAL["AOR-v0"], reward="verifier")
    assert verified(env, source, text) == oracles.solves(text, source)


def simplified(source):
    while (group := re.search(r"\( ([^()]*) \)", source)) and oracles.value(group[1]) is not None:
        source = source.replace(group[0], str(oracles.value(group[1])))
    return source


def test_the_aes_verifier_accepts_the_simplified_source_and_nothing_near_it():
    task, random = GENERAL["AES-v0"], np.random.default_rng(0)
    env = EditEnv(task, reward="verifier")
    for source in task.game.strings(task.pairs("train").sources):
        right = simplified(source).split()
        assert verified(env, source, " ".join(right)) == 1
        changed = right.copy()
        changed[random.integers(len(right))] = random.choice(env.vocabulary.tokens)
        for wrong in (changed, right[:-1], [*right, "2"], source.split()):
            assert verified(env, source, " ".join(wrong)) == (wrong == right)


@pytest.mark.parametrize(
    ("source", "text", "paid"),
    [
        ("( ( 2 + 3 ) * 2 ) == 10", "10 == 10", 1),
        ("( 7 / 2 ) == 3", "3 == 3", 0),
        ("( 2 - 3 ) == 2", "+ == 2", 0),
        ("( 2 + 3 == 5", "5 == 5", 0),
        ("2 ) == 2", "2 ) == 2", 0),
        (f"( 2{' * 100' * 7}{' / 100' * 7} ) == 2", "2 == 2", 1),  # too large for 64 bits
        (f"( 2{' * 100' * 7}{' / 100' * 7} ) == 2", "3 == 2", 0),
    ],
)
def test_the_aes_verifier_on_sources_that_no_generator_makes(source, text, paid):
    assert verified(EditEnv(GENERAL["AES-v0"], reward="verifier"), source, text) == paid


def test_without_a_target_only_the_verifier_pays():
    env = gym.make("AOR-v0", reward="success + exact_match + shaping + 0.5 * verifier")
    env.reset(options={"source": "2 2"})
    assert [env.step(action)[1] for action in ([1, 5], [0, 0])] == [0, 0.5]
    env.reset(options={"source": ""})
    assert env.step([0, 0])[1] == 0


@pytest.mark.parametrize(
    ("reward", "cause"),
    [
        ("verifier", "no verifier"),
        ("sucess", "'success' or .* not 'sucess'"),
        *[(text, "a sum such as") for text in ("", "success +", "success shaping", "shaping * 2")],
        ("1e999 * success", "finite"),
        ({"success": float("nan")}, "finite"),
        ({"success": "1"}, "finite"),
        ({}, "a name, a function or a dict"),
        (["success"], "a name, a function or a dict"),
        ("1" * 10**6, "at most 1,000 characters"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_wrong_reward_is_refused(reward, cause):
    with pytest.raises(InputError, match=cause):
        gym.make("AEC-v0", reward=reward)
