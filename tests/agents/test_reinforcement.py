import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from textedit_agents.manifest import MODEL
from textedit_agents.runs import Run
from textedit_agents.settings import Settings
from textedit_agents.training import cloning, loop
from textedit_agents.training.groups import advantages
from textedit_agents.training.reinforcement import LEARNERS, train
from textedit_gym import InputError
from textedit_gym.game.engine import Engine
from textedit_gym.rewards import register_reward

ALGORITHMS = pytest.mark.parametrize("algorithm", LEARNERS)
EPOCHS = {"grpo": 30, "ppo": 100}
SMALL = {"integer_size": 20, "num_integers": 3, "num_pairs": 300}


@pytest.fixture(scope="module")
def weak(tmp_path_factory):
    """An AOR run that was cloned too briefly."""
    return cloning.train(
        Settings("AOR-v0", SMALL, epochs=1), tmp_path_factory.mktemp("weak"), quiet=True
    )


def accuracies(run):
    return [entry["validation"]["equation_accuracy"] for entry in run.log]


@ALGORITHMS
def test_the_verifier_improves_a_clone_without_any_target(algorithm, weak, tmp_path, monkeypatch):
    observe = Engine.observe

    def checked(engine):
        assert not engine.board.target.any()
        return observe(engine)

    monkeypatch.setattr(Engine, "observe", checked)
    settings = Settings(
        "AOR-v0", init=weak.folder, algorithm=algorithm, reward="verifier", fresh=True
    )
    run = train(replace(settings, minutes=None, epochs=EPOCHS[algorithm]), tmp_path, quiet=True)
    assert run.log[0]["validation"] == weak.score(weak.pairs("val"))
    assert accuracies(run)[-1] > accuracies(run)[0] + 0.15
    assert run.score(run.pairs("val"))["equation_accuracy"] == max(accuracies(run))

    events = EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    logged = [event.value for event in events.Scalars("validation/equation_accuracy")]
    assert logged == pytest.approx(accuracies(run))
    assert 0 < events.Scalars("train/reward")[-1].value <= 1


@ALGORITHMS
def test_it_learns_what_a_users_reward_asks_for(algorithm, tmp_path, registries):
    register_reward("stars", lambda text, done: done and text.count("*") == 1)
    pairs = {"train": [("2 2", "2 == 2")] * 500, "val": [("2 2", "2 == 2")]}
    options = {"algorithm": algorithm, "reward": "stars + edit_cost", "learning_rate": 1e-2}
    run = train(
        Settings("AOR-v0", {"data": pairs}, epochs=EPOCHS[algorithm] // 2, **options),
        tmp_path,
        quiet=True,
    )
    assert run.edit(["2 2"])[0].count("*") == 1


@ALGORITHMS
def test_a_seed_repeats_a_run_and_the_global_generators_are_left_alone(algorithm, weak, tmp_path):
    settings = Settings("AOR-v0", init=weak.folder, algorithm=algorithm, epochs=5, curriculum=True)
    before = torch.get_rng_state(), np.random.get_state()  # noqa: NPY002
    first, again, other = (
        [
            e.get("reward")
            for e in train(replace(settings, seed=seed), tmp_path / name, quiet=True).log
        ]
        for seed, name in zip([1, 1, 2], "abc", strict=True)
    )
    assert first == again != other
    np.testing.assert_equal(np.random.get_state(), before[1])  # noqa: NPY002
    assert torch.equal(torch.get_rng_state(), before[0])


@ALGORITHMS
def test_an_interrupted_run_resumes_even_if_its_start_has_moved(
    algorithm, weak, tmp_path, monkeypatch
):
    settings = Settings("AOR-v0", init=weak.folder, algorithm=algorithm, epochs=25, fresh=True)
    whole, step = train(settings, tmp_path / "whole", quiet=True), loop.Training._step

    def interrupt(self):
        if self.progress.steps == 3:
            raise KeyboardInterrupt
        return step(self)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop, "CHECKPOINT_SECONDS", 0)
        patch.setattr(loop.Training, "_step", interrupt)
        train(settings, tmp_path / "pieces", quiet=True)
    begun = Run(tmp_path / "pieces").log
    moved = shutil.copytree(weak.folder, tmp_path / "moved")
    resumed = train(replace(settings, init=moved), tmp_path / "pieces", quiet=True)
    assert resumed.log[: len(begun)] == begun
    assert accuracies(resumed)[:4] == accuracies(whole)[:4]
    if algorithm == "grpo":  # PPO begins new episodes
        assert (resumed.digest(), accuracies(resumed)) == (whole.digest(), accuracies(whole))
    with pytest.raises(InputError, match="another start"):
        train(replace(settings, init=whole.folder), tmp_path / "pieces")


@pytest.mark.parametrize("agent", ["d2", "ar", "splicer"])
@ALGORITHMS
def test_other_agents_are_fine_tuned_too(agent, algorithm, tmp_path):
    start = cloning.train(
        Settings("AOR-v0", SMALL, agent, epochs=3), tmp_path / "start", quiet=True
    )
    settings = Settings(
        "AOR-v0", init=start.folder, algorithm=algorithm, reward="shaping", epochs=1
    )
    run = train(settings, tmp_path / "run", quiet=True)
    assert (run.manifest.settings.agent, run.manifest.sizes) == (agent, start.manifest.sizes)
    assert np.isfinite(run.log[-1]["reward"])


def test_a_run_is_never_worse_on_validation_than_its_start(trained, tmp_path):
    run = train(
        Settings("AES-v0", init=trained.folder, reward="-shaping", epochs=30, learning_rate=0.1),
        tmp_path,
        quiet=True,
    )
    assert accuracies(run)[-1] < accuracies(run)[0]
    assert run.score(run.pairs("val"))["equation_accuracy"] == accuracies(run)[0]


def test_cloning_goes_on_from_a_run_too(weak, tmp_path):
    run = cloning.train(
        Settings("AOR-v0", init=weak.folder, algorithm="clone", epochs=10), tmp_path, quiet=True
    )
    assert max(accuracies(weak)) == accuracies(run)[0] < accuracies(run)[-1]


@given(
    st.lists(st.lists(st.integers(-3, 3), min_size=4, max_size=4), min_size=1), st.floats(0.01, 99)
)
def test_advantages_go_to_the_tries_above_the_mean_at_any_scale(groups, scale):
    least = 3 * max(max(returns) - min(returns) for returns in groups)
    for returns, found in zip(groups, advantages(scale * np.array(groups)), strict=True):
        gains = [max(4 * value - sum(returns), 0) for value in returns]
        assert found == pytest.approx([gain / max(sum(gains), least, 1) for gain in gains])


def test_a_rare_success_counts_most_and_a_quick_failure_hardly_at_all():
    found = advantages(np.array([[1, 0, 0, 0], [1, 1, 0, 0], [1, 1, 1, 1], [0, -0.1, -0.1, -0.1]]))
    np.testing.assert_allclose(found[:, 0], [1, 0.5, 0, 0.1])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"env": "AEC-v0"}, "has env AOR-v0"),
        ({"agent": "d2"}, "has agent pointer"),
        ({"arguments": {"design": "general"}}, "has design insert"),
        ({"arguments": {"num_pairs": 200}}, "may have seen held-out"),
        ({"arguments": {"data": [("2 2", "2 == 2")]}}, "may have seen held-out"),
        ({"init": "nowhere"}, "does not exist"),
        ({"init": None, "agent": "tagging", "algorithm": "ppo"}, "can only be cloned"),
        ({"reward": "money"}, "not 'money'"),
        ({"reward": len}, "register_reward"),
        ({"algorithm": "dqn"}, "algorithm must be"),
        ({"algorithm": "clone"}, "use cloning.train"),
        ({"algorithm": "clone", "reward": "success"}, "cloning has no --reward"),
        ({"rollouts": "dagger"}, "is for cloning"),
        ({"learning_rate": 0}, "above 0"),
    ],
    ids=str,
)
def test_a_wrong_setting_is_refused_before_a_folder_is_made(weak, tmp_path, change, cause):
    before = (weak.folder / MODEL).read_bytes()
    with pytest.raises(InputError, match=cause):
        train(
            Settings(**{"env": "AOR-v0", "init": weak.folder, "epochs": 1} | change),
            tmp_path / "run",
        )
    assert not (tmp_path / "run").exists()
    with pytest.raises(InputError, match="holds another run"):
        train(Settings("AOR-v0", init=weak.folder), weak.folder)
    assert (weak.folder / MODEL).read_bytes() == before
