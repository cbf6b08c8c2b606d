"""Trajectory augmentation (TA): the states that the expert's edits reach in any other order."""

import numpy as np

from textedit_gym.arrays import Ints, Script, Streams, Tokens
from textedit_gym.errors import whole_number
from textedit_gym.game.edits import splice_at
from textedit_gym.game.game import Game
from textedit_gym.game.planning import Scripts, plan_scripts
from textedit_gym.game.streams import independent_streams, mix, random_bits
from textedit_gym.jit import Kernel, inline
from textedit_gym.memory import copy_tokens
from textedit_gym.text.texts import Pairs, Texts, text_at
from textedit_gym.text.vocabulary import PAD

DEFAULT_CAP = 64
"""Above the 30 subsets that a published pair has at most under the paper's metrics."""

_BITS = 62


def augment(game: Game, pairs: Pairs, cap: int = DEFAULT_CAP, seed: int = 0) -> Pairs:
    """Each pair, followed by its source after each proper, non-empty subset of its edits.

    A pair with more than `cap` subsets gets that many different ones, chosen by `seed`. A subset
    that would outgrow `max_length` is left out.
    """
    cap = whole_number("cap", cap, 0, 1_000_000)
    streams = independent_streams(len(pairs), whole_number("seed", seed, 0, 2**64 - 1))
    scripts = plan_scripts(game, pairs)
    counts = 1 + np.minimum(2 ** np.clip(scripts.lengths, 1, _BITS) - 2, cap)
    longest = pairs.sources.lengths + np.maximum(scripts.lengths, 0)
    total = int(counts.sum())
    shifted = Texts(
        np.empty(int(counts @ longest), np.int32), np.empty(total, "i8"), np.empty(total, "i8")
    )
    used = _apply_subsets.unchecked(pairs.sources, scripts, counts, streams, shifted)
    origins = np.repeat(np.arange(len(pairs)), counts)
    fitting = np.flatnonzero(shifted.lengths <= game.rules.max_length)
    sources = shifted._replace(tokens=shifted.tokens[:used]).take(fitting)
    return Pairs(
        sources, pairs.targets.take(origins[fitting]), pairs.contexts.take(origins[fitting])
    )


@Kernel
def _apply_subsets(
    sources: Texts, scripts: Scripts, counts: Ints, streams: Streams, out: Texts
) -> int:
    first = written = used = 0
    for index in range(len(counts)):
        edits = max(scripts.lengths[index], 0)
        script, source = scripts.splices[first : first + edits], text_at(sources, index)
        bits = min(edits, _BITS)
        everything = (1 << bits) - 1
        capped, key = counts[index] < everything, random_bits(streams, index)
        subset = drawn = 0
        for _ in range(counts[index]):
            length = _apply(source, script, subset, streams, index, out.tokens[used:])
            out.starts[written], out.lengths[written] = used, length
            written, used = written + 1, used + length
            subset = _shuffle(drawn, bits, key) if capped else subset + 1
            while capped and (subset == 0 or subset == everything):
                drawn += 1
                subset = _shuffle(drawn, bits, key)
            drawn += 1
        first += edits
    return used


@inline
def _shuffle(value: int, bits: int, key: np.uint64) -> int:
    """A keyed permutation of the numbers below 2**bits, so that no subset comes twice."""
    mask = (1 << bits) - 1
    for _ in range(3):
        key = mix(key)
        factor = int(np.int64(key))
        value = (value * (factor | 1) + (factor >> 17)) & mask
        value ^= value >> ((bits + 1) // 2)
    return value


@inline
def _apply(
    source: Tokens, script: Script, subset: int, streams: Streams, row: int, out: Tokens
) -> int:
    """Write the source with the edits whose bits are set; a coin decides those past the bits."""
    read = length = 0
    for edit in range(len(script)):
        if edit < _BITS:
            chosen = (subset >> edit) & 1 == 1
        else:
            chosen = subset != 0 and bool(random_bits(streams, row) & np.uint64(1))
        if chosen:
            start, stop, token = splice_at(script, edit)
            length += copy_tokens(out[length:], source[read:start])
            if token != PAD:
                out[length] = token
                length += 1
            read = stop
    return length + copy_tokens(out[length:], source[read:])
