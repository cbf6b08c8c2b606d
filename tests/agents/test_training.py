import json
import shutil
import subprocess
import sys
import time
from dataclasses import replace

import pytest
import torch
from filelock import FileLock
from PIL import Image

from textedit_agents.manifest import CHECKPOINT, MODEL
from textedit_agents.models import AGENTS
from textedit_agents.runs import Run
from textedit_agents.settings import Settings
from textedit_agents.training import learner, loop
from textedit_agents.training.cloning import train
from textedit_gym import InputError
from textedit_gym.tasks import load_task

SMALL = Settings("AEC-v0", {"num_pairs": 300}, epochs=3)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix}


def outcome(run):
    """What a run came to, apart from how long it took."""
    return (run.folder / MODEL).read_bytes(), [entry | {"seconds": 0} for entry in run.log]


def test_it_learns_and_leaves_a_run_that_stands_alone(trained, tmp_path):
    moved = Run(shutil.copytree(trained.folder, tmp_path / "moved"))
    assert set(contents(moved.folder)) == {"run.json", MODEL, "log.jsonl", "curve.png"}
    with Image.open(moved.folder / "curve.png") as curve:
        assert curve.width > 500
    assert moved.score(moved.pairs("test"))["equation_accuracy"] > 0.8
    assert moved.edit(["(2+3)+4=9", " ", "2+2=4"]) == ["5 + 4 == 9", "", "2 + 2 == 4"]


def test_it_keeps_the_weights_that_were_best_on_validation(tmp_path, monkeypatch):
    scores, weights = iter([0.1, 0.7, 0.3, 0.7, 0.2, 0.0]), []

    def scripted(agent, pairs):
        assert agent.game.strings(pairs.targets) == validation
        weights.append(torch.nn.utils.parameters_to_vector(agent.parameters()).clone())
        return {"equation_accuracy": next(scores)}

    task = load_task(SMALL.env, **SMALL.arguments)
    validation = task.game.strings(task.pairs("val").targets)
    monkeypatch.setattr(learner, "evaluate", scripted)
    kept = torch.nn.utils.parameters_to_vector(train(SMALL, tmp_path, "cpu").agent.parameters())
    assert [torch.equal(kept, seen) for seen in weights] == [i == 3 for i in range(6)]


def test_what_is_validated_and_kept_is_the_moving_average(tmp_path, monkeypatch):
    history, step = [], loop.Training._step

    def recorded(self):
        figures = step(self)
        history.append(torch.nn.utils.parameters_to_vector(self.agent.parameters()).detach())
        return figures

    monkeypatch.setattr(loop.Training, "_step", recorded)
    monkeypatch.setattr(learner, "evaluate", lambda *_: {"equation_accuracy": 0})
    kept = torch.nn.utils.parameters_to_vector(train(SMALL, tmp_path).agent.parameters())
    expected = history[0]
    for count, weights in enumerate(history):
        expected = (count * expected + 8 * weights) / (count + 8)
    torch.testing.assert_close(kept, expected)
    assert not torch.allclose(kept, history[-1])


def test_the_seed_decides_the_result_and_torchs_own_generator_is_left_alone(tmp_path):
    state = torch.get_rng_state()
    first, again, other = (
        outcome(train(replace(SMALL, seed=seed), tmp_path / str(index), "cpu"))
        for index, seed in enumerate([1, 1, 2])
    )
    assert first == again != other
    assert torch.equal(state, torch.get_rng_state())


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"rollouts": "guided"},
        {"fresh": True, "rollouts": "dagger", "epochs": 2},
        {"agent": "splicer", "fresh": True},
        {"agent": "d2", "slot_weights": True, "epochs": 2},
    ],
    ids=str,
)
def test_an_interrupted_run_resumes_to_the_same_result(tmp_path, monkeypatch, change):
    settings = replace(SMALL, **change)
    expected = outcome(train(settings, tmp_path / "whole", "cpu"))
    step, taken = loop.Training._step, []

    def interrupt_every_fourth(self):
        taken.append(self.progress.steps)
        if len(taken) % 4 == 0:
            raise KeyboardInterrupt
        return step(self)

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(loop.Training, "_step", interrupt_every_fourth)
    for _ in range(20):
        try:
            run = train(settings, tmp_path / "pieces", "cpu")
            break
        except KeyboardInterrupt:
            pass
    assert taken[:5] == [0, 1, 2, 3, 3]
    assert outcome(run) == expected


def test_a_killed_process_resumes_to_the_same_result(tmp_path):
    settings = replace(SMALL, epochs=5)
    program = (
        "import sys; from textedit_agents.settings import Settings;"
        "from textedit_agents.training import cloning, loop; loop.CHECKPOINT_SECONDS = 0;"
        f"cloning.train({settings!r}, sys.argv[1], 'cpu', quiet=True)"
    )
    with subprocess.Popen([sys.executable, "-c", program, tmp_path / "killed"]) as process:
        while not (tmp_path / "killed" / MODEL).exists() and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    assert (tmp_path / "killed" / CHECKPOINT).exists()
    assert Run(tmp_path / "killed").edit(["2 == 2"])
    resumed = train(settings, tmp_path / "killed", "cpu")
    assert outcome(resumed) == outcome(train(settings, tmp_path / "whole", "cpu"))
    assert set(contents(resumed.folder)) == set(contents(tmp_path / "whole"))


def test_a_time_budget_ends_training(tmp_path):
    run = train(replace(SMALL, epochs=None, minutes=0.005), tmp_path)
    assert run.log[-1]["spent"] == 1
    assert run.log[-1]["seconds"] >= 0.3


def test_the_papers_recipe_restarts_its_cosine_and_runs_out_of_patience(tmp_path, monkeypatch):
    sizes, recipe = AGENTS["d2"].presets["paper"]
    tiny = sizes | {"width": 8}, replace(recipe, restart_epochs=2, patience=3, batch_size=10**6)
    monkeypatch.setitem(AGENTS["d2"].presets, "paper", tiny)
    scores, rates, step = iter([0.1, 0.2, 0, 0, 0, 0]), [], torch.optim.AdamW.step
    monkeypatch.setattr(learner, "evaluate", lambda *_: {"equation_accuracy": next(scores)})
    monkeypatch.setattr(
        torch.optim.AdamW,
        "step",
        lambda self: rates.append(self.param_groups[0]["lr"]) or step(self),
    )
    train(replace(SMALL, agent="d2", preset="paper", epochs=100), tmp_path, "cpu")
    assert rates == pytest.approx([1e-3, 5e-4, 1e-3, 5e-4, 1e-3])


def test_it_overwrites_nothing(tmp_path):
    train(SMALL, tmp_path / "run")
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "todo.txt").write_text("mine")
    before = contents(tmp_path / "run")
    for change in ({"seed": 1}, {"epochs": 4}, {"env": "AOR-v0"}, {"arguments": {"num_pairs": 99}}):
        with pytest.raises(InputError, match="holds another run"):
            train(replace(SMALL, **change), tmp_path / "run")
    train(SMALL, tmp_path / "run")  # already finished
    assert contents(tmp_path / "run") == before
    for taken in ("notes", "notes/todo.txt"):
        with pytest.raises(InputError, match="neither empty nor a run"):
            train(SMALL, tmp_path / taken)
    assert [path.name for path in (tmp_path / "notes").iterdir()] == ["todo.txt"]


def test_two_processes_cannot_share_a_folder(tmp_path):
    with FileLock(tmp_path / ".lock"), pytest.raises(InputError, match="another process"):
        train(SMALL, tmp_path)


@pytest.mark.parametrize("name", ["run.json", MODEL])
def test_a_cut_file_is_named(trained, tmp_path, name):
    path = shutil.copytree(trained.folder, tmp_path / "run") / name
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(InputError, match=f"{name} is damaged"):
        Run(path.parent)


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "run.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(InputError, match="format 99; upgrade"):
        Run(tmp_path)


def test_a_run_trained_on_pairs_in_memory_is_scored_on_given_ones(tmp_path):
    pairs = [(f"{n} {n}", f"{n} == {n}") for n in range(2, 12)]
    run = train(Settings("AOR-v0", {"data": pairs}, epochs=1), tmp_path)
    assert len(run.pairs("test", {"test": pairs})) == 10
    with pytest.raises(InputError, match="pairs in memory"):
        run.pairs("test")
