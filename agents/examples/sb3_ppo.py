"""Go on from a cloned run with PPO: `python sb3_ppo.py RUN [STEPS]`, for a run of AOR or AES."""

import sys

from stable_baselines3 import PPO

from textedit_agents.runs import Run
from textedit_agents.sb3 import EditPolicy, EditVecEnv

run = Run(sys.argv[1])
steps = int(sys.argv[2]) if len(sys.argv) > 2 else 2_000_000
before = run.score(run.pairs("val"))["equation_accuracy"]

envs = EditVecEnv(run.task(), 256, fresh=True, reward="verifier")
options = {"agent": run.agent}
model = PPO(
    EditPolicy,
    envs,
    n_steps=16,
    batch_size=1024,
    n_epochs=1,
    ent_coef=0.05,
    policy_kwargs=options,
    seed=0,
)
model.learn(steps)  # it trains run.agent, and leaves the run's folder as it is

after = run.score(run.pairs("val"))["equation_accuracy"]
print(f"validation equation accuracy {before:.1%} before, {after:.1%} after")
