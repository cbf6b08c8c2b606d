import numpy as np
import pytest

pytest.importorskip("imitation", reason="it has an environment of its own: make test-imitation")

from imitation.data import rollout, serialize
from imitation.data.wrappers import RolloutInfoWrapper
from stable_baselines3.common.env_util import make_vec_env

from textedit_agents.imitation import ExpertPolicy, as_trajectories, as_transitions
from textedit_gym import InputError
from textedit_gym.demos import augment, demonstrate
from textedit_gym.tasks import ARITHMETIC, load_task
from textedit_gym.wrappers import FixedHorizon

# The library logs its losses without detaching them.
pytestmark = pytest.mark.filterwarnings("ignore:Converting a tensor with requires_grad")

SMALL = {"integer_size": 10, "num_integers": 3, "num_pairs": 10}


@pytest.mark.parametrize("horizon", [None, 6])
@pytest.mark.parametrize("env_id", ARITHMETIC)
def test_trajectories_are_what_imitation_records_of_the_expert(env_id, horizon):
    def wrap(env):
        return RolloutInfoWrapper(FixedHorizon(env) if horizon else env)

    def contents(trajectories):
        return {(t.obs.tobytes(), t.acts.tobytes(), t.terminal) for t in trajectories}

    envs = make_vec_env(
        env_id, 4, seed=0, wrapper_class=wrap, env_kwargs=SMALL | {"max_steps": horizon}
    )
    enough = rollout.make_min_episodes(100)
    recorded = rollout.rollout(ExpertPolicy(envs), envs, enough, np.random.default_rng(0))
    task = load_task(env_id, **SMALL)
    ours = as_trajectories(demonstrate(task.game, task.pairs("train")), horizon)
    assert contents(ours) == contents(recorded)


@pytest.mark.parametrize("horizon", [None, 4, 9])
def test_transitions_are_the_flattened_trajectories_also_with_augmentation(horizon, tmp_path):
    task = load_task("AES-v0", **SMALL)
    demonstrations = demonstrate(task.game, augment(task.game, task.pairs("train")))
    serialize.save(tmp_path, as_trajectories(demonstrations, horizon))
    theirs = rollout.flatten_trajectories(serialize.load(tmp_path))
    np.testing.assert_equal(vars(as_transitions(demonstrations, horizon)), vars(theirs))
    assert theirs.dones.sum() == demonstrations.num_trajectories > len(task.pairs("train"))
    with pytest.raises(InputError, match="4 steps, but the horizon is 3"):
        as_trajectories(demonstrations, 3)


def test_the_bc_example_learns(example):
    names = example("imitation_bc.py", "150")
    assert names["score"](names["agent"], names["envs"].task.pairs("val"))["token_accuracy"] > 0.5


def test_the_dagger_example_learns(example):
    assert example("imitation_dagger.py", "1000")["accuracy"] > 0.3


def test_the_gail_and_airl_example_trains_both_sides(example):
    names = example("imitation_adversarial.py", "2048")
    assert list(names["accuracies"]) == ["GAIL", "AIRL"]
    assert (names["learner"].num_timesteps, names["trainer"]._disc_step) == (2048, 32)
