"""`play`: edit by hand, with hints from the expert."""

import sys
from itertools import count
from typing import TYPE_CHECKING, Any

import click

from textedit_agents.cli import options
from textedit_gym.errors import InputError
from textedit_gym.text.files import read_lines

if TYPE_CHECKING:
    from textedit_gym.envs.single import EditEnv


@click.command(epilog=options.ENVIRONMENTS)
@click.option("--source", help="Play this text, once.")
@click.option("--target", help="What --source should become.")
@options.split
@options.fresh
@click.option("--seed", type=click.IntRange(0), metavar="S", help="Repeat a series of texts.")
@options.environment
def play(
    env: str, source: str | None, target: str | None, seed: int | None, **arguments: Any
) -> None:
    """Edit by hand, with hints from the expert."""
    from textedit_gym.envs.single import EditEnv
    from textedit_gym.game.commands import usage

    if (source is None) != (target is None):
        raise InputError("--source and --target go together")
    game = EditEnv(env, render_mode="ansi", **arguments)
    pair = None if source is None else {"source": source, "target": target}
    game.reset(seed=seed, options=pair)
    click.echo(f"Type {usage(game.task.game)}, hint, expert (to let it move), or quit.", err=True)
    while _episode(game) and pair is None:
        game.reset()


def _episode(env: "EditEnv") -> bool:
    """Return whether the player wants to go on."""
    from textedit_gym.game.commands import describe, parse

    game = env.task.game
    click.echo()
    _show(env)
    while True:
        click.echo("> ", nl=False, err=True)
        typed = next(read_lines(sys.stdin, "standard input"), None)
        command = "quit" if typed is None else typed.text.strip()
        if command.lower() in ("q", "quit", "exit"):
            return False
        if command.lower() in ("h", "hint", "?"):
            lost = " (the target is out of reach)" if env.out_of_reach else ""
            click.echo(f"The expert says: {describe(game, env.expert_action())}{lost}")
            continue
        try:
            action = (
                env.expert_action() if command.lower() in ("e", "expert") else parse(game, command)
            )
        except InputError as error:
            click.echo(error, err=True)
            continue
        _, _, terminated, truncated, info = env.step(action)
        if info["invalid_action"]:
            click.echo("That edit does not fit this text.", err=True)
        if terminated or truncated:
            verdict = "Right!" if info["is_success"] else "Out of steps." if truncated else "Wrong."
            click.echo(f"{verdict} The target was {env.target}")
            return True
        _show(env)


def _show(env: "EditEnv") -> None:
    """The text, with each token's position under it."""
    context = int((env.engine.board.context > 0).sum())
    cells, labels, positions = [], [], count(-context - bool(context))  # a bar follows a context
    for cell in env.render().split(" "):
        plain = click.unstyle(cell)
        position = -1 if plain == "[]" else next(positions)  # a deletion's mark is no token
        label = str(position) if position >= 0 else ""
        cells.append(cell + " " * (len(label) - len(plain)))
        labels.append(label.center(len(plain)))
    click.echo(" ".join(cells))
    click.secho(" ".join(labels), dim=True)
