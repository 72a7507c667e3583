"""Regulator activities: pinv(prior) · expression (Arrieta-Ortiz et al. 2015)."""

from dataclasses import replace

import numpy as np

from grncore.methods.design import Design
from grncore.methods.method import Problem
from grncore.model.arrays import digest, read_only


def with_activities(problem: Problem, design: Design) -> Design:
    """The design with activities as predictors. One with no prior target keeps its expression."""
    prior = problem.prior
    if not prior.strength.nnz:
        return design
    # An edge of unknown sign counts as activating.
    effects = (prior.strength.sign() - 2 * (prior.sign < 0)).tocsr().astype(np.float64)
    if prior.has_grades:
        effects = effects.multiply(prior.strength).tocsr()
    key = (design.key, "activities", digest(effects.indptr, effects.indices, effects.data))

    def estimate() -> np.ndarray:
        active = np.flatnonzero(np.diff(effects.indptr))
        targets = np.unique(effects.indices)
        links = effects[active][:, targets]
        # Over a time step, the targets show the activity by where they are heading.
        start = problem.dataset.expression[targets].take(design.earlier, axis=1)
        summed = links @ (start + design.responses[targets]) / 2
        # pinv(P) = pinv(PᵀP)·Pᵀ, which decomposes a matrix of regulators × regulators only.
        inverse = np.linalg.pinv((links @ links.T).toarray(), rcond=1e-10, hermitian=True)
        predictors = design.predictors.copy()
        predictors[active] = inverse @ summed
        return read_only(predictors, np.float32)

    return replace(design, predictors=problem.cached(key, estimate), key=key)
