"""The one way that a function becomes a numba kernel.

Kernels release the GIL and run under the runner's threads. numba's own `parallel=True` is never
used: on its usual macOS threading layer, two calls at once abort the process.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

from grncore.runtime.kernel_cache import KernelCache

F = TypeVar("F", bound=Callable[..., Any])

# To hand to a step. For a plain 0, numba would compile that step a second time.
ZERO: Any = np.int64(0)

_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    # These let sums vectorise. Infinities and NaNs keep their meaning, unlike under full fastmath.
    "fastmath": {"reassoc", "contract", "nsz"},
}


def _compile_lazily(function: F, **options: Any) -> F:
    return cast(F, numba.njit(**_OPTIONS | options)(function))


def kernel(function: F) -> F:
    """A kernel that Python calls: compiled on first use and cached on disk."""
    dispatcher: Any = _compile_lazily(function)
    with suppress(RuntimeError):  # numba found no folder that it may write to
        dispatcher._cache = KernelCache(function)
    return cast(F, dispatcher)


def step(function: F) -> F:
    """A part of a kernel, which only other kernels call. It compiles faster without a wrapper."""
    return _compile_lazily(function, no_cpython_wrapper=True)


def inlined(function: F) -> F:
    """A step that is called too often to bear the cost of a call. It may not allocate."""
    return _compile_lazily(function, no_cpython_wrapper=True, forceinline=True, _nrt=False)


class _Compilations(event.Listener):
    """Counts those under way. Loading a kernel from disk is not one."""

    running = 0

    def on_start(self, _: object) -> None:
        self.running += 1

    def on_end(self, _: object) -> None:
        self.running -= 1


_COMPILATIONS = _Compilations()
event.register("numba:compile", _COMPILATIONS)


def compiling() -> bool:
    return _COMPILATIONS.running > 0
