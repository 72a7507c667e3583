"""Which gene, and which contrast, each row of a table of results is about."""

import numpy as np
import pandas as pd

from grncore.model.arrays import Array
from grncore.read.expression.clues import Clues
from grncore.read.expression.gene_names import filled_from
from grncore.read.expression.result_columns import ResultColumns
from grncore.read.table import Table
from grncore.read.vocabulary import (
    ANNOTATION,
    CONTRAST,
    OUTCOME,
    SYMBOL,
    is_annotation,
    label_key,
    names_genes,
    title_words,
)

_LEAST_REPEATED = 0.05  # of the rows
_LEAST_ROWS_A_CONTRAST = 3


def gene_columns(found: ResultColumns, clues: Clues) -> list[int]:
    """The columns that name genes. The first is the one that the other files use.

    Seurat numbers repeats in its row names, so a column with a title comes before them.
    """
    table = found.table
    if "gene" in table.file.columns and (chosen := table.find("gene")) is not None:
        return [chosen]
    titled = [column for column, key in enumerate(table.keys) if names_genes(key)]
    others = [
        column
        for column in (*found.words, 0)
        if not (ANNOTATION.fullmatch(table.keys[column]) or CONTRAST.fullmatch(table.keys[column]))
    ]
    sizes = {
        column: len(table.names(column).categories)
        for column in (*titled, *others)
        if column not in found.statistics
    }
    if not sizes or (list(sizes) == [0] and _are_row_numbers(table)):
        raise table.log.error("It is a table of results, but no column names the genes.")
    most = max(sizes.values())
    columns = [c for c, size in sizes.items() if (size > 2 and c in titled) or 10 * size > most]
    best = columns.pop(clues.best_column([_names(table, column, clues) for column in columns]))
    return [best, *(column for column in columns if column in titled or not table.keys[column])]


def _are_row_numbers(table: Table) -> bool:
    [numbers], _ = table.numbers([0])
    return not table.keys[0] and bool(np.isin(numbers, np.arange(len(table) + 1)).all())


def _names(table: Table, column: int, clues: Clues) -> list[str]:
    return clues.plain_names(np.asarray(table.names(column)).tolist())


def gene_names(table: Table, columns: list[int], clues: Clues) -> list[str]:
    """A row without a symbol keeps its id, if it has one."""
    names = _names(table, columns[0], clues)
    ids = [column for column in columns[1:] if table.numbers([column])[1].any()]
    return filled_from(names, _names(table, ids[0], clues)) if ids else names


def gene_symbols(table: Table, columns: list[int]) -> Array | None:
    symbols = [column for column in columns[1:] if SYMBOL.fullmatch(table.keys[column])]
    if not symbols or SYMBOL.fullmatch(table.keys[columns[0]]):
        return None
    return np.asarray(table.names(symbols[0]))


def own_gene_columns(
    table: Table, contrasts: dict[str, dict[str, int]], best: int
) -> dict[str, int]:
    """Where tables lie side by side, each in its own order: every contrast's column of genes."""
    if len(contrasts) < 2:
        return {}

    def word_for_gene(column: int, contrast: str) -> str:
        rest = [
            word for word in title_words(table.title(column)) if word not in contrast.split("_")
        ]
        return label_key("".join(rest))

    same = [c for c in range(table.width) if table.title(c) == table.title(best)]
    if len(same) == len(contrasts):
        return dict(zip(contrasts, same, strict=True))
    return {
        contrast: column
        for contrast in contrasts
        for column in reversed(range(table.width))
        if names_genes(key := word_for_gene(column, contrast)) and key != table.keys[column]
    }


def contrast_labels(found: ResultColumns, genes: list[str], taken: list[int]) -> Array | None:
    """In a long table, each row's contrast. `taken` are the columns of genes.

    A column splits the rows if it tells a gene's rows apart, or if it has a usual title and its
    rows come in blocks, as the markers of each cluster do.
    """
    table, parts = found.table, list[pd.Categorical]()
    directions = [column for column, (role, _) in found.statistics.items() if role == "direction"]
    free = [
        column
        for column in range(table.width)
        if column not in taken
        and (column not in found.statistics or column in directions)
        and not OUTCOME.fullmatch(table.keys[column])
        and (CONTRAST.fullmatch(table.keys[column]) or not is_annotation(table.title(column)))
    ]
    free.sort(key=lambda column: not CONTRAST.fullmatch(table.keys[column]))
    groups, labels = pd.factorize(np.array(genes, object))[0], np.zeros(len(genes), np.int64)
    constant = []
    for column in free:
        is_titled = bool(CONTRAST.fullmatch(table.keys[column])) and column not in directions
        cells = table.names(column)
        levels = len(cells.categories)
        if levels == 1 and table.keys[column] in ("contrast", "comparison"):
            constant.append(cells)
        if levels == 1 or _LEAST_ROWS_A_CONTRAST * levels > len(table) + 1:
            continue
        finer, split = (pd.factorize(own * levels + cells.codes)[0] for own in (groups, labels))
        in_blocks = is_titled and np.count_nonzero(np.diff(split)) == split.max() > labels.max()
        if in_blocks or _tells_apart(groups, finer, is_titled):
            parts.append(cells)
            groups, labels = finer, split
    if not (parts := parts or constant):
        return None
    first = np.unique(labels, return_index=True)[1]
    names = [" / ".join(cells[row] or "(blank)" for cells in parts) for row in first]
    return np.array(names, object)[labels]


def _tells_apart(groups: Array, finer: Array, is_titled: bool) -> bool:
    """Whether repeated genes fall in several parts. Without a title, many must, and nearly all."""
    sizes = np.bincount(groups)
    parts = np.bincount(groups[np.unique(finer, return_index=True)[1]])
    repeated = sizes > 1
    apart = np.count_nonzero(parts[repeated] > 1)
    if is_titled:
        return bool(apart > 0.7 * repeated.sum())
    is_common = sizes[repeated].sum() > _LEAST_REPEATED * len(groups) and apart > 2
    return bool(is_common and apart > 0.9 * repeated.sum())
