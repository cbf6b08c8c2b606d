"""These run on both stacks: the current one, and the one that `imitation` pins."""

import gymnasium as gym
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv

from tests.oracles import toy_env
from textedit_agents.models import untrained
from textedit_agents.runs import Run
from textedit_agents.sb3 import EditPolicy, EditVecEnv, ExpertPolicy, TokenFeatures
from textedit_gym import InputError
from textedit_gym.curricula import DifficultyCurriculum
from textedit_gym.tasks import ARITHMETIC
from textedit_gym.wrappers import FixedHorizon, FlatActions

SMALL = {"integer_size": 10, "num_integers": 3, "num_pairs": 80}


def timeless(step):
    for info in step[3]:
        info.get("episode", {}).pop("t", None)
    return step


@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize("env_id", ARITHMETIC)
def test_the_vec_env_plays_as_dummy_vec_env_does(env_id, flat):
    arguments = SMALL | {"max_steps": 4, "reward": "success + 0.3 * shaping"}
    ours = EditVecEnv(env_id, 5, flat=flat, render_mode="rgb_array", **arguments)
    wrapper = FlatActions if flat else None
    theirs = make_vec_env(env_id, 5, 3, env_kwargs=arguments, wrapper_class=wrapper)
    assert (ours.observation_space, ours.action_space) == (
        theirs.observation_space,
        theirs.action_space,
    )
    ours.seed(3), ours.action_space.seed(0)
    for options in (None, [{}, {"source": "2 == 2", "target": "2 == 2"}, {}, {"source": "3"}, {}]):
        ours.set_options(options), theirs.set_options(options)
        np.testing.assert_equal(ours.reset(), theirs.reset())
        endings = set()
        for step in range(40):
            for name in ("action_masks", "optimal_actions", "observe"):
                np.testing.assert_equal(ours.env_method(name), theirs.env_method(name))
            for name in ("text", "target", "distance"):
                assert ours.get_attr(name, [3, 1]) == theirs.get_attr(name, [3, 1])
            actions = np.array(ours.env_method("expert_action"))
            actions[step % 2 :: 3] = ours.action_space.sample()
            found = timeless(ours.step(actions))
            np.testing.assert_equal(found, timeless(theirs.step(actions)))
            assert len(set(map(id, found[3]))) == 5
            endings |= {(i["is_success"], i["TimeLimit.truncated"]) for i in found[3]}
        assert {(True, False), (False, True)} < endings
    np.testing.assert_equal(ours.render(), theirs.render())


def test_a_curriculum_advances_in_the_vec_env():
    envs = EditVecEnv("AOR-v0", 32, curriculum=DifficultyCurriculum(window=20))
    assert evaluate_policy(ExpertPolicy(envs), envs, 32 * 20) == (1, 0)
    assert envs.curriculum.level == 5


def test_the_expert_plays_through_wrappers_and_refuses_other_environments():
    envs = make_vec_env("AES-v0", 3, wrapper_class=lambda env: FlatActions(FixedHorizon(env)))
    assert evaluate_policy(ExpertPolicy(envs), envs, 9) == (1, 0)
    with pytest.raises(InputError, match="its own environments"):
        evaluate_policy(ExpertPolicy(envs), EditVecEnv("AES-v0", 3, flat=True))


def policy_of(agent, envs):
    return EditPolicy(envs.observation_space, envs.action_space, agent=agent)


def test_the_policy_plays_as_the_cloned_run_does_and_survives_saving(trained, tmp_path):
    run = Run(trained.folder)
    envs = EditVecEnv(run.task(), 64, split="test")
    model = PPO(EditPolicy, envs, n_steps=4, policy_kwargs={"agent": run.agent}, device="cpu")
    observations = envs.reset()
    expected = run.agent.game.actions(trained.agent.propose(observations)[0][:, 0, 0])
    assert (model.predict(observations, deterministic=True)[0] == expected).all()

    model.learn(256).save(tmp_path / "model.zip")
    assert not torch.equal(run.agent.start_head.weight, trained.agent.start_head.weight)
    loaded = PPO.load(tmp_path / "model.zip", envs, "cpu")
    torch.testing.assert_close(loaded.policy.state_dict(), model.policy.state_dict())
    assert (loaded.predict(observations, deterministic=True)[0] == expected).mean() > 0.5


@pytest.mark.parametrize("name", ["pointer", "splicer", "d2", "ar", "nar"])
@pytest.mark.parametrize("env_id", ARITHMETIC)
def test_actions_are_drawn_with_the_probabilities_that_they_are_scored_with(env_id, name):
    torch.manual_seed(0)
    envs = EditVecEnv(env_id, 1, integer_size=3, num_integers=2, num_pairs=3)
    agent = untrained(envs.task.game, name)
    agent.prefers_bfloat16 = False
    policy, count = policy_of(agent, envs), 4000
    envs.seed(0)
    observations = torch.from_numpy(envs.reset()).expand(count, -1)
    with torch.no_grad():
        actions, values, scores = policy(observations)
        again = policy.evaluate_actions(observations, actions.float())
    torch.testing.assert_close(again[:2], (values, scores))
    _, first, counts = np.unique(actions, axis=0, return_index=True, return_counts=True)
    expected = count * scores[first].exp().numpy()
    assert expected.sum() <= count * 1.001
    common = expected > 20
    assert (abs(counts - expected)[common] < 5 * expected[common] ** 0.5).all()
    assert expected.sum() > count / 2


@pytest.mark.parametrize("name", ["pointer", "splicer"])
@pytest.mark.parametrize("design", ["insert", "span", "general"])
@pytest.mark.parametrize("length", [0, 1, 3, 4])
def test_our_heads_give_all_their_probability_to_just_the_legal_actions(name, design, length):
    env = FlatActions(toy_env("ab", design, "span" if design == "span" else "lcs", max_length=4))
    observation, _ = env.reset(options={"source": "a " * length})
    policy = policy_of(untrained(env.engine.game, name), env.unwrapped)
    count = int(env.action_space.n)
    actions = torch.from_numpy(env.action_list.actions(np.arange(count), (count,)))
    scores = policy.evaluate_actions(torch.from_numpy(observation).expand(count, -1), actions)[1]
    assert ((scores > -100).numpy() == env.action_masks()).all()
    assert scores.exp().sum().item() == pytest.approx(1, abs=0.01)


def test_the_entropys_gradient_raises_the_entropy():
    torch.manual_seed(0)
    envs = EditVecEnv("AOR-v0", 256, data=[("2 2", "2 == 2")])
    policy = policy_of(untrained(envs.task.game), envs)
    policy.agent.start_head.bias.data[0] = 6  # nearly sure of DONE
    observations, entropies = torch.from_numpy(envs.reset()), []
    for _ in range(100):
        entropy = policy.evaluate_actions(observations, policy(observations)[0])[2].mean()
        policy.optimizer.zero_grad()
        (-entropy).backward()
        policy.optimizer.step()
        entropies.append(entropy.item())
    assert entropies[0] < 1
    assert entropies[-1] == pytest.approx(np.log(1 + 3 * 5), abs=0.1)


def test_a2c_trains_the_agent_too():
    envs = EditVecEnv("AEC-v0", 8, reward="shaping", **SMALL)
    agent = untrained(envs.task.game)
    before = agent.start_head.weight.clone()
    A2C(EditPolicy, envs, policy_kwargs={"agent": agent}, device="cpu").learn(80)
    assert not torch.equal(agent.start_head.weight, before)


def built(kind, flat):
    arguments = {"data": [("2 == 2", "2 == 2")], "max_steps": 2, "reward": "success + edit_cost"}
    if kind is EditVecEnv:
        return EditVecEnv("AOR-v0", 8, flat=flat, **arguments)
    copies, wrapper = 2 if kind is SubprocVecEnv else 8, FlatActions if flat else None
    options = {"wrapper_class": wrapper, "env_kwargs": arguments, "vec_env_cls": kind}
    return make_vec_env("textedit_gym:AOR-v0", copies, **options)


@pytest.mark.parametrize("kind", [EditVecEnv, DummyVecEnv, SubprocVecEnv])
def test_ppo_maskable_ppo_and_dqn_learn_to_leave_a_right_text_alone(kind):
    slots, flat = built(kind, False), built(kind, True)
    shared = {"seed": 0, "device": "cpu", "learning_rate": 3e-3}
    rollouts = {"n_steps": 128 // slots.num_envs, "batch_size": 128, "n_epochs": 4}
    tokens = {"policy_kwargs": {"features_extractor_class": TokenFeatures}}
    try:
        torch.manual_seed(0)
        ours = {"agent": untrained(slots.get_attr("task", 0)[0].game)}
        replay = {"learning_starts": 200, "target_update_interval": 100, "train_freq": 1}
        models = [
            PPO(EditPolicy, slots, policy_kwargs=ours, **rollouts, **shared),
            MaskablePPO("MlpPolicy", slots, **rollouts, **shared, **tokens),
            MaskablePPO("MlpPolicy", flat, **rollouts, **shared, **tokens),
            DQN(
                "MlpPolicy", flat, exploration_fraction=1.0, gamma=0.5, **replay, **shared, **tokens
            ),
        ]
        returns = [evaluate_policy(m.learn(1024), m.get_env(), 2)[0] for m in models]
        assert returns == pytest.approx([1] * 4)
    finally:
        slots.close(), flat.close()


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda envs: PPO(EditPolicy, envs), "needs an agent"),
        (lambda envs: policy_of(untrained(envs.task.game, "tagging"), envs), "all its edits"),
        (
            lambda envs: policy_of(untrained(envs.task.game), gym.make("AEC-v0")),
            "agent's arguments",
        ),
        (lambda envs: EditVecEnv("AOR-v0", 0), "num_envs must be"),
    ],
)
def test_a_misuse_is_named(attempt, cause):
    with pytest.raises(InputError, match=cause):
        attempt(EditVecEnv("AOR-v0", 2, **SMALL))
