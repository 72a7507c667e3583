"""Cuts the rows of a text into cells, once its delimiter and its header are known."""

import csv
import io
import re
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from grncore.model import name_some
from grncore.model.messages import counted
from grncore.read.layout import COMMENT_MARKS, Layout, Row
from grncore.read.log import Log
from grncore.read.names import clean_name
from grncore.read.source import File
from grncore.read.table import Table, arrow_table
from grncore.read.unpack import check_cells
from grncore.read.vocabulary import NUMBER

MAX_UNEVEN_CELLS = 5_000_000
_WIDE = 2000  # columns. Arrow's reader takes 10 kB for each, however few the rows are.
_CELLS_COMPARED = 8
_MARKED_NAME = re.compile(r"(?!#N/A$|#.*[!?]$|!(series_matrix|platform)_table)[#!][^\s#!]\S*")


def read_body(data: bytes, delimiter: str, layout: Layout, file: File, log: Log) -> Table:
    start = sum(map(len, islice(io.BytesIO(data), layout.first_line)))
    height = data.count(b"\n", start) + (not data.endswith(b"\n"))
    check_cells(height, layout.width, log)
    wide = layout.width > max(_WIDE, 100 * height) and height * layout.width < MAX_UNEVEN_CELLS
    body, uneven = (_split_wide if wide else _split)(data, start, delimiter, layout.width)
    count = body.num_rows + len(uneven)
    if count < height and data.count(b'"', start) % 2:
        raise log.error(f"A quotation mark near row {layout.first_line + count} is never closed.")
    lines = np.delete(np.arange(1, count + 1), [number - 1 for number in uneven])
    header = layout.header and [clean_name(name) for name in layout.header]
    table = Table(file, log, header, body, lines + layout.first_line, delimiter)
    rows = [Row(layout.first_line + number, 0, cells) for number, cells in uneven.items()]
    return _drop_blanks(_with_uneven_rows(table, rows))


def is_marked_name(cells: list[str], example: list[str]) -> bool:
    """Whether a row that starts with # or ! is a gene's row like `example`, and no comment."""

    def numbers(row: list[str]) -> int:
        return sum(NUMBER.fullmatch(cell.strip()) is not None for cell in row[1:_CELLS_COMPARED])

    return (
        _MARKED_NAME.fullmatch(cells[0].strip()) is not None
        and any(cells[1:]) == any(example[1:])
        and bool(numbers(cells)) == bool(numbers(example))
    )


def _split(
    data: bytes, start: int, delimiter: str, width: int
) -> tuple[pa.Table, dict[int, list[str]]]:
    """The rows of `width` cells, and the others by their number."""
    uneven: dict[int, list[str]] = {}
    room = MAX_UNEVEN_CELLS

    def set_aside(row: Any) -> str:
        nonlocal room
        room -= row.actual_columns + _CELLS_COMPARED
        if room > 0:
            uneven[row.number] = next(csv.reader([row.text], delimiter=delimiter), [])
        return "skip" if room > 0 else "error"

    names = list(map(str, range(width)))
    block = max(1 << 22, 1500 * width)  # small enough for the cache, yet many rows long
    body = pyarrow.csv.read_csv(
        pa.BufferReader(pa.py_buffer(data)[start:]),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=block),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=data.find(b'"', start) >= 0,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()), check_utf8=False
        ),
    )
    return body, uneven


def _split_wide(
    data: bytes, start: int, delimiter: str, width: int
) -> tuple[pa.Table, dict[int, list[str]]]:
    rows = list(csv.reader(io.StringIO(data[start:].decode()), delimiter=delimiter))
    uneven = {number: row for number, row in enumerate(rows, 1) if len(row) != width}
    return _padded([row for row in rows if len(row) == width], width), uneven


def _padded(rows: list[list[str]], width: int) -> pa.Table:
    """Rows of any length as `width` columns, which are all slices of one array."""
    cells = pa.array(["", *chain.from_iterable(rows)], pa.string())
    lengths = np.array([len(row) for row in rows], np.int32)
    column = np.arange(width, dtype=np.int32)[:, None]
    places = np.where(
        column < lengths, np.cumsum(lengths, dtype=np.int32) - lengths + column + 1, 0
    )
    cells = cells.take(places.ravel())
    return arrow_table([cells.slice(index * len(rows), len(rows)) for index in range(width)])


def _with_uneven_rows(table: Table, rows: list[Row]) -> Table:
    """Put back the rows with more or fewer cells than the rest, padded to one width."""
    rows = [row for row in rows if row.filled and not row.cells[0].startswith(COMMENT_MARKS)]
    named = len(table.header or ())
    if named and (long := next((row for row in rows if row.span > named), None)):
        raise table.log.error(
            f"Row {long.start} has {long.span} cells, but the header has {named}."
        )
    width = max(table.width, named, *(row.span for row in rows))
    if not rows and width == table.width:
        return table
    check_cells(len(table) + len(rows), width, table.log)
    check_cells(len(rows), width, table.log, 20 * MAX_UNEVEN_CELLS)
    padding = [pa.repeat("", len(table))] * (width - table.width)
    added = _padded([row.cells for row in rows], width)
    body = pa.concat_tables([arrow_table(table.body.columns + padding), added])
    lines = np.concatenate([table.lines, [row.start for row in rows]]).astype(int)
    order = np.argsort(lines)
    short = next((row.start for row in rows if 1 < len(row.cells) < table.width), None)
    return replace(table, body=body.take(order), lines=lines[order], short_line=short)


def _drop_blanks(table: Table) -> Table:
    """Leave out comment rows, blank rows, and blank columns that have no name."""
    first = pc.utf8_trim_whitespace(table.body.column(0))
    kept = ~_comments(table, first)
    blank = np.flatnonzero(_is_blank(first))
    for column in table.body.itercolumns():
        if not len(blank):
            break
        blank = blank[_is_blank(column.take(blank))]
    kept[blank] = False
    if not kept.any():
        raise table.log.error("The table is empty: it has no rows.")
    table = table.rows(kept)
    names = table.header or [""] * table.width
    filled = [i for i, name in enumerate(names) if name or not _is_blank(table.body[i]).all()]
    return table.columns(filled)


def _comments(table: Table, first: pa.ChunkedArray) -> np.ndarray:
    comments = np.array(pc.match_substring_regex(first, "^(" + "|".join(COMMENT_MARKS) + ")"))
    if comments.any():
        start = table.body.select(range(min(table.width, _CELLS_COMPARED)))
        marked = np.flatnonzero(comments)
        example, *rows = (
            list(row.values()) for row in start.take([comments.argmin(), *marked]).to_pylist()
        )
        comments[marked] = [not is_marked_name(row, example) for row in rows]
    if comments.any():
        texts = (text[:40] for text in first.filter(comments)[:4].to_pylist())
        skipped = counted(int(comments.sum()), "row")
        table.log.note(f"Skipped {skipped} marked as a comment: {name_some(texts, 3)}.")
    return comments


def _is_blank(cells: pa.ChunkedArray) -> np.ndarray:
    return np.asarray(pc.equal(pc.utf8_trim_whitespace(cells), ""))
