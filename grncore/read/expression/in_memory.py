"""DataFrames of numbers and arrays, which are taken as given: no sample is lost by its name."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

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
    """Whether the frame holds numbers alone, none of them ids, times or a test's results."""
    if (
        frame.index.nlevels > 1
        or frame.empty
        or any(t.kind not in "iuf" for t in set(frame.dtypes))
    ):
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


def named_array(file: File, genes: Sequence[str], samples: Sequence[str] | None, log: Log) -> File:
    """A dense array as a DataFrame, a sparse one as AnnData. Its shape shows where genes are."""
    values, genes = file.source, [str(name) for name in genes]
    if len(getattr(values, "shape", ())) != 2 or isinstance(values, pd.DataFrame):
        raise log.error("gene_names are for a NumPy array or a sparse matrix with two axes.")
    sides = {"rows": values, "columns": values.T}
    fitting = [side for side in sides if file.orientation in (None, side)]
    fitting = [side for side in fitting if sides[side].shape[0] == len(genes)]
    if len(fitting) > 1:
        cause = "It is square. Say where the genes are with the reading option orientation."
        raise log.error(cause, option="orientation")
    if not fitting or (samples is not None and sides[fitting[0]].shape[1] != len(samples)):
        given = f"{len(genes):,} gene names"
        given += "" if samples is None else f" and {len(samples):,} sample names"
        raise log.error(f"It is {values.shape[0]:,} × {values.shape[1]:,}, but there are {given}.")
    values, names = sides[fitting[0]], None if samples is None else [*map(str, samples)]
    if not sparse.issparse(values):
        return replace(file, source=pd.DataFrame(values, genes, names), orientation="rows")
    from anndata import AnnData

    obs = None if names is None else pd.DataFrame(index=names)
    cells = AnnData(values.T.tocsr(), obs, pd.DataFrame(index=genes))
    return replace(file, source=cells, orientation=None)


def note_odd_samples(samples: list[str], log: Log) -> None:
    statistics = find_statistics(samples)
    if odd := [name for at, name in enumerate(samples) if at in statistics or is_annotation(name)]:
        log.note(
            f"Read as samples, though their names suggest otherwise: {name_some(odd)}. If they "
            "are none, leave them out with the reading option skip_columns.",
            warning=True,
        )
