"""Training on a reward, from a cloned run or from nothing."""

from os import PathLike

from textedit_agents.runs import Run
from textedit_agents.settings import Settings
from textedit_agents.training.groups import GroupRelative
from textedit_agents.training.learner import Learner
from textedit_agents.training.loop import fit
from textedit_agents.training.ppo import ProximalPolicy
from textedit_gym.errors import InputError

LEARNERS: dict[str | None, type[Learner]] = {"grpo": GroupRelative, "ppo": ProximalPolicy}


def train(
    settings: Settings, folder: str | PathLike[str], device: str = "cpu", quiet: bool = False
) -> Run:
    """Train a new run in `folder` on a reward, or go on with the same one there."""
    if settings.algorithm not in LEARNERS:
        raise InputError("these settings have no init, reward or algorithm; use cloning.train")
    return fit(LEARNERS[settings.algorithm], settings, folder, device, quiet)
