"""Small array helpers that the values share."""

import hashlib
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[Any]


def read_only(values: Any, dtype: Any) -> Array:
    """A C-ordered view that cannot be written to, so that cached work stays valid."""
    view = np.ascontiguousarray(values, dtype=dtype).view()
    view.flags.writeable = False
    return view


def digest(*parts: Any) -> str:
    """A key that stands for the content of arrays and of values with a faithful repr."""
    hasher = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            hasher.update(f"{part.dtype}{part.shape}".encode())
            hasher.update(np.ascontiguousarray(part).reshape(-1).view(np.uint8).data)
        else:
            hasher.update(repr(part).encode())
    return hasher.hexdigest()


def positions(names: Iterable[str], among: Iterable[str]) -> Array:
    """The index of each name in `among` (whose names are distinct), or -1."""
    if not isinstance(names, pd.Series):
        return np.asarray(as_index(among).get_indexer(as_index(names)))
    codes, distinct = pd.factorize(names)  # a column repeats its names
    return np.asarray(as_index(among).get_indexer(distinct))[codes]


def as_index(names: Iterable[str]) -> pd.Index:
    return names if isinstance(names, pd.Index) else _shared_index(tuple(names))


@lru_cache(maxsize=16)
def _shared_index(names: tuple[str, ...]) -> pd.Index:
    """The same genes are looked up over and over, and an index keeps its hash table."""
    index = pd.Index(names, dtype="str")
    index.get_indexer(index[:1])  # builds that table before other threads can see the index
    return index


def find(values: Array, ordered: Array) -> Array:
    """The index of each value in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(values), -1)
    places = np.minimum(np.searchsorted(ordered, values), len(ordered) - 1)
    return np.where(ordered[places] == values, places, -1)
