"""Design and response (Greenfield et al. 2013, section 2.3).

For consecutive points of a series, the predictors are x(t) and the response is
x(t) + τ·(x(t+Δt) − x(t))/Δt. A steady-state sample is both predictor and response.
"""

import math
from dataclasses import dataclass

import numpy as np

from grncore.methods.method import Problem
from grncore.model import Dataset, InputError, Samples
from grncore.model.arrays import Array, digest, read_only
from grncore.model.settings import setting


@dataclass(frozen=True)
class TimeSettings:
    tau: float | None = setting(
        None,
        label="τ",
        gist="a transcript's lifetime",
        help="How long a transcript lasts (half-life / ln 2), in the unit of the time points. "
        "Left unset, it is the median time step.",
        bounds=(1e-9, math.inf),
    )
    min_gap: float | None = setting(
        None,
        label="Shortest step",
        help="Time points closer than this are skipped over, since the change between them is "
        "mostly noise. Left unset, it is half of the median time step.",
    )
    max_gap: float | None = setting(
        None,
        label="Longest step",
        help="A step longer than this breaks a time series. Left unset, no step does.",
    )

    @property
    def timing(self) -> "TimeSettings":
        """These three settings alone, without those of a method that extends them."""
        return TimeSettings(self.tau, self.min_gap, self.max_gap)


@dataclass(frozen=True, eq=False)
class Design:
    """Observations in columns: `predictors` has a row a regulator, `responses` a row a gene.

    Observation i takes its predictors from sample `earlier[i]` and looks ahead to sample
    `later[i]`; the two are the same for a steady state. `own_row` is each gene's row among the
    predictors, or -1. `key` stands for all of it, for a given dataset.
    """

    predictors: Array
    responses: Array
    earlier: Array
    later: Array
    own_row: Array
    key: object


def pair_samples(samples: Samples, settings: TimeSettings) -> tuple[Array, Array]:
    """The earlier and the later sample of every observation."""
    max_gap = math.inf if settings.max_gap is None else settings.max_gap
    min_gap = settings.min_gap
    if min_gap is None:
        # The response multiplies a step's noise by τ/Δt, which this keeps to about 2.
        usable = samples.steps[samples.steps <= max_gap]
        min_gap = float(np.median(usable)) / 2 if len(usable) else 0.0
    if min_gap > max_gap:
        raise InputError(f"min_gap ({min_gap:g}) is above max_gap ({max_gap:g}).")
    anchor = np.arange(len(samples))  # the last point kept, at or before each sample
    pairs = []
    for later in np.argsort(samples.time, kind="stable"):
        if samples.previous[later] < 0:
            continue
        earlier = anchor[samples.previous[later]]
        gap = samples.time[later] - samples.time[earlier]
        if gap < min_gap:
            anchor[later] = earlier
        elif gap <= max_gap:
            pairs.append((earlier, later))
    unpaired = np.setdiff1d(np.arange(len(samples)), np.ravel(pairs))
    observations = np.array(sorted(pairs + [(sample, sample) for sample in unpaired]))
    return observations[:, 0], observations[:, 1]


def build_design(problem: Problem, settings: TimeSettings) -> Design:
    """`make_design`, through the cache."""
    timing = settings.timing
    return problem.cached(("design", timing), lambda: make_design(problem.dataset, timing))


def make_design(dataset: Dataset, timing: TimeSettings) -> Design:
    """The predictors and responses of every observation, as this module describes them."""
    earlier, later = pair_samples(dataset.samples, timing)
    values = responses = dataset.expression
    tau = 0.0
    if (lagged := np.flatnonzero(earlier != later)).size:
        start, end = earlier[lagged], later[lagged]
        steps = dataset.samples.time[end] - dataset.samples.time[start]
        tau = float(timing.tau or np.median(steps))
        responses = values.take(earlier, axis=1)
        responses[:, lagged] += (tau / steps).astype(np.float32) * (
            values[:, end] - values[:, start]
        )
    own_row = np.full(len(dataset.genes), -1)
    own_row[dataset.regulator_rows] = np.arange(len(dataset.regulators))
    predictors = values[dataset.regulator_rows].take(earlier, axis=1)
    return Design(
        read_only(predictors, np.float32),
        read_only(responses, np.float32),
        earlier,
        later,
        own_row,
        digest(earlier, later, tau),
    )
