import json

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from tests.oracles import ToyTask, start, toy_env
from textedit_gym import InputError
from textedit_gym.demos import augment, demonstrate, read_demonstrations, write_demonstrations
from textedit_gym.tasks import ARITHMETIC, load_task
from textedit_gym.text.texts import Pairs, Texts

LETTERS = ToyTask("abc", "general", "levenshtein", max_length=2000).game


def check_replay(env, observation, states, actions):
    for state, action in zip(states, actions, strict=True):
        assert (observation == state).all()
        assert (env.expert_action() == action).all()
        observation, reward, terminated, _, _ = env.step(action)
    assert (reward, terminated) == (1.0, True)


@pytest.mark.parametrize("metric", [None, "levenshtein", "lcs"])
@pytest.mark.parametrize("env_id", ARITHMETIC)
def test_augmented_trajectories_are_what_the_expert_plays(env_id, metric):
    env = gym.make(env_id, num_pairs=60, metric=metric)
    game = env.task.game
    made = demonstrate(game, augment(game, env.task.pairs("train"), cap=10))
    assert made.num_trajectories > 60
    for states, actions in made.trajectories():
        pair = {"source": game.decode(states[0]), "target": game.decode(states[-1])}
        check_replay(env, env.reset(options=pair)[0], states, actions)


@pytest.mark.parametrize("metric", ["levenshtein", "lcs"])
@settings(max_examples=300)
@given(st.text("abcx", max_size=7), st.text("abcx", max_size=7))
def test_any_trajectory_is_what_the_expert_plays(metric, source, target):
    length = max(len(source), len(target), 1)
    env = toy_env("abc", "general", metric, max_length=length, context_length=2)
    game = env.task.game
    made = demonstrate(game, game.pair(" ".join(source), " ".join(target), context="x"))
    check_replay(env, start(env, source, target, context="x")[0], made.states, made.actions)


def test_pairs_out_of_reach_are_counted_and_left_out():
    data = [("2 3 5", "2 + 3 == 5"), ("2 * 3 5", "2 + 3 == 5"), ("4 4", "4 == 4")]
    task = load_task("AOR-v0", data=data)
    made = demonstrate(task.game, augment(task.game, task.pairs("train")))
    assert (made.unreachable, made.offsets.tolist()) == (1, [0, 3, 5, 7, 9])


def test_augmentation_applies_every_proper_subset():
    shifted = augment(LETTERS, LETTERS.pair("a a a", "b b b"))
    original, *others = (text.replace(" ", "") for text in LETTERS.strings(shifted.sources))
    assert (original, sorted(others)) == ("aaa", ["aab", "aba", "abb", "baa", "bab", "bba"])
    assert LETTERS.strings(shifted.targets) == ["b b b"] * 7


@pytest.mark.parametrize(("edits", "cap"), [(3, 5), (4, 0), (7, 125), (20, 64), (62, 9), (500, 64)])
def test_the_cap_gives_that_many_different_subsets_by_seed(edits, cap):
    def sources(seed):
        return LETTERS.strings(augment(LETTERS, pair, cap, seed).sources)

    pair = LETTERS.pair("a " * edits, "b " * edits)
    original, *others = sources(0)
    assert "b" not in original
    assert len(set(others)) == len(others) == cap
    assert all("a" in text and "b" in text for text in others)
    assert sources(0) == sources(0)
    assert cap == 0 or sources(0) != sources(1)


def test_shifted_states_lie_on_shortest_paths_and_fit():
    random = np.random.default_rng(0)
    game = ToyTask("abc", "general", "levenshtein", max_length=8).game
    for _ in range(200):
        source, target = (random.integers(1, 4, 8).tolist() for _ in range(2))
        shifted = augment(game, Pairs.of(Texts.pack([source]), Texts.pack([target])))
        for state in shifted.sources.lists():
            legs = Levenshtein.distance(source, state) + Levenshtein.distance(state, target)
            assert len(state) <= 8
            assert legs == Levenshtein.distance(source, target)


def test_pairs_of_a_larger_game_are_refused():
    with pytest.raises(InputError, match="longer than this game allows"):
        demonstrate(load_task("AOR-v0").game, load_task("AES-v0").pairs("val"))


@pytest.fixture
def stored(tmp_path):
    task = load_task("AES-v0", num_pairs=40)
    made = demonstrate(task.game, task.pairs("train"))
    write_demonstrations(tmp_path / "demos.jsonl", task.game, made)
    return tmp_path / "demos.jsonl", task.game, made


def test_a_file_reads_back_as_it_was_written(stored):
    path, game, made = stored
    assert set(json.loads(path.read_text().splitlines()[0])) == {"states", "actions"}
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n"))
    read = read_demonstrations(path, game)
    for name in ("states", "actions", "offsets"):
        np.testing.assert_array_equal(getattr(read, name), getattr(made, name), strict=True)


def test_a_file_of_another_design_or_a_cut_one_is_refused(stored):
    path, game, _ = stored
    with pytest.raises(InputError, match="another task or design"):
        read_demonstrations(path, load_task("AES-v0", design="general").game)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match="line 28: not a trajectory"):
        read_demonstrations(path, game)
