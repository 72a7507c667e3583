"""Which samples form a time series. A series never crosses a label such as subject or tissue."""

from itertools import cycle

import numpy as np
import pandas as pd

from grncore.model import Samples
from grncore.model.arrays import Array
from grncore.read.samples.times import labels_of
from grncore.read.table import Table
from grncore.read.vocabulary import has_role, sample_kind

_ORIGINS = ("origin", "trait")  # samples that differ in one are never points of one series
_TREATMENTS = ("treatment", "dose")  # time 0 may come before one, as the start of several series
_OF_THE_LAB = ("batch", "technical", "bookkeeping")
_KEPT_LENGTH = 0.75  # of a series, when it is split by a column of unknown meaning


def joined_labels(table: Table, columns: list[int]) -> list[str]:
    """One label for each distinct combination of these columns' cells."""
    cells = [labels_of(table, column) for column in columns]
    cells = [column for column in cells if any(column)] or [[""] * len(table)]
    return [
        " / ".join(c or "–" for c in row) if any(row) else "" for row in zip(*cells, strict=True)
    ]


def separating_columns(
    table: Table, time: Array, given: list[int], taken: list[int], *, named: bool
) -> list[int]:
    """The further columns whose labels keep series apart, beside those `given`.

    If the series are `named`, or the column is of unknown meaning, it must part whole series
    from one another, and not cut them into pieces as a stage or a day of sequencing would.
    """
    timed, found = ~np.isnan(time), list[int]()
    if len(np.unique(time[timed])) < 2:
        return found

    def length(columns: list[int]) -> float:
        """How many times the series of a timed sample has, on average."""
        labels = [table.names(column).codes[timed] for column in columns] or [time[timed] * 0]
        return float(pd.Series(time[timed]).groupby(labels).transform("nunique").mean())

    kinds = {c: sample_kind(table.keys[c]) for c in range(table.width) if c not in taken}
    known = [c for c, kind in kinds.items() if kind in (*_ORIGINS, "subject", *_TREATMENTS)]
    for column in dict.fromkeys([*known, *kinds]):
        if kinds[column] in _OF_THE_LAB or has_role(table.keys[column], "sample"):
            continue
        if column in known and not named:
            # A label with one time each only says the time again, or names the sample.
            separates = kinds[column] in _ORIGINS or length([column]) > 1
        elif column in known or table.numbers([column])[1].any():
            before, after = length([*given, *found]), length([*given, *found, column])
            separates = after >= max(2, _KEPT_LENGTH * before)
        else:
            separates = False
        if separates and len(table.names(column).categories) > 1:
            found.append(column)
    return found


def from_shared_start(
    table: Table, time: Array, labels: list[str], columns: list[int]
) -> tuple[list[str], Array] | None:
    """Series and links, if an untreated sample at the first time starts the treated series.

    It must have no later point of its own, and differ from them in treatment alone.
    """
    treatments = [c for c in columns if sample_kind(table.keys[c]) in _TREATMENTS]
    if not treatments or np.isnan(time).all():
        return None
    treatment = joined_labels(table, treatments)
    origin = joined_labels(table, [column for column in columns if column not in treatments])
    related: dict[str, dict[str, list[int]]] = {}  # by origin, each series' rows
    for row in np.flatnonzero(~np.isnan(time)).tolist():
        related.setdefault(origin[row], {}).setdefault(labels[row], []).append(row)
    joined, links = np.array(labels, object), dict[int, int]()
    for series in related.values():
        first = min(time[rows].min() for rows in series.values())
        starts = [rows for rows in series.values() if time[rows].max() == first]
        if len(starts) != 1 or not treatment[starts[0][0]]:
            continue
        for rows in series.values():
            if (begins := time[rows].min()) > first:
                heads = [row for row in rows if time[row] == begins]
                links |= dict(zip(heads, cycle(starts[0])))
                joined[rows] = labels[starts[0][0]]
    if not links:
        return None
    previous = Samples.build(labels, series=labels, time=time).previous.copy()
    previous[list(links)] = list(links.values())
    return joined.tolist(), previous


def restarting_series(time: Array) -> list[str]:
    """A series for each run of rising times. Times that are merely unsorted are one series."""
    timed = np.flatnonzero(~np.isnan(time))
    falls = np.flatnonzero(np.diff(time[timed]) < 0) + 1
    runs = np.split(time[timed], falls)
    repeated = len(np.unique(time[timed])) < len(timed)
    if not (repeated and (len({run[0] for run in runs}) == 1 or min(map(len, runs)) > 2)):
        return ["series 1"] * len(time)
    numbers = np.searchsorted(timed[falls], np.arange(len(time)), side="right") + 1
    return [f"series {number}" for number in numbers]
