"""Work that does not depend on the prior's weight, kept within a bound in bytes."""

import dataclasses
import sys
import threading
from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from cachetools import LRUCache
from scipy import sparse

T = TypeVar("T")
DEFAULT_BYTES = 2_000_000_000  # holds all that `learned` reuses at 20,000 genes × 1,500 regulators


def size_in_bytes(value: Any) -> int:
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, pd.DataFrame):
        return int(value.memory_usage().sum())
    if isinstance(value, sparse.csc_array | sparse.csr_array):
        return size_in_bytes((value.data, value.indices, value.indptr))
    if dataclasses.is_dataclass(value):
        return size_in_bytes([getattr(value, field.name) for field in dataclasses.fields(value)])
    if isinstance(value, Mapping):
        return size_in_bytes(list(value.values()))
    if isinstance(value, list | tuple):
        return sum(map(size_in_bytes, value))
    return sys.getsizeof(value)


class Cache:
    """Least recently used out first. Keys stand for content, so users can share one cache."""

    def __init__(self, max_bytes: int = DEFAULT_BYTES) -> None:
        self.max_bytes = max_bytes
        self._entries: LRUCache[Hashable, Any] = LRUCache(max_bytes, getsizeof=size_in_bytes)
        self._lock = threading.Lock()

    @property
    def used_bytes(self) -> int:
        return int(self._entries.currsize)

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            return self._entries.get(key)

    def put(self, key: Hashable, value: Any) -> None:
        if size_in_bytes(value) <= self.max_bytes:
            with self._lock:
                self._entries[key] = value

    def get_or_compute(self, key: Hashable, compute: Callable[[], T]) -> T:
        value = self.get(key)
        if value is None:
            value = compute()
            self.put(key, value)
        return value


SHARED_CACHE = Cache()
