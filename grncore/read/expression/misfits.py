"""Finds the columns of a matrix that are no good sample, by their values alone.

The samples of one study share a scale, and most often agree on which genes are high. An id, a
p-value or a failed library does neither.
"""

import warnings

import numpy as np
import pandas as pd

from grncore.model.arrays import Array

CONSTANT = "with one value for every gene"
OFF_SCALE = "on another scale than the rest, and unrelated to them"
UNRELATED = "unrelated to every other sample"
AVERAGE = "whose values are the mean of the other samples"
NO_SAMPLE = (OFF_SCALE, UNRELATED, AVERAGE)

FEWEST_GENES = 8
HIGHEST_LOG = 25  # no logarithm of expression is larger
_FEWEST_TO_CORRELATE = 30
_GENES_JUDGED = 300


def spaced_rows(count: int, most: int = _GENES_JUDGED) -> Array:
    return np.linspace(0, count - 1, min(count, most)).astype(int)


def find_misfits(values: Array) -> Array:
    """For each column of genes × samples, the reason why it does not fit, or ""."""
    reasons = np.full(values.shape[1], "", object)
    if len(values) < FEWEST_GENES or values.shape[1] < 4:
        return reasons
    with warnings.catch_warnings(action="ignore"):  # about empty rows and constant columns
        values = np.where(np.isfinite(values), values, np.nan)
        reasons[np.nanmin(values, axis=0) == np.nanmax(values, axis=0)] = CONSTANT
        expressed = (values == 0).mean(axis=1) < 0.5
        values = values[expressed] if expressed.sum() >= FEWEST_GENES else values
        judged = (reasons == "") & (np.isfinite(values).sum(axis=0) >= FEWEST_GENES)
        if judged.sum() >= 4:
            reasons[judged] = _compare(values[:, judged])
    return reasons


def follows(column: Array, samples: Array) -> bool:
    """Whether a column ranks the genes as these samples × genes do, which no id or length does."""
    if len(column) < _FEWEST_TO_CORRELATE or not len(samples):
        return False
    rows = spaced_rows(len(column))
    ranks = pd.DataFrame(samples[:, rows].T).median(axis=1).rank()
    with warnings.catch_warnings(action="ignore"):  # about a constant column
        return bool(ranks.corr(pd.Series(column[rows]).rank()) > 0.75)


def summarises(column: Array, samples: Array) -> bool:
    """Whether a column is the sum, an extreme or the spread of these samples × genes."""
    if len(samples) < 2:
        return False
    rows = spaced_rows(len(column))
    frame = pd.DataFrame(samples[:, rows], dtype=float)
    spreads = [frame.std(), frame.std(ddof=0), frame.var(), frame.std() / frame.mean()]
    statistics = (frame.sum(), frame.max(), frame.min(), *spreads)
    return any(np.isclose(column[rows], own, 0.01, 0.05).mean() > 0.95 for own in statistics)


def _compare(values: Array) -> Array:
    values = values[np.isfinite(values).any(axis=1)]
    averages = _are_averages(values)
    ordered, count = np.sort(values, axis=0), np.isfinite(values).sum(axis=0)
    values = values.clip(ordered[1], ordered[count - 2, np.arange(len(count))])  # less one slip
    if np.median(np.nanmax(np.abs(values), axis=0)) > 2 * HIGHEST_LOG:
        values = np.sign(values) * np.log2(1 + np.abs(values))
    gaps = np.isnan(values)
    level, spread = np.nanmean(values, axis=0), np.nanstd(values, axis=0)
    standard = np.where(gaps, 0, (values - level) / spread)
    profile = np.median(standard, axis=1)
    agreement = np.nan_to_num(profile @ standard / (~gaps).sum(axis=0) / profile.std())
    # Among a few samples the profile leans on each, so agreement shows only between two others.
    usual = np.median(_correlations(standard[:, :50], standard[:, :50]))
    related = (usual > 0.5) & (agreement > 0.7 * np.median(agreement))

    offset = np.abs(level - np.median(level))
    far = offset > np.maximum(spread, max(3 * np.median(spread), 8 * np.median(offset)))
    reasons = np.where(averages, AVERAGE, "").astype(object)
    if usual > 0.6 and len(values) >= _FEWEST_TO_CORRELATE:
        for column in np.flatnonzero(agreement < 0.4 * np.median(agreement)):
            # Another tissue can be this different too, but then its replicates agree with it.
            others = np.delete(_correlations(standard[:, [column]], standard)[0], column)
            if others.max() < 0.7 * usual:
                reasons[column] = UNRELATED
    reasons[far & ~related] = OFF_SCALE
    return reasons


def _correlations(left: Array, right: Array) -> Array:
    return np.asarray(left.T @ right / len(left))


def _are_averages(values: Array) -> Array:
    """A column that is the mean of the others is also the mean of all."""
    distance = np.nanmean(np.abs(values - np.nanmean(values, axis=1, keepdims=True)), axis=0)
    averages = distance < 0.02 * np.median(distance)
    averages[1:-1] = False  # it is added at an end; the middle of a straight time course is none
    return np.asarray(averages)
