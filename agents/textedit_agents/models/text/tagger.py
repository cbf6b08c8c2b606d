"""The agent for real text: one reading of a text decides on an edit at every site of it.

Site `2i` is the gap before token `i`, and site `2i + 1` is that token. A label has a tag for each
site: KEEP, DELETE, or WRITE plus the choice of a token. Edits at different sites cannot overlap.
"""

from dataclasses import replace
from numbers import Real
from typing import Any, ClassVar, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from textedit_agents.models.agent import NEVER, Agent, Preset
from textedit_agents.models.text.choosing import Chooser
from textedit_agents.models.text.encoder import Encoder, SmallEncoder
from textedit_agents.recipes import Recipe
from textedit_agents.rows import by_length
from textedit_gym.arrays import Floats, Ints
from textedit_gym.errors import InputError, whole_number
from textedit_gym.game.edits import DONE
from textedit_gym.game.game import Game
from textedit_gym.game.rules import INSERT_DESIGN, SPAN_DESIGN

KEEP, DELETE, WRITE = range(3)

LOWEST = 0.05  # of the thresholds that are tried

_WINDOW = 128
_CALLS = 8  # for one text, which may else go back and forth between two states
_TOKENS = 2048  # that are read at once outside training
_LETTERS = 32
_LOGITS = 2**23
_WITHHELD, _COMMON = 0.08, 300  # the share of candidates that a step lacks, of all but the first

Memory = dict[bytes, tuple[Ints, Floats]]


class Reading(NamedTuple):
    tokens: list[list[str]]
    hidden: Tensor  # [states, sites, width]
    operations: Tensor  # [states, sites, 3]: log-probabilities
    context: Tensor  # [states, positions, width]
    usable: Tensor  # [states, positions]


class Tagger(Agent):
    """`candidates` is how many of the vocabulary's first tokens it can write, if not all. A call
    writes one token into a gap, so it gets more calls if it must make an `insertion` of many."""

    presets: ClassVar[dict[str, Preset]] = {
        "laptop": Preset(
            {"width": 256},
            Recipe(
                learning_rate=3e-3,
                batch_size=512,
                weight_decay=0.05,
                gradient_clip=1.0,
                beta2=0.99,
                bfloat16=True,
                noise=True,
            ),
        )
    }
    pretrained_preset: ClassVar[Preset] = Preset(
        {"width": 512},
        replace(presets["laptop"].recipe, learning_rate=1e-3, weight_decay=0.01, encoder_rate=0.06),
    )
    one_pass = True
    reads_text = True

    thresholds: Tensor  # how likely it must be, to write a token and to delete one; 1 is never

    def __init__(
        self,
        game: Game,
        width: int,
        candidates: int = 0,
        insertion: int = 1,
        pretrained: Any = None,
        **small: int,
    ) -> None:
        if game.tokenizer is None or game.rules.design == SPAN_DESIGN:
            raise InputError("the tagger plays TextEdit-v0, with the general or the insert design")
        super().__init__(game)
        self.tokenizer = game.tokenizer
        self.candidates = candidates = candidates or game.rules.writable
        self.encoder: Encoder
        if pretrained is None:
            self.encoder = SmallEncoder(candidates, width, **small)
        else:
            from textedit_agents.models.text.pretrained import PretrainedEncoder

            self.encoder = PretrainedEncoder(candidates, **pretrained)

        rules, read = game.rules, self.encoder.width
        self.window = min(_WINDOW, rules.max_length, self.encoder.room // 3)
        longest = self.window * 3 // 2
        context = self.encoder.room - longest if rules.context_length else 0
        self.game = replace(game, rules=rules._replace(max_length=longest, context_length=context))
        self._max_steps, self._calls = rules.max_steps, max(_CALLS, insertion + 2)
        self.adjust(None, None)
        self.memory: Memory | None = None  # of each state's suggestions, while thresholds are tried

        self.gap, self.token = nn.Linear(2 * read, width), nn.Linear(2 * read, width)
        self.operation = nn.Linear(width, 3)
        self.operation.bias.data = torch.tensor([3.0, 0.0, 0.0])
        self.chooser = Chooser(game.vocabulary.tokens[:candidates], width, read * bool(context))
        self.register_buffer("thresholds", torch.full((2,), 0.5))

    def adjust(self, threshold: float | None, edits_per_call: int | None) -> None:
        """Take another threshold, and make at most so many edits, the likeliest, in one call."""
        if threshold is not None:
            if not (isinstance(threshold, Real) and 0 < threshold <= 1):
                raise InputError(f"threshold must be above 0 and at most 1, not {threshold!r}")
            self.thresholds.fill_(threshold)
        if edits_per_call is not None:
            whole_number("edits_per_call", edits_per_call, 1, 10**6)
        self.edits_per_call, rules = edits_per_call, self.game.rules
        calls = self._calls + (rules.max_length // edits_per_call if edits_per_call else 0)
        self.game = replace(self.game, rules=rules._replace(max_steps=min(calls, self._max_steps)))

    def likelihoods(self, states: Tensor, owners: Tensor, labels: Tensor) -> Tensor:
        reading = self._read(states)
        sites = reading.hidden.shape[1]
        labels = labels[:, :sites]
        # With several threads, the gradient of plain indexing adds up in no fixed order.
        operations = reading.operations.index_select(0, owners)
        scores = operations.gather(2, labels.clamp(max=WRITE)[..., None])[..., 0]
        rows, columns = (labels >= WRITE).nonzero(as_tuple=True)
        places, shared = torch.unique(owners[rows] * sites + columns, return_inverse=True)
        choices, withheld = labels[rows, columns] - WRITE, None
        if self.training:  # new text will need words that it lacks, and it must learn to say so
            withheld = torch.rand(self.candidates, device=states.device) < _WITHHELD
            withheld[:_COMMON] = False
            choices = choices.where(~torch.isin(choices - 1, withheld.nonzero()), 0)
        tokens = self._choose(reading, places // sites, places % sites, withheld)
        chosen = tokens.flatten().index_select(0, shared * tokens.shape[1] + choices)
        return scores.index_put((rows, columns), chosen, accumulate=True)

    def best(self, states: Tensor, count: int) -> tuple[Tensor, Tensor]:
        """The likeliest token to write at each site, [states, sites], and the log-probabilities of
        writing it and of deleting, [states, sites, 2]."""
        reading = self._read(states)
        _, deleting, writing = reading.operations.unbind(dim=2)
        labels = torch.full_like(writing, KEEP, dtype=torch.long)
        scores = torch.stack([torch.full_like(writing, NEVER), deleting], dim=2)
        # Where writing anything is too unlikely, the candidates need no scores.
        worth = writing.exp() >= (self.thresholds[0] if self.memory is None else LOWEST)
        for places in torch.split(worth.nonzero(), 1 + _LOGITS // self.candidates):
            rows, sites = places.unbind(dim=1)
            tokens, choices = self._choose(reading, rows, sites)[:, 1:].max(dim=1)
            labels[rows, sites] = WRITE + 1 + choices
            scores[rows, sites, 0] = writing[rows, sites] + tokens
        return labels, scores

    def labels(self, actions: Ints) -> Ints:
        raise InputError("the tagger makes many edits at once, so it has no label for one action")

    def splices(self, states: Ints, labels: Ints) -> Ints:
        """From right to left, so that positions hold; DONE for a label that keeps everything."""
        rows, backwards = np.nonzero(labels[:, ::-1])
        sites = labels.shape[1] - 1 - backwards
        choices = np.maximum(labels[rows, sites] - WRITE, 0)
        copies = (choices > self.candidates) * (self.game.rules.writable - self.candidates)
        turns = np.arange(len(rows)) - np.searchsorted(rows, rows)
        splices = np.zeros((len(labels), turns.max(initial=0) + 1, 3), np.int64)
        splices[:, 0] = DONE
        splices[rows, turns] = np.column_stack([sites // 2, (sites + 1) // 2, choices + copies])
        return splices

    def propose(self, observations: Ints, count: int = 1) -> tuple[Ints, Floats]:
        if count > 1:
            raise InputError("the tagger has no --search; its --threshold decides what it edits")
        labels, chances = self.suggest(observations)
        least = self.thresholds.cpu().numpy()
        chances *= (chances >= least) & (least < 1)
        labels = np.where(chances[..., 0] >= chances[..., 1], labels, DELETE)
        made = (confidences := chances.max(axis=2)) > 0
        if self.edits_per_call is not None:
            made &= (-confidences).argsort(axis=1).argsort(axis=1) < self.edits_per_call
        scores = np.log(confidences, out=np.zeros_like(confidences), where=made).sum(axis=1)
        return self.splices(observations, labels * made)[:, None], scores[:, None]

    def suggest(self, states: Ints) -> tuple[Ints, Floats]:
        """`best`, on arrays of any length, with probabilities."""
        shape = (len(states), 2 * self.game.rules.max_length + 1)
        labels, confidences = np.zeros(shape, np.int64), np.zeros((*shape, 2))
        memory = {} if self.memory is None else self.memory
        keys = [_key(state) for state in states]
        new = np.array([*{k: row for row, k in enumerate(keys) if k not in memory}.values()], int)
        self.eval()
        with torch.no_grad(), self.precision():
            for batch in by_length(np.count_nonzero(states[new], axis=1), _TOKENS):
                rows = new[batch]
                tags, scores = self.best(torch.from_numpy(states[rows]).to(self.device), 1)
                found = zip(tags.cpu().numpy(), scores.exp().cpu().numpy(), strict=True)
                memory.update(zip([keys[row] for row in rows], found, strict=True))
        for row, key in enumerate(keys):
            sites = len(memory[key][0])
            labels[row, :sites], confidences[row, :sites] = memory[key]
        return labels, confidences

    def _read(self, states: Tensor) -> Reading:
        rules, spaced = self.game.rules, self.tokenizer.spaced
        context, text = states[:, : rules.context_length], states[:, rules.context_length :]
        tokens, others = ([*map(self._readable, ids.tolist())] for ids in (text, context))
        starts, ends, read = self.encoder.read([*map(spaced, tokens)], [*map(spaced, others)])
        gaps = self.gap(torch.cat([ends[:, :-1], starts[:, 1:]], dim=2))
        words = self.token(torch.cat([starts[:, 1:], ends[:, 1:]], dim=2))
        hidden = functional.gelu(torch.stack([gaps, words], dim=2).flatten(1, 2)[:, :-1])

        sites = torch.arange(hidden.shape[1], device=states.device)
        there = sites <= 2 * (text > 0).sum(dim=1, keepdim=True)
        is_token, general = sites % 2 == 1, rules.design != INSERT_DESIGN
        allowed = [
            torch.ones_like(there),
            there & is_token & general,
            there & (~is_token | general),
        ]
        logits = self.operation(hidden).float().where(torch.stack(allowed, dim=2), NEVER)
        return Reading(
            tokens, hidden, logits.log_softmax(dim=2), read, context[:, : read.shape[1]] > 0
        )

    def _readable(self, ids: list[int]) -> list[str]:
        """Of a very long token it reads the ends, which also bounds what the encoders cache."""
        tokens = self.game.vocabulary.decode(ids)
        return [t if len(t) <= 2 * _LETTERS else t[:_LETTERS] + t[-_LETTERS:] for t in tokens]

    def _choose(
        self, reading: Reading, rows: Tensor, sites: Tensor, withheld: Tensor | None = None
    ) -> Tensor:
        places = zip(rows.tolist(), sites.tolist(), strict=True)
        replaced = [reading.tokens[row][site // 2] if site % 2 else "" for row, site in places]
        context = (reading.context.index_select(0, rows), reading.usable[rows])
        return self.chooser.forward(
            reading.hidden[rows, sites], replaced, self.encoder.vectors, *context, withheld
        )


def _key(state: Ints) -> bytes:
    """Without the padding, but with the places, which tell a text from its context."""
    places = np.flatnonzero(state)
    return places.tobytes() + state[places].tobytes()
