"""Tables as TSV, CSV, xlsx, GraphML or SIF."""

import io
import traceback
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.csv import WriteOptions, write_csv

from grncore.model import InputError
from grncore.read.names import NEEDS_APOSTROPHE
from grncore.write.as_text import as_text, chunks, columns_as_text, split
from grncore.write.graphs import MADE_BY, graphml, sif

TABLE_FORMATS = ("tsv", "csv", "xlsx")
EDGE_FORMATS = (*TABLE_FORMATS, "graphml", "sif")
MAX_SHEET_ROWS = 1_048_575


def table_bytes(table: pd.DataFrame, extension: str, about: str = "") -> bytes:
    return b"".join(table_chunks(table, extension, about))


def table_chunks(table: pd.DataFrame, extension: str, about: str = "") -> Iterator[bytes]:
    """The file's bytes in pieces. GraphML and SIF need the columns regulator and target.

    `about` says which data and settings made the table. It goes where it trips no reader: into a
    last column, a note on a sheet's first cell, or the graph's attributes. SIF has no place for it.
    """
    writers: dict[str, Callable[[pd.DataFrame], Iterator[bytes]]] = {
        "tsv": lambda rows: _delimited(rows, "\t", about),
        "csv": lambda rows: _delimited(rows, ",", about),
        "xlsx": lambda rows: _workbook(rows, about),
        "graphml": lambda rows: graphml(rows, about),
        "sif": sif,
    }
    offered = EDGE_FORMATS if {"regulator", "target"} <= set(table.columns) else TABLE_FORMATS
    extension = extension.lower().lstrip(".")
    if extension not in offered:
        raise InputError(f"This table can be saved as {', '.join(offered)}, not as {extension!r}.")
    return writers[extension](table)


def _delimited(table: pd.DataFrame, delimiter: str, about: str) -> Iterator[bytes]:
    added = {MADE_BY: about} if about else {}
    titles = table.head(0).assign(**added).columns
    yield _lines(pd.Series(list(map(str, titles))), delimiter)
    yield from (_lines(rows.assign(**added), delimiter) for rows in chunks(table))


def _lines(rows: pd.DataFrame | pd.Series, delimiter: str) -> bytes:
    """A Series is one line. If any text needs quotes, all text gets them, as R writes it."""
    quoting = "none"

    def protect(texts: pa.Array) -> pa.Array:
        nonlocal quoting
        # A spreadsheet may split on another delimiter, which would lay bare a formula behind it.
        if pc.any(pc.match_substring_regex(texts, f'["\r\n{delimiter}]|[;,\t][=+@-]')).as_py():
            quoting = "needed"
        return pc.replace_substring_regex(texts, "^" + NEEDS_APOSTROPHE, r"'\0")

    if isinstance(rows, pd.Series):
        columns = list(split(as_text(rows, protect), 1))
    else:
        columns = columns_as_text(rows, protect)
        if quoting != "none":  # Arrow would quote numbers too, were they given as text
            for place in np.flatnonzero([dtype.kind in "biuf" for dtype in rows.dtypes]):
                columns[place] = pa.array(rows.iloc[:, place], from_pandas=True)
    content = io.BytesIO()
    options = WriteOptions(include_header=False, delimiter=delimiter, quoting_style=quoting)
    write_csv(pa.table(columns, names=[""] * len(columns)), content, options)
    return content.getvalue()


def _workbook(table: pd.DataFrame, about: str) -> Iterator[bytes]:
    from xlsxwriter.exceptions import FileCreateError

    if len(table) > MAX_SHEET_ROWS:
        raise InputError(
            f"A sheet holds {MAX_SHEET_ROWS:,} rows and this table has {len(table):,}. "
            "Keep fewer, or save it as TSV."
        )
    try:
        yield _workbook_bytes(table, about)
    except FileCreateError as error:  # the disk that holds its temporary files is full
        cause = error.args[0]
        traceback.clear_frames(cause.__traceback__)  # closes its zip now, or that fails on exit
        raise cause from None


def _workbook_bytes(table: pd.DataFrame, about: str) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"constant_memory": True, "nan_inf_to_errors": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(table.columns) - 1, 14)
        if about:
            sheet.write_comment(0, 0, about, {"x_scale": 3, "y_scale": 2})
        for column, name in enumerate(table.columns):
            sheet.write_string(0, column, str(name), book.add_format({"bold": True}))
        typed = {bool: sheet.write_boolean, int: sheet.write_number, float: sheet.write_number}
        cells = table.astype(object).where(table.notna(), None)
        for row, values in enumerate(cells.itertuples(index=False, name=None), start=1):
            for column, value in enumerate(values):
                if write := typed.get(type(value)):
                    write(row, column, value)
                elif value is not None:
                    sheet.write_string(row, column, str(value))
    return content.getvalue()
