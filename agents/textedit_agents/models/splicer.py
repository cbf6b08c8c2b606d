"""The default agent: one gated MLP decides where to edit, and another what to write there.

The first reads the whole text, aligned to either end. The second reads a window centred on the
chosen position, so what it learns about one place holds at every other. Both run once per text
rather than once per token, which makes the model fast. It chooses splices, and so fits any design.
"""

from typing import ClassVar, cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from textedit_agents.models.agent import NEVER, Agent, Preset, Recipe
from textedit_agents.models.numbers import BilinearHead, NumberEmbedding
from textedit_gym.arrays import Ints
from textedit_gym.game.edits import DONE_START
from textedit_gym.game.game import Game
from textedit_gym.text.vocabulary import PAD


class GatedBlock(nn.Module):
    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.expand = nn.Linear(width, 2 * width)
        self.dropout = nn.Dropout(dropout)
        self.contract = nn.Linear(width, width)

    def forward(self, hidden: Tensor) -> Tensor:
        value, gate = self.expand(self.norm(hidden)).chunk(2, dim=-1)
        return cast(Tensor, hidden + self.contract(self.dropout(value * functional.silu(gate))))


class Splicer(Agent):
    presets: ClassVar[dict[str, Preset]] = {
        "laptop": Preset(
            {"width": 128, "where_blocks": 5, "what_blocks": 3, "reach": 5, "dropout": 0.0},
            Recipe(learning_rate=1e-2, weight_decay=0.1, gradient_clip=1.0),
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
        length, vocabulary = game.rules.max_length, game.vocabulary
        glance, look = max(4, 192 // length), 32  # a token's width in the text, and in the window
        self.reach = reach

        self.text_embedding = NumberEmbedding(vocabulary, glance)
        self.where = nn.Sequential(
            nn.Linear(2 * length * glance, width),
            *(GatedBlock(width, dropout) for _ in range(where_blocks)),
            nn.LayerNorm(width),
        )
        self.start_head = nn.Linear(width, 1 + length)  # DONE, then each position

        self.window_embedding = NumberEmbedding(vocabulary, look)
        self.read_window = nn.Linear((2 * reach + 1) * look, width)
        self.read_text = nn.Linear(width, width)
        self.start_embedding = nn.Embedding(length, width)
        self.focus = GatedBlock(width, dropout)
        self.span_head = nn.Linear(width, 1 + length)

        self.span_embedding = nn.Embedding(1 + length, width)
        self.what = nn.Sequential(
            *(GatedBlock(width, dropout) for _ in range(what_blocks)), nn.LayerNorm(width)
        )
        self.token_head = nn.Linear(width, look)
        self.token_embedding = NumberEmbedding(vocabulary, look)
        self.bilinear_head = BilinearHead(vocabulary, width, 2 * reach + 1)
        for quiet in (self.read_text, self.start_embedding, self.span_embedding):
            nn.init.zeros_(quiet.weight)

    def labels(self, actions: Ints) -> Ints:
        return self.game.splices(actions)

    def loss(self, states: Tensor, labels: Tensor) -> Tensor:
        summary, start_logits = self._where(states)
        total = functional.cross_entropy(start_logits, labels[:, 0] - DONE_START, reduction="sum")
        edits = (labels[:, 0] != DONE_START).nonzero()[:, 0]
        start, stop, token = labels[edits].unbind(dim=1)
        focus, window = self._look(states[edits], summary[edits], start)
        total += functional.cross_entropy(self.span_head(focus), stop - start, reduction="sum")
        token_logits = self._what(focus, window, stop - start)
        total += functional.cross_entropy(token_logits, token, reduction="sum")
        return total / len(states)

    def choose(self, states: Tensor) -> Ints:
        summary, start_logits = self._where(states)
        start = start_logits.argmax(dim=1) + DONE_START
        focus, window = self._look(states, summary, start.clamp(min=0))
        span = self.span_head(focus).argmax(dim=1)
        token = self._what(focus, window, span).argmax(dim=1)
        return torch.stack([start, start + span, token], dim=1)[:, None].cpu().numpy()

    def _where(self, states: Tensor) -> tuple[Tensor, Tensor]:
        positions = torch.arange(states.shape[1], device=states.device)
        lengths = (states != PAD).sum(dim=1, keepdim=True)
        right_aligned = states.gather(1, (positions + lengths) % states.shape[1])
        both = torch.cat([states, right_aligned], dim=1)
        summary = self.where(functional.embedding(both, self.text_embedding()).flatten(1))
        beyond = functional.pad(positions > lengths, (1, 0))
        return summary, self.start_head(summary).masked_fill(beyond, NEVER)

    def _look(self, states: Tensor, summary: Tensor, start: Tensor) -> tuple[Tensor, Tensor]:
        around = start[:, None] + torch.arange(2 * self.reach + 1, device=states.device)
        window = functional.pad(states, (self.reach, self.reach)).gather(1, around)
        seen = self.read_window(functional.embedding(window, self.window_embedding()).flatten(1))
        return self.focus(seen + self.read_text(summary) + self.start_embedding(start)), window

    def _what(self, focus: Tensor, window: Tensor, span: Tensor) -> Tensor:
        """Logits over the writable tokens, with PAD for writing nothing."""
        hidden = self.what(focus + self.span_embedding(span))
        logits = self.token_head(hidden) @ self.token_embedding().T
        logits = logits + self.bilinear_head(hidden, window)
        return cast(Tensor, logits[:, : 1 + self.game.rules.writable])
