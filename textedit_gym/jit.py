"""How the game's rules are compiled.

Kernels allocate nothing: callers pass in every array. That lets them run without Numba's
reference counting, which otherwise costs more than the edits themselves.
"""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

P = ParamSpec("P")
R = TypeVar("R")

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}


def inline(function: Callable[P, R]) -> Callable[P, R]:
    """Let kernels call `function`. Called from Python, it stays an ordinary function."""
    return register_jitable(forceinline=True, **_OPTIONS)(function)


def view(function: Callable[P, R]) -> Callable[P, R]:
    """`inline` for a function that returns a slice, which only Numba's own inliner can allow."""
    return register_jitable(inline="always", _nrt=True)(function)


class Kernel(Generic[P, R]):
    """A function that is compiled, or loaded from the cache, when it is first called.

    Calling the kernel checks the arguments' types, which takes a microsecond. `unchecked` skips
    that, and so must be given the same dtypes and C layout each time.
    """

    def __init__(self, function: Callable[P, R]) -> None:
        self._dispatcher: Any = numba.njit(**_OPTIONS)(function)
        self._dispatcher._cache = _PackageCache(function)
        self._name = function.__name__
        self.__module__ = function.__module__
        self.__doc__ = function.__doc__
        self.unchecked: Callable[P, R] = self._bind

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return cast(R, self._dispatcher(*args))

    def _bind(self, *args: P.args, **kwargs: P.kwargs) -> R:
        self.unchecked = self._dispatcher.compile(tuple(map(numba.typeof, args)))
        return cast(R, self.unchecked(*args, **kwargs))

    def __reduce__(self) -> str:
        return self._name  # copied and pickled by name, like a function


_FunctionCache: Any = FunctionCache


class _PackageCache(_FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # Numba watches only a kernel's own file, and would go on running stale copies of what the
        # kernel inlines from others after an upgrade. The version is compared before the rest of
        # an old index is read, which may name types that have moved since.
        self._cache_file._version = (self._cache_file._version, _source_digest())
        # Code with and without bounds checks must not stand in for each other.
        if vars(numba.config)["BOUNDSCHECK"]:
            self.disable()

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba first sets up its whole compiler, which is half of our start-up time. Finished
        # machine code that allocates nothing needs none of it.
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


@cache
def _source_digest() -> str:
    package = Path(__file__).parent
    paths = sorted(package.rglob("*.py"))
    sources = (bytes(path.relative_to(package)) + path.read_bytes() for path in paths)
    return hashlib.sha256(b"".join(sources)).hexdigest()
