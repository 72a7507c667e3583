"""Puts any ranking on one scale: −ln of the share of items that rank as high or higher."""

import numpy as np

from grncore.model.arrays import Array

KNOTS = 400


def surprise(scores: Array, reference: Array) -> Array:
    """The surprise of each of `scores` among `reference`, as float32; 0 at or below its least."""
    descending = np.sort(reference, axis=None)[::-1]
    places = np.unique(np.geomspace(1, len(descending), KNOTS).round().astype(int))[::-1]
    knots, first = np.unique(descending[places - 1], return_index=True)
    heights = np.log(len(descending) / places[first])
    result = np.empty(scores.shape, np.float32)
    for row, values in enumerate(scores):  # by row, since np.interp works in float64
        result[row] = np.interp(values, knots, heights)
    return result
