"""Columns that describe genes or samples, as a DataFrame with fitting types."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from grncore.read.names import clean_name, number_repeats
from grncore.read.table import Table, arrow_table

# "none" and "-" are labels here, as of a treatment or a strand. So is "null", as of a genotype,
# unless it stands among numbers.
_NO_VALUE = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan"]
_NULL = ["null", "NULL"]
_TRUTH = {"TRUE": True, "True": True, "true": True, "FALSE": False, "False": False, "false": False}


def typed_column(cells: Iterable[str]) -> pd.Series:
    """Numbers, or True and False, if every cell is one; otherwise text. 007 is text."""
    codes, distinct = pd.factorize(np.asarray(cells, object))
    text = pd.Series(distinct).mask(lambda cells: cells.isin(_NO_VALUE), None)
    given = text[~text.isin(_NULL)].dropna()
    if len(given) == len(text) and given.isin(_TRUTH).all():
        text = text.map(_TRUTH)
    elif len(given) and pd.to_numeric(given[:20], errors="coerce").notna().all():
        numbers = pd.to_numeric(text, errors="coerce")
        if numbers.count() == len(given) and not given.str.match(r"0\d").any():
            text = numbers
    return text.take(codes).reset_index(drop=True)


def typed_frame(table: Table, columns: Sequence[int]) -> pd.DataFrame:
    titles = number_repeats(map(table.title, columns))
    typed = {title: _typed(table, column) for title, column in zip(titles, columns, strict=True)}
    return pd.DataFrame(typed, index=pd.RangeIndex(len(table)))


def _typed(table: Table, column: int) -> pd.Series:
    cells = table.body.column(column)
    if cells.type != pa.string():
        return cells.to_pandas()
    typed = typed_column(table.names(column))
    if typed.dtype.kind == "O" and typed.str.fullmatch(r"-?[\d.]+,[\d.,]+").any():  # with commas
        [numbers], [is_text] = table.numbers([column])
        return typed if is_text.any() else pd.Series(numbers)
    return typed


def transposed(table: Table) -> Table:
    """The table on its side: its first column becomes the header, and its header a column."""
    cells = [table.text(column).to_pylist() for column in range(1, table.width)]
    titles = [table.title(column) for column in range(1, table.width)]
    body = arrow_table([pa.array(row, pa.string()) for row in (titles, *zip(*cells, strict=True))])
    lines = np.arange(2, table.width + 1)
    return replace(table, header=["", *table.names(0)], body=body, lines=lines)


def first_row_as_header(table: Table) -> Table:
    header = [clean_name(table.text(column)[0].as_py()) for column in range(table.width)]
    return replace(table, header=header, body=table.body.slice(1), lines=table.lines[1:])
