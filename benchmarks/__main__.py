"""Measure a table's missing cells, print it, and write it into the manual."""

from pathlib import Path
from typing import Any

import click

from benchmarks import arithmetic, linking, reinforcement
from benchmarks.cells import Bench
from benchmarks.tables import rewritten
from textedit_gym.atomic import replacing
from textedit_gym.errors import InputError

ROOT = Path(__file__).parents[1]
RECORDS, PAGE = ROOT / "benchmarks" / "results" / "cells", ROOT / "docs" / "results.md"

TABLES = arithmetic.TABLES | reinforcement.TABLES | linking.TABLES
TASKS = arithmetic.TASKS + linking.TASKS

_PATH = click.Path(path_type=Path)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("name", type=click.Choice(list(TABLES)))
@click.option("--data", type=_PATH, help="The folder of the published sets, such as aes/.")
@click.option("--corpus", default=linking.CORPUS, help="The folder in there to translate.")
@click.option("--languages", multiple=True, default=linking.LANGUAGES, help="From, and into.")
@click.option("--seed", "seeds", type=click.IntRange(0), multiple=True, default=[0])
@click.option("--task", "tasks", type=click.Choice(TASKS, case_sensitive=False), multiple=True)
@click.option("--minutes", type=click.FloatRange(0, min_open=True), help="Another budget.")
@click.option("--preset", default=Bench.preset)
@click.option("--device", default=Bench.device)
@click.option("--threads", type=click.IntRange(1), default=Bench.threads)
@click.option("--records", type=_PATH, default=RECORDS, help="Each cell's JSON is kept here.")
@click.option("--runs", type=_PATH, default=ROOT / "runs", help="Each cell's run is kept here.")
@click.option("--page", type=_PATH, default=PAGE, help="The Markdown file to write into.")
def main(
    name: str,
    seeds: list[int],
    tasks: list[str],
    page: Path,
    corpus: str,
    languages: tuple[str, ...],
    **shared: Any,
) -> None:
    table, bench, seeds = TABLES[name], Bench(**shared), sorted(set(seeds))
    if name == "translation" and (corpus, languages) != (linking.CORPUS, linking.LANGUAGES):
        table, name = linking.translation(corpus, languages), f"{name}-{corpus}"
    try:
        for seed in seeds:
            for entry in table.entries:
                if entry.cell.task in (tasks or TASKS):
                    bench.measure(entry.cell, seed, entry.search)
    except InputError as error:
        raise click.ClickException(str(error)) from None
    markdown = table.markdown(bench, seeds)
    click.echo(markdown)
    text = page.read_text("utf-8") if page.exists() else ""
    with replacing(page) as file:
        file.write(rewritten(text, name, markdown).encode())
    table.plot(bench, seeds, page.with_name(f"{name}.png"))


if __name__ == "__main__":
    main()
