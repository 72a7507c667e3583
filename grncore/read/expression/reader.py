"""Sends each expression file to the reader of its format."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from grncore.model import Contrasts, name_some
from grncore.model.limits import MAX_SAMPLES, check_expression_size
from grncore.read import formats
from grncore.read.expression.annotated import from_anndata
from grncore.read.expression.bundles import unbundle
from grncore.read.expression.clues import Clues
from grncore.read.expression.gene_names import with_gene_names
from grncore.read.expression.hdf5 import from_hdf5
from grncore.read.expression.in_memory import from_frame, is_matrix, note_odd_samples
from grncore.read.expression.long_table import from_long_table, long_columns
from grncore.read.expression.matrix_market import from_matrix_market, group_10x
from grncore.read.expression.matrix_table import from_table
from grncore.read.expression.measurements import Measurements
from grncore.read.expression.preamble import KnownShape, gct_shape, geo_sample_table
from grncore.read.expression.quantifiers import from_quantifier
from grncore.read.expression.r_experiments import as_experiment, from_experiment
from grncore.read.expression.results import from_results
from grncore.read.expression.zarr_store import from_zarr, is_zarr
from grncore.read.frames import frame_table
from grncore.read.kinds import FileKind, misplaced, table_kind
from grncore.read.layout import Row
from grncore.read.log import Log
from grncore.read.metadata import typed_frame
from grncore.read.names import note_dates
from grncore.read.r_objects import r_frames, r_objects
from grncore.read.source import File
from grncore.read.table import Table
from grncore.read.table_reader import read_table
from grncore.read.unpack import unpacked_bytes
from grncore.read.vocabulary import label_key, names_genes
from grncore.read.workbook import sheet_texts

Found = Measurements | Contrasts


def read_expression(files: Sequence[File], log: Log, clues: Clues) -> list[Found]:
    """What each file holds. A folder or an archive stands for the files in it."""
    members = [member for file in files for member in unbundle(file, log.about(file.name))]
    groups = group_10x(members, log)
    clues = replace(clues, several_files=len(groups) > 1)
    parts: list[Found] = []
    for file, *name_files in groups:
        own_log = log.about(file.name)
        for found in _read_file(file, name_files, own_log, clues):
            if isinstance(found, Measurements):
                found = with_gene_names(found, own_log, clues)
                if not (file.is_stored or found.single_cell):
                    note_odd_samples(found.samples or [], own_log)
            if not parts:
                note_dates(found.genes, own_log)
                if clues.several_files:
                    clues.add_genes(list(found.genes))
            parts.append(found)
    return parts


def _read_file(file: File, name_files: list[File], log: Log, clues: Clues) -> list[Found]:
    source = file.source
    if hasattr(source, "obs_names"):
        return [from_anndata(source, file, log)]
    if isinstance(source, pd.DataFrame):
        if is_matrix(source) and not file.skip_columns and not file.columns:
            return [from_frame(source, file, log, clues)]
        return [_from_table(read_table(file, log), clues)]
    if not file.is_stored and hasattr(source, "shape"):
        raise log.error("An array names no genes. Give them to grncore.load as gene_names.")
    if is_zarr(file, log):
        return [from_zarr(file, log)]
    start = unpacked_bytes(file, log, first=formats.START_BYTES)
    found = formats.format_of(start, log)
    if found.holds not in (None, "matrix"):
        raise misplaced(FileKind(found.holds), "expression", log)
    if found is formats.HDF5:
        return [from_hdf5(file, log)]
    if found is formats.MATRIX_MARKET:
        return [from_matrix_market(file, name_files, log)]
    if found is formats.WORKBOOK:
        return _read_workbook(file, log, clues)
    if found is formats.R_DATA:
        return _read_r(file, log, clues)
    shape = gct_shape(start)
    if shape and file.header is None:
        file = replace(file, header=3)
    parts = [_from_table(read_table(file, log, None, _refuse_too_many_samples), clues, shape)]
    pa.default_memory_pool().release_unused()  # the cells as text took more than the matrix
    return parts


def _from_table(table: Table, clues: Clues, shape: KnownShape | None = None) -> Found:
    if (columns := long_columns(table)) and (long := from_long_table(table, *columns)):
        return long
    if found := from_results(table, clues) or from_quantifier(table, clues):
        return found
    kind = table_kind(table)
    if kind.role != "expression" and kind.certain and not (table.file.columns or shape):
        raise misplaced(kind, "expression", table.log)
    matrix = from_table(table, clues, shape)
    shared = len(set(matrix.samples or ()).intersection(matrix.genes))
    is_square = 2 * shared > min(matrix.values.shape)
    are_edges = kind.kind == "edges" and (is_square or matrix.one_sample)
    are_sets = kind.kind == "gene sets" and np.isnan(matrix.values).all()  # "na" describes each set
    if are_edges or are_sets:
        raise misplaced(kind, "expression", table.log)
    return replace(matrix, sample_table=geo_sample_table(table, matrix.samples or []))


def _refuse_too_many_samples(file: File, rows: list[Row]) -> None:
    """A header rule that chooses no header, but refuses too wide a table by its first rows."""
    is_too_wide = rows[-1].span > MAX_SAMPLES + 100  # with room for annotation
    if (
        is_too_wide
        and names_genes(key := label_key(rows[0].cells[0]))
        and key not in ("id", "name")
    ):
        with Log(file.name).blaming():
            check_expression_size(1, rows[-1].span - 1)


def _read_workbook(file: File, log: Log, clues: Clues) -> list[Found]:
    sheets = sheet_texts(unpacked_bytes(file, log), file, log)
    tables = []
    for name, text in sheets.items():
        if len(sheets) == 1 or text.count(b"\n") > 1:
            own = replace(
                file, sheet=name if len(sheets) > 1 else None, delimiter="tab", skip_columns=()
            )
            tables.append(read_table(own, replace(log, notices=[]), text))
    return _read_among(tables, f"sheets {name_some(sheets, 10)}", file, log, clues)


def _read_r(file: File, log: Log, clues: Clues) -> list[Found]:
    objects = r_objects(unpacked_bytes(file, log), file, log)
    among = f"objects {name_some(objects, 10)}"
    for name, value in objects.items():
        if experiment := as_experiment(value):
            if len(objects) > 1:
                _note_choice([name], among, log)
            return [from_experiment(experiment, file, log)]
    frames = r_frames(objects, log)
    tables = [
        frame_table(frame, replace(file, sheet=name if len(frames) > 1 else None), log)
        for name, frame in frames.items()
    ]
    return _read_among(tables, among, file, log, clues)


def _read_among(tables: list[Table], among: str, file: File, log: Log, clues: Clues) -> list[Found]:
    """Of a file's tables, the first that holds expression, or else all with a test's results."""
    chosen = tables
    if len(tables) != 1 or tables[0].file.sheet:
        kinds = {table: table_kind(table).kind for table in tables}
        chosen = [table for table in tables if kinds[table] == "results"]
        longest = max(map(len, chosen), default=0)
        chosen = [t for t in tables if kinds[t] == "matrix" and 2 * len(t) > longest][:1] or chosen
        if not chosen:
            raise log.error(f"None of its {among} holds expression.", option="sheet")
        if len(chosen) == 1 or len(chosen) < len(tables):
            _note_choice([str(table.file.sheet) for table in chosen], among, log)
    parts = []
    for table in chosen:
        if table.log is not log:
            log.notices.extend(table.log.notices)
        found = _from_table(replace(table, log=log).without(file.skip_columns), clues)
        others = [other for other in tables if other is not table]
        parts.append(
            _with_sample_table(found, others, log) if isinstance(found, Measurements) else found
        )
    return parts


def _note_choice(names: list[str], among: str, log: Log) -> None:
    advice = "The reading option sheet picks another."
    log.note(f"Read {name_some(names, 10)} of the {among}. {advice}", warning=True)


def _with_sample_table(found: Measurements, tables: list[Table], log: Log) -> Measurements:
    """Another table of the file describes the samples, if its first column names just those."""
    for table in tables:
        if table.header and len(table) == len(found.samples or ()):
            names = pd.Index(list(table.names(0)))
            if names.is_unique and set(names) == set(found.samples or ()):
                log.note(f"Read {table.file.sheet} as its sample table.")
                facts = typed_frame(table, range(1, table.width)).set_axis(names).loc[found.samples]
                return replace(found, sample_table=facts.reset_index(drop=True))
    return found
