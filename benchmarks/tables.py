"""Tables of cells: their figures over several seeds, as Markdown and as a plot."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, stdev

from matplotlib.figure import Figure

from benchmarks.cells import Bench, Cell
from textedit_gym.atomic import replacing


@dataclass(frozen=True)
class Entry:
    cell: Cell
    metric: str = "equation"
    search: int = 1
    split: str = "test"
    paper: float | None = None

    def values(self, bench: Bench, seeds: Sequence[int]) -> list[float]:
        """One for each seed that has been measured."""
        records = filter(None, (bench.record(self.cell, seed) for seed in seeds))
        found = (
            record["test"].get(str(self.search)) if self.split == "test" else record[self.split]
            for record in records
        )
        name = self.metric if self.metric == "bleu" else f"{self.metric}_accuracy"
        return [scores[name] for scores in found if scores and name in scores]

    def text(self, bench: Bench, seeds: Sequence[int]) -> str:
        values = self.values(bench, seeds)
        ours = "not run"
        if len(values) == len(seeds):
            ours = f"{fmean(values):.2f}" + (f" ± {stdev(values):.2f}" if len(seeds) > 1 else "")
        return ours if self.paper is None else f"{ours} ({self.paper:.2f})"


Row = list[str | Entry]


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[Row]
    draw: Callable[["Table", Bench, Sequence[int], Figure], None] | None = None

    @property
    def entries(self) -> list[Entry]:
        return [entry for row in self.rows for entry in row if isinstance(entry, Entry)]

    def markdown(self, bench: Bench, seeds: Sequence[int]) -> str:
        rows = [[e if isinstance(e, str) else e.text(bench, seeds) for e in r] for r in self.rows]
        return f"{as_markdown([self.header, *rows])}\n\n{self._method(bench, seeds)}"

    def plot(self, bench: Bench, seeds: Sequence[int], path: Path) -> None:
        if self.draw is None:
            return
        figure = Figure(figsize=(6, 3.4), layout="constrained")
        self.draw(self, bench, seeds, figure)
        with replacing(path) as file:
            figure.savefig(file, format="png", dpi=110)

    def _method(self, bench: Bench, seeds: Sequence[int]) -> str:
        budgets = {f"{bench.budget(e.cell):g}" for e in self.entries if e.cell.minutes}
        minutes = ", ".join(sorted(budgets, key=float))
        where = f"{bench.threads} CPU thread" + "s" * (bench.threads > 1)
        return (
            f"Minutes of training for a cell: {minutes}, on "
            f"{where if bench.device == 'cpu' else bench.device}. "
            f"Preset: {bench.preset}. Seeds: {', '.join(map(str, seeds))}."
        )


def as_markdown(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the header."""
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


def rewritten(page: str, name: str, markdown: str) -> str:
    """The page with this text between `<!-- NAME -->` and `<!-- end -->`."""
    block = re.compile(rf"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    if not block.search(page):
        page += f"\n<!-- {name} -->\n<!-- end -->\n"
    return block.sub(lambda _: f"{markdown}\n", page, count=1)
