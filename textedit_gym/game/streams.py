"""One random stream per episode (SplitMix64), so that a row plays alike in a batch of any size."""

import numpy as np

from textedit_gym.arrays import Streams
from textedit_gym.jit import inline


@inline
def mix(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inline
def random_bits(streams: Streams, row: int) -> np.uint64:
    streams[row] += np.uint64(0x9E3779B97F4A7C15)
    return mix(streams[row])


@inline
def random_below(streams: Streams, row: int, bound: int) -> int:
    """A whole number from 0 to `bound - 1`, for a bound far below 2**32."""
    high = random_bits(streams, row) >> np.uint64(32)
    return int(np.int64((high * np.uint64(bound)) >> np.uint64(32)))


def independent_streams(count: int, *seed: int) -> Streams:
    return np.random.SeedSequence(seed).generate_state(count, np.uint64).view(np.uint64)
