"""Options that several commands share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from textedit_agents.settings import WIDEST_SEARCH
from textedit_gym.data.links import LEVELS, METHODS
from textedit_gym.scores import SCORES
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

threshold = click.option(
    "--threshold", type=float, help="How sure a tagger must be of an edit.  [default: the run's]"
)
edits_per_call = click.option(
    "--edits-per-call", type=int, metavar="N", help="Let a tagger read again after N edits."
)


def _one_or_all(context: click.Context, parameter: click.Parameter, values: Sequence[Any]) -> Any:
    return list(values) if len(values) > 1 else next(iter(values), None)


def _repeatable(name: str, **settings: Any) -> Callable[[Command], Command]:
    return click.option(name, multiple=True, callback=_one_or_all, **settings)


_DATA = (
    _repeatable("--data", type=PATH, help="A file or a folder; twice, sources and then targets."),
    click.option("--source-column", metavar="NAME", help="Or its number, or a file's ending."),
    _repeatable("--target-column", metavar="NAME", help="Again for each further reference."),
    click.option("--context-column", metavar="NAME", help="Text to read, but not to edit."),
)
_NOISE = """Make pairs from plain text: punctuation, lowercase, typos, endings, mistakes or mask,
or a sum such as punctuation+lowercase. To train on AEC, give it bare for new token noise."""
_SCAN_SPLITS = "simple, length, add_jump, add_turn_left or around_right."

_ENVIRONMENT = (
    *_DATA,
    _repeatable("--extra", type=PATH, help="More pairs or plain text, for training only."),
    click.option("--noise", is_flag=False, flag_value="", metavar="KINDS", help=_NOISE),
    click.option("--tokens", help="word, character or space.  [default: by the script]"),
    click.option(
        "--window", type=int, help="Cut running text after so many words.  [default: 200]"
    ),
    click.option("--split-seed", type=int, metavar="S", help="Of the pairs that are held out."),
    click.option("--score", help=f"What a run is chosen by: {', '.join(SCORES)}."),
    click.option("--vocabulary-size", type=int, help="The most tokens to know.  [default: 50000]"),
    click.option("--integer-size", type=int, metavar="N", help="Numbers run from 2 to N + 1."),
    click.option("--num-integers", type=int, metavar="L", help="Numbers in an equation."),
    click.option("--num-pairs", type=int, metavar="D", help="Pairs to generate, without --data."),
    click.option("--scan-split", metavar="NAME", help=_SCAN_SPLITS),
    click.option("--linking", type=click.Choice(METHODS, False), help="How variants are linked."),
    click.option("--level", type=click.Choice(LEVELS, False), help="How much is left to infer."),
    click.option("--links", type=PATH, help="Primitives, variants and prompts, as JSON."),
    click.option("--num-primitives", type=int, help="Link only the first so many."),
    click.option("--num-variants", type=int, help="Of each primitive, the first so many."),
    click.option("--samples-per-variant", type=int, help="To train on.  [default: 1]"),
    click.option("--entities", help="Add entity pairs: none, train, or paper, with test's too."),
    click.option("--dictionary", type=PATH, help="Word pairs to add to a translation's training."),
    click.option("--aligned", is_flag=True, default=None, help="Add words aligned from train."),
    click.option("--context-length", type=int, help="Tokens that a context may have."),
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


def data(command: Command) -> Command:
    for option in reversed(_DATA):
        command = option(command)
    return command


def optional_environment(command: Command) -> Command:
    return environment(command, required=False)


def _known(context: click.Context, parameter: click.Parameter, name: str | None) -> str | None:
    """The choices are listed only now, after any plug-in has added its own."""
    return None if name is None else known_environment(name, parameter)


def known_environment(name: str, parameter: click.Parameter | None = None) -> str:
    return click.Choice(list(TASKS), case_sensitive=False).convert(name, parameter, None)
