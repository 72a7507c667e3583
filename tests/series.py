"""Small seeded time series with a known answer."""

from itertools import pairwise

import numpy as np

from grncore.model import Dataset, Prior, Samples


def delayed_data(genes=12, series=4, points=30, seed=0):
    """A chain in which each gene follows the one before it, a step later. Any gene may regulate."""
    names = tuple(f"g{index:02}" for index in range(genes))
    values = np.random.default_rng(seed).normal(size=(genes, series, points))
    for point in range(1, points):
        values[:, :, point] += 0.3 * values[:, :, point - 1]
        values[1:, :, point] += 0.6 * values[:-1, :, point - 1]
    samples = Samples.build(
        [f"s{index}" for index in range(series * points)],
        series=[f"series{index // points}" for index in range(series * points)],
        time=np.tile(np.arange(points), series),
    )
    gold = Prior(pairwise(names))
    return Dataset(names, values.reshape(genes, -1), samples), gold
