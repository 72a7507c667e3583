"""Let the prior teach the ranking.

A prior is a set of labelled examples. Models learn to tell its edges from other pairs: by what the
data say, by each gene's likeness to the regulator's known targets, and by the prior's own shape.
Cross-validation then chooses a point on the way from the data alone to the prior alone.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from grncore.methods import consensus
from grncore.methods.learned.data_features import data_features
from grncore.methods.learned.notices import describe
from grncore.methods.learned.parts import Parts, learn
from grncore.methods.learned.signs import taught_signs
from grncore.methods.learned.trust import CHANCE_Z
from grncore.methods.learned.weight import LISTED, blend, shares
from grncore.methods.method import Method, Problem, Ranking
from grncore.methods.unmeasured import fit_measured
from grncore.model import Dataset, PriorMatrix
from grncore.model.arrays import Array
from grncore.model.settings import setting

TIE_BREAK = 1e-7


@dataclass(frozen=True)
class LearnedSettings(consensus.ConsensusSettings):
    weight: float | None = setting(
        None,
        label="Prior's weight",
        help="From the data alone (0), through both together (0.5), to the prior alone (1). "
        "Left unset, it is chosen by how well hidden prior edges are found.",
        bounds=(0, 1),
    )


def fit(problem: Problem, given: LearnedSettings) -> Ranking:
    settings = consensus.ConsensusSettings(
        **{name: value for name, value in vars(given).items() if name != "weight"}
    )
    plain = fit_measured(consensus.fit, problem, settings)
    data = data_features(problem, plain, settings)
    # The app's network, its audit and its hold-outs ask about the same priors.
    key = (settings, problem.prior.fingerprint)
    parts = problem.cached(("learned", key), lambda: learn(problem, data))
    weight = parts.weight if given.weight is None else given.weight
    by_consensus, by_both, by_shape = shares(weight)

    # The consensus orders what `neg_log_rank` rounded into ties.
    log_odds = np.multiply(plain.scores, TIE_BREAK * (weight < 1), dtype=np.float64)
    log_odds += blend(weight, data.consensus, parts.best, parts.shape)
    log_odds -= np.log(len(log_odds))
    lift = _lift(problem.prior.strength, parts, weight)
    log_odds[lift.coords] += lift.data

    from_data = blend(weight, data.consensus, parts.both, parts.shape)
    of_shape = by_shape + by_both * (parts.kind != "sites")
    from_prior = parts.shape if of_shape == 1 else np.float32(of_shape) * parts.shape
    from_data -= from_prior
    evidence = {"support": parts.support, "from_prior": from_prior, "from_data": from_data}
    if parts.from_sequence is not None:
        evidence["from_sequence"] = parts.from_sequence
    signs = plain.signs
    if parts.trust.fits_data and by_consensus < 1 and problem.prior.sign.count_nonzero():
        taught = problem.cached(("learned signs", key), lambda: taught_signs(problem, data.shrunk))
        evidence["sign_from_targets"] = taught != 0
        signs = taught if signs is None else np.where(taught != 0, taught, signs)
    return Ranking(
        _to_scores(log_odds),
        signs,
        evidence | dict(plain.evidence),
        plain.notices + describe(parts, weight, problem.prior.strength.nnz),
        {"weight": weight},
        proves_signal=parts.trust.by_regulon.z > CHANCE_Z,
        scores_are_spare=True,
    )


def _lift(strength: sparse.csc_array, parts: Parts, weight: float) -> sparse.coo_array:
    """What being listed adds to each prior edge's log odds. At weight 1, enough to come first."""
    by_shape, first = shares(weight)[2], strength / strength.max()
    first.data += np.log(2 * parts.support.size)
    return (min(weight / LISTED, 1) * (1 - by_shape) * parts.listed + by_shape * first).tocoo()


def _to_scores(log_odds: Array) -> Array:
    """The logistic function, in place. scipy's takes five times as long."""
    np.exp(np.negative(log_odds, out=log_odds), out=log_odds)
    log_odds += 1
    return np.reciprocal(log_odds, out=log_odds)


def _why_unavailable(dataset: Dataset, prior: PriorMatrix) -> str | None:
    if prior.strength.nnz:
        return None
    return "It needs a prior with at least one edge from a candidate regulator to a measured gene."


LEARNED = Method(
    name="learned",
    title="Learned",
    summary="Learns from the prior what a real edge looks like in these data, and finds more.",
    citation="grncore's own, in the line of Mordelet and Vert (2008), SIRENE, arXiv:0802.3959",
    settings=LearnedSettings,
    fit=fit,
    uses_prior=True,
    weight="weight",
    why_unavailable=_why_unavailable,
    normal="consensus",
    ranks_unmeasured=True,
    sums_cells=True,
    prior_alone=1.0,
)
