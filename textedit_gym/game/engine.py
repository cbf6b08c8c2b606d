"""The batch engine. Every environment, and every evaluation, is a thin layer over one."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from textedit_gym.arrays import Bools, Ints
from textedit_gym.errors import InputError, one_of
from textedit_gym.game.board import TERMINATED, WAITING, Board, observe, target_of, text_of
from textedit_gym.game.dealers import Dealer, table_dealer
from textedit_gym.game.designs import fill_masks, slot_sizes
from textedit_gym.game.expert import Expert
from textedit_gym.game.game import Game, checked_integers
from textedit_gym.game.turns import play_actions, play_splices
from textedit_gym.text.texts import ABSENT, Pairs

_INT64 = np.dtype(np.int64)
_WAITING = np.uint8(WAITING)


class Engine:
    """Plays a batch of episodes of one game. What it returns is never written to again.

    Without `rows` it plays one episode, and its actions and observations have no batch axis.
    """

    def __init__(
        self, game: Game, dealer: Dealer, rows: int | None = None, board: Board | None = None
    ) -> None:
        self.game = game
        self.rules = game.rules
        self.board = board or Board.empty(game.rules, 1 if rows is None else rows)
        self.slot_sizes = slot_sizes(game.rules)
        self.dealer = dealer
        self._shown = (self.board.context, self.board.text, game.rules.unknown)
        self._single = rows is None
        batch = () if rows is None else (rows,)
        self._action_shape = (*batch, len(self.slot_sizes))
        self._observation_shape = (*batch, game.rules.observation_length)
        self._mask_shape = (*batch, sum(self.slot_sizes))

    @classmethod
    def playing(cls, game: Game, pairs: Pairs) -> "Engine":
        """An engine at the start of one episode for each pair, in order."""
        game.check_fits(pairs)
        engine = cls(game, table_dealer(pairs, in_order=True), len(pairs))
        engine.dealer(engine.board)
        return engine

    def take(self, rows: Ints) -> "Engine":
        """An engine that goes on with copies of these episodes. A row may be named many times."""
        return Engine(self.game, self.dealer, len(rows), self.board.take(rows))

    def seed(self, rows: int | Bools, seed: int) -> None:
        self.board.streams[rows] = seed % 2**64

    def reset(self, rows: int | Bools | slice, options: Mapping[str, Any] | None = None) -> None:
        """Begin new episodes on these rows: the dealer's, or the pair in `options`."""
        dealer = self._dealer_for(options) if options else self.dealer
        self.board.outcome[rows] |= _WAITING
        dealer(self.board)

    def step(self, actions: Any) -> int:
        """Play one action per row, and return the union of `board.outcome`."""
        if not (
            type(actions) is np.ndarray
            and actions.dtype is _INT64
            and actions.shape == self._action_shape
        ):
            actions = checked_integers(actions, self._action_shape, "an action")
        union = play_actions.unchecked(self.rules, self.board, actions.ravel())
        return union | self.game.judge(self.board) if union & TERMINATED else union

    def apply(self, splices: Ints) -> int:
        """Like `step`, for a list of splices per row: [rows, splices, 3], padded with zeros."""
        shape = (len(self.board.length), *np.shape(splices)[1:2], 3)
        union = play_splices(self.rules, self.board, checked_integers(splices, shape, "splices"))
        return union | self.game.judge(self.board) if union & TERMINATED else union

    def observe(self) -> Ints:
        out = np.empty(self._observation_shape, _INT64)
        flat = out if self._single else out.ravel()
        observe.unchecked(self._shown, flat)
        return out

    def reveal(self) -> Ints:
        """Like `observe`, but each unseen token keeps its own id, and so its spelling."""
        return np.hstack([self.board.context, self.board.text], dtype=_INT64)

    def action_masks(self) -> Bools:
        masks = np.empty((len(self.board.length), self._mask_shape[-1]), np.bool_)
        fill_masks.unchecked(self.rules, self.board, masks)
        return masks.reshape(self._mask_shape)

    @cached_property
    def expert(self) -> Expert:
        return Expert(self.rules)

    def text(self, row: int) -> str:
        return self.game.decode(text_of(self.board, row).tolist())

    def texts(self) -> list[str]:
        return self.game.spell(self.board.text)

    def target(self, row: int) -> str | None:
        if self.board.target_length[row] == ABSENT:
            return None
        return self.game.decode(target_of(self.board, row).tolist())

    def _dealer_for(self, options: Mapping[str, Any]) -> Dealer:
        for name in options:
            one_of("a reset option", name, ("source", "target", "context"))
        if "source" not in options and not (self.game.writes and "context" in options):
            raise InputError("the reset options need a 'source'")
        return table_dealer(self.game.pair(**options), in_order=True)
