"""The default agent: a small BiLSTM that points at the place to edit.

At each position, one direction has read what stands before and the other what follows, which is
all that decides what fits there. The weights are the same at every position and a number enters
as its size, so there is little room to learn equations by heart.
"""

from dataclasses import replace
from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from textedit_agents.models.agent import Preset
from textedit_agents.models.blocks import GatedBlock
from textedit_agents.models.heads import Reading, SpliceAgent, Table, Writer
from textedit_agents.models.numbers import SizeEmbedding
from textedit_agents.recipes import Recipe
from textedit_gym.game.game import Game
from textedit_gym.game.rules import SPAN_DESIGN
from textedit_gym.text.vocabulary import PAD

_SIZES = {"width": 64, "layers": 2, "blocks": 1, "free_numbers": False, "table_tokens": 64}
_RECIPE = Recipe(
    learning_rate=2e-2,
    weight_decay=0.1,
    gradient_clip=1.0,
    beta2=0.99,
    muon=True,
    average_steps=200,
    bfloat16=True,
    loss="optimal",
    noise=True,
)


class Pointer(SpliceAgent):
    presets: ClassVar[dict[str, Preset]] = {"laptop": Preset(_SIZES, _RECIPE)}
    fresh_presets: ClassVar[dict[str, Preset]] = {
        "laptop": Preset(
            _SIZES | {"width": 128, "free_numbers": True},
            replace(
                _RECIPE, learning_rate=1e-2, batch_size=512, weight_decay=0.04, rollouts="guided"
            ),
        )
    }

    def __init__(
        self,
        game: Game,
        width: int,
        layers: int,
        blocks: int,
        free_numbers: bool,
        table_tokens: int,
    ) -> None:
        super().__init__(game)
        self.embedding = SizeEmbedding(game.vocabulary, 32, free_numbers)
        self.lstm = nn.LSTM(32, width // 2, layers, batch_first=True, bidirectional=True)
        self.blocks = nn.Sequential(
            *(GatedBlock(width, 0.0) for _ in range(blocks)), nn.LayerNorm(width)
        )
        self.start_head = nn.Linear(width, 2)  # DONE, which the last token decides, and a start
        if game.rules.design != SPAN_DESIGN and game.rules.writable <= table_tokens:
            self.head = Table(game, width)
        else:
            self.head = Writer(game, width, blocks=2, reach=5, dropout=0.0)

    @classmethod
    def grown(cls, sizes: dict[str, Any]) -> dict[str, Any]:
        return sizes | {"free_numbers": True}  # they are 0 until then, so it plays as before

    def read(self, states: Tensor) -> Reading:
        hidden = self.lstm(functional.embedding(states, self.embedding()))[0].flatten(0, 1)
        lengths = (states != PAD).sum(dim=1, keepdim=True)
        # No edit starts past the text's end, and on AES most positions lie there.
        positions = torch.arange(states.shape[1], device=states.device)
        used = (positions <= lengths).flatten().nonzero()[:, 0]
        mixed = self.blocks(hidden.index_select(0, used))
        features = mixed.new_zeros(hidden.shape).index_copy(0, used, mixed).view(*states.shape, -1)
        done, starts = self.start_head(features).unbind(dim=2)
        done = done.gather(1, (lengths - 1).clamp(min=0))
        return Reading(states, features, torch.cat([done, starts], dim=1))
