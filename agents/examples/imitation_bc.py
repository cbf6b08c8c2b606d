"""Clone the expert on AES with imitation's BC: `python imitation_bc.py [BATCHES [DATA]]`."""

import sys
import time

import numpy as np
import torch
from imitation.algorithms.bc import BC
from imitation.util import logger

from textedit_agents.imitation import as_transitions
from textedit_agents.models import untrained
from textedit_agents.playing import score
from textedit_agents.sb3 import EditPolicy, EditVecEnv
from textedit_gym.demos import augment, demonstrate

batches = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
began = time.monotonic()
torch.manual_seed(0)
envs = EditVecEnv("AES-v0", data=sys.argv[2] if len(sys.argv) > 2 else None)
game, pairs = envs.task.game, envs.task.pairs("train")
agent = untrained(game)
trainer = BC(
    observation_space=envs.observation_space,
    action_space=envs.action_space,
    policy=EditPolicy(envs.observation_space, envs.action_space, agent=agent),
    demonstrations=as_transitions(demonstrate(game, augment(game, pairs))),
    batch_size=256,
    optimizer_cls=torch.optim.AdamW,
    optimizer_kwargs={"lr": 1e-2},
    custom_logger=logger.configure(format_strs=[]),
    ent_weight=0.0,
    rng=np.random.default_rng(0),
)
schedule = torch.optim.lr_scheduler.OneCycleLR(trainer.optimizer, 1e-2, batches + 1, pct_start=0.05)
trainer.train(n_batches=batches, on_batch_end=schedule.step, progress_bar=False)

print(f"trained for {time.monotonic() - began:.0f} seconds")
for split in ("val", "test"):
    print(f"{split}: {score(agent, envs.task.pairs(split))['equation_accuracy']:.2%}")
