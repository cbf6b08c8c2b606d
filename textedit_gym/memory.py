"""Copying and clearing tokens in kernels.

Slice assignment would allocate, and `memmove` is faster than a loop over a few tokens.
"""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from textedit_gym.arrays import Tokens
from textedit_gym.jit import inline

_TOKENS = types.int32[::1]
_intrinsic: Callable[[Callable[..., Any]], Callable[..., None]] = intrinsic


@inline
def copy_tokens(destination: Tokens, source: Tokens) -> int:
    """Copy as much of `source` as fits, and return how much that is. The two may overlap."""
    count = min(len(destination), len(source))
    _memmove(destination, source, count)
    return count


@inline
def write_padded(destination: Tokens, source: Tokens) -> None:
    rest = destination[copy_tokens(destination, source) :]
    _memset(rest, len(rest))


@_intrinsic
def _memmove(typing: Any, destination: Any, source: Any, count: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        to, start = (context.make_array(_TOKENS)(context, builder, v).data for v in values[:2])
        cgutils.raw_memmove(builder, to, start, values[2], 4)

    return types.void(_TOKENS, _TOKENS, types.intp), build


@_intrinsic
def _memset(typing: Any, destination: Any, count: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        to = context.make_array(_TOKENS)(context, builder, values[0]).data
        cgutils.memset(builder, to, builder.mul(values[1], values[1].type(4)), 0)

    return types.void(_TOKENS, types.intp), build
