"""Finds the genes, the samples and the values in a table."""

import re
from itertools import compress
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from grncore.model import name_some
from grncore.model.arrays import Array
from grncore.read.expression.clues import Clues
from grncore.read.expression.columns import name_column, sample_columns
from grncore.read.expression.gene_names import SUMMARY_ROW
from grncore.read.expression.measurements import Measurements
from grncore.read.expression.misfits import summarises
from grncore.read.expression.orientation import genes_are_rows, judged_part
from grncore.read.expression.preamble import KnownShape, design_above, rows_above
from grncore.read.metadata import first_row_as_header, typed_frame
from grncore.read.table import Table
from grncore.read.vocabulary import is_sample_fact, names_genes

_SAYS_GENE = re.compile(r"\b(genes?|ids?|symbols?|names?)\b", re.IGNORECASE)


class _Cells(NamedTuple):
    """A table's columns × rows as numbers, which cells hold text, and what each column is."""

    values: Array
    is_text: Array
    naming: int | None
    words: list[int]
    numeric: list[int]


def from_table(table: Table, clues: Clues, shape: KnownShape | None = None) -> Measurements:
    if table.header is None and table.file.header is None and _starts_with_numbers(table, clues):
        table = first_row_as_header(table)
    table.require_full_rows()
    values, is_text = table.numbers(range(table.width), np.float32)
    words = table.word_columns(values, is_text)
    words.update(range(1 + shape.gene_columns) if shape else ())
    has_row_names = table.header is not None and not table.header[0]
    numeric = [column for column in range(has_row_names, table.width) if column not in words]
    if not numeric:
        raise table.log.error("It holds no numbers, where expression was expected.")
    naming = name_column(table, values, words, clues)
    numeric = [column for column in numeric if column != naming]
    cells = _Cells(values, is_text, naming, sorted(words - {naming}), numeric)
    names, corner = None, ""
    if naming is not None:
        names = np.asarray(table.names(naming)).tolist()
        corner = "" if is_sample_fact(names[0]) else table.keys[naming]
    titles = table.header and [table.header[column] for column in numeric]
    part = judged_part(_side_by_side(values, numeric)).T
    if shape or genes_are_rows(table.file, table.log, names, titles, corner, part, clues):
        return _with_genes_in_rows(table, cells, names or [], clues, shape)
    return _with_genes_in_columns(table, cells, names)


def _with_genes_in_rows(
    table: Table, cells: _Cells, names: list[str], clues: Clues, shape: KnownShape | None
) -> Measurements:
    columns = cells.numeric
    if shape is None:
        columns = sample_columns(table, columns, cells.values, cells.is_text, clues)
    if not columns:
        raise table.log.error("None of its columns is a sample.", option="keep_samples")
    if cells.words:
        titles = name_some(map(table.title, cells.words), 8)
        table.log.note(f"Taken as annotation, not as expression: {titles}.")
    above = shape.sample_rows if shape else rows_above(table, names, columns)
    design = design_above(table, names, columns, above)
    samples = table.header and [table.title(column) for column in columns]
    own_names = design.find("sample") if design else None
    if design and own_names is not None and len(set(samples or ())) < len(columns):
        samples = list(design.names(own_names))
    others = [column for column in cells.words if names_genes(table.keys[column])]
    kept = _named_rows(table, names, others[:1], np.arange(len(table)) >= above)
    described = sorted({*cells.words, *cells.numeric} - set(columns))
    return Measurements(
        table.file,
        list(compress(names, kept)),
        samples,
        _measured(table, cells, columns, kept).T,
        design,
        gene_table=typed_frame(table.rows(kept), described),
        one_sample=len(columns) == 1,
        gene_title=(table.header and table.header[cells.naming or 0]) or "id",
    )


def _with_genes_in_columns(table: Table, cells: _Cells, names: list[str] | None) -> Measurements:
    chosen = table.file.columns.values()
    columns = [
        c for c in cells.numeric if not (is_sample_fact(table.title(c)) or table.title(c) in chosen)
    ]
    kept = np.ones(len(table), bool)
    if names is not None:
        kept = _named_rows(table, names, [], kept)
        is_last = np.arange(len(table)) == len(table) - 1
        if SUMMARY_ROW.fullmatch(names[-1]):
            *samples, last = cells.values[columns].T
            is_sum = is_last & summarises(last, np.array(samples))
            kept &= ~table.log.set_aside("sample", names, is_sum, "of totals")
        names = list(compress(names, kept))
    design = None
    if facts := sorted({*cells.words, *cells.numeric} - set(columns)):
        design, titles = table.rows(kept).columns(facts), name_some(map(table.title, facts), 8)
        table.log.note(f"Taken as facts about the samples, not as expression: {titles}.")
    genes = [table.title(column) for column in columns]
    return Measurements(table.file, genes, names, _measured(table, cells, columns, kept), design)


def _named_rows(table: Table, names: list[str], others: list[int], among: Array) -> Array:
    """Those rows that `names` or the other columns name. Any other is named by its number."""
    nameless = among & (np.array(names, object) == "")
    for column in others if nameless.any() else ():
        nameless &= table.names(column) == ""
    for row in np.flatnonzero(nameless).tolist():
        names[row] = f"row {table.lines[row]}"
    return among & ~table.log.set_aside("row", names, nameless, "with no name", len(table))


def _measured(table: Table, cells: _Cells, columns: list[int], kept: Array) -> Array:
    """Columns × the kept rows, all of which must be numbers or missing."""
    if not (kept.any() and columns):
        raise table.log.error("None of its rows has a name and numbers.")
    for column in np.intersect1d(np.flatnonzero(cells.is_text.any(axis=1)), columns).tolist():
        if (text := cells.is_text[column] & kept).any():
            raise table.not_a_number(column, text)
    values = _side_by_side(cells.values, columns)
    if table.file.decimal is None and table.file.is_stored:
        _refuse_grouping_points(table, columns, values)
    return values if kept.all() else values[:, kept]


def _refuse_grouping_points(table: Table, columns: list[int], values: Array) -> None:
    """Among whole numbers that reach hundreds and never 1000, 1.436 may be over a thousand."""
    part = judged_part(values)
    if not 200 < np.nanmax(part, initial=0) < 1000 or (part[part % 1 > 0] < 1).any():
        return
    for column, own in zip(columns[:20], values, strict=False):
        cells = table.text(column)
        with_point = np.asarray(pc.match_substring(cells, "."))
        grouped = np.asarray(pc.match_substring_regex(cells, r"^[1-9]\d{0,2}\.\d{3}$"))
        if grouped.any() and (grouped == with_point).all() and (own[~grouped] > 200).any():
            raise table.not_a_number(column, grouped, "clear beside whole numbers")


def _side_by_side(values: Array, columns: list[int]) -> Array:
    """Without a copy, where the columns are next to one another."""
    if columns and columns[-1] - columns[0] < len(columns):
        return values[columns[0] : columns[-1] + 1]
    return values[columns]


def _starts_with_numbers(table: Table, clues: Clues) -> bool:
    """Whether a first row of whole numbers names the samples, though it reads like counts."""
    if len(table) < 2 or table.width < 4:
        return False
    corner, *cells = (str(table.body.column(c)[0]).strip() for c in range(min(table.width, 60)))
    if not all(map(str.isdecimal, cells)) or len(set(cells)) < len(cells) or corner.isdecimal():
        return False
    steps = np.diff([float(cell) for cell in cells])
    in_order = (steps == 1).all() or (len(cells) > 7 and (steps > 0).all())
    titled = _SAYS_GENE.search(corner.replace("_", " ")) and " " in corner
    return bool(in_order or titled or clues.are_mostly_samples(cells))
