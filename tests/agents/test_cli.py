import io
import json
import shlex
import subprocess
import sys

import pytest

from tests import oracles
from textedit_agents.cli import main
from textedit_gym.tasks import TASKS


@pytest.fixture
def textedit(capsys, monkeypatch, tmp_path, trained):
    """Run a command line in an empty folder, with RUN for a trained run."""
    monkeypatch.chdir(tmp_path)

    def run(command, typed=b"", fails=False):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed)))
        status = main([str(trained.folder) if w == "RUN" else w for w in shlex.split(command)])
        out, err = capsys.readouterr()
        assert bool(status) == fails, err
        return out, err

    return run


def test_pairs_prints_a_split_as_published(textedit, published):
    folder = published("AES-v0")
    sides = [(folder / f"val_{side}.txt").read_text().splitlines() for side in "xy"]
    out, _ = textedit(f"pairs AES-v0 --split val --data {shlex.quote(str(folder))}")
    assert out.splitlines() == ["\t".join(pair) for pair in zip(*sides, strict=True)]


def test_pairs_takes_the_environments_arguments(textedit):
    command = "pairs aor-v0 --integer-size 30 --num-integers 3 --num-pairs 100"
    fixed, fresh = (textedit(command + more)[0].splitlines() for more in ("", " --fresh"))
    assert len(fixed) == len(fresh) == 70
    assert fixed != fresh
    for source, target in (line.split("\t") for line in fixed + fresh):
        assert oracles.solves(target, source)
        assert len(source.split()) == 3


def test_demos_writes_one_trajectory_a_line(textedit, tmp_path):
    for side, text in {"x": "2 3 5", "y": "2+3=5"}.items():
        (tmp_path / f"train_{side}.txt").write_text(text)
    _, err = textedit("demos AOR-v0 --data . --augment --out demos.jsonl")
    assert err == "3 trajectories, 7 state-action pairs\n"
    written = (tmp_path / "demos.jsonl").read_text()
    assert json.loads(written.splitlines()[0]) == {
        "states": ["2 3 5", "2 + 3 5", "2 + 3 == 5"],
        "actions": [[1, 1], [3, 5], [0, 0]],
    }
    assert textedit("demos AOR-v0 --data . --augment --out -")[0] == written


def test_play_by_hand_with_a_hint(textedit):
    typed = b"hint\nfly\nreplace 0 40 5\nreplace 0 4 5\ndone\n"
    out, err = textedit("play AES-v0 --source (2+3)+4=9 --target 5+4=9", typed)
    assert out.splitlines()[1:4] == [
        "( 2 + 3 ) + 4 == 9",
        "0 1 2 3 4 5 6 7  8",
        "The expert says: replace 0 4 5",
    ]
    assert out.splitlines()[-3:] == [
        "[5] + 4 == 9",
        " 0  1 2 3  4",
        "Right! The target was 5 + 4 == 9",
    ]
    assert "an action is one of" in err
    assert "does not fit" in err


def test_play_goes_on_to_new_texts_and_says_when_a_target_is_lost(textedit):
    assert textedit("play AEC-v0 --seed 0", b"expert\n" * 20)[0].count("Right!") >= 5
    out, _ = textedit("play AOR-v0 --source '2 3 5' --target 2+3=5", b"insert 1 *\nhint\ndone\n")
    assert "done (the target is out of reach)\nWrong." in out


@pytest.mark.parametrize("agent", ["pointer", "d2"])
def test_train_then_eval_on_a_folder_that_later_moves_or_changes(textedit, tmp_path, agent):
    data = tmp_path / "data"
    data.mkdir()
    for split in ("train", "val", "test"):
        lines = textedit(f"pairs AOR-v0 --num-pairs 40 --split {split}")[0].splitlines()
        for index, side in enumerate("xy"):
            (data / f"{split}_{side}.txt").write_text(
                "\n".join(x.split("\t")[index] for x in lines)
            )
    out, err = textedit(f"train AOR-v0 --data data --agent {agent} --epochs 1 --out run")
    assert "validation equation accuracy" in out
    assert "100%" in err
    scores = textedit("eval run")[0]
    assert scores.startswith("AOR-v0, test split, 6 pairs\n")
    assert textedit("eval run --data data") == (scores, "")
    for side in "xy":
        (data / f"train_{side}.txt").write_text("4 == 4")
    assert "have changed" in textedit("eval run", fails=True)[1]
    data.rename(tmp_path / "moved")
    assert "no longer at" in textedit("eval run", fails=True)[1]
    out, err = textedit("eval run --data moved")
    assert out == scores
    assert "not this run's data" in err


@pytest.mark.parametrize("agent", ["pointer", "tagging"])
def test_train_counts_the_pairs_that_it_cannot_learn_from(textedit, tmp_path, agent):
    for split, sources in {"train": "2 2\n3 3 3", "val": "4 4\n5 5"}.items():
        (tmp_path / f"{split}_x.txt").write_text(sources)
        (tmp_path / f"{split}_y.txt").write_text("2=2\n3=3" if split == "train" else "4=4\n5=5")
    _, err = textedit(f"train AOR-v0 --data . --agent {agent} --epochs 1 --out run")
    assert err.startswith("left out 1 pairs whose target")


@pytest.mark.parametrize("search", ["", "--search 8"])
def test_eval_scores_what_edit_writes(textedit, search):
    setting = "--integer-size 10 --num-integers 3 --num-pairs 80"
    lines = textedit(f"pairs AES-v0 {setting} --split val")[0].splitlines()
    sources, targets = zip(*(line.split("\t") for line in lines), strict=True)
    outputs = textedit(f"edit RUN {search}", "\n".join(sources).encode())[0].splitlines()
    scores = json.loads(textedit(f"eval RUN --split val --json {search}")[0])
    right = sum(map(oracles.solves, outputs, targets))
    assert (scores["pairs"], scores["equation_accuracy"]) == (12, round(100 * right / 12, 2))


def test_edit_gives_one_line_for_each_however_it_was_typed(textedit, tmp_path):
    typed = b"\xef\xbb\xbf(2+3)+4=9\r\n\r\n 2 + 2 == ( 7-3 ) "
    (tmp_path / "sums.txt").write_bytes(typed)
    expected = "5 + 4 == 9\n\n2 + 2 == 4\n"
    assert textedit("edit RUN", typed) == textedit("edit RUN sums.txt") == (expected, "")
    out, err = textedit("edit RUN --trace", typed)
    assert (out, err) == textedit("edit RUN --trace --search 4", typed)
    assert out == expected
    assert err.splitlines()[:2] == ["  ( 2 + 3 ) + 4 == 9", "  [5] + 4 == 9"]


def test_edit_keeps_the_lines_before_a_bad_one(textedit):
    out, err = textedit("edit RUN", b"(2+3)+4=9\n" * 3000 + b"(200+3)=5\n2=2\n", fails=True)
    assert out == "5 + 4 == 9\n" * 3000
    assert err.startswith("textedit: standard input, line 3001: 200 is outside this task's numbers")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("fly", "No such command"),
        ("pairs", "Missing argument"),
        ("pairs XYZ-v0", "XYZ-v0"),
        ("pairs AES-v0 --colour", "No such option"),
        ("pairs AES-v0 --split dev", "dev"),
        ("pairs AES-v0 --split test --fresh", "fresh draws new training pairs"),
        ("pairs AES-v0 --data nowhere", "nowhere does not exist"),
        ("pairs AOR-v0 --num-pairs 100000", "only 82,342 equations exist"),
        ("pairs AOR-v0 --design span", "design must be"),
        ("demos AOR-v0 --out nowhere/demos.jsonl", "no folder nowhere"),
        ("demos AOR-v0 --out .", "Is a directory"),
        ("demos AOR-v0 --out x --cap 3", "needs --augment"),
        ("play AES-v0 --source 1+1=2 --target 2=2", "1 is outside"),
        ("play AES-v0 --source 2=2", "go together"),
        ("train AES-v0", "Missing option '--out'"),
        ("train AES-v0 --out x --minutes 0", "minutes must be"),
        ("train AES-v0 --out x --minutes nan", "minutes must be"),
        ("train AES-v0 --out x --epochs 0", "epochs must be"),
        ("train AES-v0 --out x --agent gpt", "agent must be"),
        ("train AES-v0 --out x --preset paper", "the preset of pointer"),
        ("train AES-v0 --out x --device cuda:99", "no device 'cuda:99'"),
        ("train AES-v0 --out x --num-pairs 3", "no val pairs"),
        ("train AES-v0 --out x --agent tagging --rollouts dagger", "all its edits at once"),
        ("train AES-v0 --out x --noise", "not token noise"),
        ("train AEC-v0 --out x --noise --fresh", "for fixed pairs"),
        ("train AES-v0 --out x --slot-order token,left,right", "slot by slot"),
        ("train AOR-v0 --out x --agent d2 --slot-order token,left", "position,token"),
        ("train AES-v0 --out x --agent d2 --slot-weights --loss optimal", "needs --loss expert"),
        ("train AES-v0 --out x --agent shared-d2", "name a d2 run"),
        ("train AES-v0 --out x --encoder RUN", "no encoder to freeze"),
        ("train AES-v0 --out x --agent linear --encoder RUN", "pointer, which has no encoder"),
        ("train AES-v0 --out x --agent linear --encoder nowhere", "nowhere does not exist"),
        ("eval RUN --search 0", "--search"),
        ("edit RUN --search 100000", "--search"),
        ("eval nowhere", "nowhere does not exist"),
        ("eval .", "has no run.json"),
        ("edit RUN nowhere.txt", "No such file"),
        ("edit RUN", "not UTF-8"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing_behind(textedit, tmp_path, command, cause):
    out, err = textedit(command, b"\xff\xfe", fails=True)
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err
    assert not list(tmp_path.iterdir())


def test_a_closed_pipe_ends_it_quietly():
    command = [sys.executable, "-m", "textedit_agents", "pairs", "AES-v0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"\t" in process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("algorithm", ["PPO", "grpo"])
def test_a_fine_tuned_run_is_an_ordinary_run(textedit, algorithm):
    command = f"train --init RUN --algorithm {algorithm} --reward verifier --epochs 1 --out tuned"
    assert "validation equation accuracy" in textedit(command)[0]
    assert json.loads(textedit("eval tuned --json")[0])["equation_accuracy"] > 80
    assert textedit("edit tuned", b"(2+3)+4=9")[0] == "5 + 4 == 9\n"
    assert "Missing argument 'ENV'" in textedit("train --out other", fails=True)[1]


def test_a_plug_in_brings_a_task_and_a_reward_to_every_command(textedit, tmp_path, registries):
    (tmp_path / "mine.py").write_text(
        "import itertools, textedit_gym, textedit_gym.rewards as rewards\n"
        "texts = [' '.join(words) for words in itertools.permutations('ABCDE', 3)]\n"
        "pairs = [(text, text + ' !') for text in texts]\n"
        "textedit_gym.register_task('Shout-v0', pairs, 'insert')\n"
        "rewards.register_reward('loud', lambda text: text.endswith('!'))\n"
    )
    assert "'Shout-v0' is not one of" in textedit("pairs Shout-v0", fails=True)[1]
    assert textedit("--plugin mine.py pairs shout-v0")[0].startswith("A B C\tA B C !\n")
    typed = b"insert 1 A\ndone\n"
    assert "Right!" in textedit("play Shout-v0 --source B --target 'B A'", typed)[0]
    assert "success rate 100" in textedit("train Shout-v0 --epochs 30 --out cloned")[0]
    textedit("train --init cloned --reward 'success + 0.01 * loud' --epochs 1 --out tuned")
    assert textedit("edit tuned", b"E Zo A")[0] == "E Zo A !\n"
    assert json.loads(textedit("eval tuned --split val --json")[0])["success_rate"] == 100
    del TASKS["Shout-v0"]
    assert "--plugin FILE" in textedit("edit tuned", fails=True)[1]
