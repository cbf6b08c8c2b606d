"""Everything that decides what a training run does."""

import math
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

from textedit_agents.recipes import LOSSES, ROLLOUTS
from textedit_gym.errors import InputError, one_of, whole_number

DEFAULT_MINUTES = 5.0
FRESH_MINUTES = 15.0  # new pairs cannot be learnt by heart, so more time pays
WIDEST_SEARCH = 1024


@dataclass(frozen=True)
class Settings:
    """Training stops at `minutes` or `epochs`, whichever comes first."""

    env: str
    arguments: dict[str, Any] = field(default_factory=dict)  # the environment's, with `data`
    agent: str = "pointer"
    preset: str = "laptop"
    minutes: float | None = None
    epochs: int | None = None
    seed: int = 0
    fresh: bool = False
    augment: bool = True
    # These four overrule the preset's recipe.
    loss: str | None = None
    rollouts: str | None = None
    noise: bool | None = None
    slot_weights: bool | None = None
    slot_order: str | None = None  # such as "token,left,right"
    encoder: str | PathLike[str] | None = None  # a run whose encoder to take, and freeze

    def __post_init__(self) -> None:
        whole_number("seed", self.seed, 0, 2**63 - 1)
        if self.epochs is not None:
            whole_number("epochs", self.epochs, 1, 10**9)
        elif self.minutes is None:
            object.__setattr__(self, "minutes", FRESH_MINUTES if self.fresh else DEFAULT_MINUTES)
        if self.minutes is not None and not 0 < self.minutes < math.inf:
            raise InputError(f"minutes must be a number above 0, not {self.minutes}")
        if self.loss is not None:
            one_of("loss", self.loss, LOSSES)
        if self.rollouts is not None:
            one_of("rollouts", self.rollouts, ROLLOUTS)
        if self.slot_order is not None:
            names = self.slot_order.lower().replace(",", " ").split()
            object.__setattr__(self, "slot_order", ",".join(names))
