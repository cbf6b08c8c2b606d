"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from textedit_agents.settings import WIDEST_SEARCH
from textedit_gym.tasks import TASKS
from textedit_gym.text.files import SPLITS

Command = TypeVar("Command", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)
SPLIT = click.Choice(SPLITS)

split = click.option("--split", type=SPLIT, default="train", help="Which pairs.")
fresh = click.option("--fresh", is_flag=True, help="Draw new pairs, never a held-out one.")
seed = click.option(
    "--seed", type=click.IntRange(0, 2**63 - 1), default=0, metavar="S", help="The random seed."
)
device = click.option("--device", default="cpu", help="cpu, cuda, cuda:1, mps or auto.")
search = click.option(
    "--search",
    type=click.IntRange(1, WIDEST_SEARCH),
    default=1,
    metavar="K",
    help="Keep the K likeliest texts at each step, and prefer a true equation.",
)

_ENVIRONMENT = (
    click.option("--data", type=PATH, help="A folder with {train,val,test}_{x,y}.txt."),
    click.option("--integer-size", type=int, metavar="N", help="Numbers run from 2 to N + 1."),
    click.option("--num-integers", type=int, metavar="L", help="Numbers in an equation."),
    click.option("--num-pairs", type=int, metavar="D", help="Pairs to generate, without --data."),
    click.option("--design", help="How actions spell edits: insert, span or general."),
    click.option("--metric", help="The expert's edits: levenshtein, lcs or span."),
    click.option("--max-steps", type=int, help="Steps before an episode is cut off."),
    click.option("--max-length", type=int, help="Tokens that a text may have."),
)

ENVIRONMENTS = f"ENV is one of {', '.join(TASKS)}, or a task that a --plugin registers."


def environment(command: Command, required: bool = True) -> Command:
    """Add ENV, and the environment's arguments under their Python names."""
    for option in reversed(_ENVIRONMENT):
        command = option(command)
    metavar = "ENV" if required else "[ENV]"
    return click.argument("env", required=required, callback=_known, metavar=metavar)(command)


def optional_environment(command: Command) -> Command:
    return environment(command, required=False)


def _known(context: click.Context, parameter: click.Parameter, name: str | None) -> str | None:
    """The choices are listed only now, after any plug-in has added its own."""
    choice = click.Choice(list(TASKS), case_sensitive=False)
    return None if name is None else choice.convert(name, parameter, context)
