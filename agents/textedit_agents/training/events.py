"""A run's TensorBoard log. Its steps count the states that were trained on."""

import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

from torch.utils.tensorboard.writer import SummaryWriter

_SECONDS = 1.0

_Writer: Any = SummaryWriter


class Events:
    def __init__(self, folder: Path, samples: int) -> None:
        # What an interrupted run wrote after its last checkpoint is hidden.
        self._writer = _Writer(folder, purge_step=samples + (samples > 0), flush_secs=10)
        self._pending: defaultdict[str, list[float]] = defaultdict(list)
        self._samples, self._written = samples, time.monotonic()

    def __enter__(self) -> "Events":
        return self

    def __exit__(self, *error: object) -> None:
        self._write_means()
        self._writer.close()

    def add(self, figures: dict[str, float], samples: int) -> None:
        """Collect a step's figures. Their means are written once a second."""
        self._samples = samples
        for name, value in figures.items():
            self._pending[name].append(value)
        if time.monotonic() - self._written >= _SECONDS:
            self._write_means()

    def write(self, group: str, figures: dict[str, float], samples: int) -> None:
        for name, value in figures.items():
            self._writer.add_scalar(f"{group}/{name}", value, samples)

    def _write_means(self) -> None:
        means = {name: fmean(values) for name, values in self._pending.items()}
        self.write("train", means, self._samples)
        self._pending.clear()
        self._written = time.monotonic()
