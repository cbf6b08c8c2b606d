"""The splicer: one gated MLP decides where to edit, and another what to write there.

The first reads the whole text, aligned to either end. Both run once per text rather than once per
token. It learns local rules quickly, and the rest by heart.
"""

from typing import ClassVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from textedit_agents.models.agent import Preset
from textedit_agents.models.blocks import GatedBlock
from textedit_agents.models.heads import Reading, SpliceAgent, Writer
from textedit_agents.models.numbers import NumberEmbedding
from textedit_agents.recipes import Recipe
from textedit_gym.game.game import Game
from textedit_gym.text.vocabulary import PAD


class Splicer(SpliceAgent):
    presets: ClassVar[dict[str, Preset]] = {
        "laptop": Preset(
            {"width": 128, "where_blocks": 5, "what_blocks": 3, "reach": 5, "dropout": 0.0},
            Recipe(learning_rate=1e-2, weight_decay=0.1, gradient_clip=0.33),
        )
    }

    def __init__(
        self,
        game: Game,
        width: int,
        where_blocks: int,
        what_blocks: int,
        reach: int,
        dropout: float,
    ) -> None:
        super().__init__(game)
        length = game.rules.max_length
        glance = max(4, 192 // length)  # a token's width
        self.text_embedding = NumberEmbedding(game.vocabulary, glance)
        self.where = nn.Sequential(
            nn.Linear(2 * length * glance, width),
            *(GatedBlock(width, dropout) for _ in range(where_blocks)),
            nn.LayerNorm(width),
        )
        self.start_head = nn.Linear(width, 1 + length)
        self.head = Writer(game, width, what_blocks, reach, dropout)

    def read(self, states: Tensor) -> Reading:
        positions = torch.arange(states.shape[1], device=states.device)
        lengths = (states != PAD).sum(dim=1, keepdim=True)
        right_aligned = states.gather(1, (positions + lengths) % states.shape[1])
        both = torch.cat([states, right_aligned], dim=1)
        summary = self.where(functional.embedding(both, self.text_embedding()).flatten(1))
        return Reading(states, summary[:, None].expand(*states.shape, -1), self.start_head(summary))
