import re
from collections import Counter

import gymnasium as gym
import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from tests import oracles
from textedit_gym import InputError
from textedit_gym.game.engine import Engine
from textedit_gym.tasks import ARITHMETIC, load_task


def texts(task, *splits):
    chosen = [task.pairs(split) for split in splits or ("train", "val", "test")]
    strings = task.game.strings
    return [p for s in chosen for p in zip(strings(s.sources), strings(s.targets), strict=True)]


@pytest.mark.parametrize("env_id", ARITHMETIC)
def test_the_default_is_the_papers_setting(env_id):
    task = load_task(env_id)
    assert [len(task.pairs(split)) for split in ("train", "val", "test")] == [7000, 1500, 1500]
    assert len({target for _, target in texts(task)}) == 10_000
    assert task.game.rules.max_length == {"AOR-v0": 10, "AES-v0": 35, "AEC-v0": 13}[env_id]


@pytest.mark.parametrize(
    ("env_id", "fingerprint"),
    [
        ("AOR-v0", "6687197f319eb058"),
        ("AES-v0", "63a0f09a71efb735"),
        ("AEC-v0", "4adc70e07b89c01f"),
    ],
)
def test_the_generated_sets_never_change(env_id, fingerprint):
    # Stored runs are scored on these sets, and were trained on their train splits.
    assert load_task(env_id).fingerprint()[:16] == fingerprint


@pytest.mark.parametrize("env_id", ARITHMETIC)
@pytest.mark.parametrize(
    ("size", "length", "count"),
    [(2, 2, 2), (2, 6, 100), (10, 5, 500), (300, 9, 200), (10, 60, 50), (100_000, 4, 50)],
)
def test_any_setting_gives_true_equations_in_range(env_id, size, length, count):
    task = load_task(env_id, integer_size=size, num_integers=length, num_pairs=count)
    pairs = texts(task, *task.splits)
    assert len({target for _, target in pairs}) == count
    for source, target in pairs:
        assert oracles.solves(target, target)
        assert len(oracles.numbers(target)) == length
        assert not target.startswith(f"- {size + 1} ")
        assert all(2 <= number <= size + 1 for number in oracles.numbers(f"{source} {target}"))


def test_a_whole_space_can_be_drawn_and_no_more():
    everything = oracles.all_equations(5, 4)
    setting = {"integer_size": 5, "num_integers": 4}
    drawn = texts(load_task("AOR-v0", num_pairs=len(everything), **setting))
    assert {target for _, target in drawn} == everything
    with pytest.raises(InputError, match=f"only {len(everything):,} equations exist"):
        gym.make("AOR-v0", num_pairs=len(everything) + 1, **setting)


def test_the_papers_space_has_its_known_size():
    # The paper's code finds 82,315; floating point makes it miss 27.
    with pytest.raises(InputError, match="only 82,342 equations exist"):
        gym.make("AEC-v0", num_pairs=100_000)


def test_aor_sources_are_the_numbers():
    for source, target in texts(load_task("AOR-v0")):
        assert source.split() == re.findall("[0-9]+", target)


def test_aes_sources_have_zero_to_five_groups_of_equal_value():
    pairs = texts(load_task("AES-v0"))
    group = r"\( (?:(?:- )?\d+ \+|\d+ [-*]) \d+ \)"
    for source, target in pairs:
        assert re.sub(group, lambda match: str(oracles.value(match[0])), source) == target
    counts = Counter(source.count("(") for source, _ in pairs)
    assert [counts[k] for k in range(6)] == pytest.approx([10_000 / 6] * 6, rel=0.08)


def test_aec_sources_have_up_to_three_errors_before_the_last_token():
    pairs = [(source.split(), target.split()) for source, target in texts(load_task("AEC-v0"))]
    assert {Levenshtein.distance(*pair) for pair in pairs} == {0, 1, 2, 3}
    assert all(source[-1] == target[-1] and source.count("==") <= 1 for source, target in pairs)


def fresh_pairs(env_id, count, **arguments):
    task = load_task(env_id, **arguments)
    engine = Engine(task.game, task.dealer(fresh=True), count)
    engine.board.streams[:] = range(count)
    engine.reset(slice(None))
    return task, list(zip(engine.texts(), map(engine.target, range(count)), strict=True))


@pytest.mark.parametrize("env_id", ARITHMETIC)
def test_fresh_draws_every_equation_that_is_not_held_out_and_no_other(env_id):
    task, drawn = fresh_pairs(env_id, 30_000, integer_size=5, num_integers=4, num_pairs=300)
    key = (lambda text: tuple(oracles.numbers(text))) if env_id == "AOR-v0" else str
    held_out = {key(target) for _, target in texts(task, "val", "test")}
    allowed = {
        equation for equation in oracles.all_equations(5, 4) if key(equation) not in held_out
    }
    assert {target for _, target in drawn} == allowed
    assert not held_out & {key(source) for source, _ in drawn}


@pytest.mark.parametrize("env_id", ARITHMETIC)
def test_fresh_holds_out_what_the_data_does(env_id, published):
    task, drawn = fresh_pairs(env_id, 100_000, data=published(env_id))
    key = (lambda text: tuple(oracles.numbers(text))) if env_id == "AOR-v0" else str
    lines = [(published(env_id) / f"{split}_y.txt").read_text() for split in ("val", "test")]
    held_out = {key(line.strip()) for text in lines for line in text.splitlines()}
    assert not held_out & {key(text) for pair in drawn for text in pair}
    assert len({target for _, target in drawn}) > 5 * len(task.pairs("train"))


def test_fresh_says_so_when_everything_is_held_out():
    pairs = [(equation, equation) for equation in ("2 == 2", "3 == 3")]
    with pytest.raises(InputError, match="holds them all out"):
        gym.make("AEC-v0", data={"train": pairs, "test": pairs}, integer_size=2, fresh=True)


def test_fresh_says_so_when_the_setting_has_no_equations():
    assert not oracles.all_equations(2, 3)
    with pytest.raises(InputError, match="only 0 equations exist"):
        gym.make("AEC-v0", data=[("2 == 2",) * 2], integer_size=2, num_integers=3, fresh=True)


@pytest.mark.parametrize("env_id", ARITHMETIC)
def test_generated_pairs_are_distributed_like_the_published_ones(env_id, published):
    def profile(task):
        pairs = [(source.split(), target.split()) for source, target in texts(task)]
        symbols = [[side.count(s) for side in pair for s in [*"+-*/(", "=="]] for pair in pairs]
        edits = np.bincount([min(Levenshtein.distance(*pair), 5) for pair in pairs], minlength=6)
        return [*np.mean(symbols, axis=0), *edits / len(pairs)]

    expected = profile(load_task(env_id, data=published(env_id)))
    assert profile(load_task(env_id)) == pytest.approx(expected, rel=0.03, abs=0.03)
