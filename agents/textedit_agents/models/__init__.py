"""The agents that `textedit train` knows. A new one is a file here and an entry in `AGENTS`."""

from textedit_agents.models.agent import Agent, Recipe
from textedit_agents.models.d2 import DualDecoder
from textedit_agents.models.splicer import Splicer

__all__ = ["AGENTS", "Agent", "Recipe"]

AGENTS: dict[str, type[Agent]] = {"splicer": Splicer, "d2": DualDecoder}
