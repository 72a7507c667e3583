"""Regulators that a prior lists with nearly the same targets.

The members of a complex, and regulators that share a motif, are one statement written several
times. An edge of one gives the same edge of its twin away, so they are always left out together.
"""

import numpy as np
from scipy import sparse

from grncore.model.arrays import Array

LEAST_CORRELATION = 0.7  # between two regulators' lists of targets


def twin_groups(regulators: Array, targets: Array) -> Array:
    """From distinct edges, with their ends numbered from 0: a group's number for each regulator."""
    from scipy.sparse.csgraph import connected_components

    listed = sparse.csr_array((np.ones(len(regulators)), (regulators, targets)))
    sizes, shared = listed.sum(axis=1), (listed @ listed.T).tocoo()
    # One gene more than are listed, so that no regulator has them all.
    genes = len(np.unique(targets)) + 1
    first, second = sizes[shared.row], sizes[shared.col]
    spreads = np.sqrt(first * (genes - first) * second * (genes - second))
    shared.data = shared.data * genes - first * second >= LEAST_CORRELATION * spreads
    shared.eliminate_zeros()
    return connected_components(shared, directed=False)[1]
