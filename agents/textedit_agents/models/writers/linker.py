"""The default writer, which is built to use a word in places where it has never met it.

It reads a linked phrase as its anchor. It can point at a word of the source, to copy it or to write
what it means. And it is trained with words hidden, so that pointing is all that it can rely on.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import ClassVar, cast

import numpy as np
import torch
from torch import Tensor, nn

from textedit_agents.models.agent import NEVER, Preset
from textedit_agents.models.blocks import Hidden
from textedit_agents.models.writers.decoding import State
from textedit_agents.models.writers.phrases import Phrases
from textedit_agents.models.writers.recipes import LAPTOP
from textedit_agents.models.writers.recurrent import BothWays, Resumable
from textedit_agents.models.writers.writer import Writer, attention, select, top
from textedit_gym.arrays import Ints
from textedit_gym.game.game import Game
from textedit_gym.text.texts import Texts
from textedit_gym.text.vocabulary import PAD

_SHAPES = (str.isdigit, str.isupper, str.istitle, str.islower, bool)
_RARE = 3  # a word with a meaning is always hidden if it is in fewer train sources


class Linker(Writer):
    """`learn_lexicon` gives its last four arguments. `counts` has each id's train sources.

    In training, a word with a meaning is hidden at the rate `hiding`, and others if they are rare.
    """

    presets: ClassVar = {
        "laptop": Preset(
            {"width": 128, "dropout": 0.2, "hiding": 0.3},
            replace(
                LAPTOP,
                learning_rate=1e-2,
                batch_size=32,
                weight_decay=0.2,
                average_steps=50,
                recombine=True,
            ),
        )
    }
    meanings: Tensor
    hiding: Tensor

    def __init__(
        self,
        game: Game,
        width: int,
        dropout: float,
        hiding: float,
        links: Mapping[str, str] = {},
        meanings: Mapping[str, str] = {},
        named: int | None = None,
        counts: Sequence[int] = (),
    ) -> None:
        super().__init__(game, width, dropout, named)
        known = game.vocabulary

        def ids(phrase: str) -> tuple[int, ...]:
            return tuple(known[word] for word in phrase.split(" "))

        self._links = {ids(phrase): ids(anchor) for phrase, anchor in links.items()}
        self._phrases = Phrases(self._links)
        meant = torch.zeros(self.end + 1, dtype=torch.int64)
        meant[[known[word] for word in meanings]] = torch.tensor(
            [known[token] for token in meanings.values()], dtype=torch.int64
        )
        seen = torch.full((self.end + 1,), torch.inf)
        seen[: len(counts)] = torch.tensor(counts)
        rates = torch.where(meant > 0, torch.where(seen < _RARE, 1, hiding), 1 / (1 + seen))
        rates[[PAD, self.end]], rates[self.unknown] = 0, 1
        self.register_buffer("meanings", meant, False)
        self.register_buffer("hiding", rates, False)

        self.shapes = nn.Embedding(len(_SHAPES) + 1, width)  # the last is a hidden word's meaning
        self.encoder = BothWays(width)
        self.lower, self.upper = Resumable(width), Resumable(width)
        self.recall, self.inform = Hidden(width, width), Hidden(2 * width, width)
        self.queries = nn.ModuleList(Hidden(width, width) for _ in range(3))
        self.merge = Hidden(2 * width, width)

    def sources(self, states: Ints) -> Ints:
        sources = super().sources(states)
        if not self._links:
            return sources
        texts = (tuple(filter(None, row)) for row in sources.tolist())
        linked = Texts.pack([self._phrases.rewrite(text, self._links) for text in texts])
        return linked.padded(max(1, int(linked.lengths.max()))).astype(np.int64)

    def begin(self, sources: Tensor) -> State:
        ids, present = self.shown(sources)
        meanings, rates = self.meanings[ids], self.hiding[ids]
        hidden = rates == 1
        if self.training:  # a word that comes twice is hidden in both places or in neither
            hidden = torch.rand_like(rates).gather(1, _firsts(sources)) < rates
        shapes = self._shapes(sources).masked_fill(hidden & (meanings > 0), len(_SHAPES))
        embedded = self.words(ids.masked_fill(hidden, self.unknown)) + self.shapes(shapes)
        memory = self._thinned(self.encoder(self._thinned(embedded), present))
        return {
            "memory": memory,
            "present": present,
            "pointed": torch.where(meanings > 0, meanings, sources),  # what each position writes
            "hidden": hidden,
            "lower": self.lower.first_state(memory, present),
            "upper": self.upper.first_state(memory, present),
        }

    def advance(self, previous: Tensor, state: State, position: int) -> tuple[Tensor, State]:
        memory, present = state["memory"], state["present"]
        # The decoder is told where the last token stands in the source, but no hidden token.
        origins = (previous[:, :, None] == state["pointed"][:, None]) & (previous != PAD)[
            :, :, None
        ]
        secret = (origins & state["hidden"][:, None]).any(dim=2)
        shares = origins / origins.sum(dim=2, keepdim=True).clamp(min=1)
        inputs = self.embed_written(previous.masked_fill(secret, self.other))
        inputs = self._thinned(inputs + self.recall(shares.to(memory) @ memory))

        def informed(hidden: Tensor, query: nn.Module) -> Tensor:
            found = attention(query(hidden), memory, present).softmax(dim=2) @ memory
            return torch.cat([hidden, found], dim=2)

        below, lower = self.lower(inputs, state["lower"])
        below = self.inform(informed(below, self.queries[0]))
        above, upper = self.upper(self._thinned(below), state["upper"])
        merged = torch.tanh(self.merge(informed(above + below, self.queries[1])))
        return self._thinned(merged), state | {"lower": lower, "upper": upper}

    def scores_of(self, hidden: Tensor, state: State, labels: Tensor, present: Tensor) -> Tensor:
        logits = select(self._logits(hidden, state), present).float()
        naming, pointing = logits.log_softmax(dim=1).tensor_split([self.other + 1], dim=1)
        origins = (labels[:, :, None] == state["pointed"][:, None])[present]
        wanted = labels[present][:, None]
        named = naming.gather(1, wanted.clamp(max=self.other))
        named = named.masked_fill((wanted >= self.other) & origins.any(dim=1, keepdim=True), NEVER)
        return torch.cat([named, pointing.masked_fill(~origins, NEVER)], dim=1).logsumexp(dim=1)

    def likeliest(self, hidden: Tensor, state: State, count: int) -> tuple[Tensor, Tensor]:
        shares, pointed = self._logits(hidden, state)[:, 0].float().softmax(dim=1), state["pointed"]
        # A token's chances add up: in the output layer if it is there, or at its first position.
        homes = torch.where(pointed < self.other, pointed, self.other + 1 + _firsts(pointed))
        moved = shares[:, self.other + 1 :].clone()
        shares[:, self.other :] = 0
        best, places = top(shares.scatter_add_(1, homes, moved), count)
        copies = pointed.gather(1, (places - self.other - 1).clamp(min=0))
        return best.log().clamp(min=NEVER), torch.where(places < self.other, places, copies)

    def _thinned(self, vectors: Tensor) -> Tensor:
        """Dropout with one mask for all positions, which is cheaper to draw."""
        if not self.training:
            return vectors
        return cast(Tensor, vectors * self.dropout(torch.ones_like(vectors[:, :1])))

    def _logits(self, hidden: Tensor, state: State) -> Tensor:
        """Of naming each token, and then of pointing at each position."""
        pointing = attention(self.queries[2](hidden), state["memory"], state["present"])
        return torch.cat([self.output(hidden), pointing], dim=2)

    def _shapes(self, sources: Tensor) -> Tensor:
        """All that it sees of a word's spelling, so that `jump_0` is no hint of `jump`."""
        ids, places = torch.unique(sources, return_inverse=True)
        words = ["<pad>", *self.game.vocabulary.decode(ids.tolist())]  # each batch has padding
        shapes = [next(i for i, fits in enumerate(_SHAPES) if fits(word)) for word in words]
        return sources.new_tensor(shapes)[places]


def _firsts(ids: Tensor) -> Tensor:
    """For each position, the first of its row that has the same id."""
    return (ids[:, :, None] == ids[:, None]).byte().argmax(dim=2)
