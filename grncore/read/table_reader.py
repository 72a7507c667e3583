"""Reads text, a workbook or a DataFrame into a `Table`."""

import csv
import io
import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from grncore.model import name_some
from grncore.read.formats import HDF5, PARQUET, R_DATA, TAR, WORKBOOK, format_of
from grncore.read.frames import frame_table, parquet_frame
from grncore.read.layout import Layout, Row, find_delimiter, find_layout, split_rows
from grncore.read.log import Log
from grncore.read.r_objects import r_frames, r_objects
from grncore.read.rows import is_marked_name, read_body
from grncore.read.source import DELIMITERS, File
from grncore.read.table import Table
from grncore.read.text import as_utf8
from grncore.read.unpack import refusing_damage, unpacked_bytes
from grncore.read.vocabulary import is_label
from grncore.read.workbook import sheet_text

MAX_COLUMNS = 200_000
FIRST_ROWS, _FIRST_BYTES = 200, 1 << 19
_MAX_LINE_BYTES = 1 << 24
_HEAD_LINES, _HEAD_BYTES = 60, 1 << 17
# Besides # and !, ARACNe starts its notes with "> " and GEO's SOFT files with "^PLATFORM".
_PREAMBLE = re.compile(rb"(?:[ \t]*+(?:(?:[#!]|>\s|\^[A-Za-z])[^\n]*+)?\n)*+")

csv.field_size_limit(max(csv.field_size_limit(), _MAX_LINE_BYTES))  # a cell may list a regulon

HeaderRule = Callable[[File, list[Row]], int | None]


def read_table(
    file: File, log: Log, data: bytes | None = None, header_rule: HeaderRule | None = None
) -> Table:
    """Read a source as a table, without the columns that the user left out.

    `data` is the file's unpacked content, if the caller has it already. `header_rule` may tell
    the header's row from the first rows (0 for none), before the usual search for it.
    """
    if isinstance(file.source, pd.DataFrame):
        table = frame_table(file.source, file, log)
    else:
        table = _read_stored(file, log, data, header_rule)
    return table.without(file.skip_columns)


def first_rows(file: File, log: Log) -> Table:
    """The top of a table. Of text, no more than that is read."""
    if isinstance(file.source, pd.DataFrame):
        return frame_table(file.source[:FIRST_ROWS], file, log)
    start = unpacked_bytes(file, log, _FIRST_BYTES)
    if format_of(start, log) in (WORKBOOK, PARQUET, R_DATA):
        table = read_table(file, log)
        return table.rows(np.arange(len(table)) < FIRST_ROWS)
    text = as_utf8(start, log)
    preamble = _PREAMBLE.match(text)
    most = FIRST_ROWS + text.count(b"\n", 0, preamble.end() if preamble else 0)
    *lines, rest = text.split(b"\n", most)
    is_whole = len(start) < _FIRST_BYTES and len(lines) < most
    return read_table(file, log, b"\n".join([*lines, rest if is_whole else b""]))


def _read_stored(file: File, log: Log, data: bytes | None, rule: HeaderRule | None) -> Table:
    data = unpacked_bytes(file, log) if data is None else data
    found, delimiter = format_of(data, log), DELIMITERS.get(file.delimiter or "")
    if found in (HDF5, TAR):
        raise log.error(f"This is {found.name}, which can only be given as expression data.")
    if found is PARQUET:
        return frame_table(parquet_frame(data, log), file, log)
    if found is R_DATA:
        frames = r_frames(r_objects(data, file, log), log)
        if len(frames) > 1:
            advice = "Choose one with the reading option sheet."
            raise log.error(
                f"It holds the tables {name_some(frames, 10)}. {advice}", option="sheet"
            )
        return frame_table(frames.popitem()[1], file, log)
    if found is WORKBOOK:
        data, delimiter = sheet_text(data, file, log), "\t"
    else:
        data = as_utf8(data, log)
    with refusing_damage(log, "table"):
        comments, lines = _head(data, log)
        delimiter = delimiter or find_delimiter(lines)
        if delimiter == " ":
            data = re.sub(rb"(?m)^ | $", b"", re.sub(rb"[ \t]{2,}|\t", b" ", data))
            comments, lines = _head(data, log)
        rows = split_rows(lines, delimiter, len(comments))
        if not rows:
            raise log.error("The file is empty: it holds no table.")
        header = rule(file, rows) if rule and file.header is None else file.header
        layout = _layout(rows, comments, delimiter, header, log)
        table = read_body(data, delimiter, layout, file, log)
    return replace(table, comments=tuple(filter(None, comments[: layout.first_line])))


def _head(data: bytes, log: Log) -> tuple[list[str], list[str]]:
    """The comments and blank lines at the top, and the first lines after them."""
    preamble = _PREAMBLE.match(data, 0, _MAX_LINE_BYTES)
    stream = io.BytesIO(data)
    comments = stream.read(preamble.end() if preamble else 0).splitlines()
    start, lines = stream.tell(), list[str]()
    while len(lines) < _HEAD_LINES and (len(lines) < 8 or stream.tell() - start < _HEAD_BYTES):
        if not (line := stream.readline(_MAX_LINE_BYTES)):
            break
        if len(line) == _MAX_LINE_BYTES or max(map(line.count, b"\t;,")) >= MAX_COLUMNS:
            raise log.error(f"A row is past the limit of {MAX_COLUMNS:,} columns or 16 MB.")
        lines.append(line.decode())
    return [comment.decode() for comment in comments], lines


def _layout(
    rows: list[Row], comments: list[str], delimiter: str, header: int | None, log: Log
) -> Layout:
    """The last comments may be the header, or the first rows of a table that has none."""

    def is_row(line: str) -> bool:
        cells = line.split(delimiter)
        named = any(is_label(cell.lstrip("#")) for cell in cells)
        return (
            len(cells) == len(rows[0].cells) and not named and is_marked_name(cells, rows[0].cells)
        )

    first = len(comments)
    while first and is_row(comments[first - 1]):
        first -= 1
    commented = _commented_header(comments, delimiter) if first == len(comments) or header else None
    layout = find_layout(rows, commented, header, log)
    if layout.header is None and layout.first_line == len(comments):
        return layout._replace(first_line=first)
    return layout


def _commented_header(comments: list[str], delimiter: str) -> Row | None:
    """A comment that reads as a sentence ("# made by …") is no header."""
    last = comments[-1] if comments else ""
    if not last.startswith("#") or (last.startswith("# ") and delimiter != "\t"):
        return None
    rows = split_rows([last.lstrip("#")], delimiter, len(comments) - 1)
    return rows[0] if rows else None
