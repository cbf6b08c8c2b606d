"""What users stored with a released version must go on opening. Never regenerate these files."""

from pathlib import Path

import pytest

from textedit_agents.runs import Run
from textedit_agents.training.cloning import best_entry
from textedit_gym.demos import read_demonstrations
from textedit_gym.tasks import load_task

STORED = Path(__file__).parents[1] / "stored"


@pytest.mark.parametrize("agent", ["splicer", "d2"])
def test_a_run_of_format_1_scores_what_it_did_in_training(agent):
    run = Run(STORED / f"run-1-{agent}")
    assert run.score(run.pairs("val")) == best_entry(run.log)["validation"]


@pytest.mark.parametrize("env_id", ["AOR-v0", "AES-v0", "AEC-v0"])
def test_demonstrations_of_format_1_replay(env_id):
    path = STORED / f"demos-1-{env_id[:3].lower()}.jsonl"
    assert read_demonstrations(path, load_task(env_id).game).num_trajectories == 6
