"""Kalman filter and linear regression (Pirgazi and Khanteymoori 2018).

1. Mutual information and the prior give each gene its candidate parents.
2. A Kalman filter gives the likelihood of every set of up to three; an edge's score is the summed
   posterior of the sets that hold it.
3. Edges whose conditional mutual information is below α are ranked last.

A posterior says little about the many pairs that no likely set holds. They are ordered by mutual
information, and by how many targets their regulator was found to have.
"""

from dataclasses import dataclass

import numpy as np

from grncore.methods.design import TimeSettings, build_design
from grncore.methods.kflr.search import (
    CANDIDATES,
    Parents,
    Search,
    find_parents,
    is_linked,
    parent_sets,
)
from grncore.methods.method import Method, Problem, Ranking
from grncore.methods.shared.hubs import hub_scores
from grncore.methods.shared.information import screen_regulators
from grncore.methods.shared.pruning import pruned_last
from grncore.methods.shared.steps import INTO_STEP, MIN_STEPS, time_steps
from grncore.model import Dataset, InputError, PriorMatrix
from grncore.model.arrays import Array
from grncore.model.settings import setting
from grncore.numerics.ranks import neg_log_rank

LIKELY = 0.1  # the posterior above which it alone ranks an edge
# The order of the other pairs: these weights stand beside 1 for the −ln rank of their CLR.
POSTERIOR_WEIGHT = 5
HUB_WEIGHT = 1.5


@dataclass(frozen=True)
class KflrSettings(TimeSettings):
    prior_odds: float = setting(
        10.0,
        label="Prior odds",
        gist="trust in the prior",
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
        gist="least information of an edge",
        help="An edge is ranked last if it adds less information than this (in nats) to the "
        "gene's better edges. Left unset, it is 1 / the number of time steps.",
    )


def why_unavailable(dataset: Dataset, prior: PriorMatrix) -> str | None:
    if (count := len(dataset.samples.steps)) >= MIN_STEPS:
        return None
    return (
        f"It needs time series with at least {MIN_STEPS} steps from one point to the next, and "
        f"these data have {count or 'none'}. Give a sample table with a time for each sample."
    )


def fit(problem: Problem, settings: KflrSettings) -> Ranking:
    posterior, kept, _, signs = find_all_parents(problem, settings)
    clr = screen_regulators(problem, build_design(problem, settings), bootstraps=0).clr
    order = neg_log_rank(clr) + np.float32(POSTERIOR_WEIGHT) * posterior
    order += HUB_WEIGHT * hub_scores(posterior.sum(axis=1, where=kept))
    scores = pruned_last(posterior, kept & (posterior > LIKELY), order)
    return Ranking(scores, signs, {"posterior": posterior})


def find_all_parents(problem: Problem, settings: KflrSettings) -> Parents:
    """The three phases, with each array of the result as regulators × genes."""
    search = _prepare(problem, settings)
    regulators, count = search.predictors.shape
    models = len(parent_sets(min(CANDIDATES, regulators))[0])
    filtering = 100 * models * (count if settings.process_noise else 1)
    operations = filtering + regulators * (200 + (regulators + count) / 4)

    def search_all(stage: str, search: Search) -> tuple[Array, ...]:
        genes = len(problem.dataset.genes)
        return problem.run.map_targets(stage, find_parents, search, genes, operations=operations)

    # A few regulators have most of the targets, so a first pass sets each one's odds: half way
    # between an equal share and its share of the edges found.
    found = search_all("Kalman filter, first pass", search)[0].sum(axis=0, dtype=np.float64) + 1e-9
    odds = (search.odds + found / found.sum()) / 2
    by_target = search_all("Kalman filter, second pass", search._replace(odds=odds))
    return Parents(*(np.ascontiguousarray(part.T) for part in by_target))


def _prepare(problem: Problem, settings: KflrSettings) -> Search:
    steps, rows = time_steps(problem.dataset, settings), problem.dataset.regulator_rows
    if len(steps) < MIN_STEPS:
        raise InputError(
            f"kflr needs at least {MIN_STEPS} time steps, and min_gap and max_gap leave "
            f"{len(steps) or 'none'}."
        )
    blocks = np.array_split(np.arange(len(rows)), 1 + len(rows) * len(steps) // 1_000_000)
    predictors = np.vstack([steps.level(rows[block], INTO_STEP) for block in blocks])
    among = np.vstack(problem.run.map("Knowledge matrix", _correlate, predictors, blocks))
    return Search(
        steps,
        rows,
        predictors,
        among,
        linked=is_linked(among, len(steps)).astype(np.float32),
        odds=np.full(len(rows), 1 / len(rows)),
        prior=problem.prior.strength,
        prior_odds=settings.prior_odds,
        process_noise=settings.process_noise,
        alpha=1 / len(steps) if settings.alpha is None else settings.alpha,
    )


def _correlate(predictors: Array, rows: Array) -> Array:
    return predictors[rows] @ predictors.T / np.float32(predictors.shape[1])


KFLR = Method(
    name="kflr",
    title="KFLR",
    summary="Asks which regulators predict a gene's next time point, averaging over small models.",
    citation="Pirgazi and Khanteymoori (2018), A robust gene regulatory network inference method "
    "base on Kalman filter and linear regression",
    settings=KflrSettings,
    fit=fit,
    uses_prior=True,
    weight="prior_odds",
    why_unavailable=why_unavailable,
)
