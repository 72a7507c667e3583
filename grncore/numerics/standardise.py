"""Rows as z-scores."""

import numpy as np

from grncore.model.arrays import Array


def standardise(rows: Array) -> Array:
    """Each row with mean 0 and variance 1, as float32. A constant row becomes zeros."""
    centred = rows - rows.mean(axis=1, keepdims=True, dtype=np.float64).astype(np.float32)
    spread = np.sqrt(np.einsum("ij,ij->i", centred, centred, dtype=np.float64) / rows.shape[1])
    spread[rows.max(axis=1) == rows.min(axis=1)] = np.inf
    centred /= spread.astype(np.float32)[:, None]
    return centred.astype(np.float32, copy=False)
