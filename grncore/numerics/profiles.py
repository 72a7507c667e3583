"""Expression profiles in which a few global patterns no longer drown out the rest.

Growth rate, batch and the like make most genes correlate. Shrinking the leading principal
components leaves what is particular to each group of genes.
"""

import numpy as np

from grncore.model.arrays import Array
from grncore.numerics.standardise import standardise

LEADING_SHARE = 0.01  # components with more of the variance than this end up about one size
WHITENED_SHARE = 0.003
MOST_DIMENSIONS = 1024


def shrunk_profiles(expression: Array) -> Array:
    """A row of length 1 for each gene (0 if it is constant), with the leading components last."""
    return _profiles(standardise(expression), LEADING_SHARE)


def whitened_profiles(expression: Array) -> Array:
    """The same, but faint components and quiet samples count nearly as much as the others."""
    by_sample = standardise(standardise(expression).T)
    varies = expression.max(axis=1) > expression.min(axis=1)
    return _profiles(standardise(by_sample.T) * varies[:, None], WHITENED_SHARE)


def _profiles(values: Array, share: float) -> Array:
    genes, samples = values.shape
    if samples > MOST_DIMENSIONS:
        # A randomised range finder (Halko et al. 2011): what it misses is mostly noise.
        shape = (genes, min(genes, MOST_DIMENSIONS))
        sketch = values.T @ np.random.default_rng(0).standard_normal(shape, np.float32)
        values = values @ _shrink(sketch, 1e-7)
    return unit_rows(_shrink(values, max(share, 1 / min(genes, samples))))


def unit_rows(rows: Array) -> Array:
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return rows / np.where(lengths > 0, lengths, 1)


def _shrink(rows: Array, share: float) -> Array:
    """Principal component scores, each over √(its variance + `share` of the total variance)."""
    variances, axes = np.linalg.eigh((rows.T @ rows).astype(np.float64))
    floor = max(share * variances.sum(), 1e-12)
    return rows @ (axes / np.sqrt(np.abs(variances) + floor)).astype(np.float32)
