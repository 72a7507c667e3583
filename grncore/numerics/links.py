"""Edges that a prior lists more than once, in effect.

An association is listed in both directions. The members of a complex, and regulators that share a
motif, are listed with the same targets. Either way one edge gives another away.

Each function takes distinct edges, whose two ends are numbered alike from 0.
"""

import numpy as np
from scipy import sparse

from grncore.model.arrays import Array

UNDIRECTED_SHARE = 0.8  # of the edges between two regulators, whose reverse is listed too
TWIN_CORRELATION = 0.7  # between two regulators' lists of targets


def count_reversed(regulators: Array, targets: Array) -> int:
    """The number of edges whose reverse is listed too."""
    listed = _as_matrix(regulators, targets)
    return int(listed.multiply(listed.T).nnz)


def is_undirected(regulators: Array, targets: Array) -> bool:
    among_regulators = np.isin(targets, regulators).sum()
    # Ten more, so that a feedback loop or two do not decide it.
    return bool(count_reversed(regulators, targets) > UNDIRECTED_SHARE * (among_regulators + 10))


def first_twins(regulators: Array, targets: Array) -> Array:
    """For each gene, the lowest number among it and the regulators with nearly the same targets.

    A network of associations lists genes one by one, so it has no twins.
    """
    from scipy.sparse.csgraph import connected_components

    listed = _as_matrix(regulators, targets)
    if is_undirected(regulators, targets):
        return np.arange(listed.shape[0])
    sizes, shared = listed.sum(axis=1), (listed @ listed.T).tocoo()
    genes = len(np.unique(targets)) + 1  # one more, so that no regulator has them all
    first, second = sizes[shared.row], sizes[shared.col]
    spreads = np.sqrt(first * (genes - first) * second * (genes - second))
    shared.data = shared.data * genes - first * second >= TWIN_CORRELATION * spreads
    shared.eliminate_zeros()
    groups = connected_components(shared, directed=False)[1]
    return np.unique(groups, return_index=True)[1][groups]


def _as_matrix(regulators: Array, targets: Array) -> sparse.csr_array:
    size = max(regulators.max(initial=0), targets.max(initial=0)) + 1
    return sparse.csr_array((np.ones(len(targets)), (regulators, targets)), (size, size))
