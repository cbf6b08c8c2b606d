import io
import json
import shutil

import pytest

from textedit_agents.cli import main
from textedit_agents.runs import Run

SOURCE, TARGET = "teh cat and um dog but tree road now", "the cat and dog, but tree road now."


@pytest.fixture
def textedit(capsysbinary, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        assert main([*map(str, arguments)]) == status
        out, err = capsysbinary.readouterr()
        return (err if status else out).decode()

    return run


def test_edit_keeps_every_byte_that_it_does_not_edit(textedit, tagger_run, tmp_path):
    layout = "\ufeff{0}\r\n\r\n \t\n  {0}  \n\n{0}\r{0}"
    (tmp_path / "in").write_bytes(layout.format(SOURCE).encode())
    for options in ([], ["--trace"], ["--edits-per-call", 1]):
        assert textedit("edit", tagger_run.folder, "in", *options) == layout.format(TARGET)
    assert textedit("edit", tagger_run.folder, "in", "--threshold", 1) == layout.format(SOURCE)


def test_edit_holds_only_a_batch_of_a_large_file(textedit, tagger_run, tmp_path, monkeypatch):
    sizes = []
    monkeypatch.setattr(Run, "edit", lambda _, texts, *rest: sizes.append(len(texts)) or texts)
    (tmp_path / "in").write_text(text := f"{'word ' * 20_000}\n" * 40)
    assert textedit("edit", tagger_run.folder, "in") == text
    assert max(sizes) == 5


def test_eval_scores_other_pairs_whole_and_counts_the_unreachable(textedit, tagger_run, tmp_path):
    own = json.loads(textedit("eval", tagger_run.folder, "--json"))
    assert (own["pairs"], own["f1"], own["unedited"]["f1"], own["unreachable"]) == (40, 100, 0, 0)
    rows = [
        (SOURCE, TARGET),
        (" ".join([SOURCE] * 30), " ".join([TARGET] * 30)),
        (SOURCE + " ", TARGET),
        (TARGET, TARGET + " Zoo"),
    ]
    (tmp_path / "other.csv").write_text("a;b\n" + "".join(f"{a};{b}\n" for a, b in rows))
    columns = ["--source-column", "a", "--target-column", "b"]
    other = json.loads(
        textedit(
            "eval", tagger_run.folder, "--data", "other.csv", *columns, "--json", "--score", "ter"
        )
    )
    assert (other["pairs"], other["sequence_accuracy"], other["unreachable"]) == (4, 75, 1)
    assert other["ter"] == round(100 / (33 * 8 + 1), 2)


def test_a_run_edits_without_its_data_and_knows_it_again(textedit, pairs_file, tmp_path):
    shutil.copy(pairs_file, "pairs.tsv")
    (tmp_path / "more.txt").write_text("More text, here.\n")
    train = ["train", "TextEdit-v0", "--extra", "more.txt", "--noise", "punctuation", "--epochs", 1]
    textedit(*train, "--data", "pairs.tsv", "--out", "run")
    scores = textedit("eval", "run")
    shutil.move("pairs.tsv", "moved.tsv")
    textedit(*train, "--data", "moved.tsv", "--out", "run")
    (tmp_path / "more.txt").unlink()
    assert "no longer at" in textedit("eval", "run", status=1)
    assert textedit("eval", "run", "--data", "moved.tsv") == scores
    assert len(Run("run").edit([SOURCE])) == 1


def test_aligned_files_and_contexts(textedit, tmp_path):
    for name, text in {"a.mt": "x {}", "a.pe": "x, {}", "a.src": "y {}"}.items():
        (tmp_path / name).write_text("".join(text.format(n) + "\n" for n in range(20)))
    data = ["TextEdit-v0", "--data", "a.src", "--data", "a.mt", "--data", "a.pe"]
    assert "x 3\tx, 3\ty 3\n" in "".join(
        textedit("pairs", *data, "--split", s) for s in ("train", "val", "test")
    )
    textedit("train", *data, "--epochs", 1, "--out", "run")
    assert textedit("edit", "run", "a.mt", "--context", "a.src").count("\n") == 20
    assert "--context FILE" in textedit("edit", "run", "a.mt", status=1)
    (tmp_path / "short").write_text("y\n")
    assert "a.mt, line 2" in textedit("edit", "run", "a.mt", "--context", "short", status=1)
    assert "a.src, line 2" in textedit("edit", "run", "short", "--context", "a.src", status=1)
    assert "cannot read a context" in textedit(
        "train", *data, "--agent", "pointer", "--out", "p", status=1
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--noise", "needs its kinds"),
        ("--noise typo", "noise must be"),
        ("--encoder bert", "--pretrained"),
        ("--design span", "general or the insert design"),
        ("--reward success", "only be cloned"),
        ("--agent pointer --pretrained bert", "takes no --pretrained"),
    ],
)
def test_options_that_do_not_apply_are_refused(textedit, pairs_file, options, cause):
    command = ["train", "TextEdit-v0", "--data", pairs_file, "--out", "run", *options.split()]
    assert cause in textedit(*command, status=1)


def test_a_bare_noise_may_stand_before_the_environment(textedit):
    textedit("train", "--noise", "aec-v0", "--num-pairs", 40, "--epochs", 1, "--out", "run")
    assert Run("run").manifest.settings.noise is True


def test_play_numbers_the_text_and_not_its_context(textedit, tmp_path, monkeypatch):
    (tmp_path / "a.tsv").write_text("source\ttarget\tcontext\na b\ta, b\tx y\n")
    monkeypatch.setattr("sys.stdin", io.StringIO("insert 1 _,\ndone\n"))
    shown = textedit("play", "TextEdit-v0", "--data", "a.tsv").splitlines()
    assert shown[1:3] == ["x y | a b", "      0 1"]
    assert "Right! The target was a, b" in shown
