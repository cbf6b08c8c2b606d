import gymnasium as gym
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests import oracles
from textedit_gym import InputError
from textedit_gym.metrics import equation_accuracy, sequence_accuracy, token_accuracy


def test_token_accuracy_counts_matching_positions_over_the_target():
    outputs, targets = ["2 + 3", "2 - 3 == 5 5 5"], ["2 + 3 == 5", "2 + 3 == 5"]
    assert token_accuracy(outputs, targets) == pytest.approx((3 / 5 + 4 / 5) / 2)


def test_sequence_accuracy_refuses_trailing_junk():
    assert sequence_accuracy(["2 + 3 == 5 5", "2 + 3 == 5", "2 +"], ["2 + 3 == 5"] * 3) == 1 / 3


@pytest.mark.parametrize(
    ("output", "right"),
    [
        ("2 * * 3 == 8", False),
        ("7 / / 2 == 3", False),
        ("1 1 == 11", False),
        ("2 + + 3 == 5", False),
        ("5 + - 3 == 2", False),
        ("5 == 2 + 3", False),
        ("2 == 2 == 2", False),
        ("2 + 3 == 5 +", False),
        ("2 / 0 == 2", False),
        ("0 / ( 2 / ( 3 - 3 ) ) == 0", False),
        ("( 2 + 3 == 5", False),
        ("exit ( 2 ) == 2", False),
        ("", False),
        (f"{10**17 + 1} / {10**17} == 1", False),
        ("- 3 - 6 / 2 + 9 == 3", True),
        ("2 / 49 * 49 == 2", True),
        ("( - 2 + 5 ) * 3 == 9", True),
        (f"{10**30} / 3 * 3 == {10**30}", True),
        ("( " * 5000 + "2" + " )" * 5000 + " == 2", True),
    ],
    ids=lambda value: str(value)[:30],
)
def test_equations_are_read_exactly(output, right):
    assert equation_accuracy([output], [output]) == right


def test_a_true_equation_needs_the_targets_numbers_in_order():
    outputs = ["2 * 2 == 4", "2 == 2", "4 - 2 == 2", "2 + 2 + 4 == 8"]
    assert [equation_accuracy([output], ["2 + 2 == 4"]) for output in outputs] == [1, 0, 0, 0]


@pytest.mark.parametrize("texts", [([], []), (["2"], []), ("2 == 2", "2 == 2")])
def test_texts_must_come_as_two_lists_of_one_length(texts):
    with pytest.raises(InputError):
        sequence_accuracy(*texts)


NUMBERS = st.sampled_from(["2", "3", "4", "6", "65536", "99991"])
EXPRESSIONS = st.recursive(
    NUMBERS,
    lambda inner: (
        st.tuples(inner, st.sampled_from("+-*/"), inner).map(" ".join)
        | inner.map("( {} )".format)
        | inner.map("( - {} )".format)
    ),
    max_leaves=8,
)
SOUP = st.lists(NUMBERS | st.sampled_from([*"+-*/()", "=="]), min_size=1, max_size=7).map(" ".join)


@pytest.fixture(scope="module")
def env():
    return gym.make("AES-v0", integer_size=100_000, num_pairs=10, max_length=400)


@settings(max_examples=500)
@given(expression=EXPRESSIONS | SOUP, form=st.sampled_from(["{0}", "{0} - ( {0} ) + 2"]))
def test_the_metric_and_the_judge_agree_with_pythons_parser(env, expression, form):
    left = form.format(expression)
    exact = oracles.value(left)
    for result in {2, min(max(int(exact or 0), 2), 100_001)}:
        output = f"{left} == {result}"
        expected = oracles.solves(output, output)
        assert equation_accuracy([output], [output]) == expected
        env.reset(options={"source": output, "target": output})
        assert env.step([0, 0, 0])[1] == expected


@pytest.mark.parametrize(
    ("output", "right"),
    [
        ("65536 * 65536 * 65536 * 65536 + 2 == 2", False),  # true modulo 2**64
        ("65536 * 65536 * 65536 * 65536 / 65536 / 65536 / 65536 == 65536", True),
    ],
)
def test_the_judge_is_exact_past_64_bits(env, output, right):
    env.reset(options={"source": output, "target": output})
    assert env.step([0, 0, 0])[1] == right
