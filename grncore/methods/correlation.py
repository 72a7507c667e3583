"""The simplest baseline: the size of Pearson's r between predictor and response."""

import numpy as np

from grncore.methods.design import Design, TimeSettings, build_design
from grncore.methods.method import Method, Problem, Ranking
from grncore.methods.shared.cells import summarise_cells
from grncore.model.arrays import Array
from grncore.numerics.standardise import standardise


def design_correlation(problem: Problem, design: Design) -> Array:
    """r of each regulator with each gene's response, as regulators × genes."""

    def compute() -> Array:
        shared = (standardise(design.predictors), design.responses)
        by_target = problem.run.map_targets(
            "Correlation",
            _correlate_block,
            shared,
            len(design.responses),
            operations=design.predictors.size / 8,
        )
        return np.ascontiguousarray(by_target.T)

    return problem.cached(("correlation", design.key), compute)


def _correlate_block(shared: tuple[Array, Array], targets: Array) -> Array:
    predictors, responses = shared
    # As a transpose, so that the joined blocks lie by regulator without another copy.
    return np.clip(predictors @ standardise(responses[targets]).T / predictors.shape[1], -1, 1).T


def signed_correlation(problem: Problem, timing: TimeSettings) -> Array:
    """As regulators × genes. Among many cells, the effect of their depth is taken out."""
    if problem.dataset.many_cells:
        return summarise_cells(problem.dataset, problem.run).correlation
    return design_correlation(problem, build_design(problem, timing))


def fit(problem: Problem, settings: TimeSettings) -> Ranking:
    return Ranking(np.abs(signed_correlation(problem, settings)))


CORRELATION = Method(
    name="correlation",
    title="Correlation",
    summary="Ranks each pair by how closely the target follows the regulator in a straight line.",
    citation="Eisen et al. (1998), PNAS 95:14863",
    settings=TimeSettings,
    fit=fit,
    sums_cells=True,
)
