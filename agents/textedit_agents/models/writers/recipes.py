"""How the paper's writers are trained."""

from typing import Any

from textedit_agents.models.agent import Preset
from textedit_agents.recipes import Recipe

LAPTOP = Recipe(
    learning_rate=1.2e-2,
    batch_size=64,
    weight_decay=0.05,
    gradient_clip=1.0,
    beta2=0.98,
    muon=True,
    bfloat16=True,
)
_PAPER = Recipe(learning_rate=1e-4, batch_size=128)


def presets(laptop: dict[str, Any], paper: dict[str, Any]) -> dict[str, Preset]:
    return {
        "laptop": Preset({"dropout": 0.0} | laptop, LAPTOP),
        "paper": Preset({"width": 512, "dropout": 0.5} | paper, _PAPER),
    }
