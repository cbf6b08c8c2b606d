"""The papers' accuracies, as fractions from 0 to 1, over texts of space-separated tokens."""

from collections.abc import Callable, Sequence
from operator import eq
from statistics import fmean

from textedit_gym.errors import InputError
from textedit_gym.tasks.arithmetic.evaluation import solves_exactly


def token_accuracy(outputs: Sequence[str], targets: Sequence[str]) -> float:
    """The positions that match, over the target's length, averaged over the texts."""
    return _mean(_matching_share, outputs, targets)


def sequence_accuracy(outputs: Sequence[str], targets: Sequence[str]) -> float:
    """The share of outputs that equal their target."""
    return _mean(list.__eq__, outputs, targets)


def equation_accuracy(outputs: Sequence[str], targets: Sequence[str]) -> float:
    """The share that are true equations, end in `== n`, and have the target's numbers in order."""
    return _mean(solves_exactly, outputs, targets)


def token_overlap(output: Sequence[str], target: Sequence[str]) -> float:
    """*Meaningful Learning*'s token accuracy of one text: matches over the longer of the two."""
    return sum(map(eq, output, target)) / max(len(output), len(target)) if output or target else 1.0


def accuracies(outputs: Sequence[str], targets: Sequence[str]) -> dict[str, float]:
    metrics = (token_accuracy, sequence_accuracy, equation_accuracy)
    return {metric.__name__: metric(outputs, targets) for metric in metrics}


def _matching_share(output: list[str], target: list[str]) -> float:
    if not target:
        return not output
    return sum(a == b for a, b in zip(output, target, strict=False)) / len(target)


def _mean(
    score: Callable[[list[str], list[str]], float], outputs: Sequence[str], targets: Sequence[str]
) -> float:
    if isinstance(outputs, str) or isinstance(targets, str):
        raise InputError("a metric takes two lists of texts, not a single text")
    if len(outputs) != len(targets) or len(targets) == 0:
        raise InputError(f"cannot score {len(outputs)} outputs against {len(targets)} targets")
    return fmean(score(a.split(), b.split()) for a, b in zip(outputs, targets, strict=True))
