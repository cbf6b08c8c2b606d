"""The Transformer, and the model of Wu et al. (2019), which is one with dynamic convolutions in
place of self-attention. Layers normalise their input."""

from collections.abc import Sequence
from typing import ClassVar, cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from textedit_agents.models.agent import NEVER
from textedit_agents.models.blocks import Hidden
from textedit_agents.models.writers.decoding import State
from textedit_agents.models.writers.recipes import presets
from textedit_agents.models.writers.sequences import around, behind, placed
from textedit_agents.models.writers.writer import Writer
from textedit_gym.game.game import Game


class _Attention(nn.Module):
    """As a layer's mixer, it sees what is `present`, or without that, what came before."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.answer = Hidden(width, width), Hidden(width, width)
        self.remember = Hidden(width, 2 * width)

    def forward(
        self, vectors: Tensor, present: Tensor | None, past: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        memory = self.remember(vectors)
        if past is not None:
            memory = torch.cat([past, memory], dim=1)
        return self.over(memory, vectors, present), memory

    def over(self, memory: Tensor, vectors: Tensor, present: Tensor | None) -> Tensor:
        parts = (self.query(vectors), *memory.chunk(2, dim=2))
        queries, keys, values = (p.unflatten(2, (self.heads, -1)).transpose(1, 2) for p in parts)
        if present is None:
            places = torch.arange(memory.shape[1], device=memory.device)
            visible = places <= places[-vectors.shape[1] :, None]
        else:
            visible = present[:, None, None]
        scores = queries @ keys.mT * keys.shape[3] ** -0.5
        found = scores.masked_fill(~visible, NEVER).softmax(dim=3) @ values
        return cast(Tensor, self.answer(found.transpose(1, 2).flatten(2)))


class _DynamicConvolution(nn.Module):
    """Each position predicts, for each head, the weights of its own window."""

    def __init__(self, width: int, heads: int, kernel: int) -> None:
        super().__init__()
        self.heads, self.kernel = heads, kernel
        self.gate, self.answer = Hidden(width, 2 * width), Hidden(width, width)
        self.weigh = nn.Linear(width, heads * kernel)

    def forward(
        self, vectors: Tensor, present: Tensor | None, past: Tensor | None
    ) -> tuple[Tensor, Tensor | None]:
        gated = functional.glu(self.gate(vectors))
        if present is None:
            padded, past = behind(gated, past, self.kernel)
        else:
            padded = around(gated, present, self.kernel)
        weights = self.weigh(gated).unflatten(2, (self.heads, -1)).softmax(dim=3).transpose(1, 2)
        # Rows that are one too long shear into a band, which makes the windows one product.
        count, length = vectors.shape[1], padded.shape[1]
        band = functional.pad(weights, (0, count)).flatten(2)[:, :, : count * length]
        values = torch.unflatten(padded, 2, (self.heads, -1)).transpose(1, 2)
        mixed = torch.unflatten(band, 2, (count, length)) @ values
        return self.answer(mixed.transpose(1, 2).flatten(2)), past


class _Layer(nn.Module):
    def __init__(self, mixer: nn.Module, width: int, inner: int, dropout: float) -> None:
        super().__init__()
        self.mixer, self.dropout = mixer, nn.Dropout(dropout)
        self.norm = nn.LayerNorm(width)
        self.feed = nn.Sequential(
            nn.LayerNorm(width), Hidden(width, inner), nn.ReLU(), Hidden(inner, width)
        )

    def mixed(
        self, hidden: Tensor, present: Tensor | None, past: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        change, past = self.mixer(self.norm(hidden), present, past)
        return hidden + self.dropout(change), cast(Tensor, past)

    def fed(self, hidden: Tensor) -> Tensor:
        return cast(Tensor, hidden + self.dropout(self.feed(hidden)))


class _DecoderLayer(_Layer):
    def __init__(
        self, mixer: nn.Module, width: int, heads: int, inner: int, dropout: float
    ) -> None:
        super().__init__(mixer, width, inner, dropout)
        self.source_norm, self.source = nn.LayerNorm(width), _Attention(width, heads)

    def informed(self, hidden: Tensor, memory: Tensor, present: Tensor) -> Tensor:
        found = self.source.over(memory, self.source_norm(hidden), present)
        return cast(Tensor, hidden + self.dropout(found))


class _Stacks(Writer):
    def __init__(
        self,
        game: Game,
        mixers: tuple[Sequence[nn.Module], Sequence[nn.Module]],
        width: int,
        heads: int,
        inner: int,
        dropout: float,
    ) -> None:
        super().__init__(game, width, dropout)
        self._encoder = [_Layer(mixer, width, inner, dropout) for mixer in mixers[0]]
        self._decoder = [_DecoderLayer(mixer, width, heads, inner, dropout) for mixer in mixers[1]]
        self.encoder, self.decoder = nn.ModuleList(self._encoder), nn.ModuleList(self._decoder)
        self.encoder_norm, self.decoder_norm = nn.LayerNorm(width), nn.LayerNorm(width)

    def begin(self, sources: Tensor) -> State:
        ids, present = self.shown(sources)
        hidden = self.dropout(placed(self.words(ids)))
        for layer in self._encoder:
            hidden = layer.fed(layer.mixed(hidden, present, None)[0])
        hidden = self.encoder_norm(hidden)
        memories = (layer.source.remember(hidden) for layer in self._decoder)
        return {"present": present} | {f"source{i}": memory for i, memory in enumerate(memories)}

    def advance(self, previous: Tensor, state: State, position: int) -> tuple[Tensor, State]:
        hidden, state = self.dropout(placed(self.embed_written(previous), position)), dict(state)
        for i, layer in enumerate(self._decoder):
            hidden, state[f"past{i}"] = layer.mixed(hidden, None, state.get(f"past{i}"))
            hidden = layer.fed(layer.informed(hidden, state[f"source{i}"], state["present"]))
        return self.decoder_norm(hidden), state


class Transformer(_Stacks):
    presets: ClassVar = presets(
        {"width": 64, "layers": 2, "heads": 4, "inner": 256},
        {"layers": 2, "heads": 8, "inner": 2048},
    )

    def __init__(
        self, game: Game, width: int, layers: int, heads: int, inner: int, dropout: float
    ) -> None:
        encoder, decoder = ([_Attention(width, heads) for _ in range(layers)] for _ in range(2))
        super().__init__(game, (encoder, decoder), width, heads, inner, dropout)


class DynamicConv(_Stacks):
    """`kernels` has the window of each layer: the encoder's, and then the decoder's."""

    presets: ClassVar = presets(
        {"width": 64, "kernels": [[3, 7], [3, 7]], "heads": 4, "inner": 256},
        {
            "kernels": [[3, 7, 15, 31, 31, 31, 31], [3, 7, 15, 31, 31, 31]],
            "heads": 4,
            "inner": 1024,
            "dropout": 0.3,
        },
    )

    def __init__(
        self,
        game: Game,
        width: int,
        kernels: Sequence[Sequence[int]],
        heads: int,
        inner: int,
        dropout: float,
    ) -> None:
        encoder, decoder = ([_DynamicConvolution(width, heads, k) for k in ks] for ks in kernels)
        super().__init__(game, (encoder, decoder), width, heads, inner, dropout)
