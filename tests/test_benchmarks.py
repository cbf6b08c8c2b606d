import json
import shlex
import statistics
from itertools import product

import pytest
from click.testing import CliRunner

from benchmarks import text
from benchmarks.__main__ import PAGE, RECORDS, TABLES, main
from benchmarks.cells import Bench, Cell
from benchmarks.plots import over_search
from benchmarks.tables import Entry, Table, rewritten
from textedit_agents.runs import Run
from textedit_agents.training import cloning


@pytest.mark.parametrize("name", TABLES)
def test_the_manual_shows_the_kept_records(name, tmp_path):
    markdown, page = TABLES[name].markdown(Bench(RECORDS, tmp_path), [0]), PAGE.read_text("utf-8")
    assert "not run" not in markdown
    assert rewritten(page, name, markdown) == page


def test_a_table_is_measured_once_over_its_seeds_and_written_into_the_page(tmp_path, monkeypatch):
    cell = Cell("AEC", "--agent nar --num-pairs 60 --epochs 1", 1, published=False)
    table = Table(["K", "1", "2"], [["NAR", Entry(cell, "token", paper=5), Entry(cell, search=2)]])
    monkeypatch.setitem(TABLES, "search", Table(table.header, table.rows, over_search))
    monkeypatch.setattr("torch.set_num_threads", lambda _: None)
    monkeypatch.chdir(tmp_path)
    page = tmp_path / "page.md"
    page.write_text("before\n<!-- search -->\nold\n<!-- end -->\nafter\n")

    def measure(seeds):
        arguments = shlex.split(f"search --records records --runs runs --page page.md {seeds}")
        assert CliRunner().invoke(main, arguments, catch_exceptions=False).exit_code == 0
        return page.read_text().splitlines()

    measure("--seed 3")
    lines = measure("--seed 3 --seed 4")
    runs = [Run(folder) for folder in sorted(tmp_path.glob("runs/*"))]
    assert [run.manifest.settings.seed for run in runs] == [3, 4]
    scores = [round(100 * run.score(run.pairs("test"))["token_accuracy"], 2) for run in runs]
    mean, spread = statistics.fmean(scores), statistics.stdev(scores)
    assert lines[4].startswith(f"| NAR | {mean:.2f} ± {spread:.2f} (5.00) |")
    assert (lines[0], lines[-1], "old" in lines) == ("before", "after", False)
    assert (tmp_path / "search.png").exists()
    kept = [json.loads(path.read_text()) for path in tmp_path.glob("records/*")]
    assert [list(record["test"]) for record in kept] == [["1", "2"]] * 2

    monkeypatch.setattr(cloning, "train", None)
    assert measure("--seed 4 --seed 3") == lines


def test_translation_is_measured_on_another_corpus_into_a_table_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setattr("benchmarks.linking._TRANSLATORS", {})
    monkeypatch.setattr("torch.set_num_threads", lambda _: None)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "talks").mkdir()
    for split, language in product(("train", "valid", "test"), ("de", "en")):
        lines = (f"{language} {n % 3} {split}\n" for n in range(9))
        (tmp_path / "talks" / f"{split}.{language}").write_text("".join(lines))
    options = "--data . --corpus talks --languages de-en --minutes 0.002 --records . --runs runs"
    result = CliRunner().invoke(main, f"translation {options} --page p.md", catch_exceptions=False)
    assert result.exit_code == 0
    plain, aligned = (Run(folder) for folder in sorted(tmp_path.glob("runs/*"), reverse=True))
    assert [run.manifest.settings.arguments["aligned"] for run in (plain, aligned)] == [False, True]
    bleu = 100 * plain.score(plain.pairs("test"), 5)["bleu"]
    page = (tmp_path / "p.md").read_text()
    assert "<!-- translation-talks -->\n| Model | Word pairs | de-en |" in page
    assert f"| linker | none | {bleu:.2f} |" in page


def test_filling_an_empty_block_leaves_the_rest_of_the_page():
    rest = "<!-- end -->\nprose\n<!-- b -->\n<!-- end -->\n"
    assert rewritten(f"<!-- a -->\n{rest}", "a", "table") == f"<!-- a -->\ntable\n{rest}"


def test_the_manual_shows_the_kept_records_of_real_text():
    page, tables = PAGE.read_text("utf-8"), text.tables(text.TEXT_RECORDS)
    assert len(tables["text"].splitlines()) == 2 + len(text.BENCHMARKS)
    for name, markdown in tables.items():
        assert rewritten(page, name, markdown) == page


def test_a_task_on_real_text_is_trained_scored_and_written_into_the_page(tmp_path, monkeypatch):
    small = text.Benchmark("--data DATA/a.tsv --epochs 3", "f1", None, 1)
    monkeypatch.setattr(text, "BENCHMARKS", {"punctuation": small})
    monkeypatch.setattr("torch.set_num_threads", lambda _: None)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.tsv").write_text("".join(f"a {n}\ta, {n}.\n" for n in range(50)))
    options = "--data . --records records --runs runs --page page.md"
    assert CliRunner().invoke(text.main, options, catch_exceptions=False).exit_code == 0
    run = Run("runs/punctuation")
    f1 = 100 * run.score(run.pairs("test"))["f1"]
    page = (tmp_path / "page.md").read_text()
    assert f"| punctuation | small | 1 | F1 | 0.00 | {f1:.2f} | 0 of 5 |" in page
    assert f"| punctuation | {f1:.2f} |" in page
