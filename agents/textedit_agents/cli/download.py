"""`download`: getting the benchmark sets."""

from pathlib import Path

import click

from textedit_agents.cli import options
from textedit_gym.data import downloads


@click.command()
@click.argument("names", type=click.Choice(list(downloads.SETS), False), nargs=-1, required=True)
@click.option("--out", type=options.PATH, default="data", help="Each set gets a folder in here.")
@click.option("--origin", default=downloads.ORIGIN, metavar="URL", help="Or a mirror of it.")
def download(names: list[str], out: Path, origin: str) -> None:
    """Fetch benchmark sets, check them, and print their folders."""
    for name in names:
        about = downloads.SETS[name]
        click.echo(f"{about['title']}, from {about['repository']}: {about['licence']}", err=True)
        click.echo(downloads.download(name, out, origin))
