"""Demonstrations for torch's data loaders."""

import torch
from torch.utils.data import TensorDataset

from textedit_gym.demos import Demonstrations


class DemonstrationDataset(TensorDataset):
    """Item `i` is a state and the expert's action there, as int64 tensors."""

    def __init__(self, demonstrations: Demonstrations) -> None:
        states = torch.from_numpy(demonstrations.states).long()
        super().__init__(states, torch.from_numpy(demonstrations.actions))
