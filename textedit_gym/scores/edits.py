"""Scores that count edits of tokens."""

from collections import Counter
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from textedit_gym.text.rewriting import edits_between

Tokens = Sequence[str]


def edit_scores(
    sources: Sequence[Tokens], outputs: Sequence[Tokens], references: Sequence[Sequence[Tokens]]
) -> dict[str, float]:
    """An edit is right if a reference has it too; each text takes the reference that suits it best.

    `error_reduction` is the share of the distance to the nearest reference that was covered: 0 for
    an unedited text, 1 for a right one, and below 0 for one that was made worse.
    """
    right = made = wanted = before = after = exact = 0
    for source, output, targets in zip(sources, outputs, references, strict=True):
        ours = Counter(edits_between(source, output))
        scripts = [Counter(edits_between(source, target)) for target in targets]
        best = max(scripts, key=lambda script: ((script & ours).total(), -script.total()))
        far, left = (min(Levenshtein.distance(s, t) for t in targets) for s in (source, output))
        right += (best & ours).total()
        made, wanted = made + ours.total(), wanted + best.total()
        before, after = before + far, after + left
        exact += left == 0
    return {
        "sequence_accuracy": exact / len(sources),
        "precision": right / made if made else 1.0,
        "recall": right / wanted if wanted else 1.0,
        "f1": 2 * right / (made + wanted) if made + wanted else 1.0,
        "error_reduction": (before - after) / max(before, 1),
    }
