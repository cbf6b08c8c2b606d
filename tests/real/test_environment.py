import tracemalloc
from random import Random

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from textedit_gym import InputError
from textedit_gym.demos import augment, demonstrate, read_demonstrations, write_demonstrations
from textedit_gym.envs.vector import EditVectorEnv
from textedit_gym.tasks import load_task
from textedit_gym.wrappers import TextInterface

PAIRS = [("he go home", "He goes home."), ("well (i think)", "Well, (I think) so.")]
TRIPLES = [
    ("Hallo Welt", "Hallo, Welt!", "Hello, world!"),
    ("Tag", "Guten Tag, Bo", "Good day, Bo"),
]
TEXTS = st.text("ab ,(-'你\xa0", max_size=12)


def follow_expert(env):
    steps = 0
    while not (result := env.step(env.get_wrapper_attr("expert_action")()))[2]:
        steps += 1
    return steps, result[4]["is_success"]


@pytest.mark.parametrize(
    "arguments",
    [
        {"data": PAIRS},
        {"data": TRIPLES},
        {"data": ["Ab, cd."], "noise": "typos+mask", "fresh": True},
    ],
)
def test_it_is_a_gymnasium_environment(arguments):
    check_env(gym.make("TextEdit-v0", **arguments).unwrapped)


@pytest.mark.parametrize("tokens", ["word", "character"])
@given(TEXTS.filter(str.strip), TEXTS.filter(str.strip))
def test_the_expert_writes_the_target_in_the_fewest_edits(tokens, source, target):
    env = gym.make("TextEdit-v0", data=[(source, target)], tokens=tokens).unwrapped
    env.reset(seed=0)
    assert env.text == " ".join(source.split())
    distance = Levenshtein.distance(*map(env.task.game.tokenize, (source, target)))
    assert follow_expert(env) == (distance, True)
    assert env.text == " ".join(target.split())


def test_chinese_is_split_into_characters():
    env = gym.make("TextEdit-v0", data=[("我门去学校", "我们去学校。")]).unwrapped
    env.reset()
    assert (follow_expert(env), env.text) == ((2, True), "我们去学校。")


def test_unseen_tokens_pass_through_and_an_unwritable_target_is_out_of_reach():
    test = [("he go Zürich", "He goes Zürich."), ("he go", "He went.")]
    env = gym.make("TextEdit-v0", data={"train": PAIRS, "test": test}, split="test").unwrapped
    observation, _ = env.reset(options={"source": test[0][0], "target": test[0][1]})
    assert observation[2] == env.vocabulary.unknown
    assert (follow_expert(env), env.text) == ((3, True), "He goes Zürich.")
    env.reset(options={"source": test[1][0], "target": test[1][1]})
    assert (env.out_of_reach, follow_expert(env)) == (True, (0, False))
    assert demonstrate(env.task.game, env.task.pairs("test")).unreachable == 1


def test_any_reference_of_the_source_wins():
    env = TextInterface(gym.make("TextEdit-v0", data=[("a", ["b", "c"]), ("a", "d"), ("x", "y")]))
    won = {}
    for token in "bcdy":
        env.reset(options={"source": "a", "target": "b"})
        env.step(f"substitute 0 {token}")
        won[token] = env.step("done")[4]["is_success"]
    assert won == {"b": True, "c": True, "d": True, "y": False}


def test_a_language_model_sees_the_context_and_can_copy_from_it():
    env = TextInterface(gym.make("TextEdit-v0", data=TRIPLES))
    prompt, _ = env.reset(options={"source": "Tag", "target": "Tag, Ada", "context": "Day, Ada"})
    assert "Day, Ada" in prompt
    assert env.expert_action() == "insert 1 _,"
    prompt = env.step("insert 1 _,")[0]
    assert "Text: Tag,\n" in prompt
    assert env.expert_action() == "insert 2 @2"
    assert follow_expert(env) == (1, True)


def test_fresh_noise_is_seeded_and_won_by_the_expert():
    lines = [f"one two three four five {n}" for n in range(5)]
    seen = []
    for seed in (1, 1, 2):
        envs = EditVectorEnv("TextEdit-v0", num_envs=16, data=lines, noise="mask", fresh=True)
        seen.append(envs.reset(seed=seed)[0].tolist())
        rewards = sum(envs.step(envs.expert_actions())[1] for _ in range(4))
        assert rewards.tolist() == [1] * 16
    assert seen[0] == seen[1] != seen[2]
    assert len({*map(tuple, seen[0])}) > 5


@pytest.mark.parametrize("data", [PAIRS, TRIPLES, [("a ( b", "(x, b)"), ("我 好", "我好")]])
@pytest.mark.parametrize(
    "options", [{}, {"max_length": 300}, {"tokens": "character"}, {"vocabulary_size": 6}]
)
def test_demonstrations_replay_and_survive_a_file(data, options, tmp_path):
    env = gym.make("TextEdit-v0", data=data, **options).unwrapped
    game, pairs = env.task.game, env.task.pairs("train")
    made = demonstrate(game, pairs)
    starts = (dict(zip(["source", "target", "context"], row, strict=False)) for row in data)
    reachable = [start for start in starts if env.reset(options=start) and not env.out_of_reach]
    for start, (states, actions) in zip(reachable, made.trajectories(), strict=True):
        seen = [env.reset(options=start)[0], *(env.step(action)[0] for action in actions[:-1])]
        assert np.array_equal(seen, states)
        assert env.step(actions[-1])[4]["is_success"]

    made = demonstrate(game, augment(game, pairs))
    write_demonstrations(tmp_path / "demos", game, made)
    read = read_demonstrations(tmp_path / "demos", game)
    assert "<unk>" not in (tmp_path / "demos").read_text()
    assert np.array_equal(read.states, made.states)
    assert np.array_equal(read.actions, made.actions)


def test_one_long_line_does_not_widen_the_others():
    words = Random(0).choices("abcdefgh", k=4000)
    pairs = [(f"a b {n}", f"a, b {n}.") for n in range(5000)] + [
        (" ".join(words), " ".join(words[1:]))
    ]
    task = load_task("TextEdit-v0", data={"train": pairs, "val": PAIRS})
    demonstrate(task.game, task.pairs("val"))  # loads the kernels
    tracemalloc.start()
    made = demonstrate(task.game, task.pairs("train"))
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert len(made.actions) == 15_002
    assert kept < 2_000_000  # padded, the states would take 245 MB
    assert sum(len(states) for states, _ in made.trajectories()) == 15_002


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"data": None}, "needs data"),
        ({"data": []}, "no pairs"),
        ({"data": [("", "a"), (" ", "b")]}, "the right column"),
        ({"data": {"test": PAIRS}}, "no train pairs"),
        ({"data": [("a", "")]}, "nothing to write"),
        ({"data": [("a", "b"), ("a " * 5000, "b")]}, "line 2: a text has 5,000 tokens"),
        ({"max_length": 5}, "line 2: a text has 8 tokens, but max_length is 5"),
        ({"fresh": True}, "fresh needs noise"),
        ({"split": "val"}, "too few"),
        ({"tokens": "bytes"}, "tokens must be"),
        ({"score": "bleu"}, "score must be"),
        ({"source_column": 0}, "a column is"),
    ],
)
def test_bad_arguments(arguments, cause):
    with pytest.raises(InputError, match=cause):
        gym.make("TextEdit-v0", **{"data": PAIRS} | arguments)


@pytest.mark.parametrize(
    ("folder", "counts"),
    [
        ("iwslt_punct", (1479, 64)),
        ("jfleg", (754 * 4, 747 * 4)),
        ("cweb", (3867 * 2, 3981 * 2)),
        ("asset", (2000 * 10, 359 * 10)),
        ("mlqe_pe", (8000, 1000)),
    ],
)
def test_the_public_sets_load_whole(shared, folder, counts):
    task = load_task("TextEdit-v0", data=shared / folder)
    train, val, test = (len(task.pairs(split)) for split in ("train", "val", "test"))
    assert (train + val, test) == counts
    assert task.unreachable(task.pairs("train")) == 0
