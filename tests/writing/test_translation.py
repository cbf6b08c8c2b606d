"""Translation-v0, its word pairs, and the scores of what is written."""

import sqlite3
from contextlib import closing

import gymnasium as gym
import numpy as np
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

from textedit_gym import InputError
from textedit_gym.data import alignment
from textedit_gym.metrics import token_overlap
from textedit_gym.scores.execution import execution_accuracy
from textedit_gym.scores.ngrams import bleu
from textedit_gym.tasks import load_task

WORDS = {"hund": "dog", "katze": "cat", "maus": "mouse", "vogel": "bird"}
DATA = {
    "train": [
        (f"der {a} sieht {b}.", f"the {WORDS[a]} sees {WORDS[b]}.") for a in WORDS for b in WORDS
    ]
    + [(f"der {word}", f"the {WORDS[word]}") for word in WORDS],
    "val": [("ein fisch", "a fish")],
    "test": [("wal", "whale"), ("ein wal", "a whale"), ("ein wal", "one whale")],
}


def added(**arguments):
    task = load_task("Translation-v0", data=DATA, **arguments)
    return task.game.rows(task.pairs("train"))[len(DATA["train"]) :]


def test_words_are_aligned_from_the_train_split_alone():
    assert dict(added(aligned=True)) == WORDS | {"der": "the", "sieht": "sees"}
    assert added() == []


@pytest.mark.parametrize(
    "content",
    [
        "esel donkey\nkuh  cow\r\n\nwal whale\n",
        "esel\tdonkey\nkuh\tcow\n",
        "\ufeffSource,Target\r\nesel,donkey\r\nkuh,cow\r\n",
    ],
)
def test_a_dictionary_adds_its_pairs_but_no_held_out_one(content, tmp_path):
    (tmp_path / "words.txt").write_text(content, "utf-8", newline="")
    assert added(dictionary=tmp_path / "words.txt") == [("esel", "donkey"), ("kuh", "cow")]


def test_an_ambiguous_dictionary_is_refused(tmp_path):
    (tmp_path / "words.txt").write_text("esel donkey\neis ice cream\n")
    with pytest.raises(InputError, match="line 2: this is not two words"):
        added(dictionary=tmp_path / "words.txt")


def test_files_are_found_by_their_language(tmp_path):
    for name, split in {
        "train.tags.de-en": "train",
        "valid": "val",
        "test_2016.tok": "test",
    }.items():
        for side, language in enumerate(("de", "en")):
            (tmp_path / f"{name}.{language}").write_text("\n".join(p[side] for p in DATA[split]))
    task = load_task("Translation-v0", data=tmp_path, source_column="en", target_column="DE")
    assert task.game.rows(task.pairs("val")) == [("a fish", "ein fisch")]
    with pytest.raises(InputError, match="--source-column"):
        load_task("Translation-v0", data=tmp_path)


def test_a_limited_vocabulary_keeps_the_commonest_tokens_of_both_sides():
    task = load_task("Translation-v0", data=DATA, vocabulary_size=5)
    assert {*task.game.vocabulary.tokens} == {"_.", "the", "sees", "der", "sieht"}
    assert task.unreachable(task.pairs("train")) == len(DATA["train"])


def test_the_judge_takes_any_reference_of_the_same_source():
    env = gym.make("Translation-v0", data=DATA, split="test", vocabulary=["a", "one", "whale"])
    for text, is_right in {"one whale": True, "whale": False}.items():
        env.reset(options={"source": "ein wal", "target": "a whale"})
        for place, word in enumerate(text.split()):
            env.step([1, place, env.vocabulary[word]])
        assert env.step(np.zeros(3, int))[4]["is_success"] == is_right


rows = st.lists(st.integers(0, 5), max_size=4)


@given(st.lists(st.tuples(rows, rows, st.integers(1, 3)), min_size=1, max_size=8), st.booleans())
def test_associations_are_those_of_plain_counting(pairs, in_blocks):
    def weight(left=None, right=None):
        return sum(w for a, b, w in pairs if left in [None, *a] and right in [None, *b])

    expected = {
        (a, b, weight(a, b), weight(a), weight(right=b))
        for a in range(6)
        for b in range(6)
        if 4 * weight(a, b) >= weight(a) + weight(right=b) and weight(a, b)
    }
    lefts, rights, weights = zip(*pairs, strict=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(alignment, "_CELLS", 3 if in_blocks else 10**6)
        assert {*alignment.associations(lefts, rights, np.array(weights, float), 0.5)} == expected


def test_token_accuracy_is_over_the_longer_text():
    assert [token_overlap(a, b) for a, b in [("abcd", "ab"), ("a", "ab"), ("", "")]] == [
        0.5,
        0.5,
        1,
    ]


def test_bleu_is_sacrebleus_with_any_number_of_references():
    outputs = ["the cat sat on the mat.", "a dog runs in a park"]
    first = ["the cat sat on a mat.", "a dog runs in the park"]
    expected = sacrebleu.corpus_bleu(outputs, [first, [first[0], outputs[1]]]).score
    assert 100 * bleu(outputs, [first[:1], [first[1], outputs[1]]]) == pytest.approx(expected)
    assert bleu(["R B"], [["R B"]]) == pytest.approx(1)
    assert 0 < bleu(["我们今天去学校"], [["我们今天去公园"]]) < 1


@pytest.fixture
def database(tmp_path):
    path = tmp_path / "a b?.sqlite"
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("CREATE TABLE CITY (NAME, SIZE)")
        connection.executemany("INSERT INTO CITY VALUES (?, ?)", [("o'fallon", 2), ("name", 1)])
    return path


@pytest.mark.parametrize(
    ("output", "score"),
    [
        ("SELECT MAX( SIZE ) FROM CITY ;", 1),
        ('SELECT SIZE FROM CITY WHERE NAME LIKE "% fall %" ;', 1),
        ('SELECT SIZE FROM CITY WHERE NAME = " name " ;', 0),
        ("SELECT SIZE FROM", 0),
        ("", 0),
        ("DELETE FROM CITY ;", 0),
        ("SELECT 2 ; DROP TABLE CITY ;", 0),
        ("ATTACH 'other.sqlite' AS OTHER", 0),
        ("SELECT COUNT(*) FROM " + " , ".join(["CITY"] * 50), 0),
    ],
)
def test_a_query_is_right_if_it_selects_the_same_and_it_can_do_nothing_else(
    output, score, database, monkeypatch
):
    monkeypatch.chdir(database.parent)
    before, reference = (
        database.read_bytes(),
        """SELECT SIZE FROM CITY WHERE NAME = " o'fallon " ;""",
    )
    assert execution_accuracy(database, [output], [[reference]]) == score
    assert ([*database.parent.iterdir()], database.read_bytes()) == ([database], before)


def test_two_failing_queries_do_not_agree_and_another_file_is_no_database(database):
    assert execution_accuracy(database, ["SELECT A", "SELECT B"], [["SELECT B"]] * 2) == 0.5
    database.write_text("text" * 100)
    with pytest.raises(InputError, match="not a database"):
        execution_accuracy(database, ["SELECT 1"], [["SELECT 1"]])
