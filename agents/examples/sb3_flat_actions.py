"""MaskablePPO and DQN on flat actions: `python sb3_flat_actions.py [STEPS]`.

MaskablePPO comes from the package sb3-contrib.
"""

import sys
from typing import Any

from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from stable_baselines3 import DQN
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv

from textedit_agents.sb3 import EditVecEnv, TokenFeatures
from textedit_gym.wrappers import FlatActions

ENV = "AOR-v0"
SETTING: dict[str, Any] = {
    "num_integers": 3,
    "num_pairs": 100,
    "design": "general",  # a mistake can be undone, so shaping does not frighten the agent off
    "reward": "success + shaping",
}
NETWORK = {"features_extractor_class": TokenFeatures}

if __name__ == "__main__":  # the subprocesses import this file
    steps = int(sys.argv[1]) if len(sys.argv) > 1 else 200_000

    engine = EditVecEnv(ENV, 64, flat=True, **SETTING)
    masked = MaskablePPO(
        "MlpPolicy", engine, 3e-3, 16, 256, 4, ent_coef=0.1, policy_kwargs=NETWORK, seed=0
    )
    masked.learn(steps)

    workers = make_vec_env(
        ENV, 2, wrapper_class=FlatActions, env_kwargs=SETTING, vec_env_cls=SubprocVecEnv
    )
    dqn = DQN(
        "MlpPolicy",
        workers,
        1e-3,
        learning_starts=100,
        gamma=0.5,  # shaping pays each edit at once
        exploration_fraction=0.7,
        target_update_interval=500,
        policy_kwargs=NETWORK,
        seed=0,
    )
    dqn.learn(steps // 4)
    workers.close()

    returns = {
        "MaskablePPO": evaluate_policy(masked, engine, 128)[0],
        "DQN": evaluate_policy(dqn, engine, 128, use_masking=False)[0],  # type: ignore[arg-type]
    }
    print(
        *(f"{name} earns {mean:.2f} on the train split" for name, mean in returns.items()), sep="\n"
    )
