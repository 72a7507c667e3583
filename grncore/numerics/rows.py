"""Sums over the rows of a large matrix, without temporary arrays of its size."""

from collections.abc import Callable
from typing import Any

import numpy as np

from grncore.model.arrays import Array

_BLOCK_VALUES = 1 << 20


def by_rows(values: Array, reduce: Callable[[Array], Any]) -> Array:
    """`reduce` over blocks of rows, so that its temporary arrays stay small."""
    step = max(1, _BLOCK_VALUES // max(1, values.shape[1]))
    return np.concatenate([reduce(values[at : at + step]) for at in range(0, len(values), step)])


def variances(values: Array) -> Array:
    return by_rows(values, lambda block: block.var(axis=1, dtype=float))
