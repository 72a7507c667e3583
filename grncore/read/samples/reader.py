"""Reads a sample table, and tidies its titles and labels."""

import re
import unicodedata
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from grncore.model import name_some
from grncore.read.layout import Row
from grncore.read.log import Log
from grncore.read.samples.times import is_time_unit, labels_of
from grncore.read.source import File
from grncore.read.table import Table
from grncore.read.table_reader import read_table
from grncore.read.vocabulary import NUMBER, TIME_UNIT

_WRAPPED = re.compile(r"^(?:characteristics|factor ?value) ?\[(.+)\]$|^(.+):ch1$", re.IGNORECASE)
_CASE_MATTERS = re.compile(r".|((\w)\W?\2\W?)+")  # as in the genotypes AA, Aa and aa


def read_sample_table(file: File, log: Log) -> Table:
    """The table, with titles such as Characteristics[tissue] or time:ch1 made plain."""
    table = read_table(file, log, header_rule=_first_row_of_names)
    if table.header is None:
        return table
    plain = [_WRAPPED.sub(r"\1\2", title) for title in table.header]
    table = replace(table, header=plain, file=_with_titles(file, table.header, plain))
    for column in range(table.width):
        table = _with_one_spelling(table, column)
    return _with_time_units(table)


def _with_time_units(table: Table) -> Table:
    """Times take the units of another column, as in "15 min" and "1 h", if those differ."""
    time = table.find("time")
    for column, key in enumerate(table.keys):
        units = labels_of(table, column) if time is not None and TIME_UNIT.fullmatch(key) else []
        if len(set(units) - {""}) > 1 and all(map(is_time_unit, set(units) - {""})):
            assert time is not None
            times = zip(labels_of(table, time), units, strict=True)
            return _with_cells(
                table, time, [f"{n} {unit}".strip() if n else "" for n, unit in times]
            )
    return table


def _with_cells(table: Table, column: int, cells: Any) -> Table:
    body = table.body.set_column(
        column, table.body.column_names[column], pa.array(cells, pa.string())
    )
    return replace(table, body=body)


def _with_one_spelling(table: Table, column: int) -> Table:
    """Liver, LIVER and "liver." are one label, and take its most common spelling."""
    cells = table.names(column)
    if len(cells.categories) > 0.75 * len(table) + 1:  # names of samples, not labels
        return table
    usual: dict[str, str] = {}
    for label in cells.value_counts().sort_values(ascending=False, kind="stable").index:
        usual.setdefault(_label_key(label), label)
    spellings = np.array([usual[_label_key(label)] for label in cells.categories], object)
    if not (changed := spellings != cells.categories).any():
        return table
    pairs = map("{} as {}".format, cells.categories[changed], spellings[changed])
    table.log.note(f"In {table.title(column)}, read {name_some(pairs)}.")
    return _with_cells(table, column, spellings[cells.codes])


def _label_key(label: str) -> str:
    key = unicodedata.normalize("NFKC", label).removesuffix(".").casefold()
    return label if not key or _CASE_MATTERS.fullmatch(key) else key


def _with_titles(file: File, written: list[str], plain: list[str]) -> File:
    """The user may choose a column by its title in the file."""
    titles = dict(zip(written, plain, strict=True))
    return replace(file, columns={role: titles.get(c, c) for role, c in file.columns.items()})


def _first_row_of_names(_: File, rows: list[Row]) -> int | None:
    """A sample table has a header, though words may stand above words in all of its columns."""
    first = rows[0]
    is_full = first.start == 0 and first.span >= max(4, rows[-1].span)
    distinct = len(set(first.cells)) >= first.span and not any(map(NUMBER.fullmatch, first.cells))
    return 1 if is_full and distinct else None
