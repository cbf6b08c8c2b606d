"""The rows of the paper's tables. Each is the encoder, a decoder, and a meaning for the slots."""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, ClassVar

import numpy as np
from torch import Tensor, nn

from textedit_agents.models.agent import Agent, Choices, Preset
from textedit_agents.models.paper import d2, decoders, spellings
from textedit_agents.models.paper.encoder import Encoder
from textedit_agents.models.paper.spellings import Slots
from textedit_agents.recipes import Recipe
from textedit_gym.arrays import Ints, Tokens
from textedit_gym.errors import InputError
from textedit_gym.game.designs import SLOT_NAMES, slot_sizes
from textedit_gym.game.game import Game
from textedit_gym.text.texts import Pairs
from textedit_gym.text.vocabulary import PAD


def _presets(laptop_layers: int, paper_layers: int) -> dict[str, Preset]:
    return {
        "laptop": Preset(
            {"width": 96, "layers": laptop_layers, "dropout": 0.0, "initial_std": None},
            Recipe(learning_rate=1.5e-2, batch_size=128, weight_decay=0.1),
        ),
        "paper": Preset(
            {"width": 512, "layers": paper_layers, "dropout": 0.5, "initial_std": 0.01},
            Recipe(learning_rate=1e-3, restart_epochs=32, patience=512, slot_weights=True),
        ),
    }


_SHALLOW, _DEEP = _presets(1, 1), _presets(2, 4)


class PaperAgent(Agent):
    decoder_type: ClassVar[type[decoders.Decoder]]
    ablation: ClassVar[bool] = False  # it is only meant for the frozen encoder of another run

    def __init__(
        self, game: Game, width: int, layers: int, dropout: float, initial_std: float | None
    ) -> None:
        super().__init__(game)
        self.encoder = Encoder(len(game.vocabulary), width, layers, dropout)
        self.decoder = self.decoder_type(
            self.slots(), game.rules.observation_length, width, dropout
        )
        if initial_std is not None:
            for parameter in self.parameters():
                nn.init.normal_(parameter, std=initial_std)

    @abstractmethod
    def slots(self) -> Slots: ...

    def likelihoods(self, states: Tensor, owners: Tensor, labels: Tensor) -> Tensor:
        return self.decoder.likelihoods(self._encode(states).take(owners), labels)

    def best(self, states: Tensor, count: int) -> tuple[Tensor, Tensor]:
        return self.decoder.best(self._encode(states), count)

    def choices(self, states: Tensor) -> Choices:
        encoded, decoder = self._encode(states), self.decoder
        return Choices(
            encoded.vectors,
            lambda owners, labels: decoder.likelihoods(encoded.take(owners), labels, played=True),
            lambda owners, count: decoder.best(encoded.take(owners), count),
        )

    def _encode(self, states: Tensor) -> decoders.Encoded:
        return decoders.Encoded(self.encoder(states), states == PAD)


class ActionAgent(PaperAgent):
    """Writes one action at a time, with its slots in the design's order or in `slot_order`."""

    presets = _DEEP

    def __init__(self, game: Game, slot_order: Sequence[str] | None = None, **sizes: Any) -> None:
        names = SLOT_NAMES[game.rules.design]
        if slot_order is not None and sorted(slot_order) != sorted(names):
            raise InputError(f"slot_order must name {','.join(names)}, once each and in any order")
        self._order = [*map(names.index, slot_order or names)]
        super().__init__(game, **sizes)

    def slots(self) -> Slots:
        sizes = [slot_sizes(self.game.rules)[slot] for slot in self._order]
        return Slots(sizes, [0, *accumulate(sizes[:-1])])

    def labels(self, actions: Ints) -> Ints:
        return actions[:, self._order]

    def actions(self, labels: Ints) -> Ints:
        return labels[:, np.argsort(self._order)]

    def splices(self, states: Ints, labels: Ints) -> Ints:
        return self.game.splices(self.actions(labels))[:, None]


class AR(ActionAgent):
    """On fresh pairs, this is the paper's Recurrence."""

    decoder_type, presets = decoders.AutoregressiveDecoder, _SHALLOW


class ARStar(ActionAgent):
    decoder_type = decoders.AutoregressiveDecoder


class NAR(ActionAgent):
    decoder_type = decoders.LinearDecoder


class D2(ActionAgent):
    decoder_type = d2.DualDecoder


class Linear(ActionAgent):
    decoder_type, ablation = decoders.LinearDecoder, True


class Decoder0(ActionAgent):
    decoder_type, ablation = d2.SingleDecoder, True


class SharedD2(ActionAgent):
    decoder_type, ablation = d2.SharedDualDecoder, True


class OnePassAgent(PaperAgent):
    presets, one_pass = _SHALLOW, True

    def __init__(self, game: Game, **sizes: Any) -> None:
        self._expert_game = game
        super().__init__(spellings.unrestricted(game), **sizes)

    def labels(self, actions: Ints) -> Ints:
        raise TypeError("a label of this agent is a whole episode, so no action has one")


class End2end(OnePassAgent):
    decoder_type = decoders.AutoregressiveDecoder

    def slots(self) -> Slots:
        rules = self.game.rules
        return Slots([1 + rules.writable] * rules.max_length, [0] * rules.max_length)

    def examples(self, pairs: Pairs) -> tuple[Tokens, Ints]:
        length = self.game.rules.max_length
        return pairs.sources.padded(length), pairs.targets.padded(length).astype(np.int64)

    def splices(self, states: Ints, labels: Ints) -> Ints:
        return spellings.rewrite(states, labels)


class Tagging(OnePassAgent):
    decoder_type = decoders.TagDecoder

    def slots(self) -> Slots:
        rules = self.game.rules
        sizes = [1 + rules.writable, 1 + spellings.DELETE + rules.writable] * rules.max_length
        return Slots(sizes, [0] * len(sizes))

    def examples(self, pairs: Pairs) -> tuple[Tokens, Ints]:
        tags, complete = spellings.tag(self._expert_game, pairs)
        sources = pairs.sources.padded(self.game.rules.max_length)
        return sources[complete], tags.reshape(len(tags), -1)[complete]

    def splices(self, states: Ints, labels: Ints) -> Ints:
        return spellings.realise(states, labels.reshape(len(labels), -1, 2))
