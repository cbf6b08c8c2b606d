"""What users stored with a released version must go on opening. Never regenerate these files."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from textedit_agents.manifest import Manifest
from textedit_agents.runs import Run
from textedit_agents.training import reinforcement
from textedit_agents.training.cloning import train
from textedit_agents.training.loop import best_entry
from textedit_gym.demos import read_demonstrations
from textedit_gym.tasks import load_task

STORED = Path(__file__).parents[1] / "stored"


@pytest.mark.parametrize(
    "name", ["1-splicer", "1-d2", "2-pointer-aes", "2-pointer-aec", "2-ar", "3-grpo"]
)
def test_a_run_scores_what_it_did_in_training(name):
    run = Run(STORED / f"run-{name}")
    assert run.score(run.pairs("val")) == best_entry(run.log)["validation"]


@pytest.mark.parametrize("name", ["1-splicer", "1-d2", "2-pointer"])
def test_an_unfinished_run_goes_on(name, tmp_path):
    folder = shutil.copytree(STORED / f"unfinished-{name}", tmp_path / "run")
    before = Run(folder)
    logged = before.log
    after = train(before.manifest.settings, folder, quiet=True)
    assert after.manifest.finished
    assert after.manifest.recipe == before.manifest.recipe
    assert after.log[: len(logged)] == logged
    assert after.log[len(logged)]["loss"] < logged[0]["loss"] / 2  # it did not start afresh


@pytest.mark.parametrize("algorithm", ["grpo", "ppo"])
def test_an_unfinished_run_on_a_reward_goes_on(algorithm, tmp_path):
    folder = shutil.copytree(STORED / f"unfinished-3-{algorithm}", tmp_path / "run")
    settings, logged = Run(folder).manifest.settings, Run(folder).log
    after = reinforcement.train(replace(settings, init=STORED / settings.init), folder, quiet=True)
    assert after.manifest.finished
    assert after.log[: len(logged)] == logged
    assert after.log[len(logged)]["samples"] > logged[-1]["samples"] > 0


@pytest.mark.parametrize("env_id", ["AOR-v0", "AES-v0", "AEC-v0"])
def test_demonstrations_of_format_1_replay(env_id):
    path = STORED / f"demos-1-{env_id[:3].lower()}.jsonl"
    assert read_demonstrations(path, load_task(env_id).game).num_trajectories == 6


@pytest.mark.parametrize("name", ["4-tagger", "4-pretrained"])
def test_a_run_on_real_text_edits_and_scores_as_it_did(name):
    run = Run(STORED / f"run-{name}")
    assert run.edit(["we  has 99 cats"], contexts=["so"]) == ["we  have 99 cats."]
    assert run.exam("val", STORED / "pairs-4.tsv").own
    assert run.score(run.pairs("val", STORED / "pairs-4.tsv")) == best_entry(run.log)["validation"]


def test_an_unfinished_tagger_goes_on(tmp_path):
    folder = shutil.copytree(STORED / "unfinished-4-tagger", tmp_path / "run")
    settings, logged = Run(folder).manifest.settings, Run(folder).log
    arguments = settings.arguments | {"data": STORED / "pairs-4.tsv"}
    after = train(replace(settings, arguments=arguments), folder, quiet=True)
    assert after.log[: len(logged)] == logged
    assert after.log[len(logged)]["loss"] < logged[0]["loss"] / 2


def test_demonstrations_of_real_text_replay():
    game = load_task("TextEdit-v0", data=STORED / "pairs-4.tsv").game
    assert read_demonstrations(STORED / "demos-4-text.jsonl", game).num_trajectories == 12


@pytest.mark.parametrize("agent", ["linker", "rnn", "cnn", "transformer", "dynamic-conv"])
def test_a_writer_writes_and_scores_as_it_did(agent):
    run = Run(STORED / f"run-5-{agent}")
    assert run.edit(["red then blue"], search=2) == ["R B"]
    assert run.exam("val", STORED / "pairs-5.tsv").own
    assert run.score(run.pairs("val", STORED / "pairs-5.tsv")) == best_entry(run.log)["validation"]


def test_an_unfinished_staged_run_goes_on(tmp_path):
    folder = shutil.copytree(STORED / "unfinished-5-linker", tmp_path / "run")
    settings = Manifest.read(folder).settings
    arguments = settings.arguments | {"data": STORED / "pairs-5.tsv"}
    after = train(replace(settings, arguments=arguments), folder, quiet=True)
    assert after.edit(["blue then rot"]) == ["B R"]
