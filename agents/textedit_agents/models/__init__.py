"""The agents that `textedit train` knows. A new one is a class and an entry in `AGENTS`."""

from textedit_agents.models.agent import Agent
from textedit_agents.models.paper import agents as paper
from textedit_agents.models.pointer import Pointer
from textedit_agents.models.splicer import Splicer
from textedit_agents.models.text.tagger import Tagger
from textedit_agents.models.writers.convolutional import Cnn
from textedit_agents.models.writers.linker import Linker
from textedit_agents.models.writers.recurrent import Rnn
from textedit_agents.models.writers.transformer import DynamicConv, Transformer
from textedit_agents.recipes import Recipe
from textedit_gym.errors import one_of
from textedit_gym.game.game import Game

__all__ = ["AGENTS", "Agent", "Recipe", "untrained"]

AGENTS: dict[str, type[Agent]] = {
    "pointer": Pointer,
    "splicer": Splicer,
    "tagger": Tagger,
    "end2end": paper.End2end,
    "tagging": paper.Tagging,
    "recurrence": paper.AR,
    "ar": paper.AR,
    "ar-star": paper.ARStar,
    "nar": paper.NAR,
    "d2": paper.D2,
    "linear": paper.Linear,
    "decoder0": paper.Decoder0,
    "shared-d2": paper.SharedD2,
    "linker": Linker,
    "rnn": Rnn,
    "cnn": Cnn,
    "transformer": Transformer,
    "dynamic-conv": DynamicConv,
}


def untrained(game: Game, name: str = "pointer") -> Agent:
    """A new agent of the laptop preset, for a training loop of your own."""
    model = AGENTS[one_of("agent", name, AGENTS)]
    sizes, recipe = model.presets["laptop"]
    agent = model(game, **sizes)
    agent.prefers_bfloat16 = recipe.bfloat16
    return agent
