"""The learning curve."""

import math
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from textedit_gym.atomic import replacing


def plot_curve(path: Path, title: str, log: list[dict[str, Any]]) -> None:
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    figure.suptitle(title)
    training, scores = figure.subplots(1, 2)
    epochs = [row["epoch"] for row in log]
    cloned = any("loss" in row for row in log)
    name = "loss" if cloned else "reward"
    training.plot(epochs, [row.get(name, math.nan) for row in log], ".-", color="black")
    training.set(xlabel="epoch", ylabel=f"training {name}", yscale="log" if cloned else "linear")
    for metric in log[0]["validation"]:
        percentages = [100 * row["validation"][metric] for row in log]
        scores.plot(epochs, percentages, ".-", label=metric.replace("_", " "))
    scores.set(xlabel="epoch", ylabel="validation, %", ylim=(min(0, scores.dataLim.y0), 102))
    scores.legend()
    with replacing(path) as file:
        figure.savefig(file, format="png", dpi=110)
