"""Train and score the real-text tasks that have no record yet, and write their tables."""

import json
import platform
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

import click
import torch

from benchmarks.__main__ import PAGE, RECORDS, ROOT
from benchmarks.cells import Record, percent
from benchmarks.tables import as_markdown, rewritten
from textedit_agents.cli import textedit
from textedit_agents.models.text.tagger import Tagger
from textedit_agents.runs import Run
from textedit_agents.training.calibration import calibrate
from textedit_agents.training.loop import best_entry
from textedit_gym.atomic import replacing
from textedit_gym.errors import InputError
from textedit_gym.tasks.real.lexicon import TextPairs
from textedit_gym.text.texts import Pairs

TEXT_RECORDS = RECORDS.with_name("text")


class Benchmark(NamedTuple):
    options: str  # of `textedit train`, with DATA for the folder of the sets
    score: str
    encoder: str | None
    minutes: float
    published: str = ""


_WINDOWS = 40
_GRAMMAR = "--data DATA/jfleg --extra DATA/cweb --noise mistakes+endings+typos"
_ROBERTA = "FacebookAI/roberta-base"
BENCHMARKS = {
    "punctuation": Benchmark(
        "--data DATA/iwslt_punct", "f1", _ROBERTA, 35, "T-BRNN 64.4, BERT-base 77 to 81"
    ),
    "grammar": Benchmark(_GRAMMAR, "gleu", _ROBERTA, 20, "PIE 60.3"),
    "simplification": Benchmark(
        "--data DATA/asset", "sari", _ROBERTA, 10, "EditNTS 34.9, TST 43.2"
    ),
    "post-editing": Benchmark("--data DATA/mlqe_pe", "ter", "FacebookAI/xlm-roberta-base", 30),
    "punctuation-small": Benchmark("--data DATA/iwslt_punct", "f1", None, 3),
}


def measure(name: str, data: Path, runs: Path, device: str) -> Record:
    """A run that is already in `runs` is resumed, or only scored."""
    benchmark = BENCHMARKS[name]
    encoder = f" --pretrained {benchmark.encoder}" if benchmark.encoder else ""
    budget = f"--score {benchmark.score}{encoder} --minutes {benchmark.minutes:g}"
    command = f"train TextEdit-v0 {benchmark.options} {budget} --device {device}"
    arguments = [word.replace("DATA", str(data), 1) for word in command.split()]
    with redirect_stdout(sys.stderr):
        textedit.main([*arguments, "--out", str(runs / name)], standalone_mode=False)
    run = Run(runs / name, device)
    pairs, _, _, unreachable = run.exam("test")
    best, threads = best_entry(run.log), torch.get_num_threads()
    record = {
        "command": f"textedit {command}",
        "machine": f"{platform.machine()}, {threads} thread(s), torch {torch.__version__}",
        "epochs": round(run.log[-1]["epoch"], 2),
        "thresholds": [best["write_threshold"], best["delete_threshold"]],
        "validation": percent(best["validation"]),
        "pairs": len(pairs),
        "unreachable": unreachable,
        "unedited": percent(run.score_unedited(pairs)),
    }
    run.edit(["warm up"], contexts=[""] if run.agent.game.rules.context_length else None)
    record |= _timed(run, pairs)
    if name.startswith("punctuation"):
        record["one edit per call"] = _one_by_one(Run(run.folder, device, edits_per_call=1), pairs)
    return record


def _one_by_one(run: Run, test: Pairs) -> Record:
    """With thresholds of its own, from as much of validation as such slow play allows."""
    validation = run.pairs("val")
    assert isinstance(run.agent, Tagger) and isinstance(validation, TextPairs)
    calibrate(run.agent, validation.records[:_WINDOWS])
    return {"thresholds": [round(t, 3) for t in run.agent.thresholds.tolist()]} | _timed(run, test)


def _timed(run: Run, pairs: Pairs) -> Record:
    began = time.perf_counter()
    return {"test": percent(run.score(pairs)), "seconds": round(time.perf_counter() - began, 2)}


def tables(records: Path) -> dict[str, str]:
    scores = [
        ["Task", "Encoder", "Minutes", "Score", "Unedited", "Edited", "Out of reach", "Published"]
    ]
    calls = [["Task", "F1, several", "F1, one", "Seconds, several", "Seconds, one", "Ratio"]]
    for name, (_, score, encoder, minutes, published) in BENCHMARKS.items():
        if (path := records / f"{name}.json").exists():
            record = json.loads(path.read_bytes())
            figures = [f"{record[which][score]:.2f}" for which in ("unedited", "test")]
            lost = f"{record['unreachable']:,} of {record['pairs']:,}"
            model = (encoder or "small").rpartition("/")[2]
            scores.append([name, model, f"{minutes:g}", score.upper(), *figures, lost, published])
            if one := record.get("one edit per call"):
                both = (record["test"]["f1"], one["test"]["f1"], record["seconds"], one["seconds"])
                ratio = f"{one['seconds'] / record['seconds']:.1f}x"
                calls.append([name, *(f"{value:.2f}" for value in both), ratio])
    return {"text": as_markdown(scores), "edits-per-call": as_markdown(calls)}


_PATH = click.Path(path_type=Path)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("names", type=click.Choice(list(BENCHMARKS)), nargs=-1)
@click.option("--data", type=_PATH, default="data", help="Where `textedit download` put the sets.")
@click.option("--device", default="cpu")
@click.option("--threads", type=click.IntRange(1), default=1)
@click.option("--records", type=_PATH, default=TEXT_RECORDS, help="Each task's JSON is kept here.")
@click.option("--runs", type=_PATH, default=ROOT / "runs", help="Each task's run is kept here.")
@click.option("--page", type=_PATH, default=PAGE, help="The Markdown file to write into.")
def main(names: list[str], threads: int, records: Path, page: Path, **shared: Any) -> None:
    torch.set_num_threads(threads)
    records.mkdir(parents=True, exist_ok=True)
    for name in names or BENCHMARKS:
        if not (path := records / f"{name}.json").exists():
            try:
                record = measure(name, **shared)
            except InputError as error:
                raise click.ClickException(str(error)) from None
            with replacing(path) as file:
                file.write(json.dumps(record, indent=1).encode() + b"\n")
    text = page.read_text("utf-8") if page.exists() else ""
    for name, markdown in tables(records).items():
        click.echo(f"{markdown}\n")
        text = rewritten(text, name, markdown)
    with replacing(page) as file:
        file.write(text.encode())


if __name__ == "__main__":
    main()
