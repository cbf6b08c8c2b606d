import gymnasium as gym
import pytest
from gymnasium.utils.env_checker import check_env

from tests.oracles import follow_expert
from textedit_agents.settings import Settings
from textedit_agents.training.cloning import train
from textedit_gym import InputError, register_task
from textedit_gym.curricula import DifficultyCurriculum
from textedit_gym.wrappers import FixedHorizon, FlatActions, TextInterface

pytestmark = pytest.mark.usefixtures("registries")

PAIRS = {
    "train": [("oh hello world", "oh , hello world ."), ("well", "well .")],
    "test": [("oh Zoë said well", "oh , Zoë said well .")],
}


@pytest.mark.parametrize("design", ["insert", "general"])
def test_a_registered_task_gets_the_expert_rewards_curricula_and_wrappers(design):
    register_task("Mine-v0", PAIRS, design, goal="Punctuate.")
    check_env(gym.make("Mine-v0"))
    env = gym.make("Mine-v0", split="test", reward="shaping", curriculum=DifficultyCurriculum(1))
    assert "Zoë" not in env.vocabulary
    assert env.observation_space == gym.make("Mine-v0").observation_space
    for wrapped in (FlatActions(env), FixedHorizon(env), TextInterface(env)):
        observation, _ = wrapped.reset(seed=0)
        assert [wrapped.step(wrapped.expert_action())[1] for _ in range(2)] == [1, 0]
        assert env.text == "oh , Zoë said well ."
    assert observation.startswith("Punctuate.\n\nText: oh , Zoë said well\n")


def test_the_span_design_merges_words():
    register_task("Mine-v0", iter([("in new york city", "in NYC")]), "span")
    env = gym.make("Mine-v0")
    env.reset(seed=0)
    assert follow_expert(env) == (1, True)


def test_the_judge_and_the_verifier_get_their_texts():
    register_task(
        "Mine-v0",
        [("b a", "a b")],
        judge=lambda text, target: text.split()[:1] == target.split()[:1],
        verifier=lambda text, source: text in source,
    )
    env = gym.make("Mine-v0", reward="success + 2 * exact_match + 4 * verifier")
    for actions, expected in [([], 4), ([[2, 0, 0]], 5), ([[3, 0, 1], [3, 1, 2]], 3)]:
        env.reset(seed=0)
        assert [env.step(action)[1] for action in [*actions, [0, 0, 0]]][-1] == expected


def test_replies_do_not_grow_the_vocabulary():
    register_task("Mine-v0", PAIRS)
    env = TextInterface(gym.make("Mine-v0"))
    env.reset(seed=0)
    before = env.unwrapped.vocabulary.encode(["first"])[0]
    assert env.step("insert 0 gibberish")[4]["malformed_action"]
    assert env.unwrapped.vocabulary.encode(["second"])[0] == before + 1
    assert not env.step("insert 0 .")[4]["malformed_action"]


def test_registering_again_replaces_the_task():
    for word in ("old", "new"):
        register_task("Mine-v0", [("a", word)])
    assert gym.make("Mine-v0").vocabulary.tokens == ("new", "a")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"env_id": "AOR-v0"}, "another environment's ID"),
        ({"env_id": "CartPole-v1"}, "another environment's ID"),
        ({"env_id": "my task"}, "looks like"),
        ({"pairs": []}, "no train pairs"),
        ({"pairs": ["ab"]}, "not a .source, target. pair"),
        ({"pairs": [("a", "")]}, "nothing to write"),
        ({"pairs": [("a", "b"), ("a " * 5000, "b")]}, "line 2: the text has 5,000 tokens"),
        ({"design": "swap"}, "design must be"),
        ({"judge": "equal"}, "judge must be a function"),
        ({"judge": lambda text, target: "world" in text}, "line 2: the judge does not accept"),
    ],
)
def test_a_wrong_task_is_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        register_task(**{"env_id": "Mine-v0", "pairs": PAIRS} | arguments)
        gym.make("Mine-v0")


def test_a_run_scores_held_out_pairs_with_unseen_tokens(registries, tmp_path):
    splits = {"train": [(f"a {n}", f"a {n} !") for n in range(20)], "val": [("a x", "a x !")]}
    register_task("Unseen-v0", splits | {"test": [("a y", "a y !")]}, "insert")
    run = train(Settings("Unseen-v0", epochs=1), tmp_path, quiet=True)
    (output,) = run.edit(["a y"])
    assert "y" in output.split()
    assert run.score(run.pairs("test"))["success_rate"] == (output == "a y !")
