"""Expression profiles in which a few global patterns no longer drown out the rest.

Growth rate, batch and the like make most genes correlate. Shrinking the leading principal
components leaves what is particular to each group of genes.
"""

import numpy as np

from grncore.model.arrays import Array
from grncore.numerics.standardise import standardise

LEADING = 20  # components that are shrunk to about one size; a quarter of them in small data
MOST_DIMENSIONS = 1024


def shrunk_profiles(expression: Array) -> Array:
    """A row of length 1 for each gene (0 if it is constant). Dot products are similarities."""
    values = standardise(expression)
    genes, samples = values.shape
    if samples > MOST_DIMENSIONS:
        # A randomised range finder (Halko et al. 2011): what it misses is mostly noise.
        sketch = (
            np.random.default_rng(0).standard_normal(
                (min(genes, MOST_DIMENSIONS), genes), np.float32
            )
            @ values
        )
        sketch = _whiten(sketch.T, leading=None)
        values = values @ sketch
    profiles = _whiten(values, leading=min(LEADING, min(genes, samples) // 4))
    lengths = np.linalg.norm(profiles, axis=1, keepdims=True)
    return profiles / np.where(lengths > 0, lengths, 1)


def _whiten(rows: Array, leading: int | None) -> Array:
    """Principal component scores, each over √(its variance + that of component `leading`)."""
    variances, axes = np.linalg.eigh((rows.T @ rows).astype(np.float64))
    floor = max(0 if leading is None else variances[-1 - leading], 1e-6 * variances[-1], 1e-12)
    return rows @ (axes / np.sqrt(np.abs(variances) + floor)).astype(np.float32)
