import csv

import pytest
from sacrebleu import corpus_bleu, corpus_ter

from textedit_gym.data.records import Record
from textedit_gym.scores.ngrams import gleu, sari
from textedit_gym.scores.report import text_scores, unedited_scores
from textedit_gym.tasks import load_task
from textedit_gym.text.tokens import TOKENIZERS

WORDS = TOKENIZERS["word"]


def scores(rows, name="f1"):
    records = [Record(source, (*targets,), "", "", 0) for source, _, *targets in rows]
    return text_scores(records, [row[1] for row in rows], WORDS, name)


@pytest.mark.parametrize(
    ("folder", "name", "figure"), [("jfleg", "gleu", 40.5), ("asset", "sari", 20.7)]
)
def test_the_published_copy_baselines(shared, folder, name, figure):
    records = load_task("TextEdit-v0", data=shared / folder).pairs("test").records
    assert round(100 * unedited_scores(records, WORDS, name)[name], 1) == figure


def test_f1_on_punctuation_is_the_overall_f1_of_its_labels(shared, tmp_path):
    with (shared / "iwslt_punct" / "test2011").open(encoding="utf-8") as file:
        words, labels = zip(*csv.reader(file, delimiter="\t"), strict=True)
    guesses = [labels[i - 1] if i % 3 == 0 else label for i, label in enumerate(labels)]
    (tmp_path / "guess").write_text("".join(map("{}\t{}\n".format, words, guesses)), "utf-8")
    right = sum(guess == label != "O" for guess, label in zip(guesses, labels, strict=True))
    marks = sum(label != "O" for label in (*guesses, *labels))

    records = load_task("TextEdit-v0", data=shared / "iwslt_punct").pairs("test").records
    guessed = load_task("TextEdit-v0", data=tmp_path / "guess").unsplit().records
    outputs = [record.targets[0] for record in guessed]
    assert text_scores(records, outputs, WORDS, "f1")["f1"] == pytest.approx(2 * right / marks)


def test_edits_are_counted_against_the_reference_that_suits():
    rows = [
        ("a b c", "a, b c.", "a b c.", "a, b, c!"),  # 1 right of 2 made, 1 wanted; 1 left of 1
        ("d e", "d  e", "d e"),
        ("f g", "f h", "f h"),
    ]
    assert scores(rows) == pytest.approx(
        {
            "sequence_accuracy": 2 / 3,
            "precision": 2 / 3,
            "recall": 1,
            "error_reduction": 1 / 2,
            "f1": 4 / 5,
        }
    )
    assert scores([("a b", "x y", "a c")])["error_reduction"] == -1


def test_rows_with_one_source_share_their_references():
    assert scores([("a", "b", "b"), ("a", "b", "c")])["sequence_accuracy"] == 1


OUTPUTS = ["the cat sat on the Mat today", "a dog ran to the big house"]
TARGETS = ["today the cat sat on the mat", "a dog ran to the very big old house"]


def test_ter_is_that_of_sacrebleu():
    expected = corpus_ter(OUTPUTS, [TARGETS], case_sensitive=True).score / 100
    assert scores([*zip("xy", OUTPUTS, TARGETS, strict=True)], "ter")["ter"] == pytest.approx(
        expected
    )


def test_gleu_is_bleu_less_what_was_wrongly_kept():
    references, bleu = [[t] for t in TARGETS], corpus_bleu(OUTPUTS, [TARGETS]).score / 100
    assert gleu(["", ""], OUTPUTS, references) == pytest.approx(bleu)
    assert gleu(["Mat", ""], OUTPUTS, references) == pytest.approx(bleu * (12 / 13) ** 0.25)


def test_sari_of_a_case_that_can_be_counted():
    # Unigrams add 1 of 1, keep 1 of 2 and delete 1 of 2; bigrams add 0, keep none, delete 1 of 2;
    # the trigram is deleted rightly.
    expected = ((1 + 2 / 3 + 2 / 3) + (0 + 0 + 2 / 3) + (0 + 0 + 1)) / 12
    assert sari(["a b c"], ["A b x"], [["a x"]]) == pytest.approx(expected)
