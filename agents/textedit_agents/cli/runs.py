"""`eval` and `edit`: using a run."""

import json
import sys
from collections.abc import Iterator
from io import TextIOWrapper
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TextIO

import click

from textedit_agents.cli import options
from textedit_gym.errors import InputError
from textedit_gym.text.files import read_lines

if TYPE_CHECKING:
    from textedit_gym.game.game import Game


@click.command("eval")
@click.argument("run", type=options.PATH)
@click.option("--split", type=options.SPLIT, default="test", help="Which pairs.")
@click.option("--data", type=options.PATH, help="Score this folder in place of the run's own.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@options.search
@options.device
def evaluate(
    run: Path, split: str, data: Path | None, as_json: bool, search: int, device: str
) -> None:
    """Score a run's agent, in percent."""
    from textedit_agents.runs import Run

    loaded = Run(run, device)
    pairs = loaded.pairs(split, data)
    if data is not None and not loaded.was_trained_with(data):
        click.echo(f"{data} is not this run's data: it may have trained on these pairs", err=True)
    scores = {name: round(100 * value, 2) for name, value in loaded.score(pairs, search).items()}
    env = loaded.manifest.settings.env
    if as_json:
        what = {"env": env, "split": split, "pairs": len(pairs), "search": search}
        click.echo(json.dumps(what | scores))
    else:
        searched = f", search {search}" if search > 1 else ""
        click.echo(f"{env}, {split} split, {len(pairs):,} pairs{searched}")
        for name, value in scores.items():
            click.echo(f"{name.replace('_', ' '):<18}{value:6.2f}")


@click.command()
@click.argument("run", type=options.PATH)
@click.argument("file", type=click.File("rb"), default="-")
@click.option("--trace", is_flag=True, help="Show each edit on standard error.")
@options.search
@options.device
def edit(run: Path, file: BinaryIO, trace: bool, search: int, device: str) -> None:
    """Edit FILE, or standard input: one line out for each line in."""
    from textedit_agents.playing import BATCH
    from textedit_agents.runs import Run

    loaded = Run(run, device)
    origin = "standard input" if file is sys.stdin.buffer else file.name
    with TextIOWrapper(file, encoding="utf-8-sig") as text:
        for batch in _batches(text, origin, loaded.agent.game, 1 if file.isatty() else BATCH):
            if trace:
                for steps, output in loaded.trace(batch, search):
                    click.echo("".join(f"  {step}\n" for step in steps), nl=False, err=True)
                    click.echo(output)
            else:
                outputs = loaded.edit(batch, search)
                click.echo("".join(f"{output}\n" for output in outputs), nl=False)


def _batches(file: TextIO, origin: str, game: "Game", size: int) -> Iterator[list[str]]:
    """Lines that the game can read. Those before a bad one still come out, and then its error."""
    batch: list[str] = []
    try:
        for line in read_lines(file, origin):
            line.parsed(game.encode)
            batch.append(line.text)
            if len(batch) == size:
                yield batch
                batch = []
    except InputError:
        yield batch
        raise
    yield batch
