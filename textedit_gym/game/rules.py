"""The constants of one game, in the form that kernels read."""

from typing import NamedTuple

INSERT_DESIGN, SPAN_DESIGN, GENERAL_DESIGN = range(3)
DESIGNS = {"insert": INSERT_DESIGN, "span": SPAN_DESIGN, "general": GENERAL_DESIGN}

LEVENSHTEIN, LCS, SPAN = range(3)
METRICS = {"levenshtein": LEVENSHTEIN, "lcs": LCS, "span": SPAN}

METRICS_OF = {
    "insert": ("levenshtein", "lcs"),
    "span": ("span",),
    "general": ("levenshtein", "lcs"),
}
"""The metrics whose edits each design can spell; the first is its default."""

LONGEST_TEXT = 4096
"""The limit on `max_length`. The expert's table grows with its square."""


class Rules(NamedTuple):
    design: int
    metric: int
    max_length: int
    max_steps: int
    writable: int  # an action can name the tokens with ids 1 to `writable`
    unknown: int
    context_length: int = 0
    opening: int = -1  # the ids of the brackets that delimit a group
    closing: int = -1

    @property
    def observation_length(self) -> int:
        return self.context_length + self.max_length
