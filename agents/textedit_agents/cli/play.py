"""`play`: edit by hand, with hints from the expert."""

import sys
from typing import TYPE_CHECKING, Any

import click

from textedit_agents.cli import options
from textedit_gym.errors import InputError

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
        line = sys.stdin.readline()
        command = line.strip().lower()
        if not line or command in ("q", "quit", "exit"):
            return False
        if command in ("h", "hint", "?"):
            lost = " (the target is out of reach)" if env.out_of_reach else ""
            click.echo(f"The expert says: {describe(game, env.expert_action())}{lost}")
            continue
        try:
            action = env.expert_action() if command in ("e", "expert") else parse(game, line)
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
    shown = env.render().split(" ")
    ruler: list[str] = []
    for index, cell in enumerate(shown):
        plain = click.unstyle(cell)
        label = "" if plain == "[]" else str(sum(map(bool, map(str.strip, ruler))))
        width = max(len(plain), len(label))
        shown[index] = cell + " " * (width - len(plain))
        ruler.append(label.center(width))
    click.echo(" ".join(shown))
    click.secho(" ".join(ruler), dim=True)
