"""Weighted logistic regression with a small ridge penalty, by Newton's method.

Features are in rows and examples in columns.

scikit-learn's gives the same fit, but takes twice as long and half a second to import. That would
double the time that `learned` needs on a bacterium (`python -m benchmarks.learned fits`).
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from grncore.model.arrays import Array

RIDGE = 3.0  # on the coefficients of standardised features
MOST_STEPS = 30
LEAST_GAIN = 0.01  # in log likelihood


class Logistic(NamedTuple):
    coefficients: Array
    intercept: float

    def log_odds(self, features: Array) -> Array:
        return np.tensordot(self.coefficients, features, 1) + np.float32(self.intercept)


def fit_logistic(features: Array, labels: Array, weights: Array) -> Logistic:
    """Fit to boolean `labels`. The result is finite even if one class is absent."""
    mean, spread = features.mean(axis=1), np.maximum(features.std(axis=1), 1e-4)
    design = np.vstack([(features - mean[:, None]) / spread[:, None], np.ones(len(labels))])
    penalty = np.append(np.full(len(features), RIDGE), 1e-3)

    def loss(coefficients: Array) -> tuple[float, Array]:
        log_odds = coefficients @ design
        misfit = np.log1p(np.exp(-np.abs(log_odds))) + np.maximum(log_odds, 0) - labels * log_odds
        return weights @ misfit + penalty @ coefficients**2 / 2, expit(log_odds)

    found = np.zeros(len(design))
    found[-1] = np.log((weights @ labels + 0.5) / (weights @ ~labels + 0.5))
    best, chance = loss(found)
    for _ in range(MOST_STEPS):
        curvature = (design * (weights * chance * (1 - chance))) @ design.T + np.diag(penalty)
        step = np.linalg.solve(curvature, design @ (weights * (labels - chance)) - penalty * found)
        while (tried := loss(found + step))[0] > best + 1e-6:  # rare labels make Newton overshoot
            step /= 2
        found, gain, (best, chance) = found + step, best - tried[0], tried
        if gain < LEAST_GAIN:
            break
    slopes = found[:-1] / spread
    return Logistic(slopes.astype(np.float32), float(found[-1] - mean @ slopes))
