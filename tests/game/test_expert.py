import itertools
from functools import cache

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Indel, Levenshtein

from tests import oracles
from tests.oracles import follow_expert, start, toy_env
from textedit_gym.tasks import ARITHMETIC

DISTANCES = {"levenshtein": Levenshtein.distance, "lcs": Indel.distance}


@pytest.mark.parametrize("metric", DISTANCES)
@settings(max_examples=500)
@given(st.text("abc", max_size=9), st.text("abc", max_size=9))
def test_it_needs_as_few_edits_as_rapidfuzz_says(metric, source, target):
    # No room to spare, so that the expert often has to delete before it can insert.
    env = toy_env("abc", "general", metric, max_length=max(len(source), len(target), 1))
    start(env, source, target)
    assert env.distance == DISTANCES[metric](source, target)
    assert follow_expert(env) == (DISTANCES[metric](source, target), True)


def moves(env, design, allowed):
    """For a text, every legal action that `allowed` lets through, and the text after it."""
    rules = env.engine.rules
    tokens = env.vocabulary.tokens[: rules.writable]
    actions = list(itertools.product(*map(range, env.action_space.nvec)))

    @cache
    def results(text):
        after = {a: oracles.step(design, text, a, tokens, rules.max_length) for a in actions}
        return {a: new for a, new in after.items() if isinstance(new, tuple) and allowed(text, a)}

    return results


def search(results, source, target):
    """The distance, and the actions that shorten it."""

    def distance(text):
        return oracles.fewest(text, target, lambda state: results(state).values())

    if not (whole := distance(source)):
        return whole, None
    return whole, {
        action for action, text in results(source).items() if distance(text) == whole - 1
    }


def check_against_search(env, source, target, expected):
    distance, optimal = expected
    start(env, source, target)
    listed = [tuple(action) for action in env.optimal_actions().tolist()]
    assert (env.distance, env.out_of_reach) == (distance, distance is None)
    assert sorted(listed) == sorted(optimal or [(0,) * len(env.action_space)])
    assert tuple(env.expert_action()) in listed


@pytest.mark.parametrize(
    ("design", "metric", "operations"),
    [("insert", "lcs", None), ("general", "lcs", (1, 2)), ("general", "levenshtein", (1, 2, 3))],
)
def test_distances_and_optimal_sets_equal_a_search_on_all_small_pairs(design, metric, operations):
    env = toy_env("abc", design, metric, max_length=3, writable=2)  # nobody can write a c
    results = moves(
        env, design, lambda _, a: not operations or (a[0] in operations and (a[0] != 2 or not a[2]))
    )
    texts = [text for length in range(4) for text in itertools.product("abc", repeat=length)]
    for source, target in itertools.product(texts, texts):
        expected = search(results, source, target)
        check_against_search(env, source, target, expected)
        assert follow_expert(env) == (expected[0] or 0, expected[0] is not None)


SPANS = toy_env("ab()", "span", "span", max_length=6, writable=2)
ANY_SPANS = moves(SPANS, "span", lambda text, action: True)


def whole_groups(target):
    """Like ANY_SPANS, for tokens and the source's own groups. Capitals mark what was written."""

    def results(text):
        after = {}
        for left, right, slot in ANY_SPANS(tuple(map(str.lower, text))):
            span = text[left : right + 1]
            if oracles.is_token_or_group(span) and not {"A", "B"} & set(span):
                new = (*text[:left], "AB"[slot - 1], *text[right + 1 :])
                after[left, right, slot] = target if tuple(map(str.lower, new)) == target else new
        return after

    return results


def test_span_distances_and_optimal_sets_equal_a_search():
    random, kinds = np.random.default_rng(0), {"groups": 0, "any": 0, "none": 0}
    for _ in range(1500):
        source = tuple(random.choice(list("ab()"), random.integers(7)).tolist())
        target = tuple(random.choice(list("aaabbb()"), random.integers(5)).tolist())
        expected, kind = search(whole_groups(target), source, target), "groups"
        if expected[0] is None:
            expected = search(ANY_SPANS, source, target)
            kind = "none" if expected[0] is None else "any"
        kinds[kind] += 1
        check_against_search(SPANS, source, target, expected)
        edits, solved = follow_expert(SPANS)
        assert solved == (kind != "none")
        assert kind == "any" or edits == (expected[0] or 0)
    assert min(kinds.values()) > 150


def test_whole_groups_win_over_a_shorter_way_through_them():
    env = gym.make("AES-v0")
    # Two edits would do: keep `- 4 +` of the second group, and replace what is on either side.
    env.reset(options={"source": "(2+4)-(-4+8)+(3+6)=11", "target": "6-4+9=11"})
    assert env.optimal_actions()[:, :2].tolist() == [[0, 4], [6, 11], [13, 17]]


def test_it_mends_a_group_that_an_agent_broke():
    env = gym.make("AES-v0")
    env.reset(options={"source": "(2+3)+4=9", "target": "5+4=9"})
    env.step([0, 2, env.vocabulary["7"]])
    assert env.text == "7 3 ) + 4 == 9"
    assert follow_expert(env) == (1, True)


def test_a_wrong_insertion_puts_the_target_out_of_reach():
    env = gym.make("AOR-v0")
    env.reset(options={"source": "2 3 5", "target": "2 + 3 == 5"})
    env.step([1, env.vocabulary["*"]])
    assert (env.out_of_reach, env.distance, env.expert_action().tolist()) == (True, None, [0, 0])


@pytest.mark.parametrize("metric", DISTANCES)
@pytest.mark.parametrize("env_id", ARITHMETIC)
def test_the_general_design_recovers_from_any_mistakes(env_id, metric):
    env = gym.make(env_id, design="general", metric=metric, max_steps=200)
    env.action_space.seed(0)
    for seed in range(100):
        env.reset(seed=seed)
        for _ in range(seed):
            action = env.action_space.sample(mask=env.slot_masks())
            action[0] = action[0] or 1
            env.step(action)
        distance = DISTANCES[metric](env.text.split(), env.target.split())
        assert follow_expert(env) == (distance, True)


def test_the_optimal_set_may_be_far_larger_than_the_text():
    env = toy_env("abcdefghijklmnopqrstuvwxyz", "general", "lcs", max_length=14)
    start(env, "abcdefghijklm", "nopqrstuvwxyz")
    assert len(env.optimal_actions()) == 13 + 14 * 13  # any deletion; any insertion anywhere
