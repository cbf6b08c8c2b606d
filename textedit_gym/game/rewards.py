"""What a step pays, given its outcome flags: an int for one episode, an array for a batch."""

from collections.abc import Callable
from typing import Any

from textedit_gym.game.board import SUCCESS

Reward = Callable[[Any], Any]


def success(outcome: Any) -> Any:
    """1 for DONE on a text that the judge accepts, else 0."""
    return (outcome & SUCCESS) * (1 / SUCCESS)


REWARDS: dict[str, Reward] = {"success": success}
