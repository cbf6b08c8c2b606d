"""Training writers, and using their runs."""

import io
import json
import sys
from itertools import product

import pytest
import torch

import textedit_gym
from textedit_agents.cli import main
from textedit_agents.models.writers.lexicon import learn_lexicon
from textedit_agents.models.writers.writer import Writer
from textedit_agents.runs import Run
from textedit_agents.settings import Settings
from textedit_agents.training import loop
from textedit_agents.training.cloning import Cloning, train
from textedit_gym import InputError
from textedit_gym.tasks import load_task

# A small language, with a phrase of two words among its primitives.
THINGS = {"red": "R", "blue": "B", "grey": "Y", "dark green": "G", "pink": "P"}
PAIRS = [
    (f"{one} {word} {other}", " ".join([THINGS[one], THINGS[other]][::step]))
    for one, other in product(THINGS, repeat=2)
    for word, step in {"then": 1, "after": -1}.items()
] + [(f"now {thing} twice", f"{code} {code}") for thing, code in THINGS.items()]
LINKS = [
    {"primitive": "red", "variants": ["rot", "very rouge"], "meaning": "R"},
    {"primitive": "dark green", "variants": ["vert"], "meaning": "G"},
]
for link in LINKS:
    link["prompt"] = "now [concept] twice"


def fit(folder, env="Translation-v0", arguments=(), **settings):
    arguments = {"data": PAIRS, "links": LINKS, "max_length": 4, "context_length": 6} | dict(
        arguments
    )
    return train(Settings(env, arguments, **settings), folder, quiet=True)


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    """A run of the linker, from files."""
    folder = tmp_path_factory.mktemp("linked")
    (folder / "pairs.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in PAIRS))
    (folder / "links.json").write_text(json.dumps(LINKS))
    files = f"--data {folder}/pairs.tsv --links {folder}/links.json --out {folder}/run"
    assert main(f"train Translation-v0 {files} --max-length 4 --epochs 60 --quiet".split()) == 0
    (folder / "links.json").unlink()
    return Run(folder / "run")


@pytest.mark.parametrize(
    ("linking", "level"),
    [*product(["inductive", "deductive"], ["standard", "difficult"]), ("none", "standard")],
)
def test_the_lexicon_finds_each_link_and_no_other(linking, level):
    task = load_task("Translation-v0", data=PAIRS, links=LINKS, linking=linking, level=level)
    lexicon = learn_lexicon(task.pairs("train"), task.game.vocabulary)
    expected = {
        v: link["primitive"] for link in LINKS for v in link["variants"] if linking != "none"
    }
    assert {a: b for a, b in lexicon["links"].items() if a != b} == expected
    assert lexicon["meanings"] == {thing: code for thing, code in THINGS.items() if code != "G"}


def test_the_linker_uses_a_variant_wherever_its_primitive_went(linked):
    assert linked.score(linked.pairs("test"))["sequence_accuracy"] == 1
    assert linked.edit(["very rouge after vert", ""], search=3) == ["G R", ""]


def test_without_link_samples_it_cannot(tmp_path):
    run = fit(tmp_path, arguments={"linking": "none"}, epochs=60)
    assert run.log[-1]["validation"]["sequence_accuracy"] == 1
    assert run.score(run.pairs("test", PAIRS))["sequence_accuracy"] < 0.5


def test_it_uses_a_word_that_it_only_met_alone(tmp_path):
    data = {"train": [pair for pair in PAIRS if "pink" not in pair[0]] + [("pink", "P")]}
    data |= {"val": data["train"], "test": [pair for pair in PAIRS if "pink" in pair[0]]}
    run = fit(tmp_path, arguments={"data": data, "links": None}, epochs=150)
    assert run.score(run.pairs("test", data))["sequence_accuracy"] > 0.9


def test_it_copies_entities_that_it_has_never_seen(tmp_path):
    pairs = [(f"call w{n} now", f'DIAL " w{n} "') for n in range(200)]
    run = fit(tmp_path, arguments={"data": pairs, "links": None, "tokens": "space"}, epochs=8)
    assert run.edit(["call zoë now", "call x9 now"]) == ['DIAL " zoë "', 'DIAL " x9 "']
    assert not run.agent.game.vocabulary.has_unseen


@pytest.mark.parametrize("agent", ["rnn", "cnn", "transformer", "dynamic-conv"])
def test_each_of_the_papers_writers_learns_prior_knowledge(agent, tmp_path):
    assert fit(tmp_path, agent=agent, epochs=80).log[-1]["validation"]["sequence_accuracy"] > 0.9


def test_a_task_of_ones_own_is_linked_and_staged(tmp_path, registries):
    textedit_gym.register_task("Colours-v0", PAIRS)
    settings = Settings("Colours-v0", {"links": LINKS}, "linker", epochs=60, staged=True)
    folder = train(settings, tmp_path, quiet=True).folder
    run = Run(folder)
    assert run.edit(["now vert twice"]) == ["G G"]
    assert len(run.pairs("test")) == 3 * 19


@pytest.mark.parametrize("budget", [{"epochs": 1}, {"epochs": 4}], ids=str)
def test_a_staged_run_meets_the_links_last_and_is_only_validated_then(
    budget, tmp_path, monkeypatch
):
    events, likelihoods, validate = [], Writer.likelihoods, Cloning.validate

    def watched(agent, states, *others):
        events.append("link" if (states == agent.game.vocabulary["rot"]).any() else "prior")
        return likelihoods(agent, states, *others)

    monkeypatch.setattr(Writer, "likelihoods", watched)
    monkeypatch.setattr(Cloning, "validate", lambda *a: events.append("validation") or validate(*a))
    fit(tmp_path, agent="rnn", staged=True, **budget)
    assert events[0] == "prior"
    assert "validation" not in events[: events.index("link")]
    # An epoch is one batch.
    assert events.count("prior") == max(1, budget["epochs"] // 2)


@pytest.mark.parametrize("stop", [3, 9])
def test_a_stopped_run_ends_with_the_same_weights_on_two_threads(stop, tmp_path, monkeypatch):
    threads, step = torch.get_num_threads(), Cloning.step
    torch.set_num_threads(2)

    def stopping(learner, progress, rate):
        if progress.steps == stop:
            raise KeyboardInterrupt
        return step(learner, progress, rate)

    try:
        whole = fit(tmp_path / "whole", epochs=6, staged=True)
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(loop, "CHECKPOINT_SECONDS", 0)
            patch.setattr(Cloning, "step", stopping)
            fit(tmp_path / "parts", epochs=6, staged=True)
        assert fit(tmp_path / "parts", epochs=6, staged=True).digest() == whole.digest()
    finally:
        torch.set_num_threads(threads)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"agent": "pointer"}, "try --agent linker"),
        ({"agent": "tagger"}, "try --agent linker"),
        ({"staged": True, "arguments": {"links": None}}, "needs link samples"),
    ],
    ids=str,
)
def test_what_cannot_be_trained_is_refused_before_a_folder_is_made(settings, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        fit(tmp_path / "run", **settings)
    assert not (tmp_path / "run").exists()


def test_edit_writes_a_line_for_each_and_names_one_that_is_too_long(linked, monkeypatch, capsys):
    typed = "\ufeffrot then blue\r\n\r\n vert  after red\n" + "red " * 99
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
    assert main(["edit", str(linked.folder), "--trace"]) == 1
    out, err = capsys.readouterr()
    assert out == "R B\n\nR G\n"
    assert "rot then blue | R" in err
    assert "line 4: the text has 99 tokens, but the context length is 64" in err
    with pytest.raises(InputError, match="source 2 has 99 tokens"):
        linked.edit(["red", "red " * 99])


def test_eval_scores_other_pairs_as_they_are(linked, tmp_path, capsys):
    pairs = ["rot then blue,R B", "red after blue,B R B R B R", "grey then red,Y Q"]
    (tmp_path / "other.csv").write_text("\n".join(pairs))
    assert main(["eval", str(linked.folder), "--data", str(tmp_path / "other.csv"), "--json"]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert (scores["pairs"], scores["unreachable"], scores["sequence_accuracy"]) == (3, 1, 33.33)
    assert scores["token_accuracy"] == pytest.approx(100 * (1 + 2 / 6 + 1 / 2) / 3, abs=0.01)


def test_a_run_on_sql_stands_without_its_data(questions, tmp_path):
    (data := tmp_path / "geography.json").write_bytes((questions / "geography.json").read_bytes())
    run = train(Settings("GEO-v0", {"data": data}, epochs=40), tmp_path / "run", quiet=True)
    data.unlink()
    [query] = Run(run.folder).edit(["give the length of snake rivier"])
    assert query == "SELECT T.RIVER_NAME_FACT FROM T WHERE T.NAME = RIVER_NAME ;"
    assert run.exam("test", questions).own


def test_pairs_prints_the_command_as_the_source(capsys):
    assert main(["pairs", "scan-v0", "--scan-split", "add-jump"]) == 0
    assert capsys.readouterr().out.splitlines().count("jump\tI_JUMP") == 1467
