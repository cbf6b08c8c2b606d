"""AdamW, and for a recipe that asks for it, Muon on the hidden layers."""

from typing import Any

import torch
from torch import Tensor, nn

from textedit_agents.models.blocks import GatedBlock, Hidden
from textedit_agents.recipes import Recipe


class Optimizer:
    def __init__(self, model: nn.Module, recipe: Recipe, slow: nn.Module | None = None) -> None:
        """The parameters of `slow` learn at the recipe's `encoder_rate`."""
        self._parameters, self._clip = list(model.parameters()), recipe.gradient_clip
        layers = [m for m in model.modules() if isinstance(m, nn.LSTM | GatedBlock | Hidden)]
        hidden = {p for layer in layers for p in layer.parameters() if recipe.muon and p.ndim == 2}
        gentle = [] if slow is None else list(slow.parameters())
        others = hidden.union(gentle)
        rest = [p for p in self._parameters if p not in others]
        decay, betas = recipe.weight_decay, (0.9, recipe.beta2)
        self._parts: list[torch.optim.Optimizer] = [
            torch.optim.AdamW([group], betas=betas, weight_decay=decay, fused=True)
            for group in ({"params": rest}, {"params": gentle, "rate": recipe.encoder_rate})
            if group["params"]
        ]
        if matrices := [p for p in self._parameters if p in hidden]:
            muon = torch.optim.Muon(matrices, weight_decay=decay, adjust_lr_fn="match_rms_adamw")
            self._parts.append(muon)

    def descend(self, loss: Tensor, learning_rate: float) -> None:
        self.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self._parameters, self._clip, foreach=True)
        for group in self.param_groups:
            group["lr"] = learning_rate * group.get("rate", 1.0)
        self.step()

    # With these three, Stable-Baselines3 takes it for one of torch's optimisers.

    @property
    def param_groups(self) -> list[dict[str, Any]]:
        return [part.param_groups[0] for part in self._parts]

    def zero_grad(self) -> None:
        for part in self._parts:
            part.zero_grad()

    def step(self) -> None:
        for part in self._parts:
            part.step()

    def state(self) -> dict[str, Tensor]:
        """Each tensor is named by its parameter's place in the model, a slash and its own name."""
        return {
            f"{index}/{name}": value.cpu()
            for index, parameter in enumerate(self._parameters)
            for part in self._parts
            for name, value in part.state.get(parameter, {}).items()
        }

    def restore(self, state: dict[str, Tensor]) -> None:
        owners = {p: part for part in self._parts for p in part.param_groups[0]["params"]}
        for key, value in state.items():
            index, name = key.split("/")
            parameter = self._parameters[int(index)]
            owners[parameter].state[parameter][name] = value.to(parameter.device)
