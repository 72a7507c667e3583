"""Finds the genes, the samples and the values in a table."""

import re
from dataclasses import replace

import numpy as np

from grncore.model import name_some
from grncore.model.arrays import Array
from grncore.read.expression.clues import Clues
from grncore.read.expression.columns import name_column, sample_columns, word_columns
from grncore.read.expression.measurements import Measurements
from grncore.read.expression.misfits import is_total
from grncore.read.expression.orientation import genes_are_rows, judged_part
from grncore.read.expression.preamble import KnownShape, design_above, rows_above
from grncore.read.metadata import first_row_as_header, typed_frame
from grncore.read.table import Table
from grncore.read.vocabulary import is_sample_fact, names_genes

_SAYS_GENE = re.compile(r"\b(genes?|ids?|symbols?|names?)\b", re.IGNORECASE)


def from_table(table: Table, clues: Clues, shape: KnownShape | None = None) -> Measurements:
    if table.header is None and table.file.header is None and _starts_with_numbers(table, clues):
        table = first_row_as_header(table)
    table.require_full_rows()
    values, is_text = table.numbers(range(table.width), np.float32)
    words = word_columns(table, values, is_text) | set(range(1 + shape.gene_columns if shape else 0))
    unnamed = {0} if table.header is not None and not table.header[0] else set()
    if not set(range(table.width)) - words - unnamed:
        raise table.log.error("It holds no numbers, where expression was expected.")
    naming = name_column(table, values, words, clues)
    names = None if naming is None else np.asarray(table.names(naming)).tolist()
    numeric = [c for c in range(table.width) if c != naming and c not in words and c not in unnamed]
    titles = table.header and [table.header[column] for column in numeric]
    corner = table.keys[naming] if names and naming is not None and not is_sample_fact(names[0]) else ""
    part = judged_part(_side_by_side(values, numeric)).T
    if not shape and not genes_are_rows(table.file, table.log, names, titles, corner, part, clues):
        facts = [c for c in numeric if is_sample_fact(table.title(c)) or _is_chosen(table, c)]
        columns = sorted(set(numeric) - set(facts))
        return _with_samples_in_rows(table, names, columns, sorted({*facts, *words} - {naming}), values, is_text)

    assert names is not None
    columns = numeric if shape else sample_columns(table, numeric, values, is_text, clues)
    if not columns:
        raise table.log.error("None of its columns is a sample.", option="keep_samples")
    described = [c for c, key in enumerate(table.keys) if key and c != naming and c not in {*columns}]
    if worded := [table.title(column) for column in described if column in words]:
        table.log.note(f"Taken as annotation, not as expression: {name_some(worded, 8)}.")
    above = shape.sample_rows if shape else rows_above(table, names, columns)
    design = design_above(table, names, columns, above)
    samples = table.header and [table.title(column) for column in columns]
    if design and len(set(samples or ())) < len(columns) and (own := design.find("sample")) is not None:
        samples = list(design.names(own))
    kept = np.arange(len(table)) >= above
    others = [column for column in described if names_genes(table.keys[column])]
    kept &= ~_nameless(table, names, others[:1], kept)
    return Measurements(
        table.file,
        [name for name, is_kept in zip(names, kept, strict=True) if is_kept],
        samples,
        _measured(table, columns, kept, values, is_text).T,
        design,
        gene_table=typed_frame(table.rows(kept), described),
        one_sample=len(columns) == 1,
        gene_title=(table.header and table.header[naming or 0]) or "id",
    )


def _with_samples_in_rows(
    table: Table,
    names: list[str] | None,
    columns: list[int],
    facts: list[int],
    values: Array,
    is_text: Array,
) -> Measurements:
    kept = np.ones(len(table), bool)
    if names is not None:
        kept = ~_nameless(table, names, [], kept)
        if re.search("(?i)total|sum", names[-1]) and is_total(values[columns, -1], values[columns, :-1].T):
            kept &= ~table.log.set_aside("sample", names, np.arange(len(names)) == len(names) - 1, "of totals")
        names = [name for name, is_kept in zip(names, kept, strict=True) if is_kept]
    if facts:
        titles = name_some(map(table.title, facts), 8)
        table.log.note(f"Taken as facts about the samples, not as expression: {titles}.")
    genes = [table.title(column) for column in columns]
    design = table.rows(kept).columns(facts) if facts else None
    return Measurements(table.file, genes, names, _measured(table, columns, kept, values, is_text), design)


def _is_chosen(table: Table, column: int) -> bool:
    return table.title(column) in table.file.columns.values()


def _nameless(table: Table, names: list[str], others: list[int], among: Array) -> Array:
    """The rows to leave out, as neither `names` nor the other columns name them."""
    marked = among & (np.array(names, object) == "")
    if not marked.any():
        return marked
    for column in others:
        marked &= table.names(column) == ""
    lines = [f"row {line}" for line in table.lines]
    for row in np.flatnonzero(marked).tolist():
        names[row] = lines[row]  # so that the user can ask for it
    return table.log.set_aside("row", lines, marked, "with no name", len(table))


def _measured(table: Table, columns: list[int], kept: Array, values: Array, is_text: Array) -> Array:
    """Columns × the kept rows, all of which must be numbers or missing."""
    if not (kept.any() and columns):
        raise table.log.error("None of its rows has a name and numbers.")
    for column in np.intersect1d(np.flatnonzero(is_text.any(axis=1)), columns).tolist():
        if (text := is_text[column] & kept).any():
            raise table.not_a_number(column, text)
    values = _side_by_side(values, columns)
    return values if kept.all() else values[:, kept]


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
