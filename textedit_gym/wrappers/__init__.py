"""Gymnasium wrappers for any of the environments. `wrappers.vector` is for the vector one."""

from textedit_gym.wrappers.flat import FlatActions
from textedit_gym.wrappers.horizon import FixedHorizon
from textedit_gym.wrappers.language import TextInterface

__all__ = ["FixedHorizon", "FlatActions", "TextInterface"]
