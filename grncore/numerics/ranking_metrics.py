"""AUPR and AUROC, each as its exact expectation over a random order of tied scores.

Take a group of n tied items that holds m true ones and follows N items that hold P. Its j-th
place is true with probability m/n, and then has (j − 1)·r other true ones before it in the group,
r = (m − 1)/(n − 1). So the group adds to the sum of the precisions at true items

    (m/n) Σⱼ (P + 1 + (j − 1)·r)/(N + j)  =  (m/n)·(n·r + (P + 1 − (N + 1)·r)·(H(N + n) − H(N)))

with H the harmonic numbers. Only groups that hold a true item matter.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import digamma

from grncore.model.arrays import Array


@dataclass(frozen=True)
class Hits:
    """Where the true items lie in a ranking of `total` items.

    One entry for each distinct score of a true item, best first: how many items score higher
    (`above`), how many have that score (`tied`), and how many of those are `true`.
    """

    above: Array
    tied: Array
    true: Array
    total: int

    @classmethod
    def among(cls, scores: Array, true_scores: Array, total: int | None = None) -> Self:
        """From all the items' scores, and those of the true items again.

        With `total`, `scores` need hold only the positive ones: the other items tie at 0.
        """
        ordered = np.sort(scores, axis=None)
        values, true = (part[::-1] for part in np.unique(true_scores, return_counts=True))
        above = len(ordered) - np.searchsorted(ordered, values, side="right")
        through = len(ordered) - np.searchsorted(ordered, values, side="left")
        if total is not None:
            through[values <= 0] = total
        return cls(above, through - above, true, len(ordered) if total is None else total)

    @property
    def positives(self) -> int:
        return int(self.true.sum())

    @property
    def true_above(self) -> Array:
        return np.cumsum(self.true) - self.true

    @property
    def aupr(self) -> float:
        """The mean precision at the true items; NaN if there is none."""
        if not self.positives:
            return math.nan
        precisions = _precisions(self.above, self.tied, self.true_above, self.true)
        return min(1.0, float(self.true @ precisions) / self.positives)

    @property
    def auroc(self) -> float:
        """The chance that a true item precedes a false one; NaN unless there are both."""
        couples = self.positives * (self.total - self.positives)
        false_before = self.above - self.true_above + (self.tied - self.true) / 2
        return 1 - float(self.true @ false_before) / couples if couples else math.nan

    def knots(self) -> tuple[Array, Array]:
        """Ranks, and the true items expected down to each. It is linear between them."""
        ranks = np.column_stack([self.above, self.above + self.tied]).ravel()
        found = np.column_stack([self.true_above, self.true_above + self.true]).ravel()
        return np.r_[0, ranks, self.total], np.r_[0, found, self.positives]


def average_precision(scores: Array, truth: Array) -> float:
    """AUPR of `scores` against a boolean array of the same shape."""
    return Hits.among(scores, scores[np.asarray(truth, bool)]).aupr


def average_precision_by_row(scores: Array, truth: Array, scored: Array) -> Array:
    """The AUPR of each row that has a true item, over the items that `scored` marks."""
    rows, columns = np.divmod(np.flatnonzero(truth & scored), scores.shape[1])
    values, counts = scores[rows, columns], np.bincount(rows, minlength=len(scores))
    ordered = np.where(scored, scores, -np.inf)
    ordered.sort()
    among_all = _above_and_tied(
        ordered.ravel(), np.full_like(counts, scores.shape[1]), rows, values
    )
    among_true = _above_and_tied(values[np.lexsort((values, rows))], counts, rows, values)
    sums = np.bincount(rows, _precisions(*among_all, *among_true), len(scores))
    return sums[counts > 0] / counts[counts > 0]


def _above_and_tied(ordered: Array, lengths: Array, rows: Array, values: Array) -> Array:
    """For each value, how many of its row are higher, and equal.

    Sorted rows lie end to end in `ordered`, and `rows` is ascending.
    """
    ends, counts = np.cumsum(lengths), np.empty((2, len(values)), np.int64)
    starts = np.searchsorted(rows, np.arange(len(lengths) + 1))
    for row in np.flatnonzero(np.diff(starts)):
        own, at = ordered[ends[row] - lengths[row] : ends[row]], slice(starts[row], starts[row + 1])
        below, through = own.searchsorted(values[at]), own.searchsorted(values[at], "right")
        counts[0, at], counts[1, at] = len(own) - through, through - below
    return counts


def _precisions(above: Array, tied: Array, true_above: Array, true: Array) -> Array:
    """The expected precision at a true item of each group."""
    rate = (true - 1) / np.maximum(tied - 1, 1)
    harmonic = digamma(above + tied + 1) - digamma(above + 1)
    return rate + (true_above + 1 - (above + 1) * rate) * harmonic / tied


def area_under_roc(scores: Array, truth: Array) -> float:
    return Hits.among(scores, scores[np.asarray(truth, bool)]).auroc
