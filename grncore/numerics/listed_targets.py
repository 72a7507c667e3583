"""How surprising a regulon's share in a list of genes is.

Most of a list's values are 0, so a regulon's sum is far from normal: two listed targets of five
would look overwhelming. A saddlepoint approximation gives the sum's tail instead.
"""

import numpy as np
from scipy import sparse

from grncore.model.arrays import Array

LEVELS = 8  # the listed values are rounded to about so many
# How much a regulator may raise its targets' log odds to be listed, and the log chance of each.
ENRICHMENTS = {0.5: 0.0, 1.5: -4.0, 3.0: -6.0}
_STEPS = 40
_LARGEST_EXPONENT = 60.0
_LEAST_RATE = 0.2  # of the mean rate


def listing_rates(listed: Array, regulators: Array) -> Array:
    """Each target's chance to be listed, as a line in the root of its number of regulators.

    Genes that respond to anything are studied most, and so have the most known regulators.
    """
    terms = np.column_stack([np.ones(len(listed)), np.sqrt(regulators)])
    fitted = terms @ np.linalg.lstsq(terms, listed.astype(float))[0]
    return np.clip(fitted, _LEAST_RATE * listed.mean(), (1 + listed.mean()) / 2)


def in_levels(values: Array) -> Array:
    """Each value other than 0 as the median of its bin, which bounds the pull of an outlier."""
    rounded = np.zeros(len(values))
    for side in (values > 0, values < 0):
        if side.any():
            own = values[side]
            bins = np.searchsorted(np.quantile(own, np.linspace(0, 1, LEVELS // 2 + 1)[1:-1]), own)
            medians = {number: np.median(own[bins == number]) for number in np.unique(bins)}
            rounded[side] = [medians[number] for number in bins]
    return rounded


def evidence(regulons: sparse.csr_array, listed: Array, rates: Array) -> Array:
    """ln(1 + the Bayes factor) that each column's targets are enriched among the listed genes.

    Most true enrichments are slight. A p-value would favour the thin regulons, which only a vast
    enrichment makes significant. The rates are drawn halfway to their mean, as they were fitted to
    this same list, and have taken up part of any large regulon's enrichment.
    """
    rates = (rates + rates.mean()) / 2
    edges = regulons.tocoo()
    weight, ratios = edges.data / edges.data.mean(), []
    for strength, log_chance in ENRICHMENTS.items():
        raised = np.minimum(strength * weight, _LARGEST_EXPONENT)
        terms = raised * listed[edges.row] - np.log1p(rates[edges.row] * np.expm1(raised))
        ratios.append(log_chance + np.bincount(edges.col, terms, regulons.shape[1]))
    return np.logaddexp(0, np.logaddexp.reduce(ratios))


def surprise(regulons: sparse.csr_array, values: Array, rates: Array) -> Array:
    """A z-score for each column's weighted sum of `values`, which have few levels.

    Under the null, each gene is listed at its rate, and then draws one of the listed values. The
    score has the sum's sign. It is 0 unless the sum lies further that way than expected.
    """
    levels, counts = np.unique(values[values != 0], return_counts=True)
    size = regulons.shape[1]
    if not len(levels):
        return np.zeros(size)
    unit = np.abs(levels) @ counts / counts.sum()
    levels, shares = levels / unit, counts / counts.sum()
    edges = regulons.tocoo()
    column, rate = edges.col, rates[edges.row]
    typical = np.bincount(column, np.abs(edges.data), size) / np.bincount(column, minlength=size)
    weight = edges.data / typical[column]
    sums: Array = np.bincount(column, weight * values[edges.row] / unit, size)
    side = np.sign(sums)
    weight, sums = weight * side[column], np.abs(sums) - 0.5  # half a gene, for continuity

    def cumulants(tilt: Array, kept: Array) -> tuple[Array, Array, Array]:
        """The sums' log moment generating function, and their mean and variance when tilted."""
        steps = weight[kept, None] * levels
        exponents = np.minimum(tilt[column[kept], None] * steps, _LARGEST_EXPONENT)
        odds = rate[kept, None] * shares * np.exp(exponents)
        total = 1 - rate[kept] + odds.sum(axis=1)
        mean = np.vecdot(odds, steps) / total
        variance = np.vecdot(odds, steps**2) / total - mean**2
        logs, means, variances = (
            np.bincount(column[kept], part, size) for part in (np.log(total), mean, variance)
        )
        return logs, means, variances

    tilt = np.zeros(size)
    beyond = sums > np.maximum(cumulants(tilt, np.ones(len(column), bool))[1], 0)
    moving = beyond
    for _ in range(_STEPS):
        _, mean, variance = cumulants(tilt, moving[column])
        step = moving * np.clip((sums - mean) / (variance + 1e-12), -0.3, 0.5)
        tilt = np.maximum(tilt + step, 0)
        if not (moving := np.abs(step) > 1e-4).any():
            break
    ratio = tilt * sums - cumulants(tilt, beyond[column])[0]
    return side * beyond * np.sqrt(2 * np.maximum(ratio, 0))
