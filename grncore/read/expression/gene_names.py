"""Which of a file's kinds of name its genes go by, and which of its rows are no genes."""

import re
from collections.abc import Set
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from grncore.read.expression.measurements import Measurements
from grncore.read.lists import best_column
from grncore.read.log import Log
from grncore.read.names import clean_name
from grncore.read.vocabulary import DESCRIPTION, SYMBOL, label_key, names_genes

if TYPE_CHECKING:
    from grncore.read.expression.clues import Clues

_NO_NAME = frozenset(
    ["", "NA", "N/A", "#N/A", "nan", "NaN", "None", "<NA>", "null", "-", "---", ".", "?"]
)
SUMMARY_ROW = re.compile(
    r"(?i:(grand )?totals?:?)|Sum|__\w+|N_(unmapped|multimapping|noFeature|ambiguous)"
    r"|no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique"
)
PEAKS = "It holds places in a genome, such as ATAC peaks, and no genes. Give the gene counts."
_REGION = r"(chr)?[\dIVXYM]+T?[:_-]\d{3,}[_-]\d{3,}"
_BETWEEN = re.compile(r"\|| \(|\)$|(?<=\d{6})(?:\.\d+)?[_:]")


def with_gene_names(found: Measurements, log: Log, clues: "Clues") -> Measurements:
    """The genes under the names that the user chose, or else that the other files use.

    The other names stay in the gene table, which calls its symbols and descriptions so.
    """
    table = found.gene_table
    table = pd.DataFrame(index=range(len(found.genes))) if table is None else table
    chosen = found.file.columns.get("gene")
    titles = [
        title for title in table if title == chosen or (not chosen and _has_names(table[title]))
    ]
    written = [found.genes, *(_as_names(table[title]) for title in titles)]
    columns = [clues.plain_names(names) for names in written]
    best = len(titles) if chosen else clues.best_column(columns)
    if best:
        table = table.assign(**{found.gene_title: found.genes})
        if not chosen:
            log.note(f"Gene names are from {titles[best - 1]}, as they match the other files.")
    genes = filled_from(columns[best], columns[0]) if best else columns[0]
    if "" in genes and titles:
        genes = filled_from(genes, columns[1])
    for usual, pattern in (("symbol", SYMBOL), ("description", DESCRIPTION)):
        if usual not in table and (own := [t for t in table if pattern.fullmatch(label_key(t))]):
            table = table.rename(columns={own[0]: usual})
    if "symbol" not in table and (parts := _parts(written[best])):
        table = table.assign(symbol=max(parts, key=_beginnings))
    return _genes_alone(replace(found, genes=genes, gene_table=table), log, clues)


def _has_names(cells: pd.Series) -> bool:
    is_text = cells.dtype.kind == "O" and 2 * cells[:200].nunique() > len(cells[:200])
    return is_text or names_genes(label_key(str(cells.name)))


def _as_names(cells: pd.Series) -> list[str]:
    """Numbered genes with gaps among them were read as 7157.0."""
    cells = cells.convert_dtypes() if cells.dtype.kind == "f" else cells
    return [clean_name(str(name)) for name in cells.tolist()]


def _beginnings(names: list[str]) -> int:
    """Symbols begin in many ways, and ids alike or with a digit."""
    return len({name[:3] for name in names if name[:1].isalpha()})


def _genes_alone(found: Measurements, log: Log, clues: "Clues") -> Measurements:
    names = pa.array(found.genes, pa.string())
    totals, regions = (
        np.asarray(pc.match_substring_regex(names, f"^({pattern})$"))
        for pattern in (SUMMARY_ROW.pattern, _REGION)
    )
    if regions.mean() > 0.95 and not clues.are_mostly_genes(pd.Index(found.genes).str.lower()):
        raise log.error(PEAKS)
    totals = log.set_aside("row", found.genes, totals, "of totals")
    regions = log.set_aside("row", found.genes, regions & (regions.mean() <= 0.95), "of peaks")
    return found.without_genes(totals | regions)


def plain_names(names: list[str], known: Set[str]) -> list[str]:
    """Of names such as A1BG|1 or TSPAN6 (7105), the part that the other files use, if any."""
    if not known or not (parts := _parts(names)):
        return names
    columns = [names, *parts]
    return filled_from(columns[best_column(columns, set(known))], names)


def _parts(names: list[str]) -> list[list[str]]:
    """The first and the second part of each name, if most have two."""
    first = names[:: len(names) // 20 + 1]
    if 2 * sum(len(_BETWEEN.split(name)) > 1 for name in first) <= len(first):
        return []
    parts = [[*_BETWEEN.split(name), ""] for name in names]
    return [[own[place].strip() for own in parts] for place in (0, 1)]


def filled_from(names: list[str], others: list[str]) -> list[str]:
    """A gene that has none of the first kind of name keeps its other one."""
    return [other if name in _NO_NAME else name for name, other in zip(names, others, strict=True)]
