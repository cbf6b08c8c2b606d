"""Behaviour cloning within a budget, keeping the weights that play best on validation."""

import json
import math
import sys
import time
from copy import deepcopy
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save
from tqdm import tqdm

from textedit_agents.devices import find_device
from textedit_agents.playing import score
from textedit_agents.runs import CHECKPOINT, CURVE, LOG, MODEL, Manifest, Run
from textedit_agents.settings import Settings
from textedit_agents.training.checkpoint import Checkpoint, Progress, copy_weights
from textedit_agents.training.curve import plot_curve
from textedit_agents.training.examples import Epoch, Examples
from textedit_agents.training.folder import claim
from textedit_agents.training.frozen import freeze_encoder
from textedit_agents.training.optimizer import Optimizer
from textedit_agents.training.slot_weights import slot_weights
from textedit_gym.atomic import replacing
from textedit_gym.tasks import load_task
from textedit_gym.tasks.task import Task

CHECKPOINT_SECONDS = 10.0
_WARM_UP = 0.03
_VALIDATIONS = 25
_VALIDATION_SHARE = 0.05


def train(
    settings: Settings, folder: str | PathLike[str], device: str = "cpu", quiet: bool = False
) -> Run:
    """Train a new run in `folder`, or go on with the same one there, and return it."""
    task = load_task(settings.env, **settings.arguments)
    where, folder = find_device(device), Path(folder)
    wanted = Manifest.describe(settings, task)
    with torch.random.fork_rng([] if where.type == "cpu" else [where], device_type=where.type):
        cloning = Cloning(wanted, task, where)  # finds what is wrong before a folder is made
        with claim(folder, cloning.manifest) as manifest:
            if not quiet and (manifest.finished or (folder / CHECKPOINT).exists()):
                state = "already finished" if manifest.finished else "resuming from its checkpoint"
                print(f"{folder}: {state}", file=sys.stderr)
            if not manifest.finished:
                if manifest != cloning.manifest:  # begun under other presets than today's
                    cloning = Cloning(manifest, task, where)
                cloning.run(folder, quiet)
                replace(manifest, finished=True).write(folder)
            (folder / CHECKPOINT).unlink(missing_ok=True)
        return Run(folder, device)


def best_entry(log: list[dict[str, Any]]) -> dict[str, Any]:
    """The validation with the best equation accuracy; of equals, the latest."""
    scores = [entry["validation"]["equation_accuracy"] for entry in log]
    return log[max(reversed(range(len(log))), key=scores.__getitem__)]


class Cloning:
    def __init__(self, manifest: Manifest, task: Task, device: torch.device) -> None:
        self.settings, self.recipe = manifest.settings, manifest.recipe
        torch.manual_seed(self.settings.seed)
        self.agent = manifest.build_agent(task).to(device)
        self.manifest = manifest
        if self.settings.encoder is not None:
            digest = freeze_encoder(self.agent, manifest, self.settings.encoder)
            self.manifest = replace(manifest, encoder_digest=digest)
        self.examples = Examples(task, self.agent, self.settings, self.recipe)
        self.validation = task.pairs("val")
        optimizer = Optimizer(self.agent, self.recipe)
        self.averaged = self.agent
        if self.recipe.average_steps > 1:
            self.averaged = deepcopy(self.agent, {id(self.agent.game): self.agent.game}).to(device)
        self.state = Checkpoint(self.agent, self.averaged, optimizer, self.examples.rounds)
        self._validating = 0.0  # seconds
        self._published = 0  # entries of the log

    @property
    def progress(self) -> Progress:
        return self.state.progress

    def run(self, folder: Path, quiet: bool) -> None:
        if (folder / CHECKPOINT).exists():
            self.state.restore(folder / CHECKPOINT)
        if not quiet and (count := self.examples.left_out):
            print(f"left out {count:,} pairs whose target the agent cannot reach", file=sys.stderr)
        progress = self.progress
        began = time.monotonic() - progress.seconds
        saved = progress.seconds
        epoch = self.examples.epoch(progress.epoch)
        layout = "{percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"
        spent = self._spent(epoch)
        with tqdm(total=1, initial=spent, bar_format=layout, disable=quiet, mininterval=1) as bar:
            while True:
                self._step(epoch)
                if progress.batch == len(epoch.batches):
                    epoch = self._next_epoch(epoch)
                progress.seconds = time.monotonic() - began
                spent = self._spent(epoch)
                if spent == 1 or self._validation_is_due(spent):
                    bar.set_postfix_str(self._validate(epoch), refresh=False)
                bar.update(spent - bar.n)
                if spent == 1 or self._out_of_patience():
                    break
                if progress.seconds - saved >= CHECKPOINT_SECONDS:
                    saved = progress.seconds
                    self.state.save(folder / CHECKPOINT)
                    self._publish(folder)
        self._publish(folder)

    def _next_epoch(self, ended: Epoch) -> Epoch:
        progress = self.progress
        if self.recipe.slot_weights:
            progress.slot_weights = slot_weights(self.agent, ended)
        progress.epoch, progress.batch = progress.epoch + 1, 0
        if progress.epoch == self.settings.epochs:
            return ended  # nothing more will be trained on
        return self.examples.epoch(progress.epoch)

    def _step(self, epoch: Epoch) -> None:
        progress, device = self.progress, self.agent.device
        batch = epoch.examples.take(epoch.batches[progress.batch])
        # Dropout then needs no stored generator to repeat after a resume, on any device.
        torch.manual_seed(hash((self.settings.seed, progress.steps)))
        self.agent.train()
        # Each state counts once, and its labels share that weight evenly.
        shares = 1 / (len(batch) * batch.counts[batch.owners, None])
        weights = torch.from_numpy(shares * progress.slot_weights).float().to(device)
        loss = -(batch.likelihoods(self.agent) * weights).mean(dim=1).sum()
        self.state.optimizer.step(loss, self._learning_rate(epoch))
        self._average()
        progress.loss_sum += loss.item() * len(batch)
        progress.batch, progress.steps = progress.batch + 1, progress.steps + 1
        progress.samples += len(batch)

    def _average(self) -> None:
        if self.averaged is not self.agent:
            window = min(self.recipe.average_steps, 1 + self.progress.steps / 8)  # short at first
            for mean, new in zip(self.averaged.parameters(), self.agent.parameters(), strict=True):
                mean.data.lerp_(new.data, 1 / window)

    def _epochs(self, epoch: Epoch) -> float:
        return self.progress.epoch + self.progress.batch / len(epoch.batches)

    def _spent(self, epoch: Epoch) -> float:
        """The share of the budget that is used up."""
        by_epochs = self._epochs(epoch) / (self.settings.epochs or math.inf)
        by_time = self.progress.seconds / (60 * (self.settings.minutes or math.inf))
        return min(max(by_epochs, by_time), 1.0)

    def _learning_rate(self, epoch: Epoch) -> float:
        if self.recipe.restart_epochs:
            phase, warmth = self._epochs(epoch) / self.recipe.restart_epochs % 1, 1.0
        else:
            phase = self._spent(epoch)
            warmth = min(1.0, 0.05 + phase / _WARM_UP)
        return self.recipe.learning_rate * warmth * (1 + math.cos(math.pi * phase)) / 2

    def _validation_is_due(self, spent: float) -> bool:
        """At even intervals of the budget; a recipe with patience also counts every epoch."""
        progress, epochs = self.progress, self.settings.epochs
        if epochs is None and self._validating > _VALIDATION_SHARE * progress.seconds:
            return False  # a large model would spend its whole time budget on validation
        count = min(_VALIDATIONS, 2 * epochs) if epochs else _VALIDATIONS
        last = progress.log[-1]["spent"] if progress.log else 0
        every_epoch = self.recipe.patience is not None and progress.batch == 0
        return every_epoch or int(spent * count) > int(last * count)

    def _validate(self, epoch: Epoch) -> str:
        progress, began = self.progress, time.monotonic()
        samples = progress.samples - (progress.log[-1]["samples"] if progress.log else 0)
        entry: dict[str, Any] = {
            "epoch": self._epochs(epoch),
            "samples": progress.samples,
            "seconds": progress.seconds,
            "spent": self._spent(epoch),
            "loss": progress.loss_sum / samples,
            "validation": score(self.averaged, self.validation),
        }
        progress.log.append(entry)
        progress.loss_sum = 0.0
        self._validating += time.monotonic() - began
        if best_entry(progress.log) is entry:
            self.state.best = copy_weights(self.averaged)
        accuracy = entry["validation"]["equation_accuracy"]
        return f"epoch {entry['epoch']:.1f}, loss {entry['loss']:.4f}, validation {accuracy:.2%}"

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
