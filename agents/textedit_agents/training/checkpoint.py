"""All that training needs to go on as if it had never stopped, in one file."""

import json
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import save
from torch import Tensor, nn

from textedit_agents.migrations import load_weights
from textedit_agents.runs import reading
from textedit_agents.training.labelled import Labelled
from textedit_agents.training.optimizer import Optimizer
from textedit_gym.atomic import replacing

Weights = dict[str, Tensor]

_ARRAYS = [array.name for array in fields(Labelled)]


@dataclass
class Progress:
    epoch: int = 0
    batch: int = 0  # the next one within the epoch
    steps: int = 0
    samples: int = 0
    seconds: float = 0.0
    loss_sum: float = 0.0  # since the last validation
    log: list[dict[str, Any]] = field(default_factory=list)
    slot_weights: list[float] = field(default_factory=lambda: [1.0])


@dataclass
class Checkpoint:
    model: nn.Module
    averaged: nn.Module  # the moving average of its weights, or else the model itself
    optimizer: Optimizer
    rounds: dict[int, Labelled]  # the roll-outs, which earlier weights played
    best: Weights = field(default_factory=dict)
    progress: Progress = field(default_factory=Progress)

    def save(self, path: Path) -> None:
        parts = {
            "model": copy_weights(self.model),
            "best": self.best,
            "optimizer": self.optimizer.state(),
        }
        if self.averaged is not self.model:
            parts["averaged"] = copy_weights(self.averaged)
        for number, examples in self.rounds.items():
            arrays = {key: getattr(examples, key) for key in _ARRAYS}
            parts[f"rounds/{number}"] = {k: torch.from_numpy(a).int() for k, a in arrays.items()}
        tensors = {f"{part}/{name}": t for part in parts for name, t in parts[part].items()}
        with replacing(path) as file:
            file.write(save(tensors, {"progress": json.dumps(asdict(self.progress))}))

    def restore(self, path: Path) -> None:
        with reading(path), safe_open(path, "pt") as file:
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            load_weights(self.model, _under("model", tensors))
            if self.averaged is not self.model:
                load_weights(self.averaged, _under("averaged", tensors))
            self.optimizer.restore(_under("optimizer", tensors))
            self.best = _under("best", tensors)
            self.progress = Progress(**json.loads(file.metadata()["progress"]))
            rounds = _under("rounds", tensors)
            for number in {int(name.partition("/")[0]) for name in rounds}:
                arrays = (rounds[f"{number}/{key}"].long().numpy() for key in _ARRAYS)
                self.rounds[number] = Labelled(*arrays)


def copy_weights(model: nn.Module) -> Weights:
    return {name: tensor.to("cpu", copy=True) for name, tensor in model.state_dict().items()}


def _under(prefix: str, tensors: Weights) -> Weights:
    return {
        name.removeprefix(f"{prefix}/"): tensor.clone()
        for name, tensor in tensors.items()
        if name.startswith(f"{prefix}/")
    }
