"""All that training needs to go on as if it had never stopped, in one file."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import save
from torch import Tensor, nn

from textedit_agents.runs import reading
from textedit_gym.atomic import replacing

Weights = dict[str, Tensor]


@dataclass
class Progress:
    epoch: int = 0
    batch: int = 0  # the next one within the epoch
    steps: int = 0
    samples: int = 0
    seconds: float = 0.0
    loss_sum: float = 0.0  # since the last validation
    log: list[dict[str, Any]] = field(default_factory=list)


def save_checkpoint(
    path: Path,
    model: nn.Module,
    optimizer: torch.optim.Optimizer,
    best: Weights,
    progress: Progress,
) -> None:
    tensors = {f"model/{name}": tensor for name, tensor in copy_weights(model).items()}
    tensors |= {f"best/{name}": tensor for name, tensor in best.items()}
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer/{index}/{name}": value.cpu() for name, value in state.items()}
    with replacing(path) as file:
        file.write(save(tensors, {"progress": json.dumps(asdict(progress))}))


def load_checkpoint(
    path: Path, model: nn.Module, optimizer: torch.optim.Optimizer
) -> tuple[Weights, Progress]:
    """Restore the model and the optimiser. Return the best weights so far, and the progress."""
    with reading(path), safe_open(path, "pt") as file:
        tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        model.load_state_dict(_under("model", tensors))
        state = optimizer.state_dict()
        for name, tensor in _under("optimizer", tensors).items():
            index, key = name.split("/")
            state["state"].setdefault(int(index), {})[key] = tensor
        optimizer.load_state_dict(state)
        return _under("best", tensors), Progress(**json.loads(file.metadata()["progress"]))


def copy_weights(model: nn.Module) -> Weights:
    return {name: tensor.to("cpu", copy=True) for name, tensor in model.state_dict().items()}


def _under(prefix: str, tensors: Weights) -> Weights:
    return {
        name.removeprefix(f"{prefix}/"): tensor.clone()
        for name, tensor in tensors.items()
        if name.startswith(f"{prefix}/")
    }
