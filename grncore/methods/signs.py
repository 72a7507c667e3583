"""Whether an edge activates or represses: by the data, and by the prior where that has a sign."""

import numpy as np
from scipy.special import stdtrit

from grncore.model import PriorMatrix
from grncore.model.arrays import Array

SIGNIFICANCE = 0.05


def least_correlation(samples: int, significance: float = SIGNIFICANCE) -> float:
    """The size of r below which a correlation cannot be told from none (a two-sided t test)."""
    t = stdtrit(samples - 2, 1 - significance / 2)
    return float(t / np.sqrt(t**2 + samples - 2))


def data_signs(found: Array | None, correlation: Array, samples: int) -> Array:
    """The signs that a method `found`, else those of a clear correlation, else 0 for unknown."""
    least = least_correlation(samples)
    signs = (correlation >= least).view(np.int8) - (correlation <= -least).view(np.int8)
    if found is not None:
        np.copyto(signs, found, where=found != 0, casting="unsafe")
    return signs


def keep_prior_signs(signs: Array, prior: PriorMatrix) -> dict[str, Array]:
    """Put the prior's signs into `signs`. The evidence returned marks those that were reversed."""
    known = prior.sign.tocoo()
    known.eliminate_zeros()
    if not known.nnz:
        return {}
    disagrees = np.zeros(signs.shape, bool)
    disagrees[known.coords] = signs[known.coords] == -known.data
    signs[known.coords] = known.data
    return {"sign_disagrees": disagrees}
