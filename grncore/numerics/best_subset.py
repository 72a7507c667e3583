"""Bayesian best subset regression (Greenfield et al. 2013, section 2.5).

For k predictors with least-squares fit b over n samples, and v = 1/√(1 + weight):

    rate = (SSR + (v∘b)ᵀ XᵀX (v∘b)) / 2        E[BIC] = n·(ln rate − ψ(n/2)) + k·ln n

Models are compared by exp(E[BIC]/n) = 2·rate × `size_costs[k]`, which needs no logarithm.
Subset s holds predictor j when bit j of s is set.
"""

import numpy as np
from scipy.special import digamma

from grncore.model.arrays import Array
from grncore.numerics.least_squares import (
    SINGULAR,
    fill_gram,
    gather_candidates,
    keep_predictors,
    record_fit,
)
from grncore.runtime.kernel import ZERO, kernel, step

MOST = 10  # predictors in the exhaustive search
SUBSET_SIZES = np.bitwise_count(np.arange(2**MOST))


def size_costs(samples: int) -> Array:
    """The factor on 2·rate that gives exp(E[BIC]/n), for models of 0 to 10 predictors."""
    costs = samples ** (np.arange(MOST + 1) / samples) * np.exp(-digamma(samples / 2)) / 2
    costs[0] = 1 / (samples - 1)  # the empty model scores n·ln var(y)
    return costs


def subset_table() -> Array:
    """Scratch space for the search. Its odd length keeps rows from sharing cache sets."""
    return np.empty((MOST + 1, MOST + 1, 2**MOST + 8))


@kernel
def best_of_each_size(
    predictors: Array,
    responses: Array,
    root_counts: Array,
    candidates: Array,
    among: Array,
    scales: Array,
    table: Array,
) -> tuple[Array, Array]:
    """For each target and bootstrap, the least SSR at each model size, and its subset.

    When all predictors have one weight, the rate rises with SSR. So for a target without prior
    edges, one of these subsets wins whatever g is.

    `predictors` is regulators × samples, `responses` targets × samples, `root_counts` bootstraps ×
    samples (the square root of how often each was drawn) and `candidates` targets × bootstraps ×
    10. `among` and `scales` have each bootstrap's for `fill_gram`, and `table` is from
    `subset_table`. Both results are targets × bootstraps × 11 sizes.
    """
    shape = (len(responses), len(root_counts), MOST + 1)
    least, subsets = np.empty(shape), np.zeros(shape, np.int16)
    members = np.empty(MOST, np.int64)
    rows, gram = np.empty((MOST + 1, root_counts.shape[1])), np.empty((MOST + 1, MOST + 1))
    for target in range(len(responses)):
        for draw in range(len(root_counts)):
            size = _list_subset(candidates[target, draw], 2**MOST - 1, members)
            fill_gram(
                predictors,
                members,
                size,
                responses[target],
                root_counts[draw],
                among[draw],
                scales[draw],
                rows,
                gram,
            )
            _fit_all_subsets(gram, size, ZERO, table)
            _least_by_size(table[size, size], size, least[target, draw], subsets[target, draw])
    return least, subsets


@kernel
def select_models(
    predictors: Array,
    responses: Array,
    root_counts: Array,
    candidates: Array,
    known_starts: Array,
    known: Array,
    known_weights: Array,
    found: Array,
    ends: Array,
    capacity: int,
    plain_weight: float,
    costs: Array,
    plain_least: Array,
    plain_subsets: Array,
    among: Array,
    scales: Array,
    table: Array,
) -> None:
    """Write each target's model in each bootstrap to `found`, and where it stops to `ends`.

    The first four arrays are as for `best_of_each_size`, whose results are `plain_least` and
    `plain_subsets`. `known_starts`, `known` and `known_weights` are the prior as a CSC matrix of
    regulators × targets. `found` is rows × (regulator, score, coefficient), and `ends` is targets ×
    bootstraps. No target has more than `capacity` variables, its response included.
    """
    members, weights, keep = (
        np.empty(capacity, np.int64),
        np.empty(capacity),
        np.empty(capacity, np.bool_),
    )
    rows, gram = (np.empty((capacity, root_counts.shape[1])), np.empty((capacity, capacity)))
    least, subsets = np.empty(MOST + 1), np.empty(MOST + 1, np.int16)
    plain = 1 / np.sqrt(1 + plain_weight)
    row = ZERO
    for target in range(len(responses)):
        first, last = known_starts[target], known_starts[target + 1]
        for draw in range(len(root_counts)):
            best = candidates[target, draw]
            if first == last:
                chosen = _choose_size(plain_least[target, draw], plain, costs)
                size = _list_subset(best, plain_subsets[target, draw, chosen], members)
            else:
                size = gather_candidates(
                    best,
                    known[first:last],
                    known_weights[first:last],
                    plain_weight,
                    members,
                    weights,
                )
            fill_gram(
                predictors,
                members,
                size,
                responses[target],
                root_counts[draw],
                among[draw],
                scales[draw],
                rows,
                gram,
            )
            if first != last:
                for k in range(size):
                    weights[k] = 1 / np.sqrt(1 + weights[k])
                if size > MOST:
                    _shortlist(gram, size, weights, keep)
                    size = keep_predictors(keep, size, members, weights, gram)
                _rate_all_subsets(gram, size, weights, plain, table)
                _least_by_size(table[size, size], size, least, subsets)
                subset = subsets[_choose_size(least, 0.0, costs)]
                for k in range(size):
                    keep[k] = subset >> k & 1
                size = keep_predictors(keep, size, members, weights, gram)
            row = ends[target, draw] = record_fit(gram, size, members, found, row)


@step
def _list_subset(candidates: Array, subset: int, members: Array) -> int:
    """Write the subset's candidates to `members`, and return their number."""
    size = 0
    for k in range(len(candidates)):
        if subset >> k & 1 and candidates[k] >= 0:
            members[size] = candidates[k]
            size += 1
    return size


@step
def _shortlist(gram: Array, size: int, v: Array, keep: Array) -> None:
    """Keep the ten predictors whose models of one and two have the lowest summed E[BIC]."""
    alone, summed = np.empty(size), np.empty(size)
    for i in range(size):
        alone[i] = 1 - (1 - v[i] * v[i]) * gram[i, size] ** 2
        summed[i] = np.log(alone[i])
    for i in range(size):
        for j in range(i):
            r, yi, yj = gram[i, j], gram[i, size], gram[j, size]
            determinant = gram[i, i] * gram[j, j] - r * r
            rate = min(alone[i], alone[j])  # of two copies, one does all the work
            if determinant > SINGULAR:
                bi, bj = (yi - r * yj) / determinant, (yj - r * yi) / determinant
                ui, uj = v[i] * bi, v[j] * bj
                rate = 1 - bi * yi - bj * yj + ui * ui + uj * uj + 2 * r * ui * uj
            score = np.log(rate)
            summed[i] += score
            summed[j] += score
    for i in range(size):
        better = 0
        for j in range(size):
            better += summed[j] < summed[i] or (summed[j] == summed[i] and j < i)
        keep[i] = better < MOST


@step
def _fit_all_subsets(gram: Array, size: int, tracked: int, table: Array) -> None:
    """Leave each subset's SSR in `table[size, size]`, NaN where the subset is singular.

    Each predictor in turn doubles the subsets: those without it stay as they are, and those with
    it are their copies, swept on it. Loops run along the subsets, so they vectorise. The
    coefficients of the first `tracked` predictors end in `table[j, size]`, 0 where j is absent.
    """
    for i in range(size + 1):
        for j in range(i, size + 1):
            table[i, j, 0] = gram[i, j]
    for pivot in range(size):
        half = np.uint64(1 << pivot)
        for s in range(half):
            left = table[pivot, pivot, s]
            table[pivot, pivot, s] = 1 / left if left > SINGULAR else np.nan
        for j in range(pivot + 1, size + 1):
            for s in range(half):
                table[pivot, j, half + s] = table[pivot, j, s] * table[pivot, pivot, s]
            for i in range(j + 1):
                if i > pivot or i < min(tracked, pivot):
                    low, high = min(i, pivot), max(i, pivot)
                    for s in range(half):
                        shared = table[low, high, s] * table[pivot, j, half + s]
                        table[i, j, half + s] = table[i, j, s] - shared
        if pivot < tracked:
            for j in range(pivot + 1, size + 1):
                for s in range(half):
                    table[pivot, j, s] = 0


@step
def _rate_all_subsets(gram: Array, size: int, v: Array, plain: float, table: Array) -> None:
    """Leave 2·rate of each subset in `table[size, size]`.

    With v = plain + d, and d zero but for the prior's predictors (which come first):

        2·rate = SSR + plain²·(1 − SSR) + 2·plain·Σ dᵢbᵢ·xᵢᵀy + Σ dᵢbᵢ·dⱼbⱼ·xᵢᵀxⱼ
    """
    tracked = size
    while tracked > 0 and v[tracked - 1] == plain:
        tracked -= 1
    _fit_all_subsets(gram, size, tracked, table)
    for s in range(1 << size):
        table[size, size, s] += plain * plain * (1 - table[size, size, s])
    for i in range(tracked):
        linear = 2 * plain * (v[i] - plain) * gram[i, size]
        for s in range(1 << size):
            table[size, size, s] += linear * table[i, size, s]
        for j in range(i + 1):
            factor = (v[i] - plain) * (v[j] - plain) * gram[i, j] * (1 if i == j else 2)
            for s in range(1 << size):
                table[size, size, s] += factor * table[i, size, s] * table[j, size, s]


@step
def _least_by_size(values: Array, size: int, least: Array, subsets: Array) -> None:
    """From a value for each subset, write the least of each subset size, and its subset."""
    least[:] = np.inf
    subsets[:] = 0
    for s in range(1 << size):
        k = SUBSET_SIZES[s]
        if values[s] < least[k]:
            least[k], subsets[k] = values[s], s


@step
def _choose_size(least: Array, plain: float, costs: Array) -> int:
    """The size with the lowest E[BIC], where 2·rate = least + plain²·(1 − least)."""
    chosen, lowest = 0, least[0] * costs[0]
    for k in range(1, MOST + 1):
        cost = (least[k] * (1 - plain * plain) + plain * plain) * costs[k]
        if cost < lowest:
            chosen, lowest = k, cost
    return chosen
