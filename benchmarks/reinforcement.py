"""The tables on learning from rewards."""

from benchmarks.cells import Cell
from benchmarks.plots import learning_curves
from benchmarks.tables import Entry, Row, Table

_CLONED = Cell("AOR", "", 5)
_SETTINGS = {
    "L = 3, N = 30": "--num-integers 3 --integer-size 30 --num-pairs 1200",
    "L = 4, N = 10": "--num-integers 4 --num-pairs 3000",
}
_REWARDS = ("success", "exact_match", "verifier", "shaping", "success+edit_cost", "success+shaping")


def _both(cell: Cell) -> Row:
    return [f"{cell.minutes:g}", Entry(cell, split="validation"), Entry(cell)]


def _fine_tuning() -> Table:
    rows: list[Row] = [["the cloned start", *_both(_CLONED)]]
    for algorithm, minutes in {"grpo": 20, "ppo": 10}.items():
        options = f"--algorithm {algorithm} --reward verifier --fresh"
        rows.append([algorithm, *_both(Cell("AOR", options, minutes, init=_CLONED))])
    return Table(["Algorithm", "Minutes", "Validation", "Test"], rows, learning_curves)


def _from_nothing() -> Table:
    methods = {
        "ppo, curriculum": "--algorithm ppo --curriculum",
        "ppo, shaping, general design": "--algorithm ppo --reward shaping --design general",
        "grpo, curriculum": "--algorithm grpo --curriculum",
    }
    rows: list[Row] = []
    for label, options in methods.items():
        budgets = zip(_SETTINGS.values(), (2, 5), strict=True)
        cells = (Cell("AOR", f"{options} {s}", m, published=False) for s, m in budgets)
        rows.append([label, *map(Entry, cells)])
    return Table(["Method", *_SETTINGS], rows)


def _rewards() -> Table:
    small = _SETTINGS["L = 4, N = 10"]
    rows: list[Row] = []
    for reward in _REWARDS:
        options = f"--algorithm grpo --reward {reward}"
        cells = (
            Cell("AOR", f"{options} --fresh", 1.5, init=Cell("AOR", "", 0.2)),
            Cell("AOR", f"{options} --design general {small}", 1.5, published=False),
        )
        rows.append([reward.replace("+", " + "), *map(Entry, cells)])
    return Table(["Reward", "from a brief clone", "from nothing"], rows, learning_curves)


TABLES = {"fine-tuning": _fine_tuning(), "from-nothing": _from_nothing(), "rewards": _rewards()}
