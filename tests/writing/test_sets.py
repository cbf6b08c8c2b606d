"""SCAN, GEO, ADV, Geography, Advising and Multi30k, against what was published of them."""

import hashlib
import json
import re
import shutil
from collections import Counter
from functools import cache
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

from tests.oracles import follow_expert
from textedit_gym import InputError
from textedit_gym.data import downloads
from textedit_gym.demos import demonstrate
from textedit_gym.tasks import load_task
from textedit_gym.tasks.scan import SCAN_SPLITS

SETTINGS = [
    ("inductive", "standard"),
    ("inductive", "difficult"),
    ("inductive", "challenging"),
    ("deductive", "standard"),
    ("deductive", "difficult"),
]
VARIANT = re.compile(r"_\d")


def rows(task, split):
    return task.game.rows(task.published(split))


def scan_file(path):
    return [tuple(line[4:].split(" OUT: ")) for line in path.read_text().splitlines()]


@pytest.mark.parametrize("name", SCAN_SPLITS)
def test_a_generated_split_of_scan_is_the_published_one(name, shared):
    task, both = load_task("SCAN-v0", scan_split=name), ("train", "test")
    ours, about = [rows(task, split) for split in both], SCAN_SPLITS[name]
    theirs = [scan_file(shared / "scan" / about.folder / about.file(split)) for split in both]
    assert [*map(len, ours)] == [*map(len, theirs)]
    if name == "simple":
        assert Counter(ours[0] + ours[1]) == Counter(theirs[0] + theirs[1])
    else:
        assert [*map(Counter, ours)] == [*map(Counter, theirs)]
    from_files = load_task("SCAN-v0", data=shared / "scan", scan_split=name)
    assert [rows(from_files, split) for split in both] == theirs


@pytest.mark.parametrize("name", SCAN_SPLITS)
def test_validation_on_scan_is_held_out_and_leaves_the_bare_primitive(name):
    task = load_task("SCAN-v0", scan_split=name)
    train, val, test = (set(task.game.rows(task.pairs(s))) for s in ("train", "val", "test"))
    assert len(val) > 1000
    assert len(train | val | test) == len(train) + len(val) + len(test)
    if name.startswith("add_"):
        assert name[4:].replace("_", " ") in dict(train)


def test_the_drawn_sets_never_change_since_runs_are_scored_on_them(questions):
    def digest(env_id, **arguments):
        return hashlib.sha256(repr(rows(load_task(env_id, **arguments), "test")).encode())

    assert digest("SCAN-v0").hexdigest()[:12] == "cc7627e68897"
    assert digest("ADV-v0", data=questions, num_variants=2).hexdigest()[:12] == "c12ab6526166"


@cache
def scan_prior():
    return dict(rows(load_task("SCAN-v0", linking="none"), "train"))


@pytest.mark.parametrize(
    ("setting", "size"), [*zip(SETTINGS, (20946, 20942, 20928, 20950, 20946), strict=True)], ids=str
)
def test_scan_is_linked_as_in_the_paper(setting, size):
    task = load_task("SCAN-v0", linking=setting[0], level=setting[1])
    train, prior = dict(rows(task, "train")), scan_prior()
    assert (len(train), len(prior), len(task.pairs("test"))) == (size, 20906, 308240)
    shown = {"inductive": ("jump_3 twice", "I_JUMP I_JUMP"), "deductive": ("jump_3", "I_JUMP")}
    assert [pair for pair in train.items() if "jump_3" in pair[0]] == [shown[setting[0]]]
    assert ("jump" in train) == (setting == ("deductive", "standard"))
    gone = {
        ("inductive", "difficult"): {f"{verb} twice" for verb in ("jump", "look", "run", "walk")},
        ("inductive", "challenging"): {command for command in prior if len(command.split()) == 2},
    }
    assert prior.keys() - train.keys() == gone.get(setting, set())


def test_scans_linking_test_has_one_variant_wherever_its_verb_was():
    records = load_task("SCAN-v0", linking="inductive").pairs("test").records
    assert len({record.source for record in records}) == 308240
    for command, (actions,), *_ in records[::37]:
        [variant] = {word for word in command.split() if "_" in word}
        assert variant[:-2] not in command.split()
        assert scan_prior()[VARIANT.sub("", command)] == actions


@pytest.mark.parametrize(
    ("setting", "geo", "adv"),
    [*zip(SETTINGS, (724, 720, 711, 728, 724), (6038, 6034, 5969, 6040, 6036), strict=True)],
    ids=str,
)
def test_geo_and_adv_come_near_the_papers_sizes(setting, geo, adv, text2sql):
    def sizes(env_id):
        task = load_task(env_id, data=text2sql, linking=setting[0], level=setting[1])
        return [len(task.published(split)) for split in ("train", "test")]

    assert sizes("GEO-v0") == [geo - 1, 21350 + 1]
    assert sizes("ADV-v0") == pytest.approx([adv, 107614], rel=0.01)


@pytest.mark.parametrize(
    ("env_id", "question", "ending"),
    [
        ("GEO-v0", "what is the population of houston city kansas", "STATE_NAME = STATE_NAME ;"),
        ("ADV-v0", "can undergrads take 171 ?", '= " EECS " AND COURSEalias0.NUMBER = NUMBER ;'),
    ],
)
def test_the_control_has_the_same_test_and_no_variant(env_id, question, ending, text2sql):
    linked, control = (load_task(env_id, data=text2sql, linking=m) for m in (None, "none"))
    assert linked.pairs("test").records == control.pairs("test").records
    test = {record.source: record.targets[0] for record in control.pairs("test").records}
    assert test[question].endswith(ending)
    assert test.keys().isdisjoint(dict(rows(control, "train")))


@pytest.mark.parametrize(
    ("env_id", "sizes", "test_only"),
    [("Geography-v0", (598, 701, 279), 15), ("Advising-v0", (3814, 5660, 573), 147)],
)
def test_entities_come_from_the_test_split_only_on_request(env_id, sizes, test_only, text2sql):
    plain, ours, papers = (
        load_task(env_id, data=text2sql, entities=entities) for entities in (None, "train", "paper")
    )
    assert (len(rows(plain, "train")), len(rows(papers, "train")), len(rows(ours, "test"))) == sizes
    assert len(rows(ours, "train")) == sizes[1] - test_only
    played = ours.game.rows(ours.pairs("train"))
    asked = " ".join(question for question, query in played if question != query)
    assert all(question in asked for question, query in played if question == query)


@pytest.mark.parametrize(
    "env_id", ["SCAN-v0", "GEO-v0", "ADV-v0", "Geography-v0", "Advising-v0", "Translation-v0"]
)
@pytest.mark.parametrize("split", ["train", "test"])
def test_the_expert_writes_every_target_that_can_be_written(env_id, split, shared):
    arguments = {
        "SCAN-v0": {"scan_split": "add_jump"},
        "Translation-v0": {
            "data": shared / "multi30k",
            "source_column": "de",
            "target_column": "en",
        },
    }.get(env_id, {"data": shared / "text2sql"})
    task = load_task(env_id, **arguments)
    game, pairs = task.game, task.pairs(split)
    writable = set(game.vocabulary.tokens[: game.rules.writable])
    reachable = [
        target
        for source, (target,), *_ in pairs.records
        if writable.union(game.tokenize(source)).issuperset(game.tokenize(target))
    ]
    assert task.unreachable(pairs) == len(pairs) - len(reachable)
    some = pairs.take(slice(None, None, 1 + len(pairs) // 2000))
    made = demonstrate(game, some)
    finals = made.texts(0, made.num_trajectories).take(made.offsets[1:] - 1)
    assert {*map(game.decode, finals.lists())} <= {
        game.decode(game.encode(t)) for t in {*reachable}
    }
    assert made.num_trajectories == len(some) - task.unreachable(some) > 0


def test_a_question_is_filled_in_and_an_unseen_entity_can_be_copied(questions):
    task = load_task("Geography-v0", data=questions / "geography.json")
    assert [len(task.pairs(split)) for split in ("train", "val", "test")] == [40, 40, 40]
    question, query = rows(task, "test")[0]
    assert question == "how many people in o'fallon"
    env = gym.make("Geography-v0", data=questions)
    observation, _ = env.reset(options={"source": question, "target": query})
    assert (env.text, np.count_nonzero(observation)) == ("", 5)
    assert follow_expert(env)[1]
    assert env.text == """SELECT T.CITY_NAME_FACT FROM T WHERE T.NAME = " o'fallon " ;"""


def test_without_data_the_files_are_downloaded_once(questions, tmp_path, monkeypatch):
    questions = Path(shutil.copy(questions / "geography.json", tmp_path))
    checksum = hashlib.sha256(questions.read_bytes()).hexdigest()
    about = {
        "repository": ".",
        "commit": ".",
        "files": {questions.name: [questions.name, checksum]},
    }
    monkeypatch.setitem(downloads.SETS, "text2sql", about)
    monkeypatch.setattr(downloads, "ORIGIN", tmp_path.as_uri())
    monkeypatch.setattr("textedit_gym.data.text2sql.user_cache_path", lambda _: tmp_path / "cache")
    first = rows(load_task("Geography-v0"), "train")
    questions.unlink()
    assert rows(load_task("Geography-v0"), "train") == first
    (tmp_path / "cache" / "text2sql" / questions.name).unlink()
    with pytest.raises(InputError, match=r"cannot download .* name the folder that has geography"):
        load_task("Geography-v0")


@pytest.mark.parametrize("content", ["", "[]", "{}", "[1]", '[{"sql": []}]', "[" * 10**5, "a\tb"])
def test_another_file_is_refused(content, tmp_path):
    (tmp_path / "advising.json").write_text(content)
    with pytest.raises(InputError, match="not a file of text2sql-data"):
        load_task("Advising-v0", data=tmp_path)


def test_templates_with_too_many_fillings_are_refused_before_they_are_filled(tmp_path):
    names = [f"thing{index}" for index in range(9)]
    values = [{name: f"{name}-{n}".replace("thing", "") for name in names} for n in range(9)]
    sentences = [{"text": " ".join(names), "variables": v, "question-split": ""} for v in values]
    entry = {"sql": ["SELECT ;"], "variables": [], "sentences": sentences}
    (tmp_path / "geography.json").write_text(json.dumps([entry]))
    with pytest.raises(InputError, match=f"make {81**9:,} pairs, but the limit"):
        load_task("GEO-v0", data=tmp_path)


def test_a_folder_with_two_of_scans_splits_needs_one_named(shared):
    folder = shared / "scan" / "add_prim_split"
    with pytest.raises(InputError, match="add_jump and add_turn_left; name one as scan_split"):
        load_task("SCAN-v0", data=folder)
    assert len(load_task("SCAN-v0", data=folder, scan_split="add_turn_left").pairs("test")) == 1208


def test_scans_own_format_is_read_as_users_save_it(tmp_path):
    text = "Commands\r\n\r\nin: jump twice  out: J J\r\nIN: walk OUT: W\r\n\r\n"
    (tmp_path / "train.txt").write_text(text, "utf-8-sig", newline="")
    assert rows(load_task("SCAN-v0", data=tmp_path), "train") == [
        ("jump twice", "J J"),
        ("walk", "W"),
    ]
    (tmp_path / "train.txt").write_text(text + "IN: run\n")
    with pytest.raises(InputError, match="line 6: this is not of the form"):
        load_task("SCAN-v0", data=tmp_path)
