"""Tables as pictures."""

from collections.abc import Sequence
from math import nan
from statistics import fmean

from matplotlib.figure import Figure

from benchmarks.cells import Bench
from benchmarks.tables import Entry, Table


def over_search(table: Table, bench: Bench, seeds: Sequence[int], figure: Figure) -> None:
    """Each row as a line over the search's width."""
    axes = figure.subplots()
    for label, *entries in table.rows:
        found = {e.search: e.values(bench, seeds) for e in entries if isinstance(e, Entry)}
        means = {search: fmean(values) for search, values in found.items() if values}
        axes.plot(list(means), list(means.values()), ".-", label=label)
    widths = sorted({entry.search for entry in table.entries})
    axes.set_xscale("log", base=2)
    axes.set_xticks(widths, map(str, widths))
    axes.set(xlabel="beam width K", ylabel="equation accuracy, %")
    axes.grid(alpha=0.3)
    axes.legend()


def over_columns(table: Table, bench: Bench, seeds: Sequence[int], figure: Figure) -> None:
    """Each row as a line over the numbers that head the columns."""
    axes, headings = figure.subplots(), table.header[1:]
    for label, *entries in table.rows:
        found = (e.values(bench, seeds) for e in entries if isinstance(e, Entry))
        axes.plot(headings, [fmean(values or [nan]) for values in found], ".-", label=label)
    axes.set(xlabel=table.header[0], ylabel="sequence accuracy, %", ylim=(-2, 102))
    axes.grid(alpha=0.3)
    axes.legend()


def learning_curves(table: Table, bench: Bench, seeds: Sequence[int], figure: Figure) -> None:
    """A panel for each column of test scores, with each row's validation curve of each seed."""
    columns = [i for i, e in enumerate(table.rows[0]) if isinstance(e, Entry) and e.split == "test"]
    figure.set_figwidth(2.5 + 3.5 * len(columns))
    panels = figure.subplots(1, len(columns), squeeze=False)[0]
    for axes, column in zip(panels, columns, strict=True):
        for index, row in enumerate(table.rows):
            entry = row[column]
            assert isinstance(entry, Entry)
            for seed in seeds:
                if curve := (bench.record(entry.cell, seed) or {}).get("curve"):
                    label = row[0] if seed == seeds[0] and axes is panels[0] else None
                    axes.plot(curve["minutes"], curve["accuracy"], color=f"C{index}", label=label)
        title = table.header[column] if len(columns) > 1 else ""
        axes.set(title=title, xlabel="minutes", ylabel="validation equation accuracy, %")
        axes.grid(alpha=0.3)
    figure.legend(loc="outside right upper")
