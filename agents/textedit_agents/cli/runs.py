"""`eval` and `edit`: using a run."""

import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from io import TextIOWrapper
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from textedit_agents.cli import options
from textedit_gym.errors import InputError
from textedit_gym.scores import SCORES
from textedit_gym.text.files import Line, read_lines

if TYPE_CHECKING:
    from textedit_gym.game.game import Game

_TUNING = ("device", "threshold", "edits_per_call")


@click.command("eval")
@click.argument("run", type=options.PATH)
@click.option("--split", type=options.SPLIT, default="test", help="Which pairs.")
@options.data
@click.option("--score", type=click.Choice(SCORES, False), help="In place of the run's own.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@options.search
@options.threshold
@options.edits_per_call
@options.device
def evaluate(
    run: Path, split: str, score: str | None, as_json: bool, search: int, **given: Any
) -> None:
    """Score a run's agent, in percent: on its own data, or on --data."""
    from textedit_agents.runs import Run

    loaded = Run(run, **{name: given.pop(name) for name in _TUNING})
    if given["data"] is None and any(given.values()):
        raise InputError("columns are those of other pairs, so they need --data")
    exam = loaded.exam(split, **given)
    if not exam.own:
        click.echo("this is not this run's data: it may have trained on these pairs", err=True)
    scores = _percent(loaded.score(exam.pairs, search, score))
    env = loaded.manifest.settings.env
    what = {"env": env, "split": exam.split, "pairs": len(exam.pairs), "search": search}
    unedited = _percent(loaded.score_unedited(exam.pairs, score))
    counted = loaded.agent.game.tokenizer is not None
    if as_json:
        beside = {"unedited": unedited} if unedited else {}
        lost = {"unreachable": exam.unreachable} if counted else {}
        click.echo(json.dumps(what | scores | beside | lost))
        return
    searched = f", search {search}" if search > 1 else ""
    which = f"{split} split" if exam.split == split else "all of the data"
    click.echo(f"{env}, {which}, {len(exam.pairs):,} pairs{searched}")
    if unedited:
        click.echo(f"{'edited':>24}{'unedited':>10}")
    width = max(18, 1 + max(map(len, scores)))
    for name, value in scores.items():
        other = f"{unedited[name]:10.2f}" if unedited else ""
        click.echo(f"{name.replace('_', ' '):<{width}}{value:6.2f}{other}")
    if counted and exam.unreachable:
        click.echo(f"{exam.unreachable:,} pairs need a token that it cannot write, and fail")


def _percent(scores: dict[str, float]) -> dict[str, float]:
    return {name: round(100 * value, 2) for name, value in scores.items()}


@click.command()
@click.argument("run", type=options.PATH)
@click.argument("file", type=click.File("rb"), default="-")
@click.option("--context", type=click.File("rb"), help="A file with the context of each line.")
@click.option("--trace", is_flag=True, help="Show each edit on standard error.")
@options.search
@options.threshold
@options.edits_per_call
@options.device
def edit(
    run: Path,
    file: BinaryIO,
    context: BinaryIO | None,
    trace: bool,
    search: int,
    **tuning: Any,
) -> None:
    """Edit FILE, or standard input: one line out for each line in."""
    from textedit_agents.playing import BATCH
    from textedit_agents.runs import Run

    loaded = Run(run, **tuning)
    game, out = loaded.agent.game, sys.stdout.buffer
    if game.takes_contexts and context is None:
        raise InputError(f"{run} was trained with a context for each text; give --context FILE")
    real = game.tokenizer is not None and not game.writes  # it keeps its line ends and its BOM
    end = "" if real else "\n"
    with ExitStack() as stack:
        lines = _lines(stack, file, verbatim=real)
        contexts = None if context is None else _lines(stack, context, verbatim=False)
        for texts, others in _batches(lines, contexts, game, 1 if file.isatty() else BATCH):
            given = (texts, search, None if context is None else others)
            results = loaded.trace(*given) if trace else [([], o) for o in loaded.edit(*given)]
            for steps, output in results:
                if steps:
                    out.flush()
                    click.echo("".join(f"  {step}\n" for step in steps), nl=False, err=True)
                out.write((output + end).encode())
            out.flush()


def _lines(stack: ExitStack, file: BinaryIO, verbatim: bool) -> Iterator[Line]:
    origin = "standard input" if file is sys.stdin.buffer else file.name
    text = (
        TextIOWrapper(file, "utf-8", newline="") if verbatim else TextIOWrapper(file, "utf-8-sig")
    )
    return read_lines(stack.enter_context(text), origin, ends=verbatim)


def _batches(
    lines: Iterator[Line], contexts: Iterator[Line] | None, game: "Game", size: int
) -> Iterator[tuple[list[str], list[str]]]:
    """Lines that the game can read. Those before a bad one still come out, and then its error."""
    from textedit_agents.editing import CHARACTERS

    texts: list[str] = []
    others: list[str] = []
    characters, reader = 0, game.forked()
    try:
        for line, other in zip_longest(lines, contexts or ()):
            if line is None:
                if other.text.strip():
                    raise other.error("this context has no line to go with it")
                continue
            if game.writes:
                line.parsed(reader.encode_context)
            elif game.tokenizer is None:
                line.parsed(reader.encode)
            if other is not None:
                other.parsed(reader.encode_context)
            elif contexts is not None and line.text.strip():
                raise line.error("the file of contexts has no line for this one")
            texts.append(line.text)
            others.append("" if other is None else other.text)
            characters += len(texts[-1]) + len(others[-1])
            if len(texts) == size or characters >= CHARACTERS:
                yield texts, others
                texts, others, characters, reader = [], [], 0, game.forked()
    except InputError:
        yield texts, others
        raise
    yield texts, others
