"""Everything that decides what a training run does."""

import math
from dataclasses import dataclass, field
from typing import Any

from textedit_gym.errors import InputError, whole_number

DEFAULT_MINUTES = 5.0


@dataclass(frozen=True)
class Settings:
    """Training stops at `minutes` or `epochs`, whichever comes first; by default in 5 minutes."""

    env: str
    arguments: dict[str, Any] = field(default_factory=dict)  # the environment's, with `data`
    agent: str = "splicer"
    preset: str = "laptop"
    minutes: float | None = None
    epochs: int | None = None
    seed: int = 0
    fresh: bool = False
    augment: bool = True

    def __post_init__(self) -> None:
        whole_number("seed", self.seed, 0, 2**63 - 1)
        if self.epochs is not None:
            whole_number("epochs", self.epochs, 1, 10**9)
        elif self.minutes is None:
            object.__setattr__(self, "minutes", DEFAULT_MINUTES)
        if self.minutes is not None and not 0 < self.minutes < math.inf:
            raise InputError(f"minutes must be a number above 0, not {self.minutes}")
