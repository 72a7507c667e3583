"""What a matrix says about its samples above its genes, as GCT and GEO's series matrix do."""

import csv
import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from grncore.model import name_some
from grncore.read.metadata import typed_column
from grncore.read.names import clean_name, number_repeats
from grncore.read.table import Table, arrow_table
from grncore.read.vocabulary import has_role, is_sample_fact, is_word

_GCT = re.compile(rb'[^\w#]*#1\.[23]\W*\n"?\d+[^\w\n]+\d+(?:[^\w\n]+(\d+)[^\w\n]+(\d+))?')
_GEO_ROW = re.compile(
    r'"?!Sample_(title|geo_accession|(source_name|organism|characteristics)_ch\d)'
)
_TIME = re.compile(r"-?\d+(\.\d+)? ?(min|h|hr|d)?")
_MOST_ROWS = 50


class KnownShape(NamedTuple):
    """Genes are in rows. So many columns after their ids describe them, and rows the samples."""

    gene_columns: int
    sample_rows: int


def gct_shape(data: bytes) -> KnownShape | None:
    match = _GCT.match(data, 0, 1 << 20)
    return KnownShape(int(match[1] or 1), int(match[2] or 0)) if match else None


def rows_above(table: Table, names: list[str], columns: list[int]) -> int:
    """How many rows at the top describe the samples, as their names or their words show."""
    top = replace(table, body=table.body.slice(0, _MOST_ROWS))
    _, is_text = top.numbers(columns[:_MOST_ROWS])
    count = 0
    for row, label in enumerate(_labels(top, names, columns)[:-1]):
        cells = (top.text(columns[at])[row].as_py() for at in np.flatnonzero(is_text[:, row]))
        if is_sample_fact(label) or 2 * sum(map(is_word, cells)) > len(is_text):
            count = row + 1
        elif names[row]:
            break
    return count


def _labels(top: Table, names: list[str], columns: list[int]) -> list[str]:
    """A row may have its name next to its first sample, in place of where genes have theirs."""
    beside = top.names(max(columns[0] - 1, 0))
    return [name or other for name, other in zip(names, beside, strict=False)]


def design_above(table: Table, names: list[str], columns: list[int], count: int) -> Table | None:
    """The first rows on their side, a column for each. The header is one, if it holds times."""
    top = replace(table, body=table.body.slice(0, count))
    labels = [label or "label" for label in _labels(top, names, columns)]
    rows = list(zip(*(top.text(column).to_pylist() for column in columns if count), strict=True))
    if has_role(table.keys[0], "time"):
        titles = tuple(map(table.title, columns))
        if all(map(_TIME.fullmatch, titles)):
            labels, rows = [table.title(0), *labels], [titles, *rows]
    if not rows:
        return None
    table.log.note(f"Taken as facts about the samples: {name_some(labels, 8)}.")
    body = arrow_table([pa.array(row, pa.string()) for row in rows])
    return replace(table, header=labels, body=body, lines=np.array(columns) + 1)


def geo_sample_table(table: Table, samples: list[str]) -> pd.DataFrame | None:
    """Titles, sources and characteristics. One line may hold a different key for each sample."""
    lines = [line for line in table.comments if _GEO_ROW.match(line)]
    columns = defaultdict[str, dict[int, str]](dict)
    for label, *cells in csv.reader(lines, delimiter=table.delimiter):
        field = label.removeprefix("!Sample_").removesuffix("_ch1")
        for sample, cell in enumerate(map(clean_name, cells)):
            key, colon, value = cell.partition(":")
            if field.startswith("characteristics") and colon:
                columns[key.strip() + field.removeprefix("characteristics")][sample] = value.strip()
            elif cell:
                columns[field][sample] = cell
    if not (accessions := columns.pop("geo_accession", None)):
        return None
    place = dict(zip(number_repeats(accessions.values()), accessions, strict=True))
    rows = [place.get(name, -1) for name in samples]
    return pd.DataFrame(
        {
            name: typed_column([cells.get(row, "") for row in rows])
            for name, cells in columns.items()
        }
    )
