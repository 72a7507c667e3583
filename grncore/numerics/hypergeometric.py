"""The chance that two random sets of genes share so many.

SciPy's `hypergeom.sf` takes about 200 times as long: half a minute for the million tests of all
regulons against GO.
"""

import numpy as np
from scipy.special import gammaln

from grncore.model.arrays import Array
from grncore.runtime.kernel import kernel

NEGLIGIBLE = 1e-17  # of a sum


def overlap_p(overlap: Array, first: Array, second: Array, total: int) -> Array:
    """For sets of these sizes among `total` items, the chance of at least this `overlap`."""
    overlap, first, second = np.array([overlap, first, second], np.int64)
    return np.minimum(_tails(overlap, first, second, gammaln(np.arange(total + 1) + 1)), 1)


@kernel
def _tails(overlap: Array, first: Array, second: Array, log_factorial: Array) -> Array:
    total, f, tails = len(log_factorial) - 1, log_factorial, np.zeros(len(overlap))
    for test in range(len(tails)):
        a, b = first[test], second[test]
        margins = f[a] + f[b] + f[total - a] + f[total - b] - f[total]
        for k in range(max(overlap[test], a + b - total), min(a, b) + 1):
            term = np.exp(margins - f[k] - f[a - k] - f[b - k] - f[total - a - b + k])
            tails[test] += term
            if term < NEGLIGIBLE * tails[test]:
                break
    return tails
