"""Scores for edited real text, as fractions. Each takes sources, outputs and their references."""

SCORES = ("error_reduction", "f1", "gleu", "sari", "ter")
"""What a run can be chosen by; the first is the default."""

LOWER_IS_BETTER = ("ter",)


def merit(name: str, value: float) -> float:
    """The score, turned so that more is better."""
    return -value if name in LOWER_IS_BETTER else value
