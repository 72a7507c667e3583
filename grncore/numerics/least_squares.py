"""One target's regression in one bootstrap, worked from a small Gram matrix.

Variables are z-scored and the response comes last, so with k predictors the Gram matrix is the
top-left (k+1) × (k+1) of its array, with ones on its diagonal. Arrays are scratch space that the
caller makes once for a block of targets.
"""

import numpy as np

from grncore.model.arrays import Array
from grncore.runtime.kernel import ZERO, step

SINGULAR = 1e-9  # a predictor with less than this share of its variance left adds nothing
CONSTANT = 1e-20  # a variance below this share of the squared mean is rounding error
PERFECT = 1e-12  # the least residual, so that an exact fit still gives finite scores


@step
def gather_candidates(
    best: Array,
    known: Array,
    known_weights: Array,
    plain_weight: float,
    members: Array,
    weights: Array,
) -> int:
    """List the prior's regulators, then the screened ones that are not among them.

    `best` has the screened regulators, padded with -1, and `known` and `known_weights` the prior's.
    Fills `members` and `weights`, and returns their length.
    """
    for k in range(len(known)):
        members[k], weights[k] = known[k], known_weights[k]
    size = len(known)
    for regulator in best:
        listed = regulator < 0
        for other in known:
            listed |= other == regulator
        if not listed:
            members[size], weights[size] = regulator, plain_weight
            size += 1
    return size


@step
def weigh_rows(
    predictors: Array, members: Array, size: int, response: Array, root_counts: Array, rows: Array
) -> None:
    """Centre the variables, weigh each sample by the root of its count, and scale to length 1.

    `predictors` is regulators × samples, of which the first `size` `members` are taken. Fills
    `rows` (variables × samples) with them, and then the response.
    """
    total = 0.0
    for sample in range(len(root_counts)):
        total += root_counts[sample] * root_counts[sample]
    for k in range(size + 1):
        values = response if k == size else predictors[members[k]]
        mean = 0.0
        for sample in range(len(root_counts)):
            mean += root_counts[sample] * root_counts[sample] * values[sample]
        mean /= total
        squares = 0.0
        for sample in range(len(root_counts)):
            centred = root_counts[sample] * (values[sample] - mean)
            rows[k, sample] = centred
            squares += centred * centred
        varies = squares > CONSTANT * total * mean * mean
        scale = 1 / np.sqrt(squares) if varies else 0.0
        for sample in range(len(root_counts)):
            rows[k, sample] *= scale


def draw_grams(predictors: Array, counts: Array) -> tuple[Array, Array]:
    """In one draw, all predictors' correlations, and the factors that scale them to length 1."""
    drawn = np.flatnonzero(counts)
    weights = counts[drawn].astype(np.float64)
    rows = predictors.take(drawn, axis=1).astype(np.float64)
    means = rows @ weights / weights.sum()
    rows -= means[:, None]
    rows *= np.sqrt(weights)
    products = rows @ rows.T
    squares = products.diagonal()
    varies = squares > CONSTANT * weights.sum() * means**2
    scales = varies / np.sqrt(np.where(varies, squares, 1))
    return products * scales * scales[:, None], scales


@step
def fill_gram(
    predictors: Array,
    members: Array,
    size: int,
    response: Array,
    root_counts: Array,
    among: Array,
    scales: Array,
    rows: Array,
    gram: Array,
) -> None:
    """The Gram matrix of the first `size` `members` and the response. `rows` is scratch space.

    `among` and `scales` are from `draw_grams`, or are empty if there are too many predictors.
    """
    if not len(scales):
        weigh_rows(predictors, members, size, response, root_counts, rows)
        for i in range(size + 1):
            for j in range(i, size + 1):
                gram[i, j] = gram[j, i] = _dot(rows[i], rows[j])
        return
    weigh_rows(predictors, members, ZERO, response, root_counts, rows)
    weighted = rows[0]
    gram[size, size] = _dot(weighted, weighted)
    for sample in range(len(weighted)):
        weighted[sample] *= root_counts[sample]
    for i in range(size):
        # The weighted response sums to 0, so the predictor need not be centred.
        gram[i, size] = gram[size, i] = _dot(weighted, predictors[members[i]]) * scales[members[i]]
        for j in range(size):
            gram[i, j] = among[members[i], members[j]]


@step
def _dot(first: Array, second: Array) -> float:
    total = 0.0
    for sample in range(len(first)):
        total += first[sample] * second[sample]
    return total


@step
def keep_predictors(keep: Array, size: int, members: Array, weights: Array, gram: Array) -> int:
    """Drop all but the predictors in `keep` from the lists and `gram`; return how many stay."""
    kept = 0
    for i in range(size + 1):
        if i < size and not keep[i]:
            continue
        column = 0
        for j in range(size + 1):
            if j == size or keep[j]:
                gram[kept, column] = gram[i, j]
                column += 1
        if i < size:
            members[kept], weights[kept] = members[i], weights[i]
            kept += 1
    return kept


@step
def _sweep(matrix: Array, size: int, pivot: int) -> None:
    """Goodnight's sweep: brings a predictor into the model.

    For the predictors that are in, the matrix then holds the inverse of their Gram matrix, and
    in the last column their coefficients. Its last entry is the residual sum of squares.
    """
    inverse = 1 / matrix[pivot, pivot]
    for j in range(size + 1):
        matrix[pivot, j] *= inverse
    for i in range(size + 1):
        if i != pivot:
            factor = matrix[i, pivot]
            for j in range(size + 1):
                matrix[i, j] -= factor * matrix[pivot, j]
            matrix[i, pivot] = -factor * inverse
    matrix[pivot, pivot] = inverse


@step
def record_fit(gram: Array, size: int, members: Array, found: Array, row: int) -> int:
    """Fit by least squares, and write (regulator, score, coefficient) from `found[row]` on.

    score = 1 − SSR / (SSR without that predictor). Overwrites `gram`; returns the next free row.
    """
    for k in range(size):
        if gram[k, k] > SINGULAR:
            _sweep(gram, size, k)
        else:
            members[k] = -1
    residual = max(gram[size, size], PERFECT)
    for k in range(size):
        if members[k] >= 0:
            coefficient = gram[k, size]
            explained = coefficient * coefficient / gram[k, k]
            found[row, 0] = members[k]
            found[row, 1] = explained / (residual + explained)
            found[row, 2] = coefficient
            row += 1
    return row
