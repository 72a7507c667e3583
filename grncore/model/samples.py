"""What is known about each sample: its experiment, its place in time, what was perturbed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple, Self

import numpy as np
import pandas as pd

from grncore.model.arrays import Array, digest, positions, read_only
from grncore.model.messages import InputError, counted, name_some
from grncore.model.tables import TableField, labelled_rows

PerturbationKind = Literal["knockout", "knockdown", "overexpression"]


class Perturbation(NamedTuple):
    sample: int
    gene: str
    kind: PerturbationKind


@dataclass(frozen=True, eq=False, repr=False)
class Samples:
    """What is known about each sample, in the order of the expression matrix's columns.

    Parameters
    ----------
    names : tuple of str
        The samples' names.
    experiment : tuple of str
        Groups samples that were taken under comparable conditions; "" if unknown.
    series : tuple of str
        Each sample's time series; "" for a steady state.
    time : numpy.ndarray
        Each sample's time in its series; NaN for a steady state.
    previous : numpy.ndarray
        The index of the point before in the same series, or -1. Two samples share one where a
        series branches.
    perturbations : tuple of Perturbation, optional
        Which gene was knocked out, knocked down or overexpressed in which sample.
    table : pandas.DataFrame, optional
        All that the files say about the samples, such as condition, cell type and donor.
    embeddings : dict of str to numpy.ndarray, optional
        Coordinates such as a UMAP, each samples × dimensions.

    Examples
    --------
    >>> grncore.Samples.build(["a", "b", "c"], time=[0, 15, 30])
    <Samples: 3 samples, 3 of them in 1 time series>
    """

    names: tuple[str, ...]
    experiment: tuple[str, ...]
    series: tuple[str, ...]
    time: Array
    previous: Array
    perturbations: tuple[Perturbation, ...] = ()
    table: TableField = TableField()  # noqa: RUF009
    embeddings: Mapping[str, Array] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "table", labelled_rows(self.table, self.names, "sample"))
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
        """Link samples by series and time.

        Where a series has several samples at one time, the k-th follows the k-th of the time
        before, in order of name, starting over if that time has fewer.

        Parameters
        ----------
        names : list of str
            The samples' names.
        experiment, series : list of str, optional
            Each sample's experiment and time series.
        time : list of float, optional
            Each sample's time. Without times, every sample is a steady state.
        perturbations : list of Perturbation, optional
            The genes that were perturbed.

        Returns
        -------
        Samples
            The samples in the order given.

        Examples
        --------
        >>> grncore.Samples.build(["late", "early"], time=[30, 0]).previous.tolist()
        [1, -1]
        """
        blank = ("",) * len(names)
        times = np.full(len(names), np.nan) if time is None else np.array(time, dtype=float)
        labels = np.array(blank if series is None else series, dtype=object)
        labels[labels == ""] = "series"
        previous = np.full(len(names), -1)
        codes, _ = pd.factorize(labels)
        rows = np.flatnonzero(~np.isnan(times)).tolist()
        timed = np.array(sorted(rows, key=lambda row: (len(names[row]), names[row])), int)
        ordered = timed[np.lexsort((times[timed], codes[timed]))]
        ends = (np.diff(codes[ordered]) != 0) | (np.diff(times[ordered]) != 0)
        for earlier, later in pairwise(np.split(ordered, np.flatnonzero(ends) + 1)):
            if codes[earlier[0]] == codes[later[0]]:
                previous[later] = earlier[np.arange(len(later)) % len(earlier)]
        steady = (previous < 0) & ~np.isin(np.arange(len(names)), previous)
        times[steady], labels[steady] = np.nan, ""
        groups = blank if experiment is None else tuple(experiment)
        return cls(tuple(names), groups, tuple(labels), times, previous, tuple(perturbations))

    def rows_of(self, chosen: Sequence[str] | Array | pd.Series) -> Array:
        """The places of samples that are chosen by name, or by True or False for each."""
        if isinstance(chosen, pd.Series) and pd.api.types.is_bool_dtype(chosen):
            picked = chosen.to_numpy(bool, na_value=False)
            by_name = not isinstance(chosen.index, pd.RangeIndex)
            chosen = chosen.index[picked] if by_name else picked
        values = np.atleast_1d(chosen)
        if values.dtype == bool:
            if len(values) != len(self):
                raise InputError(f"There are {len(self):,} samples, but {len(values):,} choices.")
            return np.flatnonzero(values)
        rows = positions(values.tolist(), self.names)
        if (rows < 0).any():
            raise InputError(f"These samples are not in the data: {name_some(values[rows < 0])}.")
        return np.unique(rows)

    def take(self, rows: Array) -> Self:
        """These samples, in this order. A series skips over its points that are left out."""
        previous = earlier_among(rows, self.previous)
        linked = (previous >= 0) | np.isin(np.arange(len(rows)), previous)
        place = {row: sample for sample, row in enumerate(rows.tolist())}
        return type(self)(
            tuple(self.names[row] for row in rows),
            tuple(self.experiment[row] for row in rows),
            tuple(self.series[row] if on else "" for row, on in zip(rows, linked, strict=True)),
            np.where(linked, self.time[rows], np.nan),
            previous,
            tuple(
                entry._replace(sample=place[entry.sample])
                for entry in self.perturbations
                if entry.sample in place
            ),
            self.table.iloc[rows],
            {name: points[rows] for name, points in self.embeddings.items()},
        )

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return f"<Samples: {self.describe()}>"

    def describe(self) -> str:
        """How many samples, time series and perturbations there are, in words."""
        text = counted(len(self), "sample")
        if timed := int((~self.steady).sum()):
            text += f", {timed:,} of them in {len(set(self.series) - {''}):,} time series"
        if self.perturbations:
            text += f", with {counted(len(self.perturbations), 'known perturbation')}"
        return text

    def to_frame(self) -> pd.DataFrame:
        """The design as it was understood. `table` has the columns as the files gave them.

        Returns
        -------
        pandas.DataFrame
            A row for each sample: its experiment, series, time, the sample before it, and the
            genes that were perturbed in it.

        Examples
        --------
        >>> grncore.Samples.build(["a", "b"], time=[0, 15]).to_frame().loc["b", "previous"]
        'a'
        """
        perturbed: list[list[str]] = [[] for _ in self.names]
        for entry in self.perturbations:
            perturbed[entry.sample].append(f"{entry.gene} ({entry.kind})")
        columns = {
            "experiment": self.experiment,
            "series": self.series,
            "time": self.time,
            "previous": [self.names[row] if row >= 0 else "" for row in self.previous],
            "perturbed": [", ".join(entries) for entries in perturbed],
        }
        return pd.DataFrame(columns, self.table.index)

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


def earlier_among(rows: Array, previous: Array) -> Array:
    """For samples at these rows, the nearest earlier row that is one of them too, as a sample."""
    sample_at = {row: sample for sample, row in enumerate(rows) if row >= 0}
    earlier = np.full(len(rows), -1)
    for row, sample in sample_at.items():
        row = previous[row]
        while row >= 0 and row not in sample_at:
            row = previous[row]
        earlier[sample] = sample_at.get(row, -1)
    return earlier
