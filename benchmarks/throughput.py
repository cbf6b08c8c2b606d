"""Train and edit with the default agent and with the paper's D2, and compare their speeds."""

import json
import tempfile
import time
from pathlib import Path
from statistics import median

import click
import torch

from textedit_agents.runs import Run
from textedit_agents.settings import Settings
from textedit_agents.training.cloning import train
from textedit_agents.training.loop import CHECKPOINT_SECONDS
from textedit_gym.demos import demonstrate
from textedit_gym.tasks import ARITHMETIC, load_task

STATES = {"default": 8192, "paper": 512}


def contestants(env_id: str, seconds: float, fresh: bool) -> dict[str, Settings]:
    """The paper's D2 is spared validation, TA and checkpoints, which would only slow it further."""
    task = load_task(env_id)
    pairs = task.pairs("train")
    texts = [*zip(*map(task.game.strings, (pairs.sources, pairs.targets)), strict=True)]
    data = {"data": {"train": texts, "val": texts[:1]}, "max_steps": 1}
    short = min(seconds, 0.8 * CHECKPOINT_SECONDS) / 60
    return {
        "default": Settings(env_id, minutes=seconds / 60, fresh=fresh),
        "paper": Settings(env_id, data, "d2", "paper", short, augment=False),
    }


def training_speed(run: Run) -> float:
    """States a second, by the run's own clock: making examples and validation count."""
    last = run.log[-1]
    return float(last["samples"] / last["seconds"])


def editing_speeds(runs: dict[str, Run], rounds: int) -> dict[str, float]:
    """Edits chosen a second. All get the expert's states, as their own play would differ."""
    any_run = runs["default"]
    states = demonstrate(any_run.agent.game, any_run.pairs("train")).states.astype("i8")
    speeds: dict[str, list[float]] = {name: [] for name in runs}
    for _ in range(rounds):
        for name, run in runs.items():
            chosen, start = states[: STATES[name]], time.perf_counter()
            run.agent.propose(chosen)
            speeds[name].append(len(chosen) / (time.perf_counter() - start))
    return {name: median(found) for name, found in speeds.items()}


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--seconds", default=45.0, help="Of training the default agent on each task.")
@click.option("--fresh", is_flag=True, help="Time the wider model that fresh pairs get.")
@click.option("--threads", default=torch.get_num_threads())
@click.option("--out", type=click.Path(path_type=Path), help="Keep the speeds in this JSON file.")
def main(seconds: float, fresh: bool, threads: int, out: Path | None) -> None:
    torch.set_num_threads(threads)
    report = {}
    click.echo("| Task | Agent | Trains | Edits |\n" + "|---" * 4 + "|")
    for env_id in ARITHMETIC:
        with tempfile.TemporaryDirectory() as scratch:
            warm_up = Settings(env_id, {"num_pairs": 20}, epochs=2, fresh=fresh)
            train(warm_up, Path(scratch, "warm"), quiet=True)
            settings = contestants(env_id, seconds, fresh)
            runs = {n: train(s, Path(scratch, n), quiet=True) for n, s in settings.items()}
            speeds = {
                "train": {name: training_speed(run) for name, run in runs.items()},
                "edit": editing_speeds(runs, rounds=3),
            }
        for name in runs:
            cells = (f"{s[name]:,.0f} ({s[name] / s['paper']:.0f}x)" for s in speeds.values())
            click.echo(f"| {env_id[:3]} | {name} | {' | '.join(cells)} |")
        report[env_id] = {job: {n: round(v) for n, v in s.items()} for job, s in speeds.items()}
    if out:
        kept = {"seconds": seconds, "threads": threads, "per_second": report}
        out.write_text(json.dumps(kept, indent=1) + "\n")


if __name__ == "__main__":
    main()
