"""Linking on any task, as arguments, as a curriculum and as a wrapper."""

import copy
import json
from itertools import product

import gymnasium as gym
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textedit_gym
from tests.oracles import follow_expert
from textedit_gym import InputError
from textedit_gym.curricula import Link, SemanticLinking
from textedit_gym.tasks import load_task
from textedit_gym.wrappers import FlatActions, LinkedPairs

COLOURS = {"red": "R", "blue": "B", "dark green": "G"}
PAIRS = [
    (f"{one} {word} {other}", " ".join([COLOURS[one], COLOURS[other]][::step]))
    for one, other in product(COLOURS, repeat=2)
    for word, step in {"then": 1, "after": -1}.items()
] + [(f"{colour} twice", f"{code} {code}") for colour, code in COLOURS.items()]
LINKS = [Link("red", ["rot", "rouge"], meaning="R"), Link("dark green", ["vert"], meaning="G")]


def rows(task, split):
    return task.game.rows(task.pairs(split))


@pytest.fixture
def own(registries):
    textedit_gym.register_task("Colours-v0", PAIRS)
    return "Colours-v0"


@pytest.mark.parametrize("env_id", ["Colours-v0", "Translation-v0", "TextEdit-v0"])
def test_any_task_is_linked_alike(env_id, own):
    data = {} if env_id == own else {"data": PAIRS}
    task = load_task(env_id, links=LINKS, **data)
    samples = [("rot twice", "R R"), ("rouge twice", "R R"), ("vert twice", "G G")]
    assert rows(task, "train") == PAIRS + samples
    assert task.game.rows(task.prior_knowledge()) == PAIRS
    test = dict(rows(task, "test"))
    assert (len(test), test["rot after rot"], test["vert after red"]) == (33, "R R", "R G")
    assert "rouge" in task.game.vocabulary
    again = load_task(env_id, **json.loads(json.dumps(task.arguments)) | data)
    assert (rows(again, "train"), again.game.rules) == (rows(task, "train"), task.game.rules)


def test_a_primitive_that_is_copied_changes_in_the_target_too():
    pairs = [("the cat sit", "The cat sits."), ("cat, cats", "Cat, cats."), ("a cat", "A cat.")]
    task = load_task("TextEdit-v0", data=pairs, links=[Link("cat", ["dog"])], linking="deductive")
    assert rows(task, "train")[3:] == [("cat", "cat"), ("dog", "dog")]
    assert rows(task, "test")[:2] == [("the dog sit", "The dog sits."), ("dog, cats", "Cat, cats.")]


def test_a_primitive_is_found_in_a_script_without_spaces():
    pairs = [("我爱猫", "i love cats"), ("猫爱我", "cats love me")]
    task = load_task("Translation-v0", data=pairs, tokens="character", links=[Link("猫", ["喵"])])
    assert dict(rows(task, "test")) == {"我爱喵": "i love cats", "喵爱我": "cats love me"}


@given(st.integers(1, 2), st.integers(1, 2), st.integers(1, 10), st.booleans())
def test_each_variant_gets_just_its_samples_and_only_the_first_is_tested(
    primitives, variants, samples, is_inductive
):
    task = load_task(
        "Translation-v0",
        data=PAIRS,
        links=LINKS,
        linking="inductive" if is_inductive else "deductive",
        num_primitives=primitives,
        num_variants=variants,
        samples_per_variant=samples,
    )
    train, test = dict(rows(task, "train")), dict(rows(task, "test"))
    used = ["rot", "rouge"][:variants] + ["vert"] * (primitives - 1)
    for variant in ("rot", "rouge", "vert"):
        counts = [sum(variant in source for source in split) for split in (train, test)]
        assert counts == ([samples, 12 - samples] if variant in used else [0, 0])
    assert train.keys() & test.keys() == {f"{variant} twice" for variant in used if is_inductive}


def drawn(env, episodes):
    decode = env.unwrapped.vocabulary.decode
    return {word for _ in range(episodes) for word in decode(env.reset()[0])}


@pytest.mark.parametrize("wrapped", [False, True])
def test_staged_links_come_after_prior_knowledge(wrapped, own):
    if wrapped:
        env = FlatActions(LinkedPairs(gym.make(own), LINKS, after=301))
    else:
        env = gym.make(own, curriculum=SemanticLinking(LINKS, after=301))
    assert env.observation_space.contains(env.reset(seed=0)[0])
    twin = copy.deepcopy(env)
    assert drawn(env, 300).isdisjoint(["rot", "rouge", "vert"])
    assert drawn(env, 300) >= {"rot", "rouge", "vert"}
    assert follow_expert(env.unwrapped)[1]
    assert "rot" not in drawn(twin, 300)
    assert gym.make(env.spec).observation_space == env.observation_space


def test_a_curriculum_without_arguments_stages_a_tasks_own_links():
    arguments = {"data": PAIRS, "links": LINKS, "linking": "deductive"}
    env = gym.make("Translation-v0", curriculum=SemanticLinking(after=200), **arguments)
    env.reset(seed=0)
    assert "rot" not in drawn(env, 199)
    assert "rot" in drawn(env, 300)
    assert ("rot", "R") in rows(env.unwrapped.task, "train")


def test_linking_again_starts_from_the_unlinked_pairs(own):
    env = LinkedPairs(gym.make(own, links=LINKS), [Link("blue", ["bleu"])])
    assert rows(env.unwrapped.task, "train") == [*PAIRS, ("bleu twice", "B B")]


def test_links_are_read_from_a_file(tmp_path, own):
    written = {"Primitive": " red ", "variants": ["rot"], "prompt": "blue then [concept]"}
    (tmp_path / "links.json").write_text(json.dumps(written, indent=1), "utf-8-sig")
    assert rows(load_task(own, links=tmp_path / "links.json"), "train")[-1] == (
        "blue then rot",
        "B R",
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"links": None, "linking": "inductive"}, "linking needs links"),
        ({"links": []}, "at least one link"),
        ({"links": "nowhere.json"}, "is not a file"),
        ({"links": [{"primitive": "red"}]}, "needs a primitive and variants"),
        ({"links": [{"primitive": "red", "variants": "rot"}]}, "must be a list"),
        ({"links": [{"primitive": "red", "variants": [3]}]}, "must be some text"),
        ({"links": [{"primitive": "red", "variants": ["a"], "promt": ""}]}, "not 'promt'"),
        ({"links": [{"primitive": "red", "variants": ["a"], "prompt": "b"}]}, r"no \[concept"),
        ({"links": [*LINKS, Link("blue", ["rot"])]}, "no phrase in two"),
        ({"links": [Link("re", ["rot"])]}, "no train source has the primitive 're'"),
        ({"links": [Link("red", ["rot"], "[concept] thrice")]}, "no train source is 'red thrice'"),
        ({"links": [Link("red", ["rot"])], "linking": "deductive"}, "needs the meaning of 'red'"),
        ({"links": [Link("red", map(str, range(10**6 // 2)))]}, "the limit is 5,000,000"),
        ({"linking": "deductive", "level": "challenging"}, "with linking deductive, level"),
        ({"links": [Link("red", ["blue"])]}, "'blue twice' is a train source with another target"),
        ({"linking": "abductive"}, "linking must be"),
        ({"num_primitives": 3}, "num_primitives must be .* 1 to 2"),
        ({"num_variants": 0}, "num_variants must be"),
        ({"samples_per_variant": 11}, "at most 10"),
        ({"fresh": True}, "without fresh"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_mistake_is_named(arguments, cause, own):
    with pytest.raises(InputError, match=cause):
        gym.make(own, **{"links": LINKS} | arguments)


def test_the_wrapper_comes_first(own):
    with pytest.raises(InputError, match="no wrapper or curriculum"):
        LinkedPairs(FlatActions(gym.make(own)), LINKS)
