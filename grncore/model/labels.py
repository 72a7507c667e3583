"""A column of the sample table, as labels that put the samples in groups."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from grncore.model.messages import InputError, Notice, name_some
from grncore.model.samples import Samples

Labels: TypeAlias = str | Mapping[str, Any] | pd.Series
BLANK = "(blank)"
_THIRDS = ("low", "middle", "high")


def column(samples: Samples, chosen: Labels) -> pd.Series:
    """A value for each sample, in order: from a column, or from labels by sample name."""
    table = samples.table
    if isinstance(chosen, str):
        if table.columns.empty:
            raise InputError(f"There is no sample table to take the column {chosen!r} from.")
        if chosen not in table:
            raise InputError(
                f"The sample table has no column {chosen!r}. It has {name_some(table, 20)}."
            )
        return table[chosen]
    values = pd.Series(chosen)
    if isinstance(values.index, pd.RangeIndex) and len(values) == len(samples):
        return values.set_axis(table.index)
    values = values.rename(index=str)
    if not values.index.isin(table.index).any():
        raise InputError(
            f"The labels are for {name_some(values.index)}, but the samples are "
            f"{name_some(samples.names)}."
        )
    if values.index.has_duplicates:
        repeated = values.index[values.index.duplicated()].unique()
        raise InputError(f"These samples have more than one label: {name_some(repeated)}.")
    return values.astype(object).reindex(table.index)


def group_labels(samples: Samples, groups: Labels) -> tuple[pd.Categorical, list[Notice]]:
    """Each sample's label, with numbers in their order. A measurement is cut into thirds."""
    values = column(samples, groups)
    labels = as_labels(values)
    names = labels.categories.drop(BLANK, errors="ignore")
    numbers = pd.Series(pd.to_numeric(names, errors="coerce"), names, float)
    if numbers.empty or numbers.isna().any():
        return labels, []
    known = labels != BLANK
    if len(numbers) <= np.clip(known.sum() / 3, 12, 100):
        order = [*numbers.sort_values(kind="stable").index, BLANK]
        return labels.set_categories(order).remove_unused_categories(), []
    measured = numbers.reindex(np.asarray(labels)).to_numpy()
    cuts = np.nanquantile(measured, [1 / 3, 2 / 3])
    thirds = np.where(known, np.take(_THIRDS, np.searchsorted(cuts, measured)), BLANK)
    text = (
        f"{values.name or 'The label'} is a measurement, so it was cut into low, middle and high "
        f"at {cuts[0]:.4g} and {cuts[1]:.4g}. A trend would use all of it."
    )
    return pd.Categorical(thirds, [*_THIRDS, BLANK]).remove_unused_categories(), [Notice(text)]


def as_labels(values: pd.Series) -> pd.Categorical:
    """The values as text, in order of name. What is missing is `BLANK`."""
    codes, distinct = pd.factorize(values)
    texts = pd.Categorical([*map(as_label, distinct), BLANK])
    return texts[codes].remove_unused_categories()


def as_label(value: object) -> str:
    whole = isinstance(value, float) and value.is_integer()
    return (f"{value:.0f}" if whole else str(value).strip()) or BLANK
