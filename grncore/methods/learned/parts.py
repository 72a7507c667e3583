"""All that `learned` works out from the data and a prior, before any weight is applied.

There are three regimes. Curated edges that fit the data teach the models. Otherwise binding sites,
if there are any, rank the pairs. Failing both, there is only the consensus and the prior's shape.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy import sparse
from scipy.special import expit

from grncore.methods.learned import weight
from grncore.methods.learned.data_features import DataFeatures
from grncore.methods.learned.examples import FOLDS, Examples
from grncore.methods.learned.likeness import Likeness, left_out_ranks
from grncore.methods.learned.models import DataModels, ShapeModel, can_train, predict
from grncore.methods.learned.sampling import Describer, Pairs, sample_pairs
from grncore.methods.learned.sequence import CONSENSUS_PART, Sites
from grncore.methods.learned.shape import Shape
from grncore.methods.learned.sources import weigh_sources
from grncore.methods.learned.trust import Trust
from grncore.methods.method import Problem
from grncore.model.arrays import Array
from grncore.numerics.ranks import neg_log_rank

UNTAUGHT_DISCOUNT = 3.0  # regulators that a prior leaves out tend to have fewer targets
STEPS_A_RANK = 1000  # of a table that stands in for interpolating at every pair
Kind = Literal["taught", "sites", "unrelated", "too small"]


@dataclass(frozen=True)
class Parts:
    """`both`, `best` and `shape` are on the scale of `neg_log_rank`, as regulators × genes.

    `both` judges every pair as it would a prior edge that was hidden. `best` ranks a little better.
    `listed` holds what being in the prior adds to each of its edges, on that scale. `weight` is the
    method's own choice, and `from_sequence` the z-scores of the sites, if the prior has any.
    """

    kind: Kind
    trust: Trust
    both: Array
    best: Array
    shape: Array
    support: Array
    listed: sparse.csr_array
    weight: float
    source_weights: dict[str, float] | None = None
    from_sequence: Array | None = None


def learn(problem: Problem, data: DataFeatures) -> Parts:
    curated, grades, source_weights = weigh_sources(problem, data)
    if grades is None:
        assert curated is not None
        return replace(_from_examples(problem, data, curated, None), source_weights=source_weights)
    sites = Sites.of(problem, data, grades)
    parts = None if curated is None else _from_examples(problem, data, curated, sites)
    if parts is None or parts.kind != "taught":
        parts = _from_sites(problem, data, sites, grades, curated)
    return replace(parts, source_weights=source_weights, from_sequence=sites.own + sites.similar)


def _from_examples(
    problem: Problem, data: DataFeatures, strength: sparse.csc_array, sites: Sites | None
) -> Parts:
    examples = Examples.of(problem, strength)
    trust = Trust.of(data, examples, left_out_ranks(problem, data, examples))
    likeness = Likeness(problem, data, examples) if trust.fits_data else None
    describe = Describer(examples, Shape(examples), likeness, sites)
    pairs = sample_pairs(problem, describe)
    kind: Kind
    if not can_train(pairs.training):
        kind, by_shape, chosen = "too small", _log_degrees(strength), weight.LISTED
    elif trust.fits_data:
        return _taught(problem, data, strength, describe, pairs, trust)
    else:
        kind, model = "unrelated", ShapeModel.fit(describe, pairs.training)
        (by_shape,) = predict(problem, describe, model, None)
        checked = model.log_odds(pairs.training.features)
        chosen = weight.unbacked_weight(pairs.training.label, pairs.stands_for, checked, trust.z)
    shape = _ranked(problem, _merged(by_shape, examples, _odds_without_targets(problem, examples)))
    support = _support(data.consensus, strength)
    support[problem.dataset.regulator_rows < 0] = 0.5  # the consensus has nothing to say either way
    return Parts(kind, trust, shape, shape, shape, support, _listed(strength, support), chosen)


def _taught(
    problem: Problem,
    data: DataFeatures,
    strength: sparse.csc_array,
    describe: Describer,
    pairs: Pairs,
    trust: Trust,
) -> Parts:
    examples, training, sites = describe.examples, pairs.training, describe.sites
    shape_model = ShapeModel.fit(describe, training)
    models, of_data, of_both = DataModels.fit(problem, training, shape_model)
    of_shape = shape_model.log_odds(training.features)
    checked = weight.Checked(data.consensus[pairs.where], of_data, of_both, of_shape)
    chosen = weight.choose_weight(training, pairs.stands_for, checked)
    shape, by_data, both, best = predict(problem, describe, shape_model, models)
    shape = _ranked(problem, _merged(shape, examples, _odds_without_targets(problem, examples)))

    log_credibility = np.zeros((len(shape), 1), np.float32)
    log_credibility[examples.regulators, 0] = trust.log_credibility

    def ranked(taught: Array, baseline: Array) -> Array:
        taught += log_credibility
        return _ranked(problem, _merged(taught, examples, baseline))

    # A regulator without known targets is to expect no more of them than one with few.
    some_genes = by_data[examples.regulators, :: 1 + len(examples.fold) // 1000]
    rare = np.quantile(expit(some_genes).mean(axis=1), 0.1)
    untaught = data.consensus if sites is None else _ranked(problem, sites.by_data(data))
    baseline = _baseline_log_odds(untaught, pairs, rare)
    by_data = ranked(by_data, baseline)
    support = _support(by_data, strength)
    del by_data
    if sites is not None:
        untaught = _ranked(problem, sites.by_data(data) + sites.own)
        baseline = _baseline_log_odds(untaught, pairs, rare)
    both = ranked(both, baseline)
    best = ranked(best, baseline)
    listed = _with_twins(_listed(strength, support), examples)
    return Parts("taught", trust, both, best, shape, support, listed, chosen)


def _from_sites(
    problem: Problem,
    data: DataFeatures,
    sites: Sites,
    grades: sparse.csc_array,
    curated: sparse.csc_array | None,
) -> Parts:
    scores = sites.by_data(data) if sites.trust.fits_data else CONSENSUS_PART * data.consensus
    with_own = _ranked(problem, scores + sites.own)
    both = _ranked(problem, scores)
    support, where = _support(both, grades), grades.nonzero()
    listed = sparse.csr_array((np.maximum(with_own[where] - both[where], 0), where), grades.shape)
    if curated is not None:
        listed += _listed(curated, support)
    chosen = sites.choose_weight(data.consensus, both) if sites.trust.fits_data else weight.LISTED
    flat = np.broadcast_to(np.float32(1), both.shape)
    return Parts("sites", sites.trust, both, both, flat, support, listed, chosen)


def _log_degrees(strength: sparse.csc_array) -> Array:
    """All that can be said of the shape of a prior too small to learn from."""
    known = (strength / strength.max()).astype(np.float32).toarray(order="C")
    out_degree, in_degree = (known.sum(axis, keepdims=True) - known for axis in (1, 0))
    return np.log((out_degree + 0.3) * (in_degree + 1) / (strength.nnz + known.shape[1]))


def _odds_without_targets(problem: Problem, examples: Examples) -> Array:
    """By the shape, a regulator without targets has a fraction of one, more likely a common one."""
    in_degree = examples.labels.sum(axis=1) + 1
    odds = np.log(0.1 * in_degree / in_degree.sum(), dtype=np.float32)
    return np.broadcast_to(odds, (len(problem.dataset.regulators), len(odds)))


def _baseline_log_odds(ranks: Array, pairs: Pairs, rare: float) -> Array:
    """The log odds at which pairs of each of these `ranks` turn out to be prior edges.

    They are lowered until edges are `rare` on average.
    """
    level, training = ranks[pairs.where].astype(int), pairs.training
    edges = np.bincount(level, training.weight * training.label)
    others = np.bincount(level, training.weight * ~training.label)
    odds = np.maximum.accumulate((edges + edges.sum() / (others.sum() + 1)) / (others + 1))
    usual = edges.sum() / training.weight.sum()
    log_odds = np.log(odds * np.clip(rare / usual, 1e-6, 1 / UNTAUGHT_DISCOUNT))
    steps = np.arange(int(ranks.max() * STEPS_A_RANK) + 1) / STEPS_A_RANK
    table = np.interp(steps, np.arange(len(odds)) + 0.5, log_odds).astype(np.float32)
    return table[(ranks * STEPS_A_RANK).astype(np.uint16)]


def _merged(log_odds: Array, examples: Examples, baseline: Array) -> Array:
    """`log_odds`, given the `baseline` where a regulator has no target outside the gene's fold."""
    has_none = np.ones((FOLDS, len(log_odds)), bool)
    has_none[:, examples.regulators] = examples.regulon_size == 0
    for row in np.flatnonzero(has_none.any(axis=0)):
        np.copyto(log_odds[row], baseline[row], where=has_none[examples.fold, row])
    return log_odds


def _ranked(problem: Problem, log_odds: Array) -> Array:
    """It uses up `log_odds`."""
    odds = np.exp(np.clip(log_odds, -80, 80, out=log_odds), out=log_odds)
    odds[problem.dataset.self_pairs] = 0
    return neg_log_rank(odds, in_place=True)


def _support(ranks: Array, known: sparse.csc_array) -> Array:
    """The share that each pair outranks, of the prior's regulators' pairs that are not in it."""
    comparable = np.zeros(ranks.shape, bool)
    comparable[known.count_nonzero(axis=1) > 0] = True
    comparable[known.nonzero()] = False
    support = neg_log_rank(ranks, among=comparable)
    np.expm1(np.negative(support, out=support), out=support)
    return np.negative(support, out=support)


def _listed(strength: sparse.csc_array, support: Array) -> sparse.csr_array:
    """Each edge's lift, from the odds that a prior edge is real.

    Real ones are taken to have a support of 1, and false ones of ½ on average.
    """
    known = strength.tocoo()
    real = max(float(np.sum(2 * support[known.coords] - 1, dtype=np.float64)), 0)
    odds = (real + 1) / (known.nnz - real + 1)
    return (strength.tocsr() * (odds * len(support))).log1p()


def _with_twins(listed: sparse.csr_array, examples: Examples) -> sparse.csr_array:
    """An edge speaks for the same edge of a twin, though the models may not read it."""
    twins = (examples.members @ examples.members.T).tocoo()
    rows, columns = (examples.regulators[each] for each in twins.coords)
    shares = sparse.csr_array((twins.data**0.5, (rows, columns)), (listed.shape[0],) * 2)
    return listed.maximum(shares @ listed)
