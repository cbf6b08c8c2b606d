"""The tables on AOR, AES and AEC: the paper's, and the default agent's."""

from dataclasses import replace

from benchmarks import paper
from benchmarks.cells import Cell
from benchmarks.plots import over_search
from benchmarks.tables import Entry, Row, Table

TASKS = ("AOR", "AES", "AEC")

_AGENTS = {
    "End2end": "end2end --fresh",
    "Tagging": "tagging --fresh",
    "Recurrence": "recurrence --fresh",
    "Recurrence*": "ar",  # the authors' two implementations of one model are one here
    "AR": "ar",
    "AR*": "ar-star",
    "NAR": "nar",
    "NAR*": "d2",
    "Linear": "linear",
    "Decoder0": "decoder0",
    "Shared D2": "shared-d2",
}
_ABLATIONS = ("Linear", "Decoder0", "Shared D2")
_HEADINGS = [f"{task} {metric}" for task, metric in paper.COLUMNS]


def _cell(method: str, task: str, more: str = "") -> Cell:
    """The run for one of the paper's methods, such as `NAR* +TA`."""
    name, augmented, _ = method.partition(" +TA")
    options = f"--agent {_AGENTS[name]} {'' if augmented else '--no-augment'} {more}"
    minutes = 1.5 if task == "AES" else 1  # its texts are longer
    cell = Cell(task, " ".join(options.split()), minutes)
    if name in _ABLATIONS:
        return replace(cell, minutes=0.5, encoder=_cell(f"NAR*{augmented}", task))
    return cell


def _figures(method: str, figures: tuple[float | None, ...]) -> list[Entry]:
    columns = zip(paper.COLUMNS, figures, strict=True)
    return [Entry(_cell(method, task), metric, paper=figure) for (task, metric), figure in columns]


def _on_aes(method: str, more: str, figures: tuple[float | None, float | None]) -> Row:
    cell = _cell(method, "AES", more)
    return [Entry(cell, "token", paper=figures[0]), Entry(cell, "equation", paper=figures[1])]


def _label(method: str) -> str:
    return method.replace("*", r"\*")


def _main() -> Table:
    rows: list[Row] = []
    for method, figures in paper.MAIN.items():
        pairs = "fresh" if "--fresh" in _cell(method, "AOR").options else "fixed"
        rows.append([_label(method), pairs, *_figures(method, figures)])
    return Table(["Method", "Pairs", *_HEADINGS], rows)


def _long() -> Table:
    method = "NAR* +TA"
    entries = _figures(method, paper.MAIN[method])
    longer = (replace(entry, cell=replace(entry.cell, minutes=30)) for entry in entries)
    return Table(["Method", *_HEADINGS], [[_label(method), *longer]])


def _design() -> Table:
    rows: list[Row] = []
    for index, (order, methods) in enumerate(paper.DESIGNS.items()):
        more = f"--slot-order {order}" if index else ""
        rows += [[order, _label(m), *_on_aes(m, more, figures)] for m, figures in methods.items()]
    return Table(["Slot order", "Method", "Token", "Equation"], rows)


def _metric() -> Table:
    rows: list[Row] = []
    for metric in ("span", "levenshtein", "lcs"):
        more = "" if metric == "span" else f"--metric {metric}"
        for method in ("NAR*", "NAR* +TA"):
            figures = (None, None) if more else paper.DESIGNS["left,right,token"][method]
            rows.append([metric, _label(method), *_on_aes(method, more, figures)])
    return Table(["Edit metric", "Method", "Token", "Equation"], rows)


def _decoders() -> Table:
    rows: list[Row] = [[_label(m), *_figures(m, figures)] for m, figures in paper.DECODERS.items()]
    return Table(["Decoder", *_HEADINGS], rows)


def _default_cell(task: str, fresh: bool) -> Cell:
    """With the command's default budgets, except on AES, which is learnt within seconds."""
    return Cell(task, "--fresh" * fresh, 1 if task == "AES" else 15 if fresh else 5)


def _default() -> Table:
    def published(method: str) -> list[float | None]:
        columns = dict(zip(paper.COLUMNS, paper.MAIN[method], strict=True))
        return [columns[task, "equation"] for task in TASKS]

    def greedy(fresh: bool, method: str) -> Row:
        figures = zip(TASKS, published(method), strict=True)
        return [Entry(_default_cell(task, fresh), paper=figure) for task, figure in figures]

    rows: list[Row] = [
        ["fixed", *greedy(False, "NAR* +TA")],
        ["fresh", *greedy(True, "Recurrence")],
        ["fresh, search 32", *(Entry(_default_cell(task, True), search=32) for task in TASKS)],
        ["untrained, search 32", *(Entry(Cell(task, "", 0), search=32) for task in TASKS)],
    ]
    return Table(["Track", *TASKS], rows)


def _search() -> Table:
    widths = [2**power for power in range(8)]
    rows: list[Row] = [
        [task, *(Entry(_default_cell(task, True), search=width) for width in widths)]
        for task in TASKS
    ]
    return Table(["K", *map(str, widths)], rows, over_search)


def _imitation() -> Table:
    cloning, dagger = "--loss expert --rollouts none", "--loss expert --rollouts dagger"
    guided = "--rollouts guided"
    methods = [
        ("cloning with TA", cloning, 1, TASKS),
        ("DAgger", dagger, 1, TASKS),
        ("optimal loss with TA (default)", "", 1, TASKS),
        ("optimal loss, guided", guided, 1, TASKS),
        ("optimal loss, guided, no noise", f"{guided} --no-noise", 1, ("AEC",)),
        ("general design: cloning with TA", f"{cloning} --design general", 1, ("AOR",)),
        ("general design: DAgger", f"{dagger} --design general", 1, ("AOR",)),
        ("optimal loss with TA (default)", "", 5, ("AOR", "AEC")),
        ("optimal loss, guided", guided, 5, ("AOR", "AEC")),
        ("fresh: optimal loss with TA", "--fresh --rollouts none", 2, ("AOR",)),
        ("fresh: optimal loss, guided (default)", "--fresh", 2, ("AOR",)),
    ]
    columns = [(task, split) for task in TASKS for split in ("validation", "test")]
    rows: list[Row] = []
    for name, options, minutes, tasks in methods:
        cells = {task: Cell(task, options, minutes) for task in tasks}
        entries = (Entry(cells[t], split=split) if t in cells else "" for t, split in columns)
        rows.append([name, str(minutes), *entries])
    return Table(["Method", "Minutes", *(" ".join(column) for column in columns)], rows)


def _scale() -> Table:
    def entry(task: str, size: int, count: int) -> Entry:
        options = f"--fresh --integer-size {size} --num-integers {count}"
        return Entry(Cell(task, options, 0.5, published=False))

    settings = [(10, 5), (50, 5), (300, 5), (10, 9)]
    rows: list[Row] = [[str(n), str(k), *(entry(t, n, k) for t in TASKS)] for n, k in settings]
    return Table(["N", "L", *TASKS], rows)


TABLES = {
    "default": _default(),
    "search": _search(),
    "imitation": _imitation(),
    "scale": _scale(),
    "main": _main(),
    "long": _long(),
    "design": _design(),
    "metric": _metric(),
    "decoders": _decoders(),
}
