"""imitation's GAIL and AIRL, under a fixed horizon: `python imitation_adversarial.py [STEPS]`."""

import sys
from typing import Any

import torch
from imitation.algorithms.adversarial.airl import AIRL
from imitation.algorithms.adversarial.gail import GAIL
from imitation.rewards.reward_nets import BasicShapedRewardNet
from imitation.util import logger
from imitation.util.networks import RunningNorm
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

from textedit_agents.imitation import as_trajectories
from textedit_agents.models import untrained
from textedit_agents.playing import score
from textedit_agents.sb3 import EditPolicy
from textedit_gym.demos import demonstrate
from textedit_gym.tasks import load_task
from textedit_gym.wrappers import FixedHorizon

HORIZON = 4

steps = int(sys.argv[1]) if len(sys.argv) > 1 else 50_000
torch.manual_seed(0)
setting: dict[str, Any] = {"num_integers": 3, "num_pairs": 100, "max_steps": HORIZON}
task = load_task("AOR-v0", **setting)
trajectories = as_trajectories(demonstrate(task.game, task.pairs("train")), HORIZON)

accuracies = {}
for method in (GAIL, AIRL):
    envs = make_vec_env("AOR-v0", 32, seed=0, wrapper_class=FixedHorizon, env_kwargs=setting)
    agent = untrained(task.game)
    learner = PPO(
        EditPolicy, envs, 2e-3, 16, 128, 2, ent_coef=0.05, policy_kwargs={"agent": agent}, seed=0
    )
    critic = BasicShapedRewardNet(
        envs.observation_space, envs.action_space, normalize_input_layer=RunningNorm
    )
    trainer = method(
        demonstrations=trajectories,
        demo_batch_size=128,
        venv=envs,
        custom_logger=logger.configure(format_strs=[]),
        gen_algo=learner,
        reward_net=critic,
        n_disc_updates_per_round=8,
    )
    trainer.train(steps)
    accuracies[method.__name__] = score(agent, task.pairs("train"))["equation_accuracy"]
print(*(f"{name}: {share:.1%} on the train split" for name, share in accuracies.items()), sep="\n")
