"""Start near the target, and further away as the agent gets better."""

import numpy as np

from textedit_gym.arrays import Ints
from textedit_gym.errors import InputError, whole_number
from textedit_gym.game.board import ENDED, SUCCESS, WAITING, Board
from textedit_gym.game.dealers import Dealer
from textedit_gym.game.edits import growth, splice, splice_at
from textedit_gym.game.expert import Scratch, plan_row, scratch_for
from textedit_gym.game.game import Game
from textedit_gym.game.rules import Rules
from textedit_gym.game.scripts import next_edit
from textedit_gym.jit import Kernel


class DifficultyCurriculum:
    """The expert edits each source until it is at most `level` edits from its target.

    The level rises by one when `threshold` of `window` episodes at that level succeed, until no
    source needs the expert any more. Environments in one process may share a curriculum.
    """

    def __init__(self, level: int = 1, threshold: float = 0.8, window: int = 1000) -> None:
        self.level = whole_number("level", level, 0, 10**9)
        self.window = whole_number("window", window, 1, 10**9)
        if not isinstance(threshold, int | float) or not 0 < threshold <= 1:
            raise InputError(f"threshold must be a share above 0 and up to 1, not {threshold!r}")
        self.threshold = threshold
        self._episodes = self._successes = self._eased = 0

    def dealer(self, game: Game, base: Dealer, rows: int) -> Dealer:
        return _EasingDealer(self, game.rules, base, rows)

    def record(self, episodes: int, successes: int, eased: int) -> None:
        """Count finished episodes of this level, and how many of them the expert had begun."""
        self._episodes += episodes
        self._successes += successes
        self._eased += eased
        if self._episodes >= self.window:
            if self._eased and self._successes / self._episodes >= self.threshold:
                self.level += 1
            self._episodes = self._successes = self._eased = 0


class _EasingDealer:
    def __init__(
        self, curriculum: DifficultyCurriculum, rules: Rules, base: Dealer, rows: int
    ) -> None:
        self._curriculum, self._rules, self._base = curriculum, rules, base
        self._scratch = scratch_for(rules)
        self._dealt = np.full((rows, 2), -1)  # each episode's level, and whether it was eased

    def __call__(self, board: Board) -> None:
        curriculum, rows = self._curriculum, (board.outcome & WAITING).nonzero()[0]
        curriculum.record(*_tally.unchecked(board, rows, curriculum.level, self._dealt))
        self._base(board)
        _ease.unchecked(self._rules, board, rows, curriculum.level, self._scratch, self._dealt)


@Kernel
def _tally(board: Board, rows: Ints, level: int, dealt: Ints) -> tuple[int, int, int]:
    episodes = successes = eased = 0
    for row in rows:
        if board.outcome[row] & ENDED and dealt[row, 0] == level:
            episodes += 1
            successes += board.outcome[row] & SUCCESS != 0
            eased += dealt[row, 1]
    return episodes, successes, eased


@Kernel
def _ease(
    rules: Rules, board: Board, rows: Ints, level: int, scratch: Scratch, dealt: Ints
) -> None:
    script = scratch[1]
    for row in rows:
        dealt[row, 0], dealt[row, 1] = level, 0
        text, out_of_turn = board.text[row], 1
        while out_of_turn:  # an edit out of turn, made for room, calls for a new plan
            distance = plan_row(rules, board, row, scratch)
            shift = out_of_turn = 0
            for index in range(distance - level):
                out_of_turn = next_edit(rules, board.length[row], script[index:])
                start, stop, token = splice_at(script, index + out_of_turn)
                board.length[row] = splice(
                    text, board.length[row], start + shift, stop + shift, token
                )
                shift, dealt[row, 1] = shift + growth(start, stop, token), 1
                if out_of_turn:
                    break
