"""Partial correlation of each regulator with each gene, given all other regulators.

The correlation matrix gets a ridge of regulators / samples. That is what a Bayesian regression
adds when it expects the regulators, in equal shares, to explain half of a gene's variance.
"""

import numpy as np

from grncore.methods.correlation import design_correlation
from grncore.methods.design import Design
from grncore.methods.method import Problem
from grncore.model.arrays import Array
from grncore.numerics.standardise import standardise


def partial_correlation(problem: Problem, design: Design) -> Array:
    """Its size, as regulators × genes, over a design without time steps."""
    stage, (regulators, samples) = "Partial correlation", design.predictors.shape
    ridge = regulators / samples
    (inverted,) = problem.run.map(stage, _invert, design.predictors, [ridge])
    shared = (design, design_correlation(problem, design), *inverted, ridge)
    by_target = problem.run.map_targets(
        stage, _regress_block, shared, len(design.responses), operations=regulators * samples / 4
    )
    return np.ascontiguousarray(by_target.T)


def _invert(predictors: Array, ridge: float) -> tuple[Array, Array]:
    """What turns a gene's z-scores into its coefficients, and the precision matrix's diagonal.

    (XXᵀ + λI)⁻¹X = X(XᵀX + λI)⁻¹, so the matrix that is inverted is the smaller of the two.
    """
    regulators, samples = predictors.shape
    scores = standardise(predictors) / np.sqrt(samples)
    wide = scores if regulators < samples else scores.T
    solved = np.linalg.inv(wide @ wide.T + ridge * np.eye(len(wide))) @ wide
    solved = solved if regulators < samples else solved.T
    precision = (1 - np.vecdot(solved, scores)) / ridge
    return (solved / np.sqrt(samples)).astype(np.float32), precision.astype(np.float32)


def _regress_block(shared: tuple[Design, Array, Array, Array, float], targets: Array) -> Array:
    design, correlation, to_coefficients, precision, ridge = shared
    coefficients = standardise(design.responses[targets]) @ to_coefficients.T
    fitted = np.vecdot(coefficients, correlation.T[targets])
    explained = coefficients**2 / precision
    total = explained + (ridge + np.maximum(1 - fitted, 0))[:, None]
    # A gene that is itself a regulator is in the inverted matrix already.
    own = design.own_row[targets]
    total[own >= 0] = ridge**2 * precision[own[own >= 0], None]
    return np.asfortranarray(np.sqrt(explained / total))
