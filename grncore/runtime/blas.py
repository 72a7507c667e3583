"""Keeps BLAS on one thread while any run is under way."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController


class _BlasLimit:
    """BLAS's thread count belongs to the process, so overlapping runs share one limit."""

    lock = threading.Lock()
    holders = 0
    limit: Any = None


@cache
def _blas_libraries() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  (loads SciPy's own copy of BLAS, so that it is found)

    return ThreadpoolController()


def _on_a_new_thread(change: Callable[[], Any]) -> Any:
    """threadpoolctl lets only one living thread change the limit, so none of ours may keep that."""
    with ThreadPoolExecutor(1) as executor:
        return executor.submit(change).result()


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """Blocks fill the cores already, and BLAS's rounding depends on its number of threads."""
    with _BlasLimit.lock:
        if _BlasLimit.holders == 0:
            libraries = _blas_libraries()
            _BlasLimit.limit = _on_a_new_thread(lambda: libraries.limit(limits=1, user_api="blas"))
        _BlasLimit.holders += 1
    try:
        yield
    finally:
        with _BlasLimit.lock:
            _BlasLimit.holders -= 1
            if _BlasLimit.holders == 0:
                _on_a_new_thread(_BlasLimit.limit.restore_original_limits)
