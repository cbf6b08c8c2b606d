"""PPO from nothing, with a curriculum: `python sb3_curriculum.py [STEPS]`."""

import sys

import torch
from stable_baselines3 import PPO

from textedit_agents.models import untrained
from textedit_agents.playing import score
from textedit_agents.sb3 import EditPolicy, EditVecEnv
from textedit_gym.curricula import DifficultyCurriculum

steps = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
torch.manual_seed(0)
curriculum = DifficultyCurriculum()
envs = EditVecEnv(
    "AOR-v0", 256, curriculum=curriculum, num_integers=3, integer_size=30, num_pairs=800
)
agent = untrained(envs.task.game)
model = PPO(
    EditPolicy,
    envs,
    learning_rate=3e-3,
    n_steps=16,
    batch_size=512,
    n_epochs=1,
    gae_lambda=0.7,
    ent_coef=0.03,
    policy_kwargs={"agent": agent, "shared_critic": True},
    seed=0,
)
model.learn(steps)
accuracy = score(agent, envs.task.pairs("val"))["equation_accuracy"]
print(f"level {curriculum.level}, validation equation accuracy {accuracy:.1%}")
