"""All that `learned` works out from the data and a prior, before any weight is applied."""

from dataclasses import dataclass
from functools import reduce
from typing import Literal, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from grncore.methods.learned import broad, weight
from grncore.methods.learned.data_features import DataFeatures
from grncore.methods.learned.examples import Examples
from grncore.methods.learned.likeness import KernelRidge, Likeness, fit_kernel_ridge
from grncore.methods.learned.models import Describer, LogOdds, Models, fit_models, predict
from grncore.methods.learned.sampling import Pairs
from grncore.methods.learned.shape import Shape
from grncore.methods.learned.trust import (
    Recovery,
    Trust,
    gene_agreement,
    rank_within_regulators,
    source_worths,
)
from grncore.methods.method import Problem
from grncore.model.arrays import Array
from grncore.numerics.left_out_ridge import ProfileRidge
from grncore.numerics.logistic import fit_logistic
from grncore.numerics.ranks import neg_log_rank

UNTAUGHT_DISCOUNT = 3.0  # regulators that a prior leaves out tend to have fewer targets
Kind = Literal["taught", "broad", "unrelated", "too small"]


@dataclass(frozen=True)
class Parts:
    """`both` and `shape` are rankings on the scale of `neg_log_rank`, as regulators × genes.

    `listed` holds what being in the prior adds to each of its edges, on that scale. `strength` is
    the prior's, times the `worths` of its sources. `weight` is the method's own choice.
    """

    kind: Kind
    trust: Trust
    worths: dict[str, float]
    strength: sparse.coo_array
    both: Array
    shape: Array
    support: Array
    listed: Array
    weight: float


def learn(problem: Problem, data: DataFeatures) -> Parts:
    strength, worths = _weigh_sources(problem, data)
    examples = Examples.of(strength, problem.seed)
    linear, by_regulon = _fit_linear(data, examples)
    kernel = None if broad.is_broad(examples) else fit_kernel_ridge(problem, data, examples)
    trust = _cross_validate(data, examples, by_regulon, kernel)
    likeness = Likeness(data, examples, kernel, linear) if kernel and trust.fits_data else None
    describe = Describer(examples, Shape(examples, data.regulator_rows), likeness)
    fitted = fit_models(problem, describe)
    odds = LogOdds(_log_degrees(examples)) if fitted is None else predict(problem, fitted[0])
    shape = _ranked(problem, _merged(odds.shape, examples, _odds_without_targets(data, examples)))

    known = strength.tocsr().tocoo()
    if fitted is not None and likeness is not None:
        regime = _taught(problem, data, fitted, odds, trust)
    elif kernel is None and trust.fits_data:
        regime = _broad(problem, data, examples, known)
    elif fitted is not None:
        chosen = weight.unbacked_weight(fitted[1], fitted[2].shape, trust.z)
        regime = Regime("unrelated", shape, data.neg_log_rank, chosen)
    else:
        regime = Regime("too small", shape, data.neg_log_rank, weight.LISTED)
    kind, both, by_data, chosen, listed = regime
    support = _support(by_data, known)
    if kind in ("unrelated", "too small"):
        support[data.regulator_rows < 0] = 0.5  # the consensus has nothing to say either way
    if listed is None:
        listed = np.log1p(known.data * _true_odds(support[known.coords]) * len(support))
    return Parts(kind, trust, worths, known, both, shape, support, listed, chosen)


class Regime(NamedTuple):
    kind: Kind
    both: Array
    by_data: Array
    weight: float
    listed: Array | None = None


def _taught(
    problem: Problem,
    data: DataFeatures,
    fitted: tuple[Models, Pairs, LogOdds],
    odds: LogOdds,
    trust: Trust,
) -> Regime:
    models, pairs, checked = fitted
    assert odds.data is not None and odds.both is not None and checked.both is not None
    examples = models.describe.examples
    baseline = _baseline_log_odds(data, examples, pairs, odds.data)
    log_credibility = np.log(trust.credibility)[:, None]
    by_data = _ranked(problem, _merged(odds.data + log_credibility, examples, baseline))
    baseline += _gene_effect(examples, pairs)
    both = _ranked(problem, _merged(odds.both + log_credibility, examples, baseline))
    alone = data.neg_log_rank[examples.regulators[pairs.regulator], pairs.gene]
    chosen = weight.choose_weight(pairs, alone, checked.both, checked.shape)
    return Regime("taught", both, by_data, chosen)


def _broad(
    problem: Problem, data: DataFeatures, examples: Examples, known: sparse.coo_array
) -> Regime:
    scores = broad.enrichment(problem, data, examples)
    both = _ranked(problem, scores.copy())
    chosen = broad.choose_weight(examples, data.neg_log_rank, both)
    scores[known.coords] += broad.OWN_PART * known.data / known.data.max()
    listed = np.maximum(_ranked(problem, scores) - both, 0)[known.coords]
    return Regime("broad", both, both, chosen, listed)


def _weigh_sources(
    problem: Problem, data: DataFeatures
) -> tuple[sparse.csc_array, dict[str, float]]:
    """Each edge's strength, by the best of its sources once they are weighed, and their worths."""
    strength, sources = problem.prior.strength, problem.prior.by_source
    if len(sources) < 2:
        return strength, {}
    examples = Examples.of(strength, problem.seed)
    ranks = _by_data(data, examples) + rank_within_regulators(_fit_linear(data, examples)[1])
    worths = source_worths(sources, examples, ranks)
    weighed = (each * worths[name] for name, each in sources.items())
    return reduce(sparse.csc_array.maximum, weighed), worths


def _fit_linear(data: DataFeatures, examples: Examples) -> tuple[ProfileRidge, Array]:
    """The regression, and each example's prediction when it is left out."""
    profiles = data.whitened[examples.genes]
    ridge = ProfileRidge.fit(profiles, examples.labels)
    return ridge, ridge.predict(profiles, examples.dense_labels, np.ones(len(profiles), bool))


def _by_data(data: DataFeatures, examples: Examples) -> Array:
    return rank_within_regulators(data.neg_log_rank[np.ix_(examples.regulators, examples.genes)].T)


def _cross_validate(
    data: DataFeatures, examples: Examples, linear: Array, kernel: KernelRidge | None
) -> Trust:
    left_out = [linear] if kernel is None else [linear, kernel.left_out]
    by_regulon = np.mean([rank_within_regulators(each) for each in left_out], axis=0)
    return Trust(
        Recovery.of(_by_data(data, examples), examples.labels, by_pairs=False),
        Recovery.of(by_regulon, examples.labels, by_pairs=True),
        gene_agreement(examples, data.levels[0], data.regulator_rows),
    )


def _log_degrees(examples: Examples) -> Array:
    """All that can be said of the shape of a prior too small to learn from."""
    known = examples.known(np.arange(len(examples.place))).T
    out_degree, in_degree = (known.sum(axis, keepdims=True) - known for axis in (1, 0))
    return np.log((out_degree + 0.3) * (in_degree + 1) / known.size)


def _odds_without_targets(data: DataFeatures, examples: Examples) -> Array:
    """By the shape, a regulator without targets has a fraction of one, more likely a common one."""
    in_degree = np.bincount(examples.edges[1], examples.labels.data, len(examples.place)) + 1
    odds = np.log(0.1 * in_degree / in_degree.sum(), dtype=np.float32)
    return np.broadcast_to(odds, data.neg_log_rank.shape)


def _baseline_log_odds(
    data: DataFeatures, examples: Examples, pairs: Pairs, taught: Array
) -> Array:
    """The log odds at which pairs of each rank in the consensus turn out to be prior edges.

    They are lowered until a regulator without known targets expects no more than one with few.
    """
    level = data.neg_log_rank[examples.regulators[pairs.regulator], pairs.gene].astype(int)
    edges, others = (
        np.bincount(level, pairs.weight * kind) for kind in (pairs.label, ~pairs.label)
    )
    odds = np.maximum.accumulate((edges + edges.sum() / (others.sum() + 1)) / (others + 1))
    few = np.quantile(expit(taught).mean(axis=1), 0.1) * pairs.weight.sum() / edges.sum()
    log_odds = np.log(odds * np.clip(few, 1e-6, 1 / UNTAUGHT_DISCOUNT))
    return np.interp(data.neg_log_rank, np.arange(len(odds)) + 0.5, log_odds).astype(np.float32)


def _gene_effect(examples: Examples, pairs: Pairs) -> Array:
    """What each gene's number of known regulators adds to the log odds of one more."""
    others = pairs.features["other_regulators"]
    slope = fit_logistic(others[None], pairs.label, pairs.weight).coefficients[0]
    in_degree = np.bincount(examples.edges[1], examples.labels.data, len(examples.place))
    return np.clip(slope, 0, 1) * (np.log1p(in_degree) - np.average(others, weights=pairs.weight))


def _merged(taught: Array, examples: Examples, baseline: Array) -> Array:
    """All regulators × genes: `taught` where the regulator has targets outside the gene's fold."""
    whole, has_targets = baseline.copy(), (examples.degree > 0).T[:, examples.fold]
    whole[examples.regulators] = np.where(has_targets, taught, whole[examples.regulators])
    return whole


def _ranked(problem: Problem, log_odds: Array) -> Array:
    odds = np.exp(np.clip(log_odds, -80, 80, out=log_odds), out=log_odds)
    odds[problem.dataset.self_pairs] = 0
    return neg_log_rank(odds)


def _true_odds(support: Array) -> float:
    """The odds that a prior edge is real, if real ones have support 1 and false ones average ½."""
    real = max(float(np.sum(2 * support - 1, dtype=np.float64)), 0)
    return (real + 1) / (len(support) - real + 1)


def _support(ranks: Array, known: sparse.coo_array) -> Array:
    """The share that each pair outranks, of the prior's regulators' pairs that are not in it."""
    comparable = np.zeros(ranks.shape, bool)
    comparable[np.unique(known.row)] = True
    comparable[known.coords] = False
    return -np.expm1(-neg_log_rank(ranks, among=comparable))
