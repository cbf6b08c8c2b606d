"""A cell of a table: one training run, whose test scores are kept in a small JSON file."""

import json
import platform
import sys
import time
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import torch

from textedit_agents.cli import textedit
from textedit_agents.manifest import Manifest
from textedit_agents.playing import score
from textedit_agents.runs import Run
from textedit_agents.settings import Settings
from textedit_agents.training.loop import best_entry, success_of
from textedit_agents.writing import score_written
from textedit_gym.atomic import replacing
from textedit_gym.data.splitting import shuffled
from textedit_gym.tasks import load_task
from textedit_gym.tasks.writing.pairs import WrittenPairs

Record = dict[str, Any]


@dataclass(frozen=True)
class Cell:
    task: str  # an environment's ID, without its version
    options: str  # of `textedit train`
    minutes: float  # 0 for the default agent as it is before training
    published: bool = True  # whether it uses the published set, or a generated one
    encoder: "Cell | None" = None  # the run whose encoder it freezes
    init: "Cell | None" = None  # the run that it starts from
    folder: str | None = None  # of the published set, if it is not named after the task
    sample: int | None = None  # score only so many of the test pairs

    @property
    def builds_on(self) -> dict[str, "Cell"]:
        others = {"--encoder": self.encoder, "--init": self.init}
        return {option: cell for option, cell in others.items() if cell is not None}


@dataclass(frozen=True)
class Bench:
    """Where cells are kept, and what all of them share."""

    records: Path
    runs: Path
    data: Path | None = None
    minutes: float | None = None  # in place of each cell's own
    preset: str = "laptop"
    device: str = "cpu"
    threads: int = 1

    def record(self, cell: Cell, seed: int) -> Record | None:
        path = self._path(cell, seed)
        return json.loads(path.read_bytes()) if path.exists() else None

    def measure(self, cell: Cell, seed: int, search: int) -> None:
        """Do what is still missing. An interrupted run goes on from its checkpoint."""
        record = self.record(cell, seed)
        if record is not None and str(search) in record["test"]:
            return
        click.echo(f"{self._name(cell, seed)}, search {search}", err=True)
        torch.set_num_threads(self.threads)
        if cell.minutes:
            run = self._train(cell, seed)
            agent, pairs, training = run.agent, run.pairs("test"), self._describe(cell, seed, run)
        else:
            settings = Settings(f"{cell.task}-v0", {"data": self._data(cell)})
            task = load_task(settings.env, **settings.arguments)
            torch.manual_seed(seed)
            agent, pairs = Manifest.describe(settings, task).build_agent(task), task.pairs("test")
            training = {"command": None}
        # Scores of a run that has since been deleted do not belong beside those of its successor.
        kept = record["test"] if record is not None and record | training == record else {}
        if isinstance(pairs, WrittenPairs):
            records = shuffled(pairs.records)[: cell.sample] if cell.sample else pairs.records
            began = time.perf_counter()
            scores = score_written(agent, records, pairs.scores, search)
            training |= {"pairs": len(records), "seconds": round(time.perf_counter() - began, 1)}
        else:
            scores = score(agent, pairs, search)
        tests = kept | {str(search): percent(scores)}
        self.records.mkdir(parents=True, exist_ok=True)
        with replacing(self._path(cell, seed)) as file:
            file.write(json.dumps(training | {"test": tests}, indent=1).encode() + b"\n")

    def budget(self, cell: Cell) -> float:
        return cell.minutes and (self.minutes or cell.minutes)

    def _train(self, cell: Cell, seed: int) -> Run:
        folder = self.runs / self._name(cell, seed)
        arguments = [*self._arguments(cell, seed), "--quiet", "--out", str(folder)]
        if cell.published:
            arguments += ["--data", str(self._data(cell))]
        for option, other in cell.builds_on.items():
            arguments += [option, str(self._train(other, seed).folder)]
        with redirect_stdout(sys.stderr):
            textedit.main(arguments, standalone_mode=False)
        return Run(folder, self.device)

    def _arguments(self, cell: Cell, seed: int) -> list[str]:
        budget = f"--minutes {self.budget(cell):g} --seed {seed}"
        shared = f"--preset {self.preset} --device {self.device}"
        return f"train {cell.task}-v0 {cell.options} {budget} {shared}".split()

    def _describe(self, cell: Cell, seed: int, run: Run) -> Record:
        command = ["textedit", *self._arguments(cell, seed)]
        if cell.published:
            command += ["--data", f"DATA/{self._data(cell).name}"]
        for option, other in cell.builds_on.items():
            command += [option, self._name(other, seed)]
        log = run.log
        curve = {
            "minutes": [round(entry["seconds"] / 60, 2) for entry in log],
            "accuracy": [round(100 * success_of(entry)[1], 2) for entry in log],
        }
        return ({} if run.manifest.settings.reward is None else {"curve": curve}) | {
            "command": " ".join(command),
            "machine": f"{platform.machine()}, {self.threads} thread(s), torch {torch.__version__}",
            "parameters": sum(parameter.numel() for parameter in run.agent.parameters()),
            "epochs": round(log[-1]["epoch"], 2),
            "samples": log[-1]["samples"],
            "validation": percent(best_entry(log)["validation"]),
        }

    def _data(self, cell: Cell) -> Path:
        if self.data is None:
            raise click.UsageError("this table needs the published sets; name them with --data")
        return self.data / (cell.folder or cell.task.lower())

    def _name(self, cell: Cell, seed: int) -> str:
        options = cell.options.replace("--", " ").replace(",", " ").split()
        if cell.init is not None:
            options.append(f"from{self.budget(cell.init):g}m")
        if cell.task == "Translation":
            options.insert(0, str(cell.folder))
        where = f"{self.threads}t" if self.device == "cpu" else self.device.replace(":", "")
        budget = [self.preset, f"{self.budget(cell):g}m", where, f"seed{seed}"]
        return "_".join([cell.task.lower(), *options, *budget])

    def _path(self, cell: Cell, seed: int) -> Path:
        return self.records / f"{self._name(cell, seed)}.json"


def percent(scores: dict[str, float]) -> dict[str, float]:
    return {name: round(100 * value, 2) for name, value in scores.items()}
