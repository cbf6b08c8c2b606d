"""Clone the expert with a network and a loop of your own, and play it in the vector environment."""

import sys
from dataclasses import dataclass
from typing import Any

import gymnasium as gym
import torch
from torch import nn
from torch.utils.data import DataLoader

from textedit_agents.dataset import DemonstrationDataset
from textedit_gym.demos import augment, demonstrate


@dataclass(frozen=True)
class Config:
    env_id: str = "AOR-v0"
    num_integers: int = 4
    num_pairs: int = 2000
    epochs: int = int(sys.argv[1]) if len(sys.argv) > 1 else 10
    width: int = 256


config = Config()
torch.manual_seed(0)
envs: Any = gym.make_vec(
    config.env_id, 256, split="val", num_integers=config.num_integers, num_pairs=config.num_pairs
)
game, pairs = envs.task.game, envs.task.pairs("train")
dataset = DemonstrationDataset(demonstrate(game, augment(game, pairs)))

slots = envs.single_action_space.nvec.tolist()
policy = nn.Sequential(
    nn.Embedding(len(game.vocabulary), 16),
    nn.Flatten(),
    nn.Linear(16 * game.rules.max_length, config.width),
    nn.ReLU(),
    nn.Linear(config.width, sum(slots)),  # one group of logits for each slot of an action
)
optimizer = torch.optim.Adam(policy.parameters(), lr=3e-3)
for _ in range(config.epochs):
    for states, actions in DataLoader(dataset, batch_size=256, shuffle=True):
        groups = zip(policy(states).split(slots, dim=1), actions.T, strict=True)
        losses = [nn.functional.cross_entropy(logits, truth) for logits, truth in groups]
        optimizer.zero_grad()
        torch.autograd.backward(losses)
        optimizer.step()

observations, _ = envs.reset(seed=0)
playing, solved = torch.ones(envs.num_envs, dtype=torch.bool).numpy(), 0
while playing.any():
    logits = policy(torch.from_numpy(observations)).split(slots, dim=1)
    actions = torch.stack([group.argmax(dim=1) for group in logits], dim=1)
    observations, _, terminated, truncated, info = envs.step(actions.numpy())
    solved += info["is_success"][playing].sum()  # only each copy's first episode counts
    playing &= ~(terminated | truncated)
print(f"solved {solved} of {envs.num_envs} validation episodes")
