"""The tables of *Meaningful Learning*: linking, its sweeps, and the two augmentations."""

from collections.abc import Sequence

from benchmarks import linking_paper as paper
from benchmarks.cells import Cell
from benchmarks.plots import over_columns
from benchmarks.tables import Entry, Row, Table
from textedit_gym.data.links import LEVELS
from textedit_gym.tasks.scan import SCAN_SPLITS

TASKS = ("SCAN", "GEO", "ADV", "Geography", "Advising", "Translation")
CORPUS, LANGUAGES = "multi30k", ("en-de", "de-en", "en-fr", "fr-en")

_AGENTS = {"RNN": "rnn", "CNN": "cnn", "TFM": "transformer"}
_TRANSLATORS = {"LSTM": "rnn", "Transformer": "transformer", "Dynamic Conv.": "dynamic-conv"}
_MINUTES = {  # of the linker, and of the paper's models
    "SCAN": (2, 0.5),
    "GEO": (1, 0.5),
    "ADV": (3, 0.5),
    "Geography": (3, 0.5),
    "Advising": (4, 1),
}
_SAMPLE = 5000  # the test pairs that the paper's models are scored on
_BEAM = 5


def _cell(task: str, model: str, options: str) -> Cell:
    own, theirs = _MINUTES[task]
    published, folder = task != "SCAN", "text2sql"
    if model == "linker":
        return Cell(task, options, own, published, folder=folder)
    options = f"--agent {_AGENTS[model]} {options}"
    return Cell(task, options, theirs, published, folder=folder, sample=_SAMPLE)


def _linked(method: str, level: str = "standard") -> str:
    return f"--linking {method}" + f" --level {level}" * (level != "standard")


def _linking(method: str, figures: dict[tuple[str, str], Sequence[float]]) -> Table:
    levels = LEVELS if method == "inductive" else LEVELS[:2]
    columns = [(metric, level) for metric in ("sequence", "token") for level in levels]
    rows: list[Row] = []
    for task in TASKS[:3]:
        for model in ("linker", *_AGENTS):
            theirs = figures.get((task, model), [None] * len(columns))
            entries = [
                Entry(_cell(task, model, _linked(method, level)), metric, paper=figure)
                for (metric, level), figure in zip(columns, theirs, strict=True)
            ]
            unlinked = Entry(_cell(task, model, _linked("none")), "sequence")
            rows.append([task, model, unlinked, *entries])
    headings = (f"{metric}, {level}" for metric, level in columns)
    return Table(["Data", "Model", "sequence, no links", *headings], rows)


def _classic() -> Table:
    cells = (_cell("SCAN", "linker", f"--scan-split {name}") for name in SCAN_SPLITS)
    return Table(["Model", *SCAN_SPLITS], [["linker", *(Entry(c, "sequence") for c in cells)]])


def _sweep(option: str, values: Sequence[int], default: int) -> Table:
    """The default is the cell of the inductive table."""
    options = (_linked("inductive") + f" --{option} {n}" * (n != default) for n in values)
    row: Row = ["RNN", *(Entry(_cell("SCAN", "RNN", some), "sequence") for some in options)]
    return Table([option.replace("-", " "), *map(str, values)], [row], over_columns)


def _entities() -> Table:
    columns = [(task, metric) for task in TASKS[3:5] for metric in ("sequence", "token")]
    rows: list[Row] = []
    for model in ("linker", *_AGENTS):
        for entities in ("none", "train", "paper") if model == "linker" else ("none", "paper"):
            cells = {task: _cell(task, model, f"--entities {entities}") for task in TASKS[3:5]}
            theirs = paper.ENTITIES.get((model, entities), [None] * len(columns))
            entries = [
                Entry(cells[task], metric, paper=figure)
                for (task, metric), figure in zip(columns, theirs, strict=True)
            ]
            rows.append([model, entities, Entry(cells["Geography"], "execution"), *entries])
    headings = (f"{task} {metric}" for task, metric in columns)
    return Table(["Model", "Entities", "Geography execution", *headings], rows)


def translation(corpus: str = CORPUS, languages: Sequence[str] = LANGUAGES) -> Table:
    """`corpus` is a folder of aligned files that end in their language, as IWSLT's do."""
    rows: list[Row] = []
    for model, agent in ({"linker": "linker"} | _TRANSLATORS).items():
        for augmented in (False, True):
            row: Row = [model, "aligned" if augmented else "none"]
            for direction in languages:
                source, _, target = direction.partition("-")
                options = f"--agent {agent} --source-column {source} --target-column {target}"
                options += " --vocabulary-size 6000" + " --aligned" * augmented
                figure = paper.TRANSLATION.get((model, augmented), {}).get(direction)
                cell = Cell("Translation", options, 0.5, folder=corpus)
                row.append(Entry(cell, "bleu", _BEAM, paper=figure))
            rows.append(row)
    return Table(["Model", "Word pairs", *languages], rows)


TABLES = {
    "inductive": _linking("inductive", paper.INDUCTIVE),
    "deductive": _linking("deductive", paper.DEDUCTIVE),
    "scan-splits": _classic(),
    "primitives": _sweep("num-primitives", (1, 2, 3, 4), 4),
    "variants": _sweep("num-variants", (1, 2, 5, 10), 10),
    "samples": _sweep("samples-per-variant", (1, 2, 8, 32, 128), 1),
    "entities": _entities(),
    "translation": translation(),
}
