"""The arguments and data that the three arithmetic tasks have in common."""

from functools import cached_property
from typing import ClassVar

from textedit_gym.data.reading import line_pairs
from textedit_gym.errors import InputError, whole_number
from textedit_gym.game.board import Board
from textedit_gym.game.dealers import Dealer
from textedit_gym.game.game import Game
from textedit_gym.game.rules import DESIGNS, LONGEST_TEXT, METRICS, Rules
from textedit_gym.jit import Kernel
from textedit_gym.tasks.arithmetic.evaluation import Calculator
from textedit_gym.tasks.arithmetic.generator import Generator, Setting
from textedit_gym.tasks.arithmetic.judge import EquationJudge
from textedit_gym.tasks.arithmetic.notation import NUMBER, OPERATORS, Notation
from textedit_gym.tasks.arithmetic.verifier import EquationVerifier
from textedit_gym.tasks.task import Task, choose_design, pairs_on, step_limit
from textedit_gym.text.files import Data, LinePairs
from textedit_gym.text.texts import Pairs, Texts

LARGEST_SIZE = 1_000_000
MOST_INTEGERS = 500
MOST_GENERATED_NUMBERS = 10_000_000


class ArithmeticTask(Task):
    """Equations of `num_integers` numbers from 2 to `integer_size + 1`.

    With `data`, those two grow to fit the train split's targets unless they are given. Without,
    `num_pairs` different equations are generated and split 70 / 15 / 15.
    """

    default_integer_size: ClassVar[int]
    designs: ClassVar[tuple[str, ...]]
    brackets: ClassVar[bool] = False
    tokens_per_integer: ClassVar[int] = 2
    extra_tokens: ClassVar[int] = 0
    verifier_rule: ClassVar[int | None] = None
    corrupt: ClassVar[Kernel[[Board, Setting], None]]

    def __init__(
        self,
        data: Data | None = None,
        integer_size: int | None = None,
        num_integers: int | None = None,
        num_pairs: int | None = None,
        design: str | None = None,
        metric: str | None = None,
        max_steps: int | None = None,
        max_length: int | None = None,
    ) -> None:
        if data is not None and num_pairs is not None:
            raise InputError("num_pairs sizes a generated set, so it cannot be given with data")
        design, metric = choose_design(self.designs, design, metric)
        self._lines = None if data is None else line_pairs(data)
        largest, most = _extent((self._lines or {}).get("train", []))
        default_size = min(max(self.default_integer_size, largest - 1), LARGEST_SIZE)
        size = _or_default("integer_size", integer_size, default_size, 2, LARGEST_SIZE)
        count = _or_default("num_integers", num_integers, most or 5, 2, MOST_INTEGERS)
        self._num_pairs = _or_default(
            "num_pairs", num_pairs, 10_000, 1, MOST_GENERATED_NUMBERS // count
        )
        longest = self.tokens_per_integer * count + self.extra_tokens
        max_length = _or_default("max_length", max_length, longest, longest, LONGEST_TEXT)
        max_steps = step_limit(max_steps, max_length)
        self.arguments = {
            "integer_size": size,
            "num_integers": count,
            "num_pairs": self._num_pairs if data is None else None,
            "design": design,
            "metric": metric,
            "max_steps": max_steps,
            "max_length": max_length,
        }

        notation = Notation(size, self.brackets)
        vocabulary = notation.vocabulary
        writable = len(OPERATORS) if design == "insert" else len(vocabulary.tokens)
        rules = Rules(
            DESIGNS[design], METRICS[metric], max_length, max_steps, writable, vocabulary.unknown
        )
        if self.brackets:
            rules = rules._replace(opening=vocabulary["("], closing=vocabulary[")"])
        calculator = Calculator.compiled(vocabulary.tokens, max_length)
        judge = EquationJudge(vocabulary, calculator).judge
        rule = self.verifier_rule
        verifier = None if rule is None else EquationVerifier(rule, vocabulary, calculator)
        self.game = Game(rules, vocabulary, notation.tokenize, judge, verifier, "equation_accuracy")
        setting = Setting(size, count, calculator)
        self._generator = Generator(rules._replace(max_length=longest), setting, self.corrupt)

    def load_splits(self) -> dict[str, Pairs]:
        if self._lines is not None:
            complaint = "the target is not a true equation that ends in '== n'"
            return {split: self.encode(lines, complaint) for split, lines in self._lines.items()}
        pairs = pairs_on(self._generator.distinct(self._num_pairs))
        held = self._num_pairs * 15 // 100
        train = self._num_pairs - 2 * held
        return {
            "train": pairs.take(slice(train)),
            "val": pairs.take(slice(train, train + held)),
            "test": pairs.take(slice(train + held, None)),
        }

    def with_pairs(self, data: Data) -> Task:
        task = self.rebuilt(data=data, num_pairs=None)
        task.arguments["num_pairs"] = self.arguments["num_pairs"]  # of the set that they came from
        return task

    def fresh_dealer(self) -> Dealer:
        return self._fresh_dealer

    def giveaways(self, held_out: Pairs) -> list[Texts]:
        """The texts that a fresh source or target must not be, lest it reveal these pairs."""
        return [held_out.targets]

    @cached_property
    def _fresh_dealer(self) -> Dealer:
        texts = [texts for pairs in self.held_out for texts in self.giveaways(pairs)]
        return self._generator.avoiding(texts)


def _or_default(name: str, value: int | None, default: int, low: int, high: int) -> int:
    return whole_number(name, default if value is None else value, low, high)


def _extent(lines: LinePairs) -> tuple[int, int]:
    """The largest number in the targets, and the most numbers in one of them.

    What is past the limits is left for encoding to refuse, which can name the line.
    """
    found = [NUMBER.findall(target.text) for _, target in lines]
    usable = [numbers for numbers in found if 2 <= len(numbers) <= MOST_INTEGERS]
    largest = max((int(number[-9:]) for number in set().union(*usable)), default=0)
    return largest, max(map(len, usable), default=0)
