"""From where the prior's own edges rank to the probability that a new edge is right.

Each prior edge is judged without itself, and so ranks as a true edge that the prior lacks would.
Its depth is the number of new pairs that rank as high. At each depth,

    probability = prior edges for each new pair × true edges that are missing for each prior edge

The last factor follows from the share of the truth that the prior holds. Towards the top of a good
ranking nearly every pair is true, so the share of pairs that the prior lists levels off there, at
just that share (Elkan and Noto 2008). Where it does not level off, it only gives a lower bound, and
the estimate lies between that and a complete prior.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, softmax

from grncore.model.arrays import Array

FIRST_BIN, GROWTH = 10, 1.1  # the first bin has this many pairs, and later ones ever more
MOST_PROBABLE = 0.95  # that the best pairs are all true is assumed, and cannot be checked
MOST_COMPLETE = 0.99
SHARES = expit(np.linspace(-3.5, 6, 96))  # of the truth, that a prior may hold
POWERS = np.geomspace(0.6, 8, 10)  # of the rank, as which the odds of a true edge may fall
MIDPOINTS = 80  # ranks, at which those odds may be even
TOP_EDGES = 0.7  # the share of the prior's edges that shows where it levels off
FULL_BIN = 65  # no bin counts as more pairs, since the shape of the fall is only rough
COMPARED_EDGES = 0.3
CLEAR_Z = 3.0
# What a curve pays for a bend, and for falling more slowly than expected.
BEND_COST, FLATNESS_COST = 16.0, 20.0
USUAL_POWER = 1.5
SLOW_FALL_COST = 2.5  # a lower power is a sign of weak data, and needs evidence
WEAK_POWER = 1.15  # under it, the listed share has not levelled off
STEEP_EDGES = 0.9  # the others trail off more slowly
LEEWAY = 0.1  # the relative standard error of one kind's count of missing edges


@dataclass(frozen=True, eq=False)
class DepthCurve:
    """The probability at each of `depths`. One prior edge stands for `per_edge` missing ones."""

    depths: Array
    probabilities: Array
    per_edge: float

    def probability(self, depths: Array) -> Array:
        return np.interp(np.log(np.maximum(depths, 1)), np.log(self.depths), self.probabilities)


class Missing(NamedTuple):
    """For each prior edge, how many true ones are missing `singly`, and `with_gene`.

    The latter are missing along with all others into their gene. `error` is the standard error of
    the logarithm of the sum. The odds of a true edge fall as this `power` of the rank.
    """

    singly: float
    with_gene: float
    error: float
    power: float

    @property
    def listed_share(self) -> float:
        return 1 / (1 + self.singly + self.with_gene)


def missing_edges(depths: Array, has_others: Array) -> Missing:
    """From the prior's edges in a ranking that does not look at a gene's known regulators.

    `depths` is 2 × prior edges: among the new pairs into genes without a known regulator, and with
    one. `has_others` marks the edges whose gene has another. A prior that is nearly complete for
    the genes that it knows lists a greater share of their best pairs than of all.
    """
    order = np.argsort(depths.sum(axis=0), kind="stable")
    (low, share, high), power = _listed_share(depths.sum(axis=0)[order] + np.arange(len(order)))
    best = order[: max(int(COMPARED_EDGES * len(order)), 1)]
    listed = np.array([len(best), has_others[best].sum()])
    pairs = listed + np.array([depths[:, best[-1]].sum(), depths[1, best[-1]]]) + 1
    overall, among_known = (listed + 0.5) / pairs
    known_share = share
    if among_known > overall + CLEAR_Z * np.sqrt(overall * (1 - overall) / pairs[1]):
        known_share = max(min(share * among_known / overall, MOST_COMPLETE), share)
    error = float(logit(high) - logit(low)) / 2
    return Missing(1 / known_share - 1, 1 / share - 1 / known_share, error, power)


def _listed_share(ranks: Array) -> tuple[list[float], float]:
    """Its posterior median between one standard error either way, and the likely power.

    It is taken over the ways in which true edges may thin out down the ranking.
    """
    borders, middles = _bins(float(np.quantile(ranks, TOP_EDGES)))
    listed, sizes = np.diff(np.searchsorted(ranks, borders)), np.diff(borders)
    midpoints = np.linspace(-1, np.log(borders[-1]) + 2, MIDPOINTS)
    true = expit(POWERS[:, None, None] * (midpoints[:, None] - np.log(middles)))
    true, weights = true.reshape(-1, len(middles)), 1 / (1 + sizes / FULL_BIN)
    listed, unlisted = weights * listed, weights * (sizes - listed)
    # A pair is listed with the chance share × true. One share at a time fits the processor's cache.
    fit = np.log(SHARES)[:, None] * listed.sum() + np.log(true) @ listed
    fit += [np.log1p(-share * true) @ unlisted for share in SHARES]
    beforehand = np.log(SHARES * (1 - SHARES))  # even from 0 to 1
    slow = SLOW_FALL_COST * np.minimum(np.log(POWERS / USUAL_POWER), 0).repeat(MIDPOINTS)
    posterior = softmax(fit + beforehand[:, None] + slow)
    by_share, by_shape = posterior.sum(axis=1), posterior.sum(axis=0)
    shares = np.interp([0.16, 0.5, 0.84], by_share.cumsum() - by_share / 2, SHARES)
    return shares.tolist(), float(np.exp(by_shape @ np.log(POWERS).repeat(MIDPOINTS)))


def fit_curve(
    depths: Array, stands_for: Array, pairs: int, power: float = USUAL_POWER, is_sharp: bool = False
) -> DepthCurve:
    """Each prior edge `stands_for` so many missing ones at its depth. `pairs` deep is a miss.

    The log odds fall smoothly with the log of the depth, and fit each bin's Poisson count. A
    ranking `is_sharp` if it is as good as the one that `power` was found in. If that is high, its
    best pairs are nearly all true, and a level stretch just short of certainty is put down to luck.
    """
    from scipy.optimize import minimize

    (borders, middles), ranked = _bins(pairs), depths < pairs
    missing = np.histogram(depths[ranked], borders, weights=stands_for[ranked])[0]
    if not missing.any():
        return DepthCurve(middles, np.zeros(len(middles)), 0.0)
    per_edge = float(stands_for @ stands_for / stands_for.sum())
    found, if_all_true = missing / per_edge, np.diff(borders) / per_edge
    leeway, least_fall = 0.0, np.full(len(middles) - 1, min(power, USUAL_POWER) * np.log(GROWTH))
    if is_sharp and power >= WEAK_POWER:
        leeway = LEEWAY
        least_fall[missing.cumsum()[1:] < STEEP_EDGES * missing.sum()] = power * np.log(GROWTH)

    def cost(parameters: Array) -> tuple[float, Array]:
        """The count's error, the first bin's log odds, and the step to each next bin's."""
        z, steps = parameters[0], parameters[1:]
        log_odds, bends = steps.cumsum(), np.diff(steps[1:])
        probability = expit(log_odds)
        expected = if_all_true * probability * np.exp(-leeway * z)
        too_flat = np.maximum(steps[1:] + least_fall, 0)
        misfit = expected.sum() + found @ (np.logaddexp(0, -log_odds) + leeway * z)
        penalty = z * z / 2 + BEND_COST * bends @ bends + FLATNESS_COST * too_flat @ too_flat

        by_step = ((expected - found) * (1 - probability))[::-1].cumsum()[::-1]
        by_step[1:] -= 2 * BEND_COST * np.diff(bends, prepend=0, append=0)
        by_step[1:] += 2 * FLATNESS_COST * too_flat
        return misfit + penalty, np.append(z - leeway * (expected - found).sum(), by_step)

    start = np.append([0, 0], -least_fall)
    bounds = [(None, None)] * 2 + [(None, 0)] * len(least_fall)
    steps = minimize(cost, start, jac=True, bounds=bounds, options={"maxcor": 50}).x[1:]
    return DepthCurve(middles, expit(steps.cumsum()).clip(max=MOST_PROBABLE), per_edge)


def _bins(deepest: float) -> tuple[Array, Array]:
    """The borders and the middles of bins that grow with the depth, and reach it."""
    count = int(np.ceil(np.log(max(deepest / FIRST_BIN, GROWTH)) / np.log(GROWTH))) + 1
    borders = np.unique(np.append(0, FIRST_BIN * GROWTH ** np.arange(count)).round())
    return borders, (borders[:-1] + borders[1:]) / 2
