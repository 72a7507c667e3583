"""The default without a prior: several rankings, combined as Fisher's method combines p-values.

    score = Σ weight · −ln(share of pairs that rank as high) / Σ weight
            + hub weight · ln(the regulator's relative number of targets)
            + perturbation weight · 2·ln(1 + z²/2)

where z is how far the gene moves when the regulator is perturbed. The weights follow from how far
the rankings agree on the data at hand.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from grncore.methods import bbsr
from grncore.methods.cell_consensus import rank_by_cells
from grncore.methods.correlation import design_correlation
from grncore.methods.design import Design, TimeSettings, build_design
from grncore.methods.genie3 import design_importance
from grncore.methods.kflr import method as kflr
from grncore.methods.method import Method, Problem, Ranking
from grncore.methods.shared.delay import TIMELESS, useful_timing
from grncore.methods.shared.hubs import hub_scores
from grncore.methods.shared.information import CANDIDATES, Screening, draw_counts, screen_regulators
from grncore.methods.shared.partial import partial_correlation
from grncore.methods.shared.perturbation import perturbation_effects
from grncore.methods.shared.pruning import pruned_last
from grncore.methods.shared.regression import Regressions
from grncore.methods.signs import data_signs
from grncore.model import Dataset
from grncore.model.arrays import Array
from grncore.model.prior import NO_PRIOR
from grncore.model.settings import setting
from grncore.numerics.clr import best_columns
from grncore.numerics.forest import Forest
from grncore.numerics.ranks import neg_log_rank
from grncore.numerics.rows import by_rows
from grncore.numerics.standardise import standardise

# A weight for each of three levels of agreement between the forests and partial correlation.
AGREEMENTS = (0.4, 0.5, 0.7)
WEIGHTS = {
    "bbsr": (0.5, 1, 4),
    "clr": (1, 0, 0),
    "kflr": (3, 2, 2),
    "partial": (3, 1.5, 2),
    "trees": (1, 4, 1),
    "hub": (1.5, 0.75, 0.5),
    "perturbation": (1, 0.5, 0.25),
}
UNCORRELATED = 0.005  # a median r² among regulators, beyond chance, that rules out hidden causes
REGULATORS_COMPARED = 500
LEAST_AGREEMENT = 0.2  # below it neither of the two is trusted, and their weights fade
SHORTLIST = 32
MOST_DRAWS = 2000  # samples a tree
TREE_BUDGET = 1.2e7  # trees × genes × samples
BOOTSTRAP_BUDGET = 4e6  # bootstraps × genes × samples


@dataclass(frozen=True)
class ConsensusSettings(TimeSettings):
    trees: int | None = setting(
        None,
        kind=int,
        label="Trees",
        help="How many trees are grown for each gene. Left unset, it runs from 300 on small "
        "data down to 8 on the largest.",
        bounds=(1, 100_000),
        usual=(10, 1000),
        scale="log",
    )
    bootstraps: int | None = setting(
        None,
        kind=int,
        label="Bootstraps",
        help="How many resamples of the data BBSR fits. Left unset, it runs from 20 down to 1 on "
        "the largest data.",
        bounds=(1, 1000),
        usual=(1, 100),
    )


def fit(problem: Problem, settings: ConsensusSettings) -> Ranking:
    """The evidence holds the ingredients. Nothing depends on the prior, and all is cached."""
    if problem.dataset.many_cells:
        return rank_by_cells(problem)
    key = ("consensus", settings.timing, settings.trees, settings.bootstraps)
    return problem.cached(key, lambda: _consensus(problem, settings))


def _consensus(problem: Problem, settings: ConsensusSettings) -> Ranking:
    dataset = problem.dataset
    problem = replace(problem, prior=NO_PRIOR.matrix(dataset.regulators, dataset.genes))
    timing, notices = useful_timing(problem, settings)
    design = build_design(problem, timing)
    timed = float(np.mean(design.earlier != design.later))
    evidence = {"clr": screen_regulators(problem, design, 0).clr}
    if timed:
        parents = kflr.find_all_parents(problem, kflr.KflrSettings(**vars(timing)))
        # Not KFLR's own order of the unlikely pairs, which would count CLR and hubs twice.
        order = parents.posterior + parents.information
        evidence["kflr"] = pruned_last(parents.posterior, parents.kept, order).astype(np.float32)
        evidence["kflr"][dataset.self_pairs] = 0
    evidence["partial"] = partial_correlation(problem, build_design(problem, TIMELESS))
    evidence["partial"][dataset.self_pairs] = 0

    ranks = {name: neg_log_rank(values) for name, values in evidence.items()}
    first_weights = {"bbsr": 1, "clr": 0.5, "kflr": 2 * timed, "partial": 3 * (1 - timed)}
    # Without KFLR, whose weight will depend on how far BBSR agrees with it.
    screened = _mean(ranks, first_weights | {"clr": 1.5, "kflr": 0})
    evidence["bbsr"], signs = _regress(problem, design, screened, settings)
    del screened
    ranks["bbsr"] = neg_log_rank(evidence["bbsr"])
    evidence["trees"] = _grow_forests(problem, design, _mean(ranks, first_weights), settings.trees)
    ranks["trees"] = neg_log_rank(evidence["trees"])
    weights = choose_weights(ranks, timed, typical_correlation(dataset))
    scores = _mean(ranks, weights)
    del ranks
    if weights["hub"]:
        scores += np.float32(weights["hub"]) * hub_scores(_count_best(scores))

    if dataset.samples.perturbations and (effects := perturbation_effects(dataset)).any():
        evidence["perturbation"], tested = np.abs(effects, out=effects), effects.any(axis=1)
        # −ln of the density of Student's t with three degrees of freedom, as noise has outliers.
        added = weights["perturbation"] * 2 * np.log1p(effects[tested] ** 2 / 2)
        scores[tested] += added
        scores[~tested] += added.mean()
    return Ranking(scores, signs, evidence, notices)


def choose_weights(ranks: Mapping[str, Array], timed: float, correlated: float) -> dict[str, float]:
    """The weight of each ranking and term.

    `timed` is the share of observations that are time steps, and `correlated` is the regulators'
    `typical_correlation`.

    A forest explains a gene by a few regulators, and partial correlation by all of them. Where the
    two find the same edges, a few regulators do explain a gene, and the sparse models are sharpest.
    Where they differ, hidden causes move many genes at once, and a sparse model picks whichever
    regulator mirrors them best.
    """
    shared = agreement(ranks["trees"], ranks["partial"])
    if correlated < UNCORRELATED:  # then it is noise that makes them differ
        shared = max(shared, AGREEMENTS[1])
    regulators, genes = ranks["trees"].shape
    others = 1 - regulators / genes
    factors = {
        # With hidden causes, only time's direction tells a hub from a regulator that mirrors them.
        "hub": (timed, 1, 1),
        # Partial correlation cannot tell which of two regulators drives the other.
        "partial": (1, others, others),
    }
    weights = {
        name: float(np.interp(shared, AGREEMENTS, np.multiply(ends, factors.get(name, 1))))
        for name, ends in WEIGHTS.items()
    }
    trusted = min(1, shared / LEAST_AGREEMENT)
    weights["trees"] *= trusted
    weights["partial"] *= trusted * (1 - timed)
    weights["kflr"] *= timed and timed * (2 * agreement(ranks["bbsr"], ranks["kflr"])) ** 2
    return weights


def agreement(first: Array, second: Array) -> float:
    """The share of their best edges that two `neg_log_rank` matrices have in common.

    The best edges are as many as there are genes.
    """
    best = [ranks > math.log(len(ranks)) for ranks in (first, second)]
    return int(np.count_nonzero(best[0] & best[1])) / max(1, *(int(each.sum()) for each in best))


def typical_correlation(dataset: Dataset) -> float:
    """The median r² between two regulators, less what chance gives. 0 for a single regulator."""
    rows = dataset.regulator_rows[:: -(-len(dataset.regulators) // REGULATORS_COMPARED)]
    scores = standardise(dataset.expression[rows])
    scores, samples = scores[scores.any(axis=1)], scores.shape[1]
    squares = (scores @ scores.T / samples)[np.triu_indices(len(scores), 1)] ** 2
    return float(np.median(squares)) - 0.455 / (samples - 1) if len(squares) else 0.0  # χ²'s median


def _mean(ranks: Mapping[str, Array], weights: Mapping[str, float]) -> Array:
    total = sum(weights[name] for name in ranks)
    mean = np.zeros(ranks["clr"].shape, np.float32)
    for row, sums in enumerate(mean):  # which needs no second matrix
        for name, values in ranks.items():
            sums += np.float32(weights[name] / total) * values[row]
    return mean


def _count_best(scores: Array) -> Array:
    """For each regulator, the number of genes whose one best regulator it is."""
    best = scores == scores.max(axis=0)
    return np.count_nonzero(best & (np.count_nonzero(best, axis=0) == 1), axis=1)


def _regress(
    problem: Problem, design: Design, scores: Array, settings: ConsensusSettings
) -> tuple[Array, Array]:
    """BBSR among each gene's best regulators by `scores`, and the edges' signs.

    BBSR's own candidates, by mutual information in each bootstrap, cost far more and are no better.
    """
    affordable = BOOTSTRAP_BUDGET / design.responses.size
    bootstraps = settings.bootstraps or round(np.clip(affordable, 1, 20))
    # A lone fit loses less on all of the data than on a resample.
    counts = draw_counts(len(design.later), bootstraps if bootstraps > 1 else 0, problem.seed)
    by_gene = scores.T.copy()
    by_gene[problem.dataset.self_pairs[::-1]] = -1
    candidates = best_columns(by_gene, CANDIDATES)[:, None].repeat(bootstraps, axis=1)
    del by_gene
    key = ("consensus", design.key, settings.timing, bootstraps)
    regressions = Regressions(design, Screening(counts, candidates, scores), key)
    found = bbsr.fit_regressions(problem, bbsr.BbsrSettings(bootstraps=bootstraps), regressions)
    regressed = found.scores.astype(np.float32)
    regressed[problem.dataset.self_pairs] = 0
    return regressed, data_signs(
        found.signs, design_correlation(problem, design), len(design.later)
    )


def _grow_forests(problem: Problem, design: Design, scores: Array, trees: int | None) -> Array:
    """Forests on each gene's best regulators so far, where a few trees are enough to rank."""
    listed = min(SHORTLIST, len(scores))
    shortlisted = scores >= by_rows(scores.T, lambda some: np.sort(some)[:, -listed].copy())
    trees = trees or round(np.clip(TREE_BUDGET / design.responses.size, 8, 300))
    draws = min(len(design.earlier), MOST_DRAWS)
    # Small nodes add noise, and half of the cost.
    forest = Forest(trees, draws, math.ceil(listed / 2), smallest=min(20, max(2, draws // 10)))
    return design_importance(problem, design, forest, shortlisted)


CONSENSUS = Method(
    name="consensus",
    title="Consensus",
    summary="Combines forests, regressions, mutual information, time series and knockouts.",
    citation="After Marbach et al. (2012), Nat Methods 9:796",
    settings=ConsensusSettings,
    fit=fit,
    sums_cells=True,
)
