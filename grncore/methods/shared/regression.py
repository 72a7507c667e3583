"""The pipeline that BBSR and MEN share (Greenfield et al. 2013).

In each bootstrap, a gene's candidates are its ten best regulators by mixed CLR and all of its
prior regulators. A method selects a model among them, and the bootstraps are combined by rank.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from grncore.methods.design import Design, TimeSettings, build_design
from grncore.methods.method import Problem, Ranking
from grncore.methods.shared.activities import with_activities
from grncore.methods.shared.information import CANDIDATES, Screening, screen_regulators
from grncore.model import Notice
from grncore.model.arrays import Array
from grncore.model.settings import setting

CITATION = "Greenfield, Hafemeister and Bonneau (2013), Bioinformatics 29:1060"
# Edges that no bootstrap chose follow all others, in the order of their CLR.
UNCHOSEN_CEILING = 1e-4
LEAST_SIGNED_STABILITY = 0.5  # the coefficient of an edge chosen less often says little of its sign


@dataclass(frozen=True)
class RegressionSettings(TimeSettings):
    bootstraps: int = setting(
        20,
        label="Bootstraps",
        help="How many resamples of the data are fitted. More give a steadier ranking.",
        bounds=(1, 1000),
        usual=(1, 100),
    )
    activities: bool = setting(
        False,
        label="Regulator activities",
        help="Estimate each regulator's activity from its prior targets, and use that in place "
        "of its own expression.",
    )


@dataclass(frozen=True)
class Regressions:
    """Every target's regression problem in every bootstrap. `key` stands for all of it."""

    design: Design
    screening: Screening
    key: object

    @property
    def operations(self) -> float:
        """A rough count for the Gram matrices of one target."""
        return self.screening.counts.size * CANDIDATES**2

    def arrays(self, targets: Array) -> tuple[Array, Array, Array, Array]:
        """What each kernel begins with: predictors, responses, roots of the counts, candidates."""
        design, screening = self.design, self.screening
        roots = np.sqrt(screening.counts, dtype=np.float64)
        return design.predictors, design.responses[targets], roots, screening.candidates[targets]


class Selections(NamedTuple):
    """A row for each edge that a bootstrap chose."""

    target: Array
    bootstrap: Array
    regulator: Array
    score: Array
    coefficient: Array


def prepare(problem: Problem, settings: RegressionSettings) -> Regressions:
    """The design, with activities if they are asked for, and each bootstrap's candidates."""
    design = build_design(problem, settings)
    if settings.activities:
        design = with_activities(problem, design)
    screening = screen_regulators(problem, design, settings.bootstraps)
    return Regressions(design, screening, (design.key, settings.bootstraps))


def most_variables(known: sparse.csc_array) -> int:
    """The most predictors that one of these targets has, and its response."""
    return CANDIDATES + 1 + int(np.diff(known.indptr).max())


def relative_cost(known: sparse.csc_array, power: int) -> float:
    """How many times the prior raises the mean cost of a target, at cost = predictors ^ `power`."""
    return float(np.mean((1 + np.diff(known.indptr) / CANDIDATES) ** power))


def select_block(
    select_models: Callable[..., None],
    regressions: Regressions,
    weights: sparse.csc_array,
    targets: Array,
    *arguments: Any,
) -> Selections:
    """Run a method's kernel on a block of targets, and label the rows that it wrote."""
    known = weights[:, targets]
    bootstraps = len(regressions.screening.counts)
    found = np.empty(((len(targets) * CANDIDATES + known.nnz) * bootstraps, 3), np.float32)
    ends = np.empty((len(targets), bootstraps), np.int64)
    prior = (known.indptr.astype(np.int64), known.indices.astype(np.int64), known.data)
    select_models(
        *regressions.arrays(targets), *prior, found, ends, most_variables(known), *arguments
    )
    model = np.repeat(np.arange(ends.size), np.diff(ends.ravel(), prepend=0))
    regulator, score, coefficient = found[: len(model)].T
    return Selections(
        targets[model // bootstraps].astype(np.int32),
        (model % bootstraps).astype(np.int16),
        regulator.astype(np.int16),
        score.copy(),
        coefficient.copy(),
    )


def select_changed(
    problem: Problem,
    key: object,
    weights: sparse.csc_array,
    select: Callable[[Array], tuple[Array, ...]],
) -> Selections:
    """Selections for all targets, redoing only those whose prior weights no recent fit had.

    Two fits are remembered, since the app goes back and forth between a prior and a half of it.
    """
    cache, key = problem.run.cache, problem.cache_key(("selections", key))
    recent, parts = cache.get(key) or [], []
    missing = np.ones(weights.shape[1], bool)
    for earlier_weights, earlier in recent:
        same = missing & (np.diff((weights != earlier_weights).tocsc().indptr) == 0)
        if same.all():
            return earlier
        rows = same[earlier.target]
        parts.append(tuple(column[rows] for column in earlier))
        missing &= ~same
    if missing.any():
        parts.append(select(np.flatnonzero(missing)))
    selections = Selections(*map(np.concatenate, zip(*parts, strict=True)))
    cache.put(key, [(weights, selections), *recent[:1]])
    return selections


def combine(
    problem: Problem, settings: RegressionSettings, regressions: Regressions, found: Selections
) -> Ranking:
    """The mean over bootstraps of each pair's rank, from 0 (never chosen) to 1 (always first)."""
    clr = regressions.screening.clr
    flat_indices = found.regulator.astype(np.int64) * clr.shape[1] + found.target

    def add_up(values: Any, into: Array) -> Array:
        np.add.at(into.reshape(-1), flat_indices, values)
        return into

    scale = np.float32(UNCHOSEN_CEILING / max(float(clr.max()), 1))
    unchosen = np.multiply(clr, scale, out=np.empty(clr.shape))
    gains = _rank_gains(found, settings.bootstraps, clr.size) / settings.bootstraps
    scores = add_up(gains * (1 - UNCHOSEN_CEILING), unchosen)
    share = np.float32(1 / settings.bootstraps)
    coefficient = add_up(found.coefficient * share, np.zeros_like(clr))
    stability = add_up(np.float32(1), np.zeros_like(clr))
    stability /= np.float32(settings.bootstraps)
    signs = (coefficient > 0).view(np.int8) - (coefficient < 0).view(np.int8)
    signs *= stability >= LEAST_SIGNED_STABILITY
    notices = []
    if settings.activities and not problem.prior.strength.nnz:
        notices.append(Notice("Activities need a prior, so the regulators' expression was used."))
    return Ranking(
        scores,
        signs,
        {"coefficient": coefficient, "stability": stability, "clr": clr},
        tuple(notices),
    )


def _rank_gains(found: Selections, bootstraps: int, pairs: int) -> Array:
    """How far each selection ranks above its bootstrap's unchosen pairs, which tie, out of 1."""
    # Positive floats sort as their bits do, so one integer sort orders by bootstrap, then score.
    keys = found.bootstrap.astype(np.int64) << 32 | found.score.view(np.int32)
    _, which, ties = np.unique(keys, return_inverse=True, return_counts=True)
    chosen = np.bincount(found.bootstrap, minlength=bootstraps)
    place = (np.cumsum(ties) - (ties - 1) / 2)[which] - (np.cumsum(chosen) - chosen)[
        found.bootstrap
    ]
    lead = (pairs - chosen[found.bootstrap] - 1) / 2
    return (lead + place) / (lead + chosen[found.bootstrap])
