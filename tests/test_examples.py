"""The scripts in `agents/examples/`. Those for imitation and Minari run with their bridges."""

import sys

import pytest


def test_the_torch_example_learns(example):
    assert example("clone_with_torch.py", "3")["solved"] > 25


def test_the_custom_rewards_add_up(example):
    # 1 from the verifier, 0.2 without a division, and 0.01 off for each of 4 or 5 operators
    assert set(example("custom_reward.py")["returns"].round(2)) == {0.95, 0.96, 1.15, 1.16}


def test_the_own_task_is_solved(example):
    assert example("own_task.py")["reward"] == 1


@pytest.mark.parametrize(
    ("command", "outcome"), [([], (3, 0)), ([sys.executable, "-c", "print('Hm.')"], (0, 18))]
)
def test_a_language_model_is_any_command(example, command, outcome):
    names = example("language_model.py", *command)
    assert (names["solved"], names["malformed"]) == outcome


def test_ppo_moves_up_the_curriculum(example):
    assert example("sb3_curriculum.py", "250000")["curriculum"].level > 1


def test_ppo_goes_on_from_a_run(example, trained):
    names = example("sb3_ppo.py", str(trained.folder), "4096")
    assert names["model"].num_timesteps == 4096
    assert names["after"] > names["before"] - 0.2 > 0.5


def test_maskable_ppo_and_dqn_run_on_flat_actions(example):
    names = example("sb3_flat_actions.py", "2048", process=True)
    assert [line.split()[0] for line in names.splitlines()] == ["MaskablePPO", "DQN"]


def test_fine_tuning_makes_two_runs(example, tmp_path):
    names = example("fine_tune.py", str(tmp_path), "0.01")
    assert names["tuned"].manifest.init_digest == names["cloned"].digest()
