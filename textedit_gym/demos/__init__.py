"""The expert's demonstrations: trajectory generation (TG) and augmentation (TA)."""

from textedit_gym.demos.augmentation import DEFAULT_CAP, augment
from textedit_gym.demos.files import read_demonstrations, write_demonstrations
from textedit_gym.demos.trajectories import Demonstrations, demonstrate

__all__ = [
    "DEFAULT_CAP",
    "Demonstrations",
    "augment",
    "demonstrate",
    "read_demonstrations",
    "write_demonstrations",
]
