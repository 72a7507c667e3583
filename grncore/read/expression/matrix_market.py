"""A Matrix Market file with its two files of names, as 10x's Cell Ranger writes them."""

import io
import re
from dataclasses import replace
from os.path import commonprefix

import pandas as pd

from grncore.read.expression.annotated import from_cells
from grncore.read.expression.measurements import Measurements
from grncore.read.log import Log
from grncore.read.metadata import typed_frame
from grncore.read.source import File
from grncore.read.table import Table
from grncore.read.table_reader import read_table
from grncore.read.unpack import check_bytes, refusing_damage, unpacked_bytes

# The last word of a name decides, so that gene_matrix_barcodes.tsv holds the cells.
_PART = re.compile(
    r".*(?:(?P<matrix>\.mtx)|(?P<cells>(?:barcode|cell)[^/]*\.(?:tsv|txt|csv)|\.mtx_cols)"
    r"|(?P<genes>(?:feature|gene)[^/]*\.(?:tsv|txt|csv)|\.mtx_rows))(?:\.gz)?",
    re.IGNORECASE,
)


def part_of_10x(path: str) -> str | None:
    """Whether a file of this name holds the "matrix", the "cells" or the "genes"."""
    match = _PART.fullmatch(path)
    return match.lastgroup if match else None


def group_10x(files: list[File], log: Log) -> list[list[File]]:
    """Each file alone, but a matrix with the genes and the cells whose paths are most like its."""
    parts = [part_of_10x(file.name) for file in files]
    if "matrix" not in parts:
        return [[file] for file in files]
    groups = []
    for file, part in zip(files, parts, strict=True):
        if part in (None, "matrix"):
            groups.append([file])
        for wanted in ("genes", "cells") if part == "matrix" else ():
            if found := [other for other, kind in zip(files, parts, strict=True) if kind == wanted]:
                groups[-1].append(max(found, key=lambda other: _likeness(groups[-1][0], other)))
    used = {id(file) for group in groups for file in group}
    log.drop("file", (file.name for file in files if id(file) not in used), "beside the matrix")
    return groups


def _likeness(one: File, other: File) -> int:
    return len(commonprefix([one.path, other.path]))  # noqa: RUF071


def from_matrix_market(file: File, name_files: list[File], log: Log) -> Measurements:
    from scipy.io import mminfo, mmread

    if len(name_files) < 2:
        raise log.error(
            "A Matrix Market file names no genes and no cells. Give it together with its "
            "features.tsv (or genes.tsv) and barcodes.tsv, or give their folder."
        )
    data = unpacked_bytes(file, log)
    with refusing_damage(log, "Matrix Market file"):
        rows, columns, entries, *_ = mminfo(io.BytesIO(data))
        check_bytes(2 * entries, log)
        genes, cells = (_names(other, (rows, columns), log) for other in name_files)
        var, obs = _features(genes), _under_first(cells, range(cells.width))
        turned = (len(var), len(obs)) != (rows, columns)

        def read() -> object:
            matrix = mmread(io.BytesIO(data))
            return matrix if turned else matrix.T

        return from_cells(read, var, obs, {}, replace(file, orientation=None), log, is_sparse=True)


def _names(file: File, sizes: tuple[int, int], log: Log) -> Table:
    """The matrix's size tells whether a file of names has a header."""
    own = File(file.source, header=0, delimiter="comma" if file.extension == "csv" else "tab")
    table = read_table(own, log.about(file.name))
    if len(table) not in sizes and len(table) - 1 in sizes:
        table = read_table(replace(own, header=1), table.log)
    if len(table) not in sizes:
        raise table.log.error(
            f"It has {len(table):,} names, but {log.name} is {sizes[0]:,} × {sizes[1]:,}. "
            "They do not belong together."
        )
    return table


def _features(table: Table) -> pd.DataFrame:
    """Cell Ranger's columns are an id, a symbol and a kind. Genes go by their symbols."""
    if table.header is not None or table.width == 1:
        return _under_first(table, range(table.width))
    table = table.columns(range(min(table.width, 3)))
    named = replace(table, header=["id", "symbol", "feature_type"][: table.width])
    return _under_first(named, [1, 0, 2][: table.width])


def _under_first(table: Table, columns: range | list[int]) -> pd.DataFrame:
    first, *others = columns
    names = pd.Index(list(table.names(first)), name=(table.header and table.header[first]) or None)
    return typed_frame(table, others).set_axis(names)
