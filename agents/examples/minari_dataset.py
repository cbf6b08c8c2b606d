"""Export demonstrations to Minari, load them and replay them: `python minari_dataset.py [ID]`."""

import sys
from typing import Any

import gymnasium as gym
import minari

from textedit_agents.minari import export_dataset
from textedit_gym.demos import demonstrate

dataset_id = sys.argv[1] if len(sys.argv) > 1 else "aes/expert-v0"
made: Any = gym.make("AES-v0", num_pairs=200, reward="success + 0.1 * shaping")
export_dataset(dataset_id, made, demonstrate(made.task.game, made.task.pairs("train")))

dataset = minari.load_dataset(dataset_id)
env, replayed = dataset.recover_environment(), 0
for episode, metadata in zip(
    dataset, dataset.storage.get_episode_metadata(dataset.episode_indices), strict=True
):
    env.reset(options=metadata["options"])
    rewards = [env.step(action)[1] for action in episode.actions]
    replayed += rewards == episode.rewards.tolist()
print(f"{replayed} of {dataset.total_episodes} episodes replay with the stored rewards")
