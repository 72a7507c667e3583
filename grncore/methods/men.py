"""The modified elastic net (Greenfield et al. 2013, section 2.4).

A prior edge's L1 penalty is multiplied by θ to the power of its strength.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from grncore.methods.method import Method, Problem, Ranking
from grncore.methods.shared.information import CANDIDATES
from grncore.methods.shared.regression import (
    CITATION,
    RegressionSettings,
    Selections,
    combine,
    most_variables,
    prepare,
    relative_cost,
    select_block,
    select_changed,
)
from grncore.model.arrays import Array
from grncore.model.settings import setting
from grncore.numerics import elastic_net
from grncore.numerics.elastic_net import FOLDS, MOST

LEAST_THETA = 1e-4
PATH_OPERATIONS = 1e5  # 33 paths of ten predictors


@dataclass(frozen=True)
class MenSettings(RegressionSettings):
    theta: float = setting(
        0.5,
        label="θ",
        gist="lower trusts the prior more",
        help="The share of the usual penalty that a prior edge pays. At 1 it is only made a "
        "candidate; the lower θ is, the more the prior is trusted.",
        bounds=(LEAST_THETA, 1),
        usual=(0.01, 1),
        scale="log",
    )


def fit(problem: Problem, settings: MenSettings) -> Ranking:
    regressions = prepare(problem, settings)
    thetas = problem.prior.strength.copy()
    thetas.data = np.maximum(settings.theta**thetas.data, LEAST_THETA)
    shared = (regressions, thetas, *assign_folds(regressions.screening.counts, problem.seed))
    paths = (
        settings.bootstraps
        * PATH_OPERATIONS
        * min(relative_cost(thetas, 3), (MOST / CANDIDATES) ** 3)
    )
    operations = regressions.operations + paths

    def select(targets: Array) -> Any:
        return problem.run.map_targets(
            "Elastic nets", _select_block, shared, targets, operations=operations
        )

    found = select_changed(problem, ("men", regressions.key), thetas, select)
    return combine(problem, settings, regressions, found)


def assign_folds(draws: Array, seed: int) -> tuple[Array, Array]:
    """Each bootstrap's samples in fold order, and where each fold starts.

    The copies of a sample stay in one fold, so that they cannot predict each other.
    """
    random = np.random.default_rng([seed, FOLDS])
    order = np.zeros(draws.shape, np.uint32)
    starts = np.zeros((len(draws), FOLDS + 1), np.int64)
    for draw, counts in enumerate(draws):
        drawn = random.permutation(np.flatnonzero(counts))
        order[draw, : len(drawn)] = drawn
        starts[draw, 1:] = np.cumsum([len(fold) for fold in np.array_split(drawn, FOLDS)])
    return order, starts


def _select_block(shared: tuple[Any, ...], targets: Array) -> Selections:
    regressions, thetas, *folds = shared
    scratch = elastic_net.scratch(most_variables(thetas[:, targets]), folds[0].shape[1])
    return select_block(elastic_net.select_models, regressions, thetas, targets, *folds, *scratch)


MEN = Method(
    name="men",
    title="MEN",
    summary="Fits a sparse linear model for each gene, penalising prior edges less than others.",
    citation=CITATION,
    settings=MenSettings,
    fit=fit,
    uses_prior=True,
    weight="theta",
)
