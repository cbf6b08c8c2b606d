"""A Hugging Face encoder. A run keeps its configuration, tokenizer and weights, and no code."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from inspect import signature
from itertools import accumulate, chain
from typing import Any

import torch

from textedit_agents.models.text.encoder import VECTOR, Encoder, Features, Words, pick
from textedit_gym.data.noise import MASK
from textedit_gym.errors import InputError

try:
    import transformers
    from tokenizers import Tokenizer
    from transformers.initialization import no_init_weights
except ImportError:
    raise InputError(
        "a pretrained encoder needs its extra: pip install 'textedit_gym[text]'"
    ) from None

_Transformers: Any = transformers
_MOST_SUBWORDS = 8  # that are read of one token
_MOST_POSITIONS = 512
_LEAST_POSITIONS = 16


def describe(name: str) -> dict[str, Any]:
    """All that builds this encoder again, but its weights."""
    with _loading(name):
        config = _Transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        tokenizer = _Transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    causal = type(config) not in _Transformers.MODEL_FOR_TOKEN_CLASSIFICATION_MAPPING or (
        type(config) in _Transformers.MODEL_FOR_CAUSAL_LM_MAPPING
        and type(config) not in _Transformers.MODEL_FOR_MASKED_LM_MAPPING
    )
    if causal or config.is_encoder_decoder or not tokenizer.is_fast:
        raise InputError(f"{name} is a {config.model_type}, not an encoder with a fast tokenizer")
    if len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise InputError(f"{name} has no tokenizer")
    # RoBERTa's first two positions are taken.
    positions = getattr(config, "max_position_embeddings", _MOST_POSITIONS) - 2
    positions = min(positions, tokenizer.model_max_length, _MOST_POSITIONS)
    return {
        "config": _inert(config.to_dict()),
        "tokenizer": tokenizer.backend_tokenizer.to_str(),
        "positions": positions,
        "padding": tokenizer.pad_token_id or 0,
        "unknown": tokenizer.unk_token_id or 0,
        "mask": tokenizer.mask_token_id,
    }


class PretrainedEncoder(Encoder):
    """Reads the text, and after it the context, as the two segments that it was pretrained on."""

    def __init__(
        self,
        candidates: int,
        config: dict[str, Any],
        tokenizer: str,
        positions: int,
        padding: int,
        unknown: int,
        mask: int | None,
    ) -> None:
        super().__init__(candidates)
        settings = _Transformers.AutoConfig.for_model(**_inert(config))
        takes = signature(_Transformers.MODEL_MAPPING[type(settings)].__init__).parameters
        lean = {"add_pooling_layer": False} if "add_pooling_layer" in takes else {}
        with no_init_weights():
            self.model = _Transformers.AutoModel.from_config(
                settings, dtype=torch.float32, trust_remote_code=False, **lean
            ).eval()
        # The embeddings are much of the weights, and most rows would never be trained.
        self.model.get_input_embeddings().requires_grad_(False)
        self.width = settings.hidden_size
        self._padding, self._unknown, self._mask = padding, unknown, mask

        self._tokenizer = Tokenizer.from_str(tokenizer)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._subwords = lru_cache(2**16)(self._split)
        pair = self._tokenizer.encode("a", "a")
        self._segments = any(pair.type_ids) and getattr(settings, "type_vocab_size", 0) > 1
        specials: list[list[int]] = [[], [], []]
        part = 0
        for token, segment in zip(pair.ids, pair.sequence_ids, strict=True):
            part = part if segment is None else segment + 1
            specials[part] += [token] * (segment is None)
        self._before, self._between, self._after = (ids or [padding] for ids in specials)
        self.room = positions - len(self._before + self._between + self._after)
        if self.room < _LEAST_POSITIONS:
            raise InputError(f"the encoder reads only {positions} positions, which is too few")

    def take_weights(self, name: str, candidates: Words) -> None:
        """Load the published weights. Each candidate's vector comes from its embeddings."""
        with _loading(name):
            published, report = _Transformers.AutoModel.from_pretrained(
                name, use_safetensors=True, trust_remote_code=False, output_loading_info=True
            )
        if lacking := [key for key in report["missing_keys"] if not key.startswith("pooler")]:
            raise InputError(f"{name} lacks some of its weights, such as {min(lacking)}")
        weights = published.state_dict()
        self.model.load_state_dict({key: weights[key] for key in self.model.state_dict()})
        table = self.model.get_input_embeddings().weight
        means = torch.stack([table[[*self._subwords(word)]].mean(dim=0) for word in candidates])
        sample = table[:: 1 + len(table) // 20_000].cpu()
        centre = sample.mean(dim=0)
        axes = torch.linalg.svd(sample - centre, full_matrices=False).Vh[:VECTOR]
        vectors = (means.cpu() - centre) @ axes.T
        with torch.no_grad():
            # What is left of the random start tells apart candidates that share their subwords.
            self.vectors.div_(4)
            self.vectors[:, : len(axes)] += (vectors / vectors.square().mean().sqrt()).to(table)

    def train(self, mode: bool = True) -> "PretrainedEncoder":
        """Without dropout, which is slow on a CPU and does little in a few epochs."""
        super().train(False)
        return self

    def read(self, texts: Sequence[Words], contexts: Sequence[Words]) -> Features:
        rows, segments, starts, ends, others = [], [], [], [], []
        for text, context in zip(texts, contexts, strict=True):
            pieces = self._fitted([*map(self._subwords, chain(text, context))])
            own, theirs = pieces[: len(text)], pieces[len(text) :]
            first = [*self._before, *chain(*own), *(self._between if context else self._after)]
            second = [*chain(*theirs), *self._after] if context else []
            bounds = [*accumulate(map(len, own), initial=len(self._before))]
            rows.append(first + second)
            segments.append([0] * len(first) + [1] * len(second))
            starts.append([0, *bounds])
            ends.append([bound - 1 for bound in bounds] + bounds[-1:])
            others.append([*accumulate(map(len, theirs), initial=len(first))][:-1])
        inputs = {
            "input_ids": self.padded(rows, self._padding),
            "attention_mask": self.padded([[1] * len(row) for row in rows]),
        }
        if self._segments:
            inputs["token_type_ids"] = self.padded(segments)
        hidden = self.model(**inputs).last_hidden_state
        return Features(*(pick(hidden, self.padded(at)) for at in (starts, ends, others)))

    def _fitted(self, pieces: list[tuple[int, ...]]) -> list[tuple[int, ...]]:
        """Every token is read. If their subwords are too many, the longest lose their middles."""
        most = _MOST_SUBWORDS
        while sum(min(len(piece), most) for piece in pieces) > self.room and most > 1:
            most -= 1
        return [piece if len(piece) <= most else piece[: most - 1] + piece[-1:] for piece in pieces]

    def _split(self, word: str) -> tuple[int, ...]:
        if word.strip() == MASK and self._mask is not None:
            return (self._mask,)
        readable = word.encode(errors="replace").decode()
        ids = self._tokenizer.encode(readable, add_special_tokens=False).ids
        return tuple(ids or [self._unknown])


def _inert(config: dict[str, Any]) -> dict[str, Any]:
    """Without the keys that name a place, or code to fetch."""
    return {
        key: value
        for key, value in config.items()
        if not key.startswith("_") and not key.endswith(("implementation", "auto_map", "_config"))
    }


@contextmanager
def _loading(name: str) -> Iterator[None]:
    """Quietly: the library would list the heads that an encoder leaves behind."""
    logging = _Transformers.logging
    level, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"cannot load the encoder {name!r}, a hub name or a folder: {cause}"
        ) from None
    finally:
        logging.set_verbosity(level)
        if bars:
            logging.enable_progress_bar()
