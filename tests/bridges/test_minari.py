import gymnasium as gym
import numpy as np
import pytest

minari = pytest.importorskip("minari")

from textedit_agents.cli import main  # noqa: E402
from textedit_agents.minari import export_dataset  # noqa: E402
from textedit_gym import InputError  # noqa: E402
from textedit_gym.demos import augment, demonstrate  # noqa: E402
from textedit_gym.wrappers import FlatActions  # noqa: E402


@pytest.fixture(autouse=True)
def datasets(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "datasets"))


def replayed(dataset_id):
    """Check every stored step against the recovered environment, and count the episodes."""
    dataset = minari.load_dataset(dataset_id)
    env, metadata = dataset.recover_environment(), dataset.storage.get_episode_metadata
    for episode in dataset:
        observation, info = env.reset(options=next(iter(metadata([episode.id])))["options"])
        observations, *flags, infos = zip(*map(env.step, episode.actions), strict=True)
        np.testing.assert_equal(episode.observations, [observation, *observations])
        np.testing.assert_equal([episode.rewards, episode.terminations, episode.truncations], flags)
        np.testing.assert_equal(episode.infos, {k: [i[k] for i in (info, *infos)] for k in info})
        assert episode.observations.dtype == dataset.observation_space.dtype
        assert infos[-1]["is_success"]
    return dataset.total_episodes


def demonstrations(env):
    return demonstrate(env.task.game, augment(env.task.game, env.task.pairs("train")))


@pytest.mark.parametrize(
    ("env_id", "reward"),
    [("AOR-v0", {"verifier": 2}), ("AES-v0", "verifier + 0.1 * shaping"), ("AEC-v0", "success")],
)
def test_an_exported_dataset_loads_and_replays(env_id, reward):
    env = gym.make(env_id, num_integers=3, num_pairs=10, reward=reward)
    made = demonstrations(env)
    export_dataset("tests/expert-v0", env, made, author="a test")
    assert replayed("tests/expert-v0") == made.num_trajectories


def test_a_dataset_holds_no_held_out_pair(tmp_path):
    data = {"train": [("20 20", "20 == 20")], "test": [("7 2 14", "7 * 2 == 14")]}
    env = gym.make("AOR-v0", data=data, num_integers=3)
    export_dataset("memory-v0", env, demonstrations(env))
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*.*"))
    assert (b"20 == 20" in stored, b"7 * 2" in stored) == (True, False)
    assert replayed("memory-v0") == 1


def test_the_command_exports_a_folder_and_overwrites_nothing(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for side, text in {"x": "2 3 5", "y": "2+3=5"}.items():
        (tmp_path / f"train_{side}.txt").write_text(text)
    command = ["demos", "AOR-v0", "--data", ".", "--minari", "aor-v0"]
    assert (main([*command, "--augment"]), main(command)) == (0, 1)
    assert "already has aor-v0" in capsys.readouterr().err
    monkeypatch.chdir(tmp_path.parent)
    assert replayed("aor-v0") == 3


@pytest.mark.parametrize(
    ("dataset_id", "change", "cause"),
    [
        ("../up-v0", {}, "cannot store"),
        ("fine-v0", {"reward": lambda text: 0}, "cannot store"),
        ("fine-v0", {"design": "general"}, "do not replay"),
        ("fine-v0", {"max_steps": 2}, "do not replay"),
        ("fine-v0", {"max_length": 20}, "do not replay"),
        ("fine-v0", None, "without wrappers"),
    ],
)
def test_a_refused_export_leaves_nothing(dataset_id, change, cause, tmp_path):
    env = gym.make("AOR-v0", num_pairs=10)
    other = FlatActions(env) if change is None else gym.make("AOR-v0", num_pairs=10, **change)
    with pytest.raises(InputError, match=cause):
        export_dataset(dataset_id, other, demonstrations(env))
    assert not list(tmp_path.rglob("*-v0"))


def test_the_example_replays_every_episode(example):
    assert example("minari_dataset.py")["replayed"] == 140
