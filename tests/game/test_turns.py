import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import oracles
from tests.oracles import ToyTask, follow_expert, start, toy_env
from textedit_gym.game.board import INVALID, SUCCESS, TERMINATED
from textedit_gym.game.edits import DONE, NOTHING
from textedit_gym.game.engine import Engine

DESIGNS = pytest.mark.parametrize(
    ("design", "metric"), [("insert", "levenshtein"), ("span", "span"), ("general", "lcs")]
)
SLOT = st.integers(-1, 7) | st.sampled_from([-(2**63), 2**31, 2**32 + 1, 2**63 - 1])


@DESIGNS
@given(st.text("abcz", max_size=5), st.text("axy", max_size=3), st.lists(st.tuples(*[SLOT] * 3)))
def test_any_actions_do_what_the_plain_rules_say(design, metric, source, context, actions):
    env = toy_env("abc", design, metric, max_length=5, writable=2, context_length=3)
    start(env, source, "a", context=" ".join(context))
    text = tuple(source)
    for action in actions[:50]:
        action = action[: len(env.action_space)]
        expected = oracles.step(design, text, action, "ab" + context, 5)
        observation, _, terminated, _, info = env.step(action)
        assert (terminated, info["invalid_action"]) == (expected == "done", expected is None)
        if terminated:
            break
        text = text if expected is None else expected
        assert env.text == " ".join(text)
        seen = [" abc".index(t) if t in " abc" else 4 for t in f"{context:3}{''.join(text):5}"]
        assert observation.tolist() == seen


@DESIGNS
@pytest.mark.parametrize("source", ["", "a", "aba", "abab"])
def test_masks_hold_exactly_the_values_of_legal_actions(design, metric, source):
    env = toy_env("ab", design, metric, max_length=4, context_length=2)
    start(env, source, "a", context="x")
    sizes = env.action_space.nvec
    expected = [np.arange(size) == 0 for size in sizes]  # DONE
    for action in itertools.product(*map(range, sizes)):
        ignores_token = design == "general" and action[0] == 2 and action[2] != 0
        result = oracles.step(design, tuple(source), action, "abx", 4)
        if isinstance(result, tuple) and not ignores_token:
            for mask, value in zip(expected, action, strict=True):
                mask[value] = True
    assert env.action_masks().tolist() == np.concatenate(expected).tolist()
    sample = env.action_space.sample(mask=env.slot_masks())
    assert all(mask[value] for mask, value in zip(expected, sample, strict=True))


def test_unseen_tokens_look_alike_but_stay_distinct():
    env = toy_env("ab", "general", "levenshtein", max_length=4)
    observation, _ = start(env, ["cat", "dog"], ["dog", "cat"])
    assert observation.tolist() == [3, 3, 0, 0]
    assert (env.text, env.out_of_reach) == ("cat dog", True)
    assert follow_expert(env) == (0, False)
    start(env, ["cat", "dog"], ["dog", "a"])
    assert follow_expert(env) == (2, True)


def test_the_expert_copies_from_the_context_what_it_cannot_write():
    env = toy_env("ab", "insert", "levenshtein", max_length=4, context_length=3)
    start(env, [], ["dog", "a", "cat"], context="cat dog")
    assert follow_expert(env) == (3, True)
    assert env.render() == "cat dog | dog a cat"


@pytest.mark.parametrize(
    ("splices", "text", "outcome"),
    [
        ([(0, 1, 2), (2, 2, 1), DONE], "b b a", TERMINATED | SUCCESS),
        ([(0, 1, 0), NOTHING, DONE], "b", 0),
        ([DONE, (0, 1, 0), NOTHING], "a b", TERMINATED),
        ([(0, 2, 1), (0, 1, 0), NOTHING], "b", INVALID),
        ([NOTHING] * 3, "a b", INVALID),
    ],
)
def test_a_list_of_splices_is_one_step(splices, text, outcome):
    game = ToyTask("ab", "general", "levenshtein", max_length=4).game
    engine = Engine.playing(game, game.pair("a b", "b b a"))
    assert engine.apply(np.array([splices])) == outcome
    assert (engine.texts(), engine.board.steps[0]) == ([text], 1)
