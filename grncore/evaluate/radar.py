"""The values on a radar chart's spokes."""

import numpy as np
import pandas as pd

from grncore.evaluate.scoring import METRICS


def radius_of(times_better: float) -> float:
    """Where a metric lies that is so many times better than the baseline's, which lies at 0."""
    return (times_better - 1) / (times_better + 1)


def radar_values(results: pd.DataFrame, baseline: pd.Series) -> pd.DataFrame:
    """Each result's change from the baseline, from -1 to 1: a row a result, a column a metric.

    It is `radius_of` their ratio, so one scale serves every spoke and every figure: twice as good
    is 1/3, and half as good -1/3. Fewer wrong edges are better.
    """
    new, old = results[list(METRICS)].astype(float), baseline[list(METRICS)].astype(float)
    change = ((new - old) / (new + old).replace(0, np.nan)).fillna(0)
    return change.assign(fp=-change["fp"])
