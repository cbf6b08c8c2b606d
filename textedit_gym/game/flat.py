"""Every well-formed action of a game under one number, which allows exact masks. DONE is 0."""

import numpy as np

from textedit_gym.arrays import Bools, Ints
from textedit_gym.errors import InputError
from textedit_gym.game.board import Board
from textedit_gym.game.designs import DELETE, FINISH, makes_sense, slot_sizes
from textedit_gym.game.edits import splice_at
from textedit_gym.game.game import Game, checked_integers
from textedit_gym.game.rules import GENERAL_DESIGN, SPAN_DESIGN, Rules
from textedit_gym.jit import Kernel

MOST_COMBINATIONS = 10_000_000


class ActionList:
    def __init__(self, game: Game) -> None:
        self._rules, self._sizes = game.rules, slot_sizes(game.rules)
        if (count := int(np.prod(self._sizes))) > MOST_COMBINATIONS:
            raise InputError(
                f"this game's slots have {count:,} combinations, "
                f"but flat actions are limited to {MOST_COMBINATIONS:,}"
            )
        first, *_, token = slots = np.indices(self._sizes, sparse=True)
        formed = np.broadcast_to(token > 0, self._sizes).copy()
        if game.rules.design == SPAN_DESIGN:
            formed &= first <= slots[1]
        elif game.rules.design == GENERAL_DESIGN:
            formed[FINISH], formed[DELETE] = False, ~formed[DELETE]
        formed.flat[0] = True
        self._keys = np.flatnonzero(formed)
        actions = np.argwhere(formed)
        self._splices = game.splices(actions)
        nonsense = np.full(len(self._sizes), -1)
        self._actions = np.ascontiguousarray(np.vstack([actions, nonsense]))

    def __len__(self) -> int:
        return len(self._keys)

    def actions(self, numbers: object, shape: tuple[int, ...]) -> Ints:
        """The action of each number. One that is not in the list gets one that makes no sense."""
        if shape == () and isinstance(numbers, int | np.integer) and 0 <= numbers < len(self._keys):
            action: Ints = self._actions[int(numbers)].copy()
            return action
        unsigned = checked_integers(numbers, shape, "a flat action").view(np.uint64)
        places = np.minimum(unsigned, np.uint64(len(self))).view(np.int64)
        return self._actions.take(places.reshape(shape), axis=0)

    def numbers(self, actions: Ints) -> Ints:
        """The number of each action, as the expert spells it: unused slots are 0."""
        keys = np.ravel_multi_index(tuple(np.transpose(actions)), self._sizes, mode="clip")
        found: Ints = np.searchsorted(self._keys, keys)
        if (self._actions[found] != actions).any():
            raise InputError("an action is not well-formed, or has an unused slot that is not 0")
        return found

    def masks(self, board: Board) -> Bools:
        """[rows, actions]: true just where the action would not be flagged as invalid."""
        masks = np.empty((len(board.length), len(self)), np.bool_)
        _fill_masks.unchecked(self._rules, board, self._splices, masks)
        return masks


@Kernel
def _fill_masks(rules: Rules, board: Board, splices: Ints, masks: Bools) -> None:
    for row in range(len(masks)):
        context, length, mask = board.context[row], board.length[row], masks[row]
        mask[0] = True
        for index in range(1, len(splices)):
            start, stop, slot = splice_at(splices, index)
            mask[index] = makes_sense(rules, context, length, start, stop, slot)
