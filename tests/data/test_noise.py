import re
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

import textedit_gym
from textedit_gym import InputError
from textedit_gym.data.noise import build_noise
from textedit_gym.data.records import Record
from textedit_gym.tasks import load_task
from textedit_gym.text.tokens import TOKENIZERS


def draws(noise, text, pairs=(), tokens="word", count=300):
    records = [Record(source, (target,), "", "", 0) for source, target in pairs]
    spoil, random = build_noise(noise, records, [], TOKENIZERS[tokens]), Random(0)
    return [spoil(text, random) for _ in range(count)]


@pytest.mark.parametrize(
    ("text", "stripped"),
    [
        ("Well, is it 3.14? Yes... see a.org!", "well is it 3.14 yes see a.org"),
        ("Да,нет. So...on", "да,нет so...on"),
        ("Well , it 's fine .", "well it 's fine"),
        ("你好\uff0c世界。好,吗?", "你好世界好吗"),
    ],
)
def test_stripping_punctuation_and_case(text, stripped):
    assert draws("punctuation + Lowercase", text, count=1) == [stripped]


def test_typos_are_small_and_in_the_script_of_the_text():
    text = "Привет, дорогие читатели этого текста 2024"
    spoilt = draws("typos", text)
    assert {letter for draw in spoilt for letter in draw.lower()} <= {*text.lower()}
    assert {re.sub(r"[^\W\d]", "", draw) for draw in spoilt} == {",     2024"}
    assert {0, 1, 2} <= {OSA.distance(draw, text) for draw in spoilt} <= {*range(7)}


@given(st.integers(1, 12))
def test_a_mask_covers_any_span_of_half_the_tokens(length):
    words, half = [*"abcdefghijkl"[:length]], (length + 1) // 2
    spans = ([*words[:i], *"_" * half, *words[i + half :]] for i in range(length - half + 1))
    assert {*draws("mask", " ".join(words), count=100)} == {*map(" ".join, spans)}


def test_endings_and_mistakes_come_from_the_training_text():
    pairs = [("cats dogs walked", "the cat dog walk")] + [("i see cat", "I see the cat")] * 20
    assert {*draws("endings", "a dog", [(a, f"{a} {b}") for a, b in pairs])} == {"a dog", "a dogs"}
    assert {*draws("mistakes", "I hear the sea", pairs)} == {
        f"{i} hear{the} sea" for i in "iI" for the in ("", " the")
    }


def test_plain_text_becomes_pairs_in_windows():
    lines = [f"Line {n}, again." for n in range(20)] + ["Long, " * 25]
    task = load_task(
        "TextEdit-v0", data={"train": lines, "val": ["A, b."]}, noise="punctuation", window=10
    )
    train, strings = task.pairs("train"), task.game.strings
    assert strings(train.targets) == [*lines[:20], *(" ".join(["Long,"] * n) for n in (10, 10, 5))]
    assert strings(train.sources) == [re.sub("[,.]", "", text) for text in strings(train.targets)]
    assert strings(task.pairs("val").sources) == ["A b"]


def test_a_noise_of_your_own(registries):
    textedit_gym.register_noise("reverse", lambda text, random: text[::-1])
    for noise in ("reverse", lambda text, random: text[::-1]):
        task = load_task("TextEdit-v0", data=["ab cd"], noise=noise)
        assert task.game.strings(task.pairs("train").sources) == ["dc ba"]
    bad = {"gibberish": "noise must be", "mistakes": "has none", lambda *_: 3: "return a string"}
    for noise, cause in bad.items():
        with pytest.raises(InputError, match=cause):
            load_task("TextEdit-v0", data=["ab"], noise=noise)
    with pytest.raises(InputError, match="new name"):
        textedit_gym.register_noise("typos", max)
