"""A model's features, by name."""

from collections.abc import Iterable

import numpy as np

from grncore.model.arrays import Array

Features = dict[str, Array]  # each holds a value for the same pairs


def as_matrix(features: Features, names: Iterable[str]) -> Array:
    """The named features × pairs."""
    return np.array([features[name] for name in names], np.float32)


def apart_from_each(values: Array, digits: int = 3) -> Array:
    """Each row's sum without each of its entries. Rounding clears the trace of that entry."""
    return (values.sum(axis=1, keepdims=True) - values).round(digits)
