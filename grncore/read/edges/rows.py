"""Files in which a row is a regulator and any number of targets: GMT, SIF, .adj, typed lines."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from grncore.model.arrays import Array
from grncore.read.edges.ends import KnownGenes, sample_rows
from grncore.read.edges.values import read_cells
from grncore.read.edges.words import sign_of
from grncore.read.questions import question
from grncore.read.source import Pasted
from grncore.read.table import Table, arrow_table, has_fractions
from grncore.read.vocabulary import COLUMN_ROLES, MISSING, SIGN_WORDS, UNDIRECTED_WORDS, label_key

ROW_FORMATS = ("gmt", "adj", "sif")
_COLUMNS_JUDGED = 6
_NUMBERED_TARGET = r"(target(gene)?|gene|tg)\d+"


def has_target_rows(table: Table, known: KnownGenes) -> bool:
    """Whether targets, and not facts about one edge, fill the cells after the second."""
    if table.header is not None or table.width < 3 or table.file.columns:
        return False
    if table.file.extension in ROW_FORMATS or isinstance(table.file.source, Pasted):
        return True
    if heads_targets(first_row(table)):
        return True
    sample = sample_rows(table)
    later = range(1, min(table.width, _COLUMNS_JUDGED))
    cells = [read_cells(sample, column) for column in later]
    if table.width == 3 and (cells[1].number <= 1).mean() > 0.5:
        return False
    named = [column.unknown.mean() > 0.5 for column in cells]
    valued = [(~np.isnan(column.number) | ~np.isnan(column.sign)).mean() > 0.5 for column in cells]
    is_sif = valued[0] and named[1] and not (cells[0].number > 1).all()
    if table.width > 3 and table.short_line is None and known.share(sample, 2):
        is_sif = is_sif and known.share(sample, 3) > 0  # or else the rest describes one edge
    is_adj = named[:4] == [True, False, True, False]
    if is_sif or (is_adj and has_fractions(cells[1].number) and has_fractions(cells[3].number)):
        return True
    if not known.has_genes():
        return table.short_line is not None and bool(cells[-1].unknown.any())
    shares = known.gene_columns(sample, (0, *later))
    first = shares.pop(0, 0)
    with_genes = sum(share >= max(0.1, max(shares.values()) / 2) for share in shares.values())
    return with_genes > (1 if first else 2)  # else two columns of genes are the two ends


def heads_targets(cells: list[str]) -> bool:
    """Whether this is a header such as "TF, targets" or "TF, target1, target2"."""
    first, *others = [label_key(cell) for cell in cells if cell] or [""]
    pattern = _NUMBERED_TARGET if len(others) > 1 else "|".join(COLUMN_ROLES["target"])
    fits = all(re.fullmatch(pattern, key) for key in others)
    return bool(others) and fits and re.fullmatch(COLUMN_ROLES["regulator"][0], first) is not None


def first_row(table: Table) -> list[str]:
    return [table.text(c)[0].as_py() for c in range(min(table.width, _COLUMNS_JUDGED))]


def _has_a_column_each(table: Table, known: KnownGenes) -> bool:
    """Lists of different lengths end in blanks, and those are then all at the foot of a column."""
    file = table.file
    by_rows = file.extension in ROW_FORMATS or isinstance(file.source, Pasted) or table.short_line
    if file.orientation or by_rows:
        return file.orientation == "columns"
    filled = np.array([pc.binary_length(table.text(c)) for c in range(table.width)]) > 0
    across, down = pd.Categorical(first_row(table)), table.names(0)[:_COLUMNS_JUDGED]
    if (filled[:, 1:] > filled[:, :-1]).any() or known.among(list(across)).mean() < 0.7:
        return False
    is_ragged = not filled[0].all() or not filled[1:].any(axis=0).all()
    return is_ragged or _are_listed_across(known, across, down)


@question
def _are_listed_across(known: KnownGenes, across: pd.Categorical, down: pd.Categorical) -> bool:
    return known.listed(across) > max(1, known.listed(down))


def edges_of_rows(table: Table, known: KnownGenes) -> pd.DataFrame:
    """A value before a row's first target is for all of them, a later one for those before it."""
    direction = "row"
    if heads_targets(first_row(table)):
        table = table.rows(np.arange(len(table)) > 0)
    elif _has_a_column_each(table, known):
        direction = "column"
        across = np.array([table.text(c).to_pylist() for c in range(table.width)], object)
        body = arrow_table([pa.array(row, pa.string()) for row in across.T])
        table = replace(table, body=body, lines=np.ones(table.width, int))
    rows, places, cells = _filled_cells(table)
    words = cells.names(0)
    number, strength, sign, _ = read_cells(cells, 0)
    is_gene = known.among(words.categories.tolist())[words.codes]
    is_label = (places == 1) & _has_labels(table, known)
    is_value = ~(np.isnan(number) & np.isnan(strength) & np.isnan(sign))
    is_whole = (number > 1) & (number == np.floor(number))
    ids_are_numbers = (is_gene & is_whole).any() or not np.isnan(table.numbers([0])[0]).all()
    is_target = ~is_value | (is_gene & np.isnan(number)) | (is_whole & ids_are_numbers)
    if table.file.extension in ("gmt", "sif"):
        is_target[:] = True
    is_target &= ~is_label
    folded = words.categories.str.casefold()
    if table.file.extension == "gmt":
        number[:] = strength[:] = sign[:] = np.nan
    else:
        sign[is_label] = np.array([sign_of(word) for word in folded], float)[words.codes[is_label]]
        number[(places == 1) & (number == 0)] = np.nan  # a SIF's 0 is an unknown sign

    def spread(values: Array) -> Array:
        given = pd.Series(np.where(is_target, np.nan, values))
        if given.isna().all():
            return given.to_numpy()[is_target]
        following = given.groupby(rows).bfill()
        leading = (
            given.where(pd.Series(is_target).groupby(rows).cumsum() == 0).groupby(rows).ffill()
        )
        return np.asarray(leading.fillna(following))[is_target]

    signed = np.sign(number) * ((number < 0) & ~is_target).any()
    table.log.note(f"Read each {direction} as a regulator and its targets.")
    return pd.DataFrame(
        {
            "regulator": table.names(0)[rows[is_target]],
            "target": words[is_target],
            "value": spread(np.fmax(np.abs(number), strength)),
            "sign": np.nan_to_num(spread(np.where(np.isnan(sign) & (signed != 0), signed, sign))),
            "undirected": spread(np.where(folded.isin(UNDIRECTED_WORDS)[words.codes], 1, np.nan))
            > 0,
        }
    )


def _filled_cells(table: Table) -> tuple[Array, Array, Table]:
    """Each filled cell after the first column, row by row: its row, its column, and its text."""
    chunks = [chunk for column in range(1, table.width) for chunk in table.text(column).chunks]
    text = pa.chunked_array(chunks, pa.string())
    filled = np.asarray(pc.binary_length(text)).reshape(-1, len(table)) > 0
    rows, columns = np.nonzero(filled.T)
    body = arrow_table([text.take(columns * len(table) + rows)])
    return rows, columns + 1, Table(table.file, table.log, None, body, table.lines[rows])


def _has_labels(table: Table, known: KnownGenes) -> bool:
    """Whether the second column is a SIF's relation or a GMT's description, and no target."""
    if table.file.extension == "sif":
        return True
    if table.file.extension == "adj" or isinstance(table.file.source, Pasted):
        return False
    sample = sample_rows(table)
    if known.has_genes() and (later := known.share(sample, 2)):
        same = np.mean(np.asarray(sample.names(0)) == np.asarray(sample.names(1)))
        return bool(known.share(sample, 1) < later / 4 or same > 0.5)
    cells = [name.casefold() for name in sample.names(1)]
    wordy = [
        cell in MISSING or cell in SIGN_WORDS or " " in cell or "://" in cell for cell in cells
    ]
    return bool(np.mean(wordy) > 0.5) or (len(cells) > 2 and len(set(cells)) == 1)
