"""Which splices a head may propose: those that the game would not flag as invalid."""

import torch
from torch import Tensor, nn

from textedit_gym.game.designs import is_legal
from textedit_gym.game.rules import Rules
from textedit_gym.text.vocabulary import PAD

LONG = 2
"""The rules treat all spans of this many tokens or more alike."""


class Legality(nn.Module):
    """A position's situation is whether the text is full, and how many tokens begin there."""

    allowed: Tensor  # [situations, spans up to LONG, whether it writes a token]

    def __init__(self, rules: Rules) -> None:
        super().__init__()
        small = rules._replace(max_length=LONG + 1)
        allowed = [
            [
                [is_legal(small, length, start, start + span, writes) for writes in (False, True)]
                for span in range(LONG + 1)
            ]
            for length in (LONG, LONG + 1)
            for start in range(length + 1, length - LONG - 1, -1)
        ]
        self.register_buffer("allowed", torch.tensor(allowed), False)

    def situations(self, states: Tensor) -> tuple[Tensor, Tensor]:
        """Each position's situation, and the tokens from there to the text's end."""
        lengths = (states != PAD).sum(dim=1, keepdim=True)
        room = lengths - torch.arange(states.shape[1], device=states.device)
        return room.clamp(-1, LONG) + 1 + (LONG + 2) * (lengths == states.shape[1]), room
