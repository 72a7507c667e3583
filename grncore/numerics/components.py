"""The samples' first two principal components."""

import numpy as np
from scipy.sparse.linalg import svds

from grncore.model.arrays import Array
from grncore.numerics.rows import variances

GENES_USED = 2000


def principal_components(expression: Array) -> tuple[Array, Array]:
    """Samples × 2 coordinates from the most variable genes, and each axis's share of variance."""
    variance, samples = variances(expression), expression.shape[1]
    rows = np.argsort(-variance, kind="stable")[:GENES_USED]
    if not variance.any():
        return np.zeros((samples, 2)), np.zeros(2)
    centred = np.zeros((len(rows) + 1, samples), np.float32)  # svds needs three rows
    centred[:-1] = expression[rows]
    centred -= centred.mean(axis=1, keepdims=True)
    _, lengths, directions = svds(centred, k=2, random_state=0)
    order = np.argsort(-lengths)
    shares = lengths[order] ** 2 / (variance[rows].sum() * samples)
    return (directions.T * lengths)[:, order], shares
