import gymnasium as gym
import pytest

from textedit_gym import InputError
from textedit_gym.game.commands import describe, parse
from textedit_gym.tasks import ARITHMETIC, load_task


@pytest.mark.parametrize("env_id", ARITHMETIC)
def test_the_experts_words_parse_back(env_id):
    env = gym.make(env_id)
    for seed in range(100):
        env.reset(seed=seed)
        words = describe(env.task.game, env.expert_action())
        assert parse(env.task.game, words).tolist() == env.expert_action().tolist()


@pytest.mark.parametrize(
    ("env_id", "command", "action"),
    [
        ("AOR-v0", "insert 3 =", [3, 5]),
        ("AES-v0", " Replace 0 4 5\n", [0, 4, 9]),
        ("AEC-v0", "d 2", [2, 2, 0]),
        ("AEC-v0", "d", [0, 0, 0]),
        ("AEC-v0", "sub 0 +", [3, 0, 1]),
    ],
)
def test_commands_spell_the_documented_actions(env_id, command, action):
    assert parse(load_task(env_id).game, command).tolist() == action


@pytest.mark.parametrize(
    "command", ["", "insert", "insert x +", "insert -1 +", "insert 1 7", "insert 1 ++", "delete 1"]
)
def test_nonsense_is_refused(command):
    with pytest.raises(InputError):
        parse(load_task("AOR-v0").game, command)
