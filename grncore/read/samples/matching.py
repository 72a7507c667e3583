"""Finds each sample's row in a sample table."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from grncore.model import name_some
from grncore.model.arrays import Array
from grncore.model.messages import counted
from grncore.read.expression.quantifiers import sample_in_path, without_endings
from grncore.read.matching import Matcher
from grncore.read.metadata import first_row_as_header, transposed
from grncore.read.names import sample_key
from grncore.read.table import Table
from grncore.read.vocabulary import is_label

_MOST_FACTS = 100  # rows of a sample table on its side


def name_key(name: str) -> str:
    """A table may name a sample by its file, as in salmon/wt_1/quant.sf."""
    is_path = "/" in name and "." in name.rpartition("/")[2]
    return sample_key(sample_in_path(name) if is_path else without_endings(name) or name)


def possible_sample_keys(table: Table) -> set[str]:
    """The keys of what may be sample names: not of perturbed genes, times or other known things."""
    named = table.find("sample")
    unknown = [
        c for c, key in enumerate(table.keys[:3]) if key in ("id", "name") or not is_label(key)
    ]
    columns = unknown if named is None else [named]
    return {sample_key(name) for column in columns for name in table.names(column).categories}


def with_samples_in_rows(table: Table, samples: list[str], genes: list[str]) -> Table:
    """The table with a header and a row a sample, as the names of the samples show it to be."""
    keys = set(map(name_key, samples))

    def hits(names: Iterable[str]) -> int:
        return len(keys.intersection(map(name_key, names)))

    first_column = table.names(0).categories
    listed = any(hits(table.names(column).categories) for column in range(table.width))
    if not listed and 2 * first_column.isin(genes).sum() > len(first_column):
        raise table.log.error("It has a row for each gene, where a sample table was expected.")
    headed = first_row_as_header(table) if table.header is None and len(table) > 1 else table
    in_header = hits(headed.header or ())
    is_header = 2 * in_header >= headed.width - 1 or not listed
    if in_header > 1 and is_header and len(headed) <= _MOST_FACTS:
        table.log.note("Its samples are in columns.")
        return transposed(headed)
    if (in_header and listed) or (
        table.header is None and not listed and len(headed) != len(samples)
    ):
        raise table.log.error(
            "A sample table needs a header that names its columns, such as sample, series, time.",
            option="header",
        )
    return headed


def match_rows(
    samples: list[str], described: pd.DataFrame, table: Table, used: dict[str, int], *, named: bool
) -> tuple[Array, int | None]:
    """Each sample's row in the table, or -1, and the column of names.

    Rows are matched by name, or in order if either side has no names.
    """
    log = table.log
    matcher = Matcher(samples, key=name_key)
    labelled = table.find("sample")
    columns = [c for c in range(table.width) if c not in used.values()]
    if "sample" in table.file.columns or "condname" in table.keys:
        columns = [] if labelled is None else [labelled]
    matches = {column: matcher.match(table.names(column)) for column in columns if named}
    column = max(
        matches, key=lambda column: (len(matches[column]), column == labelled), default=None
    )
    if column is None or not matches[column]:
        unique = (c for c in columns if len(table.names(c).categories) == len(table))
        labelled = next(unique, None) if labelled is None else labelled
        if named and labelled is not None:
            given = name_some(name or "a blank" for name in dict.fromkeys(table.names(labelled)))
            raise log.error(
                f"None of its samples is in the expression data. It has names like {given}; the "
                f"data have {name_some(samples)}."
            )
        if len(table) != len(samples):
            raise log.error(
                f"Its {counted(len(table), 'row')} cannot be matched to {len(samples):,} samples. "
                "A sample table names its samples or has a row for each, in order, and has "
                "columns such as time, series or knockout."
            )
        log.note("Its rows were matched to the samples in order, for want of names on both sides.")
        return np.arange(len(samples)), labelled

    names = pd.Series(np.asarray(table.names(column)))
    distinct = described.assign(name=names)[~described.assign(name=names).duplicated()]
    if len(clashing := distinct["name"][distinct["name"].duplicated() & (distinct["name"] != "")]):
        raise log.error(f"These samples have rows that disagree: {name_some(clashing.unique())}.")
    if len(distinct) < len(names):
        log.note(f"Repeated rows were read once: {name_some(names.drop(distinct.index).unique())}.")
    row_of = {matches[column].get(name): row for row, name in distinct["name"].items()}
    row_of |= {name: row for row, name in distinct["name"].items()}  # an exact match wins
    extra = [name for name in distinct["name"] if name not in matches[column]]
    log.drop("sample", extra, "with no expression data", of=0)
    if absent := [name for name in samples if name not in row_of]:
        count = counted(len(absent), "sample")
        log.note(
            f"Kept, though it has no row for them: {count} ({name_some(absent, 10)}).", warning=True
        )
    return np.array([row_of.get(name, -1) for name in samples]), column
