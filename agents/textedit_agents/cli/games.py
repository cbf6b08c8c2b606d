"""`pairs` and `demos`: a task's data, as text."""

import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click
import gymnasium as gym

from textedit_agents.cli import options
from textedit_gym.errors import InputError
from textedit_gym.tasks import load_task


@click.command(epilog=options.ENVIRONMENTS)
@options.split
@options.fresh
@options.seed
@options.environment
def pairs(env: str, split: str, fresh: bool, seed: int, **arguments: Any) -> None:
    """Print a split as source<TAB>target.

    Each reference has a line, and a context comes third. With --fresh, print as many new pairs as
    the train split has.
    """
    task = load_task(env, **arguments)
    chosen = task.fresh_like(split, seed) if fresh else task.published(split)
    rows = ("\t".join(row) + "\n" for row in task.game.rows(chosen))
    sys.stdout.buffer.writelines(map(str.encode, rows))  # in UTF-8, as `--data` reads it
    sys.stdout.buffer.flush()


@click.command(epilog=options.ENVIRONMENTS)
@click.option("--out", type=options.PATH, help="A file, or - for standard output.")
@click.option("--minari", metavar="ID", help="Make a Minari dataset, such as aes/expert-v0.")
@options.split
@click.option("--augment", "augmented", is_flag=True, help="Add trajectory augmentation.")
@click.option("--cap", type=int, help="The most extra trajectories for a pair.  [default: 64]")
@options.fresh
@options.seed
@options.environment
def demos(
    env: str,
    out: Path | None,
    minari: str | None,
    split: str,
    augmented: bool,
    cap: int | None,
    fresh: bool,
    seed: int,
    **arguments: Any,
) -> None:
    """Write the expert's trajectories as JSON Lines, or as a Minari dataset."""
    from textedit_gym.demos import DEFAULT_CAP, augment, demonstrate, write_demonstrations
    from textedit_gym.demos.files import as_json_lines

    if (out is None) == (minari is None):
        raise click.UsageError("Give either --out or --minari.")
    if minari is not None and find_spec("minari") is None:
        raise InputError("--minari needs its extra: pip install 'textedit_gym[minari]'")
    if cap is not None and not augmented:
        raise InputError("--cap limits augmentation, so it needs --augment")
    task = load_task(env, **arguments)
    chosen = task.fresh_like(split, seed) if fresh else task.pairs(split)
    if augmented:
        chosen = augment(task.game, chosen, DEFAULT_CAP if cap is None else cap, seed)
    made = demonstrate(task.game, chosen)
    if out is None:
        from textedit_agents.minari import export_dataset

        given = {name: value for name, value in arguments.items() if value is not None}
        export_dataset(str(minari), gym.make(env, split=split, fresh=fresh, **given), made)
    elif str(out) == "-":
        sys.stdout.writelines(as_json_lines(task.game, made))
        sys.stdout.flush()
    else:
        write_demonstrations(out, task.game, made)
    summary = f"{made.num_trajectories:,} trajectories, {len(made.actions):,} state-action pairs"
    if made.unreachable:
        summary += f"; left out {made.unreachable:,} pairs whose target is out of reach"
    click.echo(summary, err=True)
