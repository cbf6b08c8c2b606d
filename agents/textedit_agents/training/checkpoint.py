"""All that training needs to go on as if it had never stopped, in one file."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from safetensors import safe_open
from safetensors.torch import save
from torch import nn

from textedit_agents.manifest import reading
from textedit_agents.migrations import load_weights
from textedit_agents.training.learner import Learner, Progress, Weights, named_under, part_of
from textedit_gym.atomic import replacing


@dataclass
class Checkpoint:
    learner: Learner
    averaged: nn.Module  # the moving average of the agent's weights, or else the agent itself
    best: Weights = field(default_factory=dict)
    progress: Progress = field(default_factory=Progress)

    def save(self, path: Path) -> None:
        tensors = self.learner.state() | named_under("best", self.best)
        for name, model in self._models().items():
            tensors |= named_under(name, copy_weights(model))
        with replacing(path) as file:
            file.write(save(tensors, {"progress": json.dumps(asdict(self.progress))}))

    def restore(self, path: Path) -> None:
        with reading(path), safe_open(path, "pt") as file:
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            for name, model in self._models().items():
                load_weights(model, part_of(tensors, name))
            self.learner.restore(tensors)
            self.best = part_of(tensors, "best")
            self.progress = Progress(**json.loads(file.metadata()["progress"]))

    def _models(self) -> dict[str, nn.Module]:
        agent = self.learner.agent
        return {"model": agent} | ({} if self.averaged is agent else {"averaged": self.averaged})


def copy_weights(model: nn.Module) -> Weights:
    return {name: tensor.to("cpu", copy=True) for name, tensor in model.state_dict().items()}
