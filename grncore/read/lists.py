"""Lists of genes."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from grncore.read.edges.ends import matching
from grncore.read.edges.values import read_cells
from grncore.read.log import Log
from grncore.read.names import clean_name, gene_key, note_dates
from grncore.read.source import File, Pasted
from grncore.read.table import Table
from grncore.read.table_reader import read_table
from grncore.read.vocabulary import COLUMN_ROLES, label_key, names_genes

_IS_REGULATOR = re.compile("(is)?a?(tf|regulator|transcriptionfactor)")


class NameList(NamedTuple):
    """The distinct names in each column that could be the list, the likeliest first.

    `title` is the first line of a single column, if it was taken for a header.
    """

    columns: list[list[str]]
    title: str | None = None

    def names(self, genes: Collection[str]) -> list[str]:
        """The column that fits these genes best. A first line such as TF may be one of them."""
        column = self.columns[best_column(self.columns, set(map(gene_key, genes)))]
        return [self.title, *column] if self.title and self.title in genes else column


def read_list(file: File, log: Log) -> NameList:
    title = None
    if isinstance(file.source, list | tuple | set | frozenset | pd.Series | pd.Index | np.ndarray):
        columns = [sorted(clean_name(str(name)) for name in file.source)]
    elif isinstance(file.source, Pasted) and b"\t" not in file.source.data:
        columns = [list(map(clean_name, re.split(r"[\s,;]+", file.source.data.decode())))]
    else:
        table = _marked_rows(read_table(file, log))
        if table.header is None and len(table) == 1:
            columns = [[table.names(column)[0] for column in range(table.width)]]
        else:
            columns = [list(table.names(column)) for column in _name_candidates(table)]
        if table.width == 1 and table.header and file.is_stored and file.header is None:
            title = table.header[0]
        if table.delimiter != "\t" and not (file.delimiter or file.columns or file.skip_columns):
            # What looked like a delimiter may be part of the names, the likelier if rows differ.
            lines = read_table(replace(file, delimiter="tab"), Log(file.name)).names(0)
            uneven = table.header is None and "" in table.names(table.width - 1).categories
            columns.insert(0 if uneven and table.delimiter == " " else len(columns), list(lines))
    columns = [[name for name in dict.fromkeys(names) if name] for names in columns]
    columns[0] = _below_titles(columns[0])
    if not columns[0]:
        raise log.error("The list is empty.")
    note_dates(columns[0], log)
    return NameList(columns, title)


def _below_titles(names: list[str]) -> list[str]:
    """One column shows no header by its shape, so lines of text above it come as names."""
    for row, name in enumerate(names[:4]):
        if row and names_genes(label_key(name)) and all(re.search("[ =]", n) for n in names[:row]):
            return names[row + 1 :]
    return names


def _marked_rows(table: Table) -> Table:
    """A column such as "Is TF?" says which of the rows belong to the list."""
    for column, key in enumerate(table.keys):
        if table.width > 1 and _IS_REGULATOR.fullmatch(key):
            cells = read_cells(table, column)
            answer = np.fmax(cells.number, cells.strength)
            if not cells.unknown.any() and np.isin(answer[~np.isnan(answer)], (0, 1)).all():
                others = table.columns([c for c in range(table.width) if c != column])
                names = others.names(_name_candidates(others)[0])
                table.log.drop("row", names[answer != 1], f"not marked in {table.title(column)}")
                return others.rows(answer == 1)
    return table


def _name_candidates(table: Table) -> list[int]:
    values, _ = table.numbers(range(table.width), np.float32)
    numeric = np.isfinite(values).sum(axis=1) > len(table) / 2
    named = table.find("regulator")
    if named is None and numeric.sum() >= max(3, 0.6 * table.width):
        raise table.log.error("This is a table of numbers, where a list of genes was expected.")
    if named is None or "gene" in table.file.columns:
        named = table.find("gene")
    if named is not None and table.file.columns:
        return [named]
    targets = matching(table, COLUMN_ROLES["target"][:2])
    text = [column for column in np.flatnonzero(~numeric).tolist() if column not in targets]
    if named is not None and table.find("target", [named]) is not None:
        return [named, *(column for column in text if column != named)]
    if table.header is None and text[:1] == [0]:
        return [0] if table.width > 2 else text
    return list(dict.fromkeys(([] if named is None else [named]) + text + [0]))


def best_column(columns: list[list[str]], known: set[str]) -> int:
    """The first column, unless another holds over twice as many of the known keys."""
    if len(columns) == 1:
        return 0
    hits = [len(known.intersection(map(gene_key, names))) for names in columns]
    return hits.index(max(hits)) if max(hits) > 2 * hits[0] else 0
