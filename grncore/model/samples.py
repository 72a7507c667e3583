"""What is known about each sample: its experiment, its place in time, what was perturbed."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple, Self

import numpy as np
import pandas as pd

from grncore.model.arrays import Array, digest, read_only

PerturbationKind = Literal["knockout", "knockdown", "overexpression"]


class Perturbation(NamedTuple):
    sample: int
    gene: str
    kind: PerturbationKind


@dataclass(frozen=True, eq=False)
class Samples:
    """One entry a sample, in the order of the expression matrix's columns.

    `series` is "" and `time` is NaN for a steady-state sample. `previous` is the index of the
    point before in the same series, or -1; two samples may share one, where a series branches.
    `experiment` groups samples taken under comparable conditions ("" when unknown).
    """

    names: tuple[str, ...]
    experiment: tuple[str, ...]
    series: tuple[str, ...]
    time: Array
    previous: Array
    perturbations: tuple[Perturbation, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "time", read_only(self.time, np.float64))
        object.__setattr__(self, "previous", read_only(self.previous, np.int64))

    @classmethod
    def build(
        cls,
        names: Sequence[str],
        *,
        experiment: Sequence[str] | None = None,
        series: Sequence[str] | None = None,
        time: Sequence[float] | Array | None = None,
        perturbations: Sequence[Perturbation] = (),
    ) -> Self:
        """Link samples by series and time. Without times, every sample is a steady state.

        Where a series has several samples at one time, the k-th follows the k-th of the time
        before, starting over if that time has fewer.
        """
        blank = ("",) * len(names)
        times = np.full(len(names), np.nan) if time is None else np.array(time, dtype=float)
        labels = np.array(blank if series is None else series, dtype=object)
        labels[labels == ""] = "series"
        previous = np.full(len(names), -1)
        timed = pd.DataFrame({"series": labels, "time": times}).dropna()
        for _, members in timed.groupby("series"):
            ordered = members["time"].sort_values(kind="stable")
            points = np.split(ordered.index.to_numpy(), np.flatnonzero(np.diff(ordered)) + 1)
            for earlier, later in pairwise(points):
                previous[later] = np.resize(earlier, len(later))
        steady = (previous < 0) & ~np.isin(np.arange(len(names)), previous)
        times[steady], labels[steady] = np.nan, ""
        groups = blank if experiment is None else tuple(experiment)
        return cls(tuple(names), groups, tuple(labels), times, previous, tuple(perturbations))

    def __len__(self) -> int:
        return len(self.names)

    @property
    def steps(self) -> Array:
        """The time between each pair of consecutive points."""
        later = np.flatnonzero(self.previous >= 0)
        return self.time[later] - self.time[self.previous[later]]

    @property
    def steady(self) -> Array:
        return np.isnan(self.time)

    @property
    def fingerprint(self) -> str:
        return digest(self.experiment, self.series, self.time, self.previous, self.perturbations)
