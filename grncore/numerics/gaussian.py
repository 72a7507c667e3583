"""Dependence among jointly Gaussian variables, from their covariances."""

import numpy as np

from grncore.model.arrays import Array

NO_VARIANCE = 1e-5  # of variables that began with variance 1, in float32's precision


def gaussian_information(covariance: Array, first: Array | float, second: Array | float) -> Array:
    """Mutual information, −½·ln(1 − r²), from a covariance and the two variances."""
    squared = covariance**2 / (np.maximum(first, NO_VARIANCE) * np.maximum(second, NO_VARIANCE))
    return -0.5 * np.log1p(-np.minimum(squared, 1 - NO_VARIANCE))


def condition(covariances: Array, given: Array) -> Array:
    """Each of a stack of covariance matrices, conditioned on its variable `given[i]`."""
    stack = np.arange(len(covariances))
    column = covariances[stack, given]
    variance = np.maximum(column[stack, given], NO_VARIANCE)
    return covariances - column[:, :, None] * (column / variance[:, None])[:, None, :]


def information_on_last(covariances: Array) -> Array:
    """In each of a stack of covariance matrices, each variable's information on the last."""
    variances = np.diagonal(covariances, axis1=1, axis2=2)
    return gaussian_information(covariances[:, -1], variances, variances[:, -1:])
