"""Sends each expression file to the reader of its format."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd
import pyarrow as pa

from grncore.model import Contrasts, name_some
from grncore.read.expression.annotated import from_anndata
from grncore.read.expression.bundles import unbundle
from grncore.read.expression.clues import Clues
from grncore.read.expression.hdf5 import HDF5_MAGIC, from_hdf5, hdf5_path
from grncore.read.expression.long_table import from_long_table
from grncore.read.expression.matrix_market import MATRIX_MARKET_MAGIC, from_matrix_market, group_10x
from grncore.read.expression.matrix_table import from_frame, from_table, is_plain_matrix
from grncore.read.expression.measurements import Measurements, NotExpressionError
from grncore.read.expression.orientation import RefuseTooManySamples
from grncore.read.expression.preamble import gct_shape, geo_sample_table
from grncore.read.expression.quantifiers import from_quantifier
from grncore.read.expression.results import from_results
from grncore.read.formats import WORKBOOK, format_of
from grncore.read.log import Log
from grncore.read.names import note_dates
from grncore.read.source import File
from grncore.read.table_reader import read_table
from grncore.read.unpack import unpacked_bytes
from grncore.read.workbook import sheet_texts

Found = Measurements | Contrasts


def read_expression(files: Sequence[File], log: Log, clues: Clues) -> list[Found]:
    """What each file holds. A folder or an archive stands for the files in it."""
    members = [member for file in files for member in unbundle(file, log.about(file.name))]
    groups = group_10x(members, log)
    clues = replace(clues, several_files=len(groups) > 1)
    found: list[Found] = []
    for file, *name_files in groups:
        own_log = log.about(file.name)
        if name_files:
            found.append(from_matrix_market(file, name_files, own_log, clues))
        else:
            found.append(_read_file(file, own_log, clues))
        if isinstance(last := found[-1], Measurements):
            found[-1] = replace(last, genes=clues.plain_names(last.genes))
        if len(found) == 1:
            note_dates(found[0].genes, own_log)
            if clues.several_files:
                clues.add_genes(list(found[0].genes))
    return found


def _read_file(file: File, log: Log, clues: Clues) -> Found:
    source = file.source
    if hasattr(source, "obs_names"):
        return from_anndata(source, file, log, clues)
    if isinstance(source, pd.DataFrame):
        plain = is_plain_matrix(source) and not file.skip_columns and not file.columns
        return from_frame(source, file, log, clues) if plain else _read_table(file, log, clues)
    if path := hdf5_path(file):
        return from_hdf5(path, file, log, clues)
    data = unpacked_bytes(file, log)
    if data.startswith(HDF5_MAGIC):
        return from_hdf5(data, file, log, clues)
    if data.startswith(MATRIX_MARKET_MAGIC):
        return from_matrix_market(file, [], log, clues)
    if format_of(data, log) is WORKBOOK and file.sheet is None:
        return _read_workbook(data, file, log, clues)
    return _read_table(file, log, clues, data)


def _read_table(file: File, log: Log, clues: Clues, data: bytes | None = None) -> Found:
    gct = gct_shape(data or b"")
    if gct and file.header is None:
        file = replace(file, header=gct.header_row, orientation=file.orientation or "rows")
    table = read_table(file, log, data, RefuseTooManySamples(clues))
    found = (
        from_long_table(table, clues)
        or from_results(table, clues)
        or from_quantifier(table, clues)
        or from_table(table, clues, gct)
    )
    if isinstance(found, Measurements) and found.samples and found.sample_table is None:
        found = replace(found, sample_table=geo_sample_table(table, found.samples))
    del table
    pa.default_memory_pool().release_unused()  # the cells as text took more than the matrix
    return found


def _read_workbook(data: bytes, file: File, log: Log, clues: Clues) -> Found:
    """The largest sheet that holds expression, or else the largest with a table of results."""
    sheets = sheet_texts(data, file, log)
    readable: list[tuple[Found, Log, str]] = []
    refusals = []
    for name, text in sheets.items():
        trial = Log(log.name)
        try:
            found = _read_table(replace(file, sheet=name, delimiter="tab"), trial, clues, text)
        except NotExpressionError as refusal:
            refusals.append(refusal)
            continue
        readable.append((found, trial, name))
        if isinstance(found, Measurements):
            break
    if not readable and len(sheets) == 1:
        raise refusals[0]
    if not readable:
        names = name_some(sheets, 10)
        raise log.error(f"None of its sheets holds expression: {names}.", option="sheet")
    found, trial, name = max(readable, key=lambda entry: isinstance(entry[0], Measurements))
    if len(sheets) > 1:
        log.note(
            f"Read {name}, the largest with expression of the sheets {name_some(sheets, 10)}. "
            "The reading option sheet picks another.",
            warning=True,
        )
    log.notices.extend(trial.notices)
    return found
