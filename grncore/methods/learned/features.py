"""A model's features, by name."""

from collections.abc import Iterable

import numpy as np

from grncore.model.arrays import Array

Features = dict[str, Array]  # each holds a value for the same pairs


def as_matrix(features: Features, names: Iterable[str]) -> Array:
    """The named features × pairs."""
    return np.array([features[name] for name in names], np.float32)


def of_pairs(features: Features, chosen: Array | tuple[Array, ...]) -> Features:
    return {name: values[chosen] for name, values in features.items()}
