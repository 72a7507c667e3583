"""Kalman filter and linear regression (Pirgazi and Khanteymoori 2018).

1. Mutual information and the prior give each gene its candidate parents.
2. A Kalman filter gives the likelihood of every set of up to three; an edge's score is the summed
   posterior of the sets that hold it.
3. Edges whose conditional mutual information is below α are ranked last.
"""

from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import sparse

from grncore.methods.design import Design, TimeSettings, build_design
from grncore.methods.method import Method, Problem, Ranking
from grncore.methods.pruning import pruned_last
from grncore.model import Dataset, InputError, PriorMatrix
from grncore.model.arrays import Array
from grncore.model.settings import setting
from grncore.numerics import kalman
from grncore.numerics.gaussian import condition, gaussian_information, information_on_last
from grncore.numerics.standardise import standardise

MIN_STEPS = 3
CANDIDATES = 20
PARENTS = kalman.WEIGHTS - 1  # the gene's own previous value is in every model
TEMPERING = 0.5  # neighbouring time points are not independent evidence
SIGNIFICANT = 3.84 / 2  # steps × information at which the χ² test has p = 0.05
RULED_OUT = -1e9  # log odds


@dataclass(frozen=True)
class KflrSettings(TimeSettings):
    prior_odds: float = setting(
        10.0,
        label="Prior odds",
        help="How many times likelier a prior edge is than another, before the data are seen. "
        "At 1 a prior edge is only made a candidate.",
        bounds=(1, 1e12),
        usual=(1, 10_000),
        scale="log",
    )
    process_noise: float = setting(
        0.0,
        label="Process noise",
        help="How fast the strength of a regulation may drift from one time point to the next. "
        "At 0 it is constant, and the filter is far quicker.",
        bounds=(0, 10),
        usual=(0, 0.1),
    )
    alpha: float | None = setting(
        None,
        label="α",
        help="An edge is ranked last if it adds less information than this (in nats) to the "
        "gene's better edges. Left unset, it is what chance exceeds one time in twenty.",
    )


class Steps(NamedTuple):
    """The time steps of a design, series by series, with the regulators as z-scores.

    `among` is the regulators' correlation matrix, and `linked` its part of the knowledge matrix.
    """

    design: Design
    expression: Array
    columns: Array
    predictors: Array
    among: Array
    linked: Array


def obstacle(dataset: Dataset, prior: PriorMatrix) -> str | None:
    if (count := len(dataset.samples.steps)) >= MIN_STEPS:
        return None
    return (
        f"It needs time series with at least {MIN_STEPS} steps from one point to the next, and "
        f"these data have {count or 'none'}. Give a sample table with a time for each sample."
    )


def fit(problem: Problem, settings: KflrSettings) -> Ranking:
    steps = _time_steps(problem, build_design(problem, settings))
    regulators, count = steps.predictors.shape
    models = len(_models(min(CANDIDATES, regulators))[0])
    filtering = 100 * models * (count if settings.process_noise else 1)
    by_target = problem.run.map_targets(
        "Kalman filter",
        _score_block,
        (steps, problem.prior.strength, settings),
        len(problem.dataset.genes),
        operations=filtering + regulators * (200 + (regulators + count) / 4),
    )
    posterior, kept, information, signs = (np.ascontiguousarray(part.T) for part in by_target)
    scores = pruned_last(posterior, kept, posterior + information)
    return Ranking(scores, signs, {"posterior": posterior})


def _time_steps(problem: Problem, design: Design) -> Steps:
    samples = problem.dataset.samples
    columns = np.flatnonzero(design.earlier != design.later)
    if len(columns) < MIN_STEPS:
        raise InputError(
            f"kflr needs at least {MIN_STEPS} time steps, and min_gap and max_gap leave "
            f"{len(columns) or 'none'}."
        )
    later = design.later[columns]
    columns = columns[np.lexsort((samples.time[later], np.array(samples.series)[later]))]
    predictors = standardise(design.predictors.take(columns, axis=1))
    blocks = np.array_split(np.arange(len(predictors)), 1 + predictors.size // 1_000_000)
    among = np.vstack(problem.run.map("Knowledge matrix", _correlate, predictors, blocks))
    linked = _significant(among, len(columns)).astype(np.float32)
    return Steps(design, problem.dataset.expression, columns, predictors, among, linked)


def _correlate(predictors: Array, rows: Array) -> Array:
    return predictors[rows] @ predictors.T / np.float32(predictors.shape[1])


def _significant(correlation: Array, count: int) -> Array:
    return count * gaussian_information(correlation, 1.0, 1.0) > SIGNIFICANT


def _score_block(
    shared: tuple[Steps, sparse.csc_array, KflrSettings], targets: Array
) -> tuple[Array, Array, Array, Array]:
    """Posterior, whether kept, information given the gene's past, sign; targets × regulators."""
    steps, prior, settings = shared
    design, count = steps.design, len(steps.columns)
    response = standardise(design.responses[targets].take(steps.columns, axis=1))
    past = standardise(steps.expression[targets].take(design.earlier[steps.columns], axis=1))
    with_response, with_past = (rows @ steps.predictors.T / count for rows in (response, past))
    memory = np.mean(response * past, axis=1, keepdims=True)
    beyond_past = with_response - with_past * memory
    information = gaussian_information(beyond_past, 1 - with_past**2, 1 - memory**2)

    strength = prior[:, targets].T.toarray()
    chosen, usable = _candidates(steps, targets, with_response, information, strength > 0)
    where = (np.arange(len(targets))[:, None], chosen)
    # The variables of each target: its candidates, a blank, its past, and its response.
    size = chosen.shape[1]
    covariances = np.zeros((len(targets), size + 3, size + 3))
    covariances[:, :size, :size] = steps.among[chosen[:, :, None], chosen[:, None, :]]
    for row, values in ((-2, with_past), (-1, with_response)):
        covariances[:, row, :size] = covariances[:, :size, row] = values[where]
        covariances[:, row, row] = 1
    covariances[:, -1, -2] = covariances[:, -2, -1] = memory[:, 0]

    models, holds = _models(size)
    if settings.process_noise:
        own = np.stack([np.zeros_like(past), past, response], axis=1)
        variables = np.concatenate([steps.predictors[chosen], own], axis=1, dtype=np.float64)
        evidence = kalman.filtered_evidence(variables, models, settings.process_noise)
    else:
        evidence = kalman.closed_form_evidence(count * covariances, models, count)
    favour = np.log(np.maximum(settings.prior_odds * strength[where], 1))
    log_odds = np.where(usable, favour - np.log(len(steps.predictors)), RULED_OUT)
    log_posterior = TEMPERING * evidence + log_odds @ holds.T
    weights = np.exp(log_posterior - log_posterior.max(axis=1, keepdims=True))
    inclusion = weights @ holds / weights.sum(axis=1, keepdims=True)

    alpha = SIGNIFICANT / count if settings.alpha is None else settings.alpha
    added = _least_information(covariances, inclusion) + favour / (TEMPERING * count)
    posterior, kept = np.zeros_like(information), np.zeros(information.shape, bool)
    posterior[where], kept[where] = inclusion, usable & (added >= alpha)
    return posterior, kept, information, np.sign(beyond_past).astype(np.int8)


def _candidates(
    steps: Steps, targets: Array, correlation: Array, information: Array, known: Array
) -> tuple[Array, Array]:
    """Phase 1: each target's list of regulators, and which of its places hold a candidate.

    A candidate is within two steps in the knowledge matrix. The most informative are taken, after
    the most informative of the prior's, which have first claim on half of the places.
    """
    near = _significant(correlation, len(steps.columns)) | known
    reached = near | (near.astype(np.float32) @ steps.linked > 0)
    own = steps.design.own_row[targets]
    reached[own >= 0, own[own >= 0]] = False
    claim = np.where(reached, information, -1)
    rows = np.arange(len(targets))[:, None]
    if known.any():
        first = np.argsort(np.where(known, -claim, 1), axis=1, kind="stable")[:, : CANDIDATES // 2]
        claim[rows, first] += np.where(known[rows, first], claim.max() + 1, 0)
    chosen = np.argsort(-claim, axis=1, kind="stable")[:, :CANDIDATES]
    return chosen, reached[rows, chosen]


@cache
def _models(candidates: int) -> tuple[Array, Array]:
    """Every parent set: as a row of variables for the filter, and as indicators of candidates."""
    blank, past = candidates, candidates + 1
    sets = [s for size in range(PARENTS + 1) for s in combinations(range(candidates), size)]
    models = np.array([(past, *s) + (blank,) * (PARENTS - len(s)) for s in sets], np.uint8)
    return models, (models[:, :, None] == np.arange(candidates)).any(axis=1).astype(float)


def _least_information(covariances: Array, inclusion: Array) -> Array:
    """Phase 3: each candidate's least information on the response, given the gene's past and
    either or both of the two best candidates, where those rank above it."""
    count, size = inclusion.shape
    order = np.argsort(-inclusion, axis=1, kind="stable")
    place = np.argsort(order, axis=1)
    best, second = order[:, 0], order[:, min(1, size - 1)]
    given_past = condition(covariances, np.full(count, -2))
    given_best = condition(given_past, best)
    tests = [
        (0, given_past, place == 0),
        (1, given_best, place > 0),
        (1, condition(given_past, second), place > 1),
        (2, condition(given_best, second), place > 1),
    ]
    each = [np.where(applies, information_on_last(c)[:, :size], np.inf) for _, c, applies in tests]
    return np.min(each, axis=0)


KFLR = Method(
    name="kflr",
    title="KFLR",
    summary="Asks which regulators foretell a gene's next time point, averaging over small models.",
    citation="Pirgazi and Khanteymoori (2018), PLoS ONE 13:e0200094",
    settings=KflrSettings,
    fit=fit,
    uses_prior=True,
    weight="prior_odds",
    obstacle=obstacle,
)
