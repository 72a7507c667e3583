"""The modified elastic net (Greenfield et al. 2013, section 2.4), solved exactly by LARS.

    minimise  ½‖y − Xb‖² + ½·l2·‖b‖² + λ·Σ θⱼ|bⱼ|

The solution is piecewise linear in λ, and so in the weighted norm Σ θⱼ|bⱼ|. Shrinkage is that
norm as a fraction of its value at λ = 0. Predictions use (1 + l2)·b, as Zou and Hastie (2005) do.
"""

import numpy as np

from grncore.model.arrays import Array
from grncore.numerics.kernel import kernel, step
from grncore.numerics.least_squares import (
    SINGULAR,
    fill_gram,
    gather_candidates,
    keep_predictors,
    record_fit,
    sweep,
    weigh_rows,
)

L2_WEIGHTS = (0.0, 1.0, 100.0)
FOLDS = 10
FRACTIONS = 51  # shrinkages tried, evenly from 0 to 1
KNOTS_PER_PREDICTOR = 4  # a path that drops predictors this often is cycling on rounding error


@kernel
def lars_path(
    gram: Array, size: int, theta: Array, l2: float, path: Array, swept: Array, signs: Array
) -> int:
    """Write each knot to a row of `path`: the coefficients, then their weighted norm.

    Returns the number of knots. `swept` holds XᵀX + l2·I, swept on the active predictors. Then
    their coefficients are level − λ·slope, and the others' correlations with the residual are
    level + λ·slope, where level is the last column of `swept`.
    """
    for i in range(size + 1):
        for j in range(size + 1):
            swept[i, j] = gram[i, j] + (l2 if i == j else 0.0)
        signs[i] = 0
    penalty, moved, knots = np.inf, -1, 0
    while penalty > 0 and knots < KNOTS_PER_PREDICTOR * size + 1:
        next_penalty, mover, mover_sign = 0.0, -1, 0.0
        for i in range(size):
            level, slope = swept[i, size], 0.0
            for j in range(size):
                slope += swept[i, j] * signs[j]
            if signs[i] != 0:
                sign, event = 0.0, level / slope if slope * signs[i] < 0 else 0.0
            else:
                slope = -slope
                sign = theta[i] if level > 0 else -theta[i]
                free = swept[i, i] > SINGULAR and (sign - slope) * sign > 0
                event = level / (sign - slope) if free else 0.0
            path[knots, i] = slope
            undoes_last = i == moved and event > penalty * (1 - 1e-9)
            if event > next_penalty and not undoes_last:
                next_penalty, mover, mover_sign = min(event, penalty), i, sign
        penalty, moved, norm = next_penalty, mover, 0.0
        for i in range(size):
            stays = signs[i] != 0 and i != mover
            path[knots, i] = swept[i, size] - penalty * path[knots, i] if stays else 0.0
            norm += signs[i] * path[knots, i]
        path[knots, size] = norm
        knots += 1
        if mover >= 0:
            signs[mover] = mover_sign
            sweep(swept, size, mover)
    return knots


@kernel
def select_models(
    predictors: Array,
    responses: Array,
    roots: Array,
    candidates: Array,
    known_starts: Array,
    known: Array,
    known_thetas: Array,
    found: Array,
    ends: Array,
    room: int,
    fold_order: Array,
    fold_starts: Array,
) -> None:
    """Write each target's model in each bootstrap to `found`, and where it stops to `ends`.

    In bootstrap d, fold f is the samples `fold_order[d, fold_starts[d, f]:fold_starts[d, f + 1]]`.
    """
    samples = roots.shape[1]
    members, theta, keep = np.empty(room, np.int64), np.empty(room), np.empty(room, np.bool_)
    rows, by_fold = np.empty((room, samples)), np.empty((room, samples))
    gram, held_out = np.empty((room, room)), np.empty((FOLDS, room, room))
    training, swept, signs = np.empty((room, room)), np.empty((room, room)), np.empty(room)
    path = np.empty((KNOTS_PER_PREDICTOR * room + 1, room))
    errors, shares = np.empty((len(L2_WEIGHTS), FOLDS, FRACTIONS)), np.empty(FOLDS)
    row = 0
    for target in range(len(responses)):
        first, last = known_starts[target], known_starts[target + 1]
        for draw in range(len(roots)):
            size = gather_candidates(
                candidates[target, draw],
                known[first:last],
                known_thetas[first:last],
                1.0,
                members,
                theta,
            )
            weigh_rows(predictors, members, size, responses[target], roots[draw], rows)
            folds = _fold_grams(
                rows,
                size,
                roots[draw],
                fold_order[draw],
                fold_starts[draw],
                by_fold,
                held_out,
                shares,
                gram,
            )
            keep[:] = False
            if size > 0 and folds > 1:
                for fold in range(folds):
                    for i in range(size + 1):
                        for j in range(size + 1):
                            training[i, j] = (gram[i, j] - held_out[fold, i, j]) / (
                                1 - shares[fold]
                            )
                    for mix, l2 in enumerate(L2_WEIGHTS):
                        knots = lars_path(training, size, theta, l2, path, swept, signs)
                        _path_errors(
                            path,
                            knots,
                            size,
                            1 + l2,
                            held_out[fold],
                            shares[fold],
                            errors[mix, fold],
                        )
                mix, fraction = _one_standard_error(errors, folds)
                knots = lars_path(gram, size, theta, L2_WEIGHTS[mix], path, swept, signs)
                _active_at(path, knots, size, fraction, keep)
            size = keep_predictors(keep, size, members, theta, gram)
            row = ends[target, draw] = record_fit(gram, size, members, found, row)


@step
def _fold_grams(
    rows: Array,
    size: int,
    roots: Array,
    order: Array,
    starts: Array,
    by_fold: Array,
    held_out: Array,
    shares: Array,
    gram: Array,
) -> int:
    """Each fold's Gram matrix and share of the draws, and their sum. Returns the folds in use."""
    for k in range(size + 1):
        for at in range(starts[FOLDS]):
            by_fold[k, at] = rows[k, order[at]]
        for j in range(size + 1):
            gram[k, j] = 0
    folds = min(FOLDS, starts[FOLDS])
    for fold in range(folds):
        fill_gram(by_fold, size, starts[fold], starts[fold + 1], held_out[fold])
        shares[fold] = 0
        for at in range(starts[fold], starts[fold + 1]):
            shares[fold] += roots[order[at]] ** 2 / len(roots)
        for i in range(size + 1):
            for j in range(size + 1):
                gram[i, j] += held_out[fold, i, j]
    return folds


@step
def _path_errors(
    path: Array, knots: int, size: int, rescale: float, held_out: Array, share: float, errors: Array
) -> None:
    """The held-out mean squared error at each fraction. Between two knots it is a parabola."""
    errors[:] = held_out[size, size] / share
    spacing = path[knots - 1, size] / (FRACTIONS - 1)
    if not spacing > 0:
        return
    fraction, before = 1, held_out[size, size]
    for knot in range(1, knots):
        linear = square = 0.0
        for i in range(size):
            change = path[knot, i] - path[knot - 1, i]
            if change != 0:
                fitted = moved = 0.0
                for j in range(size):
                    fitted += held_out[i, j] * path[knot - 1, j]
                    moved += held_out[i, j] * (path[knot, j] - path[knot - 1, j])
                linear += 2 * rescale * change * (rescale * fitted - held_out[i, size])
                square += rescale * rescale * change * moved
        start, end = path[knot - 1, size], path[knot, size]
        while fraction < FRACTIONS and (fraction * spacing <= end or knot == knots - 1):
            along = min((fraction * spacing - start) / (end - start), 1.0) if end > start else 1.0
            errors[fraction] = (before + along * (linear + along * square)) / share
            fraction += 1
        before += linear + square


@step
def _one_standard_error(errors: Array, folds: int) -> tuple[int, float]:
    """The best L2 weight, and its strongest shrinkage within one standard error of the best."""
    means = np.zeros((len(L2_WEIGHTS), FRACTIONS))
    best_mix = best = 0
    for mix in range(len(L2_WEIGHTS)):
        for fold in range(folds):
            for fraction in range(FRACTIONS):
                means[mix, fraction] += errors[mix, fold, fraction] / folds
        for fraction in range(FRACTIONS):
            if means[mix, fraction] < means[best_mix, best] - 1e-12:
                best_mix, best = mix, fraction
    squares = 0.0
    for fold in range(folds):
        squares += (errors[best_mix, fold, best] - means[best_mix, best]) ** 2
    limit = means[best_mix, best] + np.sqrt(squares / (folds - 1) / folds)
    fraction = 0
    while means[best_mix, fraction] > limit:
        fraction += 1
    return best_mix, fraction / (FRACTIONS - 1)


@step
def _active_at(path: Array, knots: int, size: int, fraction: float, keep: Array) -> None:
    norm = fraction * path[knots - 1, size]
    if norm > 0:
        knot = 1
        while knot < knots - 1 and path[knot, size] < norm:
            knot += 1
        for k in range(size):
            keep[k] = path[knot, k] != 0 or path[knot - 1, k] != 0
