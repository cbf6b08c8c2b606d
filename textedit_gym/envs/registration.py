"""One Gymnasium ID for each task."""

import gymnasium as gym

from textedit_gym.tasks import TASKS


def register_environments() -> None:
    # Gymnasium 0.29 drops the arguments of a native vector environment.
    native = not gym.__version__.startswith("0.")
    for env_id in TASKS:
        gym.register(
            env_id,
            entry_point="textedit_gym.envs.single:EditEnv",
            vector_entry_point="textedit_gym.envs.vector:EditVectorEnv" if native else None,
            kwargs={"task": env_id},
            # The environment checks its input and the order of calls itself, at less cost.
            order_enforce=False,
            disable_env_checker=True,
        )
