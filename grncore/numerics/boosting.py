"""A small gradient-boosted classifier of oblivious trees, with the logistic loss.

Every node at one depth of an oblivious tree asks the same question. That regularises it, and
makes prediction a few vectorised comparisons, which matters for millions of pairs.
Features are in rows and examples in columns. The log odds that the trees start from are feature 0,
and those given follow.

An example's gradient and curvature are one int64, G·2³² + H, so that one addition serves both.
"""

from typing import Any, NamedTuple

import numpy as np

from grncore.model.arrays import Array
from grncore.numerics.simd import LANES, copies, look_up, put, row, where
from grncore.runtime.kernel import inlined, kernel, step

BINS = 48
DEPTH = 5  # the leaves fill two rows of lanes
RATE = 0.16
RIDGE = 8.0  # on each leaf's value: a leaf with few positives barely moves
TRIED_SHARE = 0.25  # of the features, at each depth
AT_ONCE = 4  # features whose histograms are filled in one pass, so that their additions overlap


class Trees(NamedTuple):
    """At depth d, tree t sets bit d of the leaf if `features[t, d]` > `thresholds[t, d]`."""

    features: Array
    thresholds: Array
    leaves: Array

    def correction(self, features: Array, start: Array, examples: Array) -> Array:
        """What the trees add for these columns of `features`, each of which has a `start`."""
        values, start = (np.ascontiguousarray(each, np.float32) for each in (features, start))
        leaves = self.leaves.reshape(-1, LANES)
        return _add_trees(values, start, examples, self.features, self.thresholds, leaves)


def boost(
    features: Array, labels: Array, weights: Array, start: Array, trees: int, seed: int | list[int]
) -> Trees:
    """Fit to boolean `labels`, from each example's log odds in `start`."""
    features = np.vstack([start, features], dtype=np.float32)
    some = np.sort(features[:, :: 1 + len(labels) // 5000])  # which is quicker than selecting
    cuts = np.quantile(some, np.arange(1, BINS) / BINS, axis=1)
    cuts = np.ascontiguousarray(cuts.T, np.float32)
    count = max(1, round(len(features) * TRIED_SHARE))
    shuffled = np.random.default_rng(seed).random((trees, DEPTH, len(features))).argsort()
    odds, tried = np.exp(start, dtype=np.float64), np.ascontiguousarray(shuffled[..., :count])
    asked, bins, leaves = _grow(_to_bins(features, cuts), labels, weights, odds, tried)
    return Trees(asked, cuts[asked, bins], leaves)


@kernel
def _to_bins(features: Array, cuts: Array) -> Array:
    bins = np.zeros(features.shape, np.uint8)
    for feature in range(len(features)):
        for cut in cuts[feature]:
            for example in range(features.shape[1]):
                bins[feature, example] += features[feature, example] > cut
    return bins


@kernel
def _grow(
    bins: Array, labels: Array, weights: Array, odds: Array, tried: Array
) -> tuple[Array, Array, Array]:
    trees, examples = len(tried), len(labels)
    asked, cut_bins = np.zeros((trees, DEPTH), np.int64), np.zeros((trees, DEPTH), np.int64)
    leaves, factors = np.zeros((trees, 2**DEPTH), np.float32), np.empty(2**DEPTH)
    slopes, leaf = np.empty(examples, np.int64), np.empty(examples, np.uint8)
    sums = np.empty((AT_ONCE, 2 ** (DEPTH - 1), BINS), np.int64)
    totals = np.empty((2, 2 ** (DEPTH - 1)), np.int64)  # of each leaf's two sides, at the best cut
    for tree in range(trees):
        ridge = RIDGE * _fill_slopes(labels, weights, odds, slopes)
        leaf[:] = 0
        for depth in range(DEPTH):
            best = -1.0
            for place, feature in enumerate(tried[tree, depth]):
                if place % AT_ONCE == 0:
                    _add_up(bins, tried[tree, depth, place:], leaf, slopes, 1 << depth, sums)
                below = sums[place % AT_ONCE]
                gain, cut = _best_cut(below, 1 << depth, ridge)
                if gain > best:
                    best, asked[tree, depth], cut_bins[tree, depth] = gain, feature, cut
                    for at in range(1 << depth):
                        totals[0, at], totals[1, at] = (
                            below[at, cut],
                            below[at, -1] - below[at, cut],
                        )
            column, last = bins[asked[tree, depth]], np.uint8(cut_bins[tree, depth])
            bit = np.uint8(1 << depth)
            for example in range(examples):
                leaf[example] |= bit if column[example] > last else np.uint8(0)
        for at, total in enumerate(totals.flat):
            gradient, curvature = _apart(total)
            # Where positives are rare, a full Newton step overshoots by orders of magnitude.
            leaves[tree, at] = RATE * max(-4.0, min(gradient / (curvature + ridge), 4.0))
            factors[at] = np.exp(leaves[tree, at])
        for example in range(examples):
            odds[example] *= factors[leaf[example]]
    return asked, cut_bins, leaves


@step
def _fill_slopes(labels: Array, weights: Array, odds: Array, slopes: Array) -> float:
    """Returns their scale, at which any sum fits in 32 bits. No curvature passes its gradient."""
    size = 1e-9
    for example in range(len(odds)):
        size += weights[example] * abs(labels[example] - odds[example] / (1 + odds[example]))
    scale = 2**30 / size
    for example in range(len(odds)):
        p, weight = odds[example] / (1 + odds[example]), scale * weights[example]
        gradient, curvature = np.rint(weight * (labels[example] - p)), np.rint(weight * p * (1 - p))
        slopes[example] = (np.int64(np.int32(gradient)) << 32) + np.int32(curvature)
    return scale


@inlined
def _apart(slope: int) -> tuple[Any, Any]:
    return np.float32(np.int32(slope >> 32)), np.float32(np.int32(slope))


@step
def _add_up(
    bins: Array, features: Array, leaf: Array, slopes: Array, leaves: int, sums: Array
) -> None:
    """The histograms of the first `AT_ONCE` features. Where they run out, they start over."""
    sums[:, :leaves] = 0
    count, flat = len(features), sums.reshape(-1)
    one, two = bins[features[0]], bins[features[1 % count]]
    three, four = bins[features[2 % count]], bins[features[3 % count]]
    size = np.uint64(2 ** (DEPTH - 1) * BINS)
    for example in range(len(leaf)):
        start, slope = leaf[example] * np.uint64(BINS), slopes[example]
        a, b, c, d = one[example], two[example], three[example], four[example]
        flat[start + a] += slope
        flat[start + size + b] += slope
        flat[start + size + size + c] += slope
        flat[start + size + size + size + d] += slope


@step
def _best_cut(sums: Array, leaves: int, ridge: float) -> tuple[float, int]:
    """The cut with the highest Σ gradient² / (curvature + ridge) over both sides of all leaves.

    Each leaf's histogram in `sums` becomes its running total.
    """
    gains, penalty = np.zeros(BINS, np.float32), np.float32(ridge)
    for at in range(leaves):
        total = 0
        for b in range(BINS):
            total += sums[at, b]
            sums[at, b] = total
        for b in range(BINS):
            (left, below), (right, above) = _apart(sums[at, b]), _apart(total - sums[at, b])
            gains[b] += left * left / (below + penalty) + right * right / (above + penalty)
    best = 0
    for b in range(BINS - 1):
        if gains[b] > gains[best]:
            best = b
    return gains[best], best


@kernel
def _add_trees(
    features: Array, start: Array, examples: Array, asked: Array, thresholds: Array, leaves: Array
) -> Array:
    """An example in each lane. `leaves` has two rows for each tree."""
    total = np.empty((len(examples) // LANES + 1, LANES), np.float32)
    values = np.zeros((1 + len(features), LANES), np.float32)
    for first in range(0, len(examples), LANES):
        some = examples[first : first + LANES]
        for lane in range(len(some)):
            values[0, lane] = start[first + lane]
        for feature in range(len(features)):
            for lane in range(len(some)):
                values[1 + feature, lane] = features[feature, np.uint64(some[lane])]
        summed = copies(np.float32(0))
        for tree in range(len(asked)):
            leaf = copies(np.int32(0))
            for depth in range(DEPTH - 1):
                above = row(values, asked[tree, depth]) > thresholds[tree, depth]
                leaf = where(above, leaf | 1 << depth, leaf)
            low, high = (
                look_up(row(leaves, 2 * tree), leaf),
                look_up(row(leaves, 2 * tree + 1), leaf),
            )
            above = row(values, asked[tree, DEPTH - 1]) > thresholds[tree, DEPTH - 1]
            summed = summed + where(above, high, low)
        put(total, first // LANES, summed)
    return total.reshape(-1)[: len(examples)]
