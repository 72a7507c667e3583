"""Variances that borrow strength from one another (Smyth 2004), and false discovery rates."""

import numpy as np
from scipy import special

from grncore.model.arrays import Array

_LEAST_ROWS = 10


def moderate(variances: Array, freedom: float, most_borrowed: float) -> tuple[Array, float]:
    """Each variance drawn towards the typical one, and its new degrees of freedom.

    The true variances are taken to follow a scaled inverse χ², which is fitted by the mean and
    the variance of their logarithms, as in limma's `squeezeVar`. The others lend a row at most
    `most_borrowed` degrees of freedom.
    """
    if np.count_nonzero(variances) < _LEAST_ROWS:
        return variances, freedom
    logs = np.log(np.maximum(variances, 1e-5 * np.median(variances[variances > 0])))
    mean = logs.mean() - _log_bias(freedom)
    excess = logs.var(ddof=1) - special.polygamma(1, freedom / 2)
    grid = np.geomspace(most_borrowed, 1e-2, 2000)
    borrowed = float(np.interp(excess, special.polygamma(1, grid / 2), grid))
    typical = np.exp(mean + _log_bias(borrowed))
    moderated = (borrowed * typical + freedom * variances) / (borrowed + freedom)
    return moderated, min(borrowed + freedom, freedom * len(variances))


def _log_bias(freedom: float) -> float:
    """The mean logarithm of a variance's estimate, less that of the variance."""
    return float(special.digamma(freedom / 2) - np.log(freedom / 2))


def false_discovery_rates(p: Array) -> Array:
    """Benjamini and Hochberg's. What was not tested stays NaN, and does not count."""
    from scipy.stats import false_discovery_control

    tested, rates = ~np.isnan(p), np.full(len(p), np.nan)
    rates[tested] = false_discovery_control(p[tested])
    return rates
