"""Measures that were taken several times: their spread, and whether a gain is beyond it."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from grncore.model import InputError
from grncore.model.arrays import Array

LEAST_GAIN = 0.05  # a steady change smaller than this share is not worth a "yes" or a "no"


def check_repeats(repeats: int) -> None:
    if repeats < 2:
        raise InputError(f"A spread needs at least 2 repeats, not {repeats}.")


def mean_and_spread(runs: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Each measure's mean over the repeats, and beside it its standard deviation as `_sd`."""
    table = runs.drop(columns="repeat").groupby(by, sort=False).agg(["mean", "std"])
    table.columns = [f"{name}_sd" if what == "std" else name for name, what in table.columns]
    return table.reset_index()


def clearly_above(first: Array, second: Array) -> bool:
    """Whether `first` beats `second`, paired by split, by more than their spread can explain.

    A one-sided t-test at 95%. Halves of one prior overlap, so more repeats cannot shrink the
    variance below that of one split (Nadeau and Bengio 2003).
    """
    gains = (first - second)[~np.isnan(first - second)]
    if len(gains) < 2:
        return False
    margin = stdtrit(len(gains) - 1, 0.95) * gains.std(ddof=1) * np.sqrt(1 + 1 / len(gains))
    return bool(gains.mean() > max(margin, LEAST_GAIN * np.nanmean(second)))
