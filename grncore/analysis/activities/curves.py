"""Activities over time, or over pseudotime."""

import numpy as np
import pandas as pd

from grncore.model import InputError, Samples
from grncore.model.labels import Labels, column, group_labels
from grncore.read.samples.times import quantities

MOST_POINTS = 30


def activity_curves(
    scores: pd.DataFrame, samples: Samples, time: Labels | None, groups: Labels | None
) -> pd.DataFrame:
    """A row for each regulator, group and time. Many distinct times are pooled into steps."""
    if time is None:
        times = pd.Series(samples.time)
    else:
        times = pd.Series(quantities(column(samples, time).infer_objects())).where(np.isfinite)
    if times.nunique() < 2:
        raise InputError("Curves need a time series, or a column of numbers to take as the time.")
    if times.nunique() > MOST_POINTS:
        steps = pd.qcut(times, MOST_POINTS, labels=False, duplicates="drop")
        times = times.groupby(steps).transform("mean")
    labels = np.array(["all"] * len(samples), object)
    if groups is not None:
        labels = np.asarray(group_labels(samples, groups)[0])
    if time is None and len(set(labels[times.notna()])) == 1:
        labels = np.array(samples.series, object)
    points = pd.DataFrame(scores.to_numpy().T, columns=scores.index).groupby([labels, times])
    summaries = {"activity": points.mean(), "activity_sd": points.std(), "samples": points.count()}
    table = pd.concat(
        {name: part.stack(future_stack=True) for name, part in summaries.items()}, axis=1
    )
    table = table.rename_axis(["group", "time", "regulator"]).reorder_levels([2, 0, 1])
    return table.sort_index().reset_index()
