"""The one way that a function becomes a numba kernel.

Kernels release the GIL and run under the runner's threads. numba's own `parallel=True` is never
used: on its usual macOS threading layer, two calls at once abort the process.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core.compiler_lock import global_compiler_lock

F = TypeVar("F", bound=Callable[..., Any])

# These let sums vectorise. Infinities and NaNs keep their meaning, unlike under full fastmath.
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz"}}


def kernel(function: F) -> F:
    """A kernel that Python calls: compiled on first use and cached on disk."""
    return cast(F, numba.njit(cache=True, no_cfunc_wrapper=True, **_OPTIONS)(function))


def step(function: F) -> F:
    """A part of a kernel, which only other kernels call. It compiles faster without a wrapper."""
    return cast(F, numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS)(function))


def compiling() -> bool:
    """Whether another thread is compiling a kernel, or loading one from disk."""
    lock = global_compiler_lock._lock
    if not lock.acquire(blocking=False):
        return True
    lock.release()
    return False
