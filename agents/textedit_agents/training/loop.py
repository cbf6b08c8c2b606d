"""Training within a budget, keeping the weights that play best on validation."""

import json
import math
import sys
import time
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save
from tqdm import tqdm

from textedit_agents.devices import find_device
from textedit_agents.manifest import CHECKPOINT, CURVE, EVENTS, LOG, MODEL, Manifest
from textedit_agents.models import Agent
from textedit_agents.runs import Run
from textedit_agents.settings import Settings
from textedit_agents.training.checkpoint import Checkpoint, copy_weights
from textedit_agents.training.curve import plot_curve
from textedit_agents.training.events import Events
from textedit_agents.training.folder import claim
from textedit_agents.training.frozen import freeze_encoder
from textedit_agents.training.learner import Learner, Progress
from textedit_agents.training.start import describe_run, take_weights
from textedit_gym.atomic import replacing
from textedit_gym.scores import merit
from textedit_gym.tasks.task import Task

CHECKPOINT_SECONDS = 10.0
_WARM_UP = 0.03
_VALIDATION_SHARE = 0.05
_QUICK_SAVE = 0.1  # seconds; a model that takes longer is saved less often

Method = Callable[[Manifest, Task, Agent], Learner]


def fit(
    method: Method, settings: Settings, folder: str | PathLike[str], device: str, quiet: bool
) -> Run:
    """Train a new run in `folder`, or go on with the same one there, and return it."""
    wanted, task = describe_run(settings)
    where, folder = find_device(device), Path(folder)
    with torch.random.fork_rng([] if where.type == "cpu" else [where], device_type=where.type):
        training = Training(method, wanted, task, where)  # finds faults before a folder is made
        with claim(folder, training.manifest) as manifest:
            if not quiet and (manifest.finished or (folder / CHECKPOINT).exists()):
                state = "already finished" if manifest.finished else "resuming from its checkpoint"
                print(f"{folder}: {state}", file=sys.stderr)
            if not manifest.finished:
                if manifest != training.manifest:  # begun under other presets than today's
                    training = Training(method, manifest, task, where)
                training.run(folder, quiet)
                replace(manifest, finished=True).write(folder)
            (folder / CHECKPOINT).unlink(missing_ok=True)
        return Run(folder, device)


def success_of(entry: dict[str, Any]) -> tuple[str, float]:
    """A validation's last score, which is the one that runs are chosen by, and its name."""
    *_, (name, share) = entry["validation"].items()
    return name.replace("_", " "), share


def best_entry(log: list[dict[str, Any]]) -> dict[str, Any]:
    """The validation with the best such score; of equals, the latest."""
    return max(log[::-1], key=lambda entry: merit(*success_of(entry)))


class Training:
    def __init__(
        self, method: Method, manifest: Manifest, task: Task, device: torch.device
    ) -> None:
        self.settings, self.recipe = manifest.settings, manifest.recipe
        torch.manual_seed(self.settings.seed)
        self.agent = manifest.build_agent(task).to(device)
        self.manifest = manifest
        if self.settings.encoder is not None:
            digest = freeze_encoder(self.agent, manifest, self.settings.encoder)
            self.manifest = replace(manifest, encoder_digest=digest)
        if self.settings.init is not None:
            self.manifest = replace(
                manifest, init_digest=take_weights(self.agent, self.settings.init)
            )
        self.learner = method(manifest, task, self.agent)
        self.validation = task.pairs("val")
        self.averaged = self.agent
        if self.recipe.average_steps > 1:
            self.averaged = deepcopy(self.agent, {id(self.agent.game): self.agent.game}).to(device)
        self.state = Checkpoint(self.learner, self.averaged)
        self._validating = 0.0  # seconds
        self._published = 0  # entries of the log

    @property
    def progress(self) -> Progress:
        return self.state.progress

    def run(self, folder: Path, quiet: bool) -> None:
        if (folder / CHECKPOINT).exists():
            self.state.restore(folder / CHECKPOINT)
        with Events(folder / EVENTS, self.progress.samples) as events:
            self._spend_budget(folder, events, quiet)
        self._publish(folder)

    def _spend_budget(self, folder: Path, events: Events, quiet: bool) -> None:
        progress = self.progress
        began, saved = time.monotonic() - progress.seconds, progress.seconds
        interval = CHECKPOINT_SECONDS
        self.learner.begin(progress, quiet)
        if self.settings.init is not None and not progress.log:
            self._validate(events)  # so that the run is never worse there than its start
        layout = "{percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"
        spent = self._spent()
        with tqdm(total=1, initial=spent, bar_format=layout, disable=quiet, mininterval=1) as bar:
            while True:
                events.add(self._step(), progress.samples)
                progress.seconds = time.monotonic() - began
                spent = self._spent()
                if spent == 1 or self._validation_is_due(spent):
                    bar.set_postfix_str(self._validate(events), refresh=False)
                    interval = CHECKPOINT_SECONDS
                bar.update(spent - bar.n)
                if spent == 1 or self._out_of_patience():
                    break
                if progress.seconds - saved >= interval:
                    saved = progress.seconds
                    self.state.save(folder / CHECKPOINT)
                    saving = time.monotonic() - began - saved
                    interval = CHECKPOINT_SECONDS * max(1, saving / _QUICK_SAVE)
                    self._publish(folder)

    def _step(self) -> dict[str, float]:
        # Dropout and drawn actions then need no stored generator to repeat after a resume.
        torch.manual_seed(hash((self.settings.seed, self.progress.steps)))
        figures = self.learner.step(self.progress, self._learning_rate())
        if self.averaged is not self.agent:
            window = min(self.recipe.average_steps, 1 + self.progress.steps / 8)  # short at first
            for mean, new in zip(self.averaged.parameters(), self.agent.parameters(), strict=True):
                mean.data.lerp_(new.data, 1 / window)
        self.progress.steps += 1
        return figures

    def _spent(self) -> float:
        return self.learner.spent(self.progress)

    def _learning_rate(self) -> float:
        if self.recipe.restart_epochs:
            phase, warmth = self.learner.epochs(self.progress) / self.recipe.restart_epochs % 1, 1.0
        else:
            phase = self._spent()
            warmth = min(1.0, 0.05 + phase / _WARM_UP)
        return self.recipe.learning_rate * warmth * (1 + math.cos(math.pi * phase)) / 2

    def _validation_is_due(self, spent: float) -> bool:
        """At even intervals of the budget; a recipe with patience also counts every epoch."""
        progress, epochs = self.progress, self.settings.epochs
        if not self.learner.is_ready(progress):
            return False
        if epochs is None and self._validating > _VALIDATION_SHARE * progress.seconds:
            return False  # a large model would spend its whole time budget on validation
        most = self.learner.validations
        count = min(most, 2 * epochs) if epochs else most
        last = progress.log[-1]["spent"] if progress.log else 0
        every_epoch = self.recipe.patience is not None and progress.batch == 0
        return every_epoch or int(spent * count) > int(last * count)

    def _validate(self, events: Events) -> str:
        progress, began = self.progress, time.monotonic()
        scores, chosen = self.learner.validate(self.averaged, self.validation)
        report = self.learner.report(progress) | chosen
        entry: dict[str, Any] = {
            "epoch": self.learner.epochs(progress),
            "samples": progress.samples,
            "seconds": progress.seconds,
            "spent": self._spent(),
            **report,
            "validation": scores,
        }
        progress.log.append(entry)
        events.write("validation", entry["validation"], progress.samples)
        self._validating += time.monotonic() - began
        if best_entry(progress.log) is entry:
            self.state.best = copy_weights(self.averaged)
        figures = "".join(f"{name} {value:.4g}, " for name, value in report.items())
        return f"epoch {entry['epoch']:.1f}, {figures}validation {success_of(entry)[1]:.2%}"

    def _out_of_patience(self) -> bool:
        log, patience = self.progress.log, self.recipe.patience
        if patience is None or not log:
            return False
        return bool(log[-1]["epoch"] - best_entry(log)["epoch"] >= patience)

    def _publish(self, folder: Path) -> None:
        if len(log := self.progress.log) > self._published:
            self._published = len(log)
            with replacing(folder / MODEL) as file:
                file.write(save(self.state.best))
            with replacing(folder / LOG) as file:
                file.writelines(json.dumps(entry).encode() + b"\n" for entry in log)
            plot_curve(folder / CURVE, f"{self.settings.agent} on {self.settings.env}", log)
