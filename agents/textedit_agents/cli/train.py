"""`train`: making a run."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from textedit_agents.cli import options
from textedit_agents.recipes import LOSSES, ROLLOUTS
from textedit_agents.settings import DEFAULT_MINUTES, FRESH_MINUTES, Settings

_AGENTS = """pointer or splicer; the paper's end2end, tagging, recurrence, ar, ar-star, nar or d2;
with --encoder, its ablations linear, decoder0 or shared-d2."""

_MINUTES = f"{DEFAULT_MINUTES:g}, or {FRESH_MINUTES:g} with --fresh"
_RECIPE = "--loss, --rollouts, --noise and --slot-weights default to the preset's recipe."


@click.command(epilog=f"{options.ENVIRONMENTS} {_RECIPE}")
@click.option("--out", type=options.PATH, required=True, help="The run's folder.")
@click.option("--agent", default=Settings.agent, help=_AGENTS)
@click.option("--preset", default=Settings.preset, help="laptop; for the paper's agents, or paper.")
@click.option("--minutes", type=float, help=f"The time budget.  [default: {_MINUTES}]")
@click.option("--epochs", type=int, help="An epoch budget instead, which repeats exactly.")
@click.option("--augment/--no-augment", default=Settings.augment, help="Trajectory augmentation.")
@click.option("--loss", type=click.Choice(LOSSES), help="Fit one action, or all optimal ones.")
@click.option("--rollouts", type=click.Choice(ROLLOUTS), help="Train where the agent's moves lead.")
@click.option("--noise/--no-noise", default=None, help="New token noise on AEC's train targets.")
@click.option("--slot-weights/--no-slot-weights", default=None, help="Weigh slots by their errors.")
@click.option("--slot-order", metavar="SLOTS", help="Such as token,left,right.")
@click.option("--encoder", type=options.PATH, metavar="RUN", help="Take its encoder, frozen.")
@options.fresh
@options.seed
@options.device
@click.option("--quiet", is_flag=True, help="Show no progress bar.")
@options.environment
def train(out: Path, device: str, quiet: bool, **given: Any) -> None:
    """Clone the expert into a new run.

    If training is stopped, the same command goes on from its last checkpoint.
    """
    chosen = {
        field.name: given.pop(field.name) for field in fields(Settings) if field.name in given
    }
    settings = Settings(arguments=given, **chosen)

    from textedit_agents.training import cloning

    best = cloning.best_entry(cloning.train(settings, out, device, quiet).log)
    accuracy = best["validation"]["equation_accuracy"]
    click.echo(f"{out}: validation equation accuracy {accuracy:.2%}, at epoch {best['epoch']:.1f}")
