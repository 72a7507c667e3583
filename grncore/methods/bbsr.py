"""Bayesian best subset regression with a vector of g (Greenfield et al. 2013, section 2.5).

A predictor's weight is g × strength with a prior edge and 1/g without; 1 when there is no prior.
Grades from motifs or peaks run from 1/g at 0 to g at 1, evenly in the logarithm.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from grncore.methods.method import Method, Problem, Ranking
from grncore.methods.shared.regression import (
    CITATION,
    Regressions,
    RegressionSettings,
    Selections,
    combine,
    prepare,
    relative_cost,
    select_block,
    select_changed,
)
from grncore.model.arrays import Array
from grncore.model.settings import setting
from grncore.numerics import best_subset
from grncore.numerics.least_squares import draw_grams

MOST_SHARED_PRODUCTS = 25_000_000  # of regulators, over all bootstraps: 200 MB


@dataclass(frozen=True)
class BbsrSettings(RegressionSettings):
    g: float = setting(
        1.6,
        label="g",
        gist="higher trusts the prior more",
        help="How far the prior is trusted. At 1 a prior edge is only made a candidate; the "
        "higher g is, the less evidence it needs from the data, and the more a new edge needs.",
        bounds=(1, 1e6),
        usual=(1, 100),
        scale="log",
    )


def fit(problem: Problem, settings: BbsrSettings) -> Ranking:
    return fit_regressions(problem, settings, prepare(problem, settings))


def fit_regressions(problem: Problem, settings: BbsrSettings, regressions: Regressions) -> Ranking:
    weights = problem.prior.strength.copy()
    plain_weight = 1 / settings.g if weights.nnz else 1.0
    if problem.prior.has_grades:
        faint = weights.data < 1
        weights.data[faint] = settings.g ** (2 * weights.data[faint] - 2)
    weights.data = np.maximum(settings.g * weights.data, plain_weight)
    over_targets = partial(problem.run.map_targets, operations=regressions.operations)

    def select(targets: Array) -> Any:
        grams = problem.cached(("grams", regressions.key), lambda: _grams(problem, regressions))
        plain_models = problem.cached(
            ("best subsets", regressions.key),
            lambda: over_targets(
                "Best subsets", _search_block, (regressions, *grams), weights.shape[1]
            ),
        )
        operations = regressions.operations * relative_cost(weights, 2)
        shared = (regressions, weights, plain_weight, *plain_models, *grams)
        return over_targets(
            "Choosing models", _select_block, shared, targets, operations=operations
        )

    found = select_changed(problem, ("bbsr", regressions.key, plain_weight), weights, select)
    return combine(problem, settings, regressions, found)


def _grams(problem: Problem, regressions: Regressions) -> tuple[Array, Array]:
    """The regulators' correlations in each bootstrap, which all targets share if they fit."""
    predictors, draws = regressions.design.predictors, regressions.screening.counts
    if len(draws) * len(predictors) ** 2 > MOST_SHARED_PRODUCTS:
        return np.empty((len(draws), 0, 0)), np.empty((len(draws), 0))
    each = problem.run.map("Correlating regulators", draw_grams, predictors, list(draws))
    among, scales = map(np.array, zip(*each, strict=True))
    return among, scales


def _search_block(shared: tuple[Any, ...], targets: Array) -> tuple[Array, Array]:
    regressions, among, scales = shared
    arrays = (*regressions.arrays(targets), among, scales, best_subset.subset_table())
    return best_subset.best_of_each_size(*arrays)


def _select_block(shared: tuple[Any, ...], targets: Array) -> Selections:
    regressions, weights, plain_weight, least, subsets, among, scales = shared
    return select_block(
        best_subset.select_models,
        regressions,
        weights,
        targets,
        plain_weight,
        best_subset.size_costs(regressions.design.predictors.shape[1]),
        least[targets],
        subsets[targets],
        among,
        scales,
        best_subset.subset_table(),
    )


BBSR = Method(
    name="bbsr",
    title="BBSR",
    summary="Tries every small set of regulators for each gene, favouring those in the prior.",
    citation=CITATION,
    settings=BbsrSettings,
    fit=fit,
    uses_prior=True,
    weight="g",
)
