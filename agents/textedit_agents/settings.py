"""Everything that decides what a training run does."""

import math
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

from textedit_agents.recipes import ALGORITHMS, LOSSES, ROLLOUTS
from textedit_gym.errors import InputError, one_of, whole_number
from textedit_gym.tasks import TEXT_EDIT, WRITING

DEFAULT_MINUTES = 5.0
FRESH_MINUTES = 15.0  # new pairs cannot be learnt by heart, so more time pays
WIDEST_SEARCH = 1024

_CLONING = ("augment", "loss", "rollouts", "noise", "slot_weights", "encoder", "staged")


def default_agent(env: str) -> str:
    return "tagger" if env == TEXT_EDIT else "linker" if env in WRITING else "pointer"


@dataclass(frozen=True)
class Settings:
    """Training stops at `minutes` or `epochs`, whichever comes first."""

    env: str
    arguments: dict[str, Any] = field(default_factory=dict)  # the environment's, with `data`
    agent: str = ""  # as `default_agent` has it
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
    init: str | PathLike[str] | None = None  # a run whose agent and weights to start from
    algorithm: str | None = None  # "clone", or with any of `init` and the next two, "grpo"
    reward: str | None = None  # a name, or a sum such as "success + 0.1 * shaping"
    curriculum: bool = False
    learning_rate: float | None = None  # the highest, in place of the recipe's
    pretrained: str | PathLike[str] | None = None  # a Hugging Face encoder for the tagger
    staged: bool = False  # half of the budget goes to prior knowledge, before the link samples come

    def __post_init__(self) -> None:
        object.__setattr__(self, "agent", self.agent or default_agent(self.env))
        if callable(self.arguments.get("noise")):
            raise InputError("a run stores its noise by name; name yours with register_noise")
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
        if self.learning_rate is not None and not 0 < self.learning_rate < math.inf:
            raise InputError(f"learning_rate must be a number above 0, not {self.learning_rate}")
        if self.init is not None and self.encoder is not None:
            raise InputError("--init takes all of a run's weights, so it goes without --encoder")
        self._choose_algorithm()

    def _choose_algorithm(self) -> None:
        rewarded = self.reward is not None or self.curriculum
        default = "grpo" if rewarded or self.init is not None else "clone"
        algorithm = one_of("algorithm", self.algorithm or default, ALGORITHMS)
        object.__setattr__(self, "algorithm", algorithm)
        if algorithm == "clone":
            if rewarded:
                raise InputError("cloning has no --reward or --curriculum; try --algorithm grpo")
            return
        if self.reward is None:
            object.__setattr__(self, "reward", "success")
        elif not isinstance(self.reward, str):
            raise InputError("a run stores its reward by name; name yours with register_reward")
        for name in _CLONING:
            if getattr(self, name) != getattr(Settings, name):
                option = "no-" * (getattr(self, name) is False) + name.replace("_", "-")
                raise InputError(f"--{option} is for cloning, not for {algorithm}")
