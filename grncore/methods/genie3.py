"""GENIE3: a random forest for each gene, and each regulator's share of the variance explained."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from grncore.methods.correlation import design_correlation
from grncore.methods.design import Design, TimeSettings, build_design
from grncore.methods.method import Method, Problem, Ranking
from grncore.methods.shared.delay import useful_timing
from grncore.methods.signs import data_signs
from grncore.model.arrays import Array
from grncore.model.settings import setting
from grncore.numerics.forest import Forest, forest_importance, quantile_bins
from grncore.runtime.runner import BLOCK_OPERATIONS, in_round


@dataclass(frozen=True)
class Genie3Settings(TimeSettings):
    trees: int = setting(
        1000,
        label="Trees",
        help="How many trees are grown for each gene. More give a steadier ranking, and take "
        "longer in proportion.",
        bounds=(1, 100_000),
        usual=(10, 2000),
        scale="log",
    )


def design_importance(problem: Problem, design: Design, forest: Forest, allowed: Array) -> Array:
    """The share of each response's variance that a regulator explains, as regulators × genes.

    A gene's forest uses the regulators that `allowed` marks, but never the gene itself.
    """
    (regulators, observations), genes = design.predictors.shape, len(design.responses)
    bins = problem.run.map_targets(
        "Binning", _bin_block, design.predictors, regulators, operations=200 * observations
    )
    # With many samples one gene's forest is too long for a block, so it is grown in rounds.
    rounds = min(forest.trees, math.ceil(forest.operations / (4 * BLOCK_OPERATIONS)))
    total = np.zeros(allowed.shape, np.float32)
    for done in range(rounds):
        part = forest._replace(trees=(forest.trees + done) // rounds)
        seeds = np.random.SeedSequence([problem.seed, done]).generate_state(genes, np.uint64)
        by_target = problem.run.map_targets(
            in_round("Growing trees", done, rounds),
            _forest_block,
            (bins, design.responses, design.own_row, allowed, seeds, part),
            genes,
            operations=part.operations,
        )
        by_target *= part.trees / forest.trees
        total += by_target.T
    return total


def _bin_block(predictors: Array, rows: Array) -> Array:
    return quantile_bins(predictors[rows])


def _forest_block(shared: tuple[Any, ...], targets: Array) -> Array:
    bins, responses, own_row, allowed, seeds, forest = shared
    usable = allowed.T[targets] & (own_row[targets, None] != np.arange(len(bins)))
    shares = forest_importance(bins, responses[targets], usable, seeds[targets], forest)
    return np.asfortranarray(shares)


def fit(problem: Problem, settings: Genie3Settings) -> Ranking:
    timing, notices = useful_timing(problem, settings)
    design = build_design(problem, timing)
    regulators, observations = design.predictors.shape
    forest = Forest(settings.trees, observations, tried=round(math.sqrt(regulators)))
    everyone = np.ones((regulators, len(design.responses)), bool)
    key = ("genie3", design.key, forest)
    scores = problem.cached(key, lambda: design_importance(problem, design, forest, everyone))
    signs = data_signs(None, design_correlation(problem, design), observations)
    return Ranking(scores, signs, notices=notices)


GENIE3 = Method(
    name="genie3",
    title="GENIE3",
    summary="Predicts each gene with a random forest, and ranks the regulators that it uses most.",
    citation="Huynh-Thu et al. (2010), PLoS ONE 5:e12776",
    settings=Genie3Settings,
    fit=fit,
)
