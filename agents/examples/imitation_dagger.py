"""imitation's DAgger, asking our expert: `python imitation_dagger.py [STEPS]`."""

import sys
from tempfile import TemporaryDirectory

import numpy as np
import torch
from imitation.algorithms.bc import BC
from imitation.algorithms.dagger import SimpleDAggerTrainer
from imitation.util import logger

from textedit_agents.imitation import ExpertPolicy
from textedit_agents.models import untrained
from textedit_agents.playing import score
from textedit_agents.sb3 import EditPolicy, EditVecEnv

steps = int(sys.argv[1]) if len(sys.argv) > 1 else 3000
torch.manual_seed(0)
random = np.random.default_rng(0)
# Under the general design, the expert can undo the learner's mistakes.
envs = EditVecEnv("AOR-v0", 16, design="general", num_integers=3, num_pairs=100)
envs.seed(0)
agent = untrained(envs.task.game)
cloner = BC(
    observation_space=envs.observation_space,
    action_space=envs.action_space,
    policy=EditPolicy(envs.observation_space, envs.action_space, agent=agent),
    custom_logger=logger.configure(format_strs=[]),
    optimizer_kwargs={"lr": 5e-3},
    rng=random,
)
with TemporaryDirectory() as scratch:
    trainer = SimpleDAggerTrainer(
        venv=envs,
        scratch_dir=scratch,
        expert_policy=ExpertPolicy(envs),
        bc_trainer=cloner,
        custom_logger=cloner.logger,
        rng=random,
    )
    trainer.train(steps, bc_train_kwargs={"n_epochs": 4, "progress_bar": False})
accuracy = score(agent, envs.task.pairs("train"))["equation_accuracy"]
print(f"equation accuracy on the train split: {accuracy:.1%}")
