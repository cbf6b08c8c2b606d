"""Gymnasium wrappers for any of the environments. `wrappers.vector` is for the vector one."""

from textedit_gym.wrappers.flat import FlatActions
from textedit_gym.wrappers.horizon import FixedHorizon
from textedit_gym.wrappers.language import TextInterface
from textedit_gym.wrappers.linking import LinkedPairs

__all__ = ["FixedHorizon", "FlatActions", "LinkedPairs", "TextInterface"]
