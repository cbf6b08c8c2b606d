"""Train each agent on each published set with the command line's defaults, and score it on test."""

import json
import os
import subprocess
import sys
from pathlib import Path

import click

from textedit_gym.tasks import TASKS


def textedit(*arguments: object) -> str:
    command = [sys.executable, "-m", "textedit_agents", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--agent", "agents", multiple=True, default=["splicer", "d2"], show_default=True)
@click.option("--minutes", default=5.0, show_default=True)
@click.option("--runs", type=click.Path(path_type=Path), default="runs", help="Resumed if there.")
@click.option("--out", type=click.Path(path_type=Path), help="Keep the scores in this JSON file.")
def main(data: Path, agents: list[str], minutes: float, runs: Path, out: Path | None) -> None:
    rows = []
    click.echo("| Task | Agent | Epochs | Token | Sequence | Equation |\n" + "|---" * 6 + "|")
    for agent in agents:
        for env_id in TASKS:
            name = env_id[:3]
            run = runs / f"{name}-{agent}-{minutes:g}".lower()
            budget = ("--agent", agent, "--minutes", minutes, "--quiet")
            textedit("train", env_id, "--data", data / name.lower(), *budget, "--out", run)
            scores = json.loads(textedit("eval", run, "--json"))
            epochs = json.loads((run / "log.jsonl").read_text().splitlines()[-1])["epoch"]
            rows.append({"agent": agent, "epochs": round(epochs, 1), **scores})
            cells = (f"{value:.2f}" for key, value in scores.items() if key.endswith("accuracy"))
            click.echo(f"| {name} | `{agent}` | {epochs:.0f} | {' | '.join(cells)} |")
    if out:
        report = {"minutes": minutes, "cores": os.cpu_count(), "runs": rows}
        out.write_text(json.dumps(report, indent=1) + "\n")


if __name__ == "__main__":
    main()
