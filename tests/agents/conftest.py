import pytest

from textedit_agents.settings import Settings
from textedit_agents.training.cloning import train


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """An AES run on a setting so small that it is learnt in seconds. Do not write to it."""
    arguments = {"integer_size": 10, "num_integers": 3, "num_pairs": 80}
    settings = Settings("AES-v0", arguments, epochs=80, fresh=True)
    return train(settings, tmp_path_factory.mktemp("trained"), "cpu", quiet=True)
