"""A DataFrame of numbers, which is taken as it is given: each row and column is what it says."""

import numpy as np
import pandas as pd

from grncore.model import name_some
from grncore.read.expression.clues import Clues
from grncore.read.expression.measurements import Measurements
from grncore.read.expression.orientation import are_row_numbers, genes_are_rows, judged_part
from grncore.read.expression.statistics import find_statistics
from grncore.read.log import Log
from grncore.read.names import clean_name
from grncore.read.source import File
from grncore.read.vocabulary import is_annotation, is_sample_fact, label_key, names_genes


def is_matrix(frame: pd.DataFrame) -> bool:
    """Whether the frame holds numbers alone, and none of them are ids, times or a test's results."""
    if frame.index.nlevels > 1 or frame.empty or any(t.kind not in "iuf" for t in set(frame.dtypes)):
        return False
    titles = [str(name) for name in frame.columns]
    has_ids = isinstance(frame.index, pd.RangeIndex) and names_genes(label_key(titles[0]))
    has_facts = any(map(is_sample_fact, [*titles, str(frame.index[0])]))
    return len(titles) > 1 and not (has_ids or has_facts or find_statistics(titles))


def from_frame(frame: pd.DataFrame, file: File, log: Log, clues: Clues) -> Measurements:
    rows, columns = (
        None if are_row_numbers(axis, clues) else [clean_name(str(name)) for name in axis]
        for axis in (frame.index, frame.columns)
    )
    with np.errstate(over="ignore"):
        values = frame.to_numpy(np.float32, na_value=np.nan, copy=True)
    corner = str(frame.index.name or "")
    if genes_are_rows(file, log, rows, columns, corner, judged_part(values), clues):
        return Measurements(file, rows or [], columns, values)
    return Measurements(file, columns or [], rows, values.T)


def note_odd_samples(samples: list[str], log: Log) -> None:
    statistics = find_statistics(samples)
    if odd := [name for at, name in enumerate(samples) if at in statistics or is_annotation(name)]:
        log.note(
            f"Read as samples, though their names suggest otherwise: {name_some(odd)}. If they "
            "are none, leave them out with the reading option skip_columns.",
            warning=True,
        )
