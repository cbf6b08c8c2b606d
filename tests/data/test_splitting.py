from random import Random

from hypothesis import given
from hypothesis import strategies as st

from textedit_gym.data.records import Record
from textedit_gym.data.splitting import hold_out
from textedit_gym.tasks import load_task


def split(pairs, seed=0):
    records = [Record(source, (target,), "", "", 0) for source, target in pairs]
    splits = hold_out(records, ["val", "test"], seed)
    return {name: sorted((r.source, *r.targets) for r in part) for name, part in splits.items()}


@given(
    st.lists(st.tuples(st.integers(0, 40), st.integers(30, 400)), max_size=120), st.integers(0, 9)
)
def test_equal_sources_stay_together_and_no_pair_is_lost(numbers, seed):
    pairs = [(f"text {a}", f"text {b}") for a, b in numbers]
    splits = split(pairs, seed)
    assert sorted(pair for part in splits.values() for pair in part) == sorted(pairs)
    assert sum(len({source for source, _ in part}) for part in splits.values()) == len(dict(pairs))
    assert split(pairs[::-1], seed) == splits


def test_equal_targets_chains_and_other_spacing_stay_together_too():
    pairs = [
        p
        for n in range(100)
        for p in [
            (f"a {n}", f"b {n}"),
            (f"A  {n}", f"c {n}"),
            (f"c {n}", f"d {n}"),
            (f"e {n}", f"d {n}"),
        ]
    ]
    splits = split(pairs)
    assert [len({target[2:] for _, target in part}) for part in splits.values()] == [80, 10, 10]
    assert splits != split(pairs, seed=1)


def test_one_target_for_all_does_not_prevent_a_split():
    assert [*map(len, split([(str(n), "same") for n in range(100)]).values())] == [80, 10, 10]


def test_nothing_held_out_reaches_training_or_the_vocabulary():
    pairs = [(f"word{n} here", f"Word{n} here") for n in range(50)]
    extra = [*Random(0).sample(pairs, 50), ("new", "New")]
    task = load_task("TextEdit-v0", data=pairs, extra=extra, noise="lowercase")
    held = {
        text for name in ("val", "test") for text in task.game.strings(task.pairs(name).targets)
    }
    trained = task.game.strings(task.pairs("train").targets) + task.game.strings(
        task.fresh_like("train", 1).targets
    )
    assert (len(held), len(set(trained))) == (10, 41)
    assert not held & set(trained)
    assert not {text.split()[0].lower() for text in held} & {
        *map(str.lower, task.game.vocabulary.tokens)
    }
