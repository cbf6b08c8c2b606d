import runpy
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import gymnasium as gym
import pytest
from hypothesis import settings

from tests.questions import write_questions
from textedit_agents.settings import Settings
from textedit_agents.training.cloning import train
from textedit_gym.data.noise import NOISES
from textedit_gym.rewards.names import REWARDS
from textedit_gym.tasks import TASKS

# No deadline: a kernel's first call compiles it.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

EXAMPLES = Path(__file__).parents[1] / "agents" / "examples"
SHARED = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared():
    """The folder of the public data sets."""
    if not SHARED.is_dir():
        pytest.skip("the published sets are not in ../shared/data")
    return SHARED


@pytest.fixture(scope="session")
def published(shared):
    """The folder of the published set of an environment."""
    return lambda env_id: shared / "arithmetic" / env_id[:3].lower()


@pytest.fixture(scope="session")
def text2sql(shared):
    return shared / "text2sql"


@pytest.fixture(scope="session")
def questions(tmp_path_factory):
    """A folder with a small geography.json and advising.json."""
    return write_questions(tmp_path_factory.mktemp("questions"))


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """An AES run on a setting so small that it is learnt in seconds. Do not write to it."""
    arguments = {"integer_size": 10, "num_integers": 3, "num_pairs": 80}
    settings = Settings("AES-v0", arguments, epochs=80, fresh=True)
    return train(settings, tmp_path_factory.mktemp("trained"), "cpu", quiet=True)


@pytest.fixture
def registries():
    """Forget the tasks, rewards and noises that a test registers."""
    with patch.dict(TASKS), patch.dict(REWARDS), patch.dict(NOISES), patch.dict(gym.registry):
        yield


@pytest.fixture
def example(monkeypatch, tmp_path, registries):
    """Run a script of `agents/examples/`. Return its names, or from a `process`, its output."""
    monkeypatch.chdir(tmp_path)

    def run(name, *arguments, process=False):
        command = [str(EXAMPLES / name), *arguments]
        if process:
            return subprocess.check_output([sys.executable, *command], text=True)
        monkeypatch.setattr(sys, "argv", command)
        return runpy.run_path(command[0], run_name="__main__")

    return run
