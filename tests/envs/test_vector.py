import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence

from textedit_gym import InputError
from textedit_gym.tasks import ARITHMETIC

if not hasattr(gym.vector, "AutoresetMode"):
    pytest.skip("these tests need Gymnasium 1.1", allow_module_level=True)

pytestmark = pytest.mark.parametrize("env_id", ARITHMETIC)


def mixed_actions(envs, random):
    noise = random.integers(envs.single_action_space.nvec, size=envs.action_space.shape)
    return np.where(random.random((envs.num_envs, 1)) < 0.8, envs.expert_actions(), noise)


@pytest.mark.parametrize("fresh", [False, True])
@pytest.mark.parametrize("mode", gym.vector.AutoresetMode)
def test_it_equals_sync_vector_env_across_resets(env_id, mode, fresh):
    arguments = {"fresh": fresh, "max_steps": 5}
    ours = gym.make_vec(env_id, 6, autoreset_mode=mode, **arguments)
    sync = gym.make_vec(env_id, 6, "sync", {"autoreset_mode": mode}, **arguments)
    assert (ours.observation_space, ours.action_space) == (
        sync.observation_space,
        sync.action_space,
    )
    random = np.random.default_rng(0)
    for seed in (7, None, [3, None, 1, 1, 2**70, 0]):
        assert data_equivalence(ours.reset(seed=seed), sync.reset(seed=seed), exact=True)
        endings = np.zeros(2)
        for _ in range(60):
            assert (ours.action_masks() == sync.call("action_masks")).all()
            assert tuple(ours.texts) == sync.get_attr("text")
            assert tuple(ours.targets) == sync.get_attr("target")
            assert tuple(ours.out_of_reach) == sync.get_attr("out_of_reach")
            assert data_equivalence(tuple(ours.optimal_actions()), sync.call("optimal_actions"))
            actions = mixed_actions(ours, random)
            result = ours.step(actions)
            assert data_equivalence(result, sync.step(actions), exact=True)
            endings += result[2].sum(), result[3].sum()
            if mode.value == "Disabled" and (ended := result[2] | result[3]).any():
                resets = [envs.reset(options={"reset_mask": ended}) for envs in (ours, sync)]
                assert data_equivalence(*resets, exact=True)
        assert endings[0] > 20


def test_a_returned_batch_never_changes(env_id):
    envs = gym.make_vec(env_id, 8)
    results = [envs.reset(seed=0)]
    snapshots = copy.deepcopy(results)
    for _ in range(20):
        results.append(envs.step(envs.expert_actions()))
        snapshots.append(copy.deepcopy(results[-1]))
    assert data_equivalence(results, snapshots, exact=True)


def test_a_pickled_copy_goes_on_identically(env_id):
    envs = gym.make_vec(env_id, 8, fresh=True)
    envs.reset(seed=0)
    envs.step(envs.expert_actions())
    twin = pickle.loads(pickle.dumps(envs))
    for _ in range(20):
        actions = np.asfortranarray(envs.expert_actions())
        assert data_equivalence(envs.step(actions), twin.step(actions.tolist()), exact=True)


def test_options_give_every_copy_the_pair(env_id):
    envs = gym.make_vec(env_id, 3, render_mode="ansi")
    envs.reset(options={"source": "2+3=5", "target": "2+3=5"})
    assert envs.render() == ("2 + 3 == 5",) * 3
    assert envs.step(envs.expert_actions())[1].tolist() == [1.0] * 3


def test_misuse_is_refused(env_id):
    envs = gym.make_vec(env_id, 3, autoreset_mode="Disabled")
    done = np.zeros(envs.action_space.shape, int)
    with pytest.raises(ResetNeeded):
        envs.step(done)
    with pytest.raises(InputError, match="3 copies but 2 seeds"):
        envs.reset(seed=[1, 2])
    envs.reset(seed=0)
    with pytest.raises(InputError, match="shape"):
        envs.step(done[:2])
    envs.step(done)
    with pytest.raises(ResetNeeded):
        envs.step(done)
