"""From each file's rows to one matrix: genes renamed, repeats merged, files joined."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from grncore.model import name_some
from grncore.model.arrays import Array
from grncore.model.limits import MAX_VALUES, check_expression_size
from grncore.model.messages import counted
from grncore.numerics.rows import by_rows, dense, in_memory, mixed_rows
from grncore.read.expression.measurements import Measurements
from grncore.read.expression.misfits import spaced_rows
from grncore.read.log import Log
from grncore.read.matching import Matcher
from grncore.read.names import gene_key, is_date, number_repeats

_CELLS_JUDGED = 100


def preview(genes: list[str], values: Any) -> Array:
    """A dense part of the matrix to judge it by, the same whatever the order of the rows.

    It has every sample, or of a sparse matrix some cells with all their genes.
    """
    if not isinstance(values, np.ndarray):
        return dense(values[:, spaced_rows(values.shape[1], _CELLS_JUDGED)])
    order = np.array(sorted(range(len(genes)), key=genes.__getitem__))
    return np.asarray(values[order[spaced_rows(len(genes))]])


def rename_genes(part: Measurements, aliases: Sequence[tuple[str, str]], log: Log) -> Measurements:
    """Each gene under its first alias, from whichever column the data do not use."""
    keys = set(map(gene_key, part.genes))
    sides = [{gene_key(pair[side]): pair[1 - side] for pair in aliases[::-1]} for side in (0, 1)]
    other = max(sides, key=lambda names: len(keys & names.keys()))
    log.note(f"Renamed {counted(len(keys & other.keys()), 'gene')} by the alias table.")
    return replace(part, genes=[other.get(gene_key(gene), gene) for gene in part.genes])


def merge_repeats(part: Measurements, rule: str, log: Log) -> Measurements:
    """One row a gene. Dates stay apart, as a spreadsheet makes 1-Mar of both MARC1 and MARCH1."""
    names, values = pd.Index(number_repeats(part.genes, only=is_date)), part.values
    if not (later := names.duplicated()).any():
        return replace(part, genes=names.tolist())
    repeated = names[later].unique()
    log.note(
        f"Merged {counted(len(repeated), 'gene')} listed more than once, taking the {rule}: "
        f"{name_some(repeated)}."
    )
    if not isinstance(values, np.ndarray):
        codes, _ = pd.factorize(names)
        weights = {
            "sum": np.ones(len(codes)),
            "mean": 1 / np.bincount(codes)[codes],
            "first": ~later,
        }
        merge = sparse.csc_array((weights[rule], (codes, np.arange(len(codes)))), dtype=np.float32)
        values = mixed_rows(merge, values)
    else:
        rows = names.isin(repeated)
        groups = pd.DataFrame(values[rows], dtype=float).groupby(names[rows], sort=False)
        merged = groups.sum(min_count=1) if rule == "sum" else groups.agg(rule)
        values = values[~later]
        values[names[~later].get_indexer(merged.index)] = merged.to_numpy()
    annotations = None if part.gene_table is None else part.gene_table[~later]
    return replace(part, genes=names[~later].tolist(), values=values, gene_table=annotations)


def without_infinities(part: Measurements) -> Measurements:
    """An infinite value is a missing one. A sparse matrix has neither."""
    if not isinstance(part.values, np.ndarray):
        return part
    values = np.require(part.values, requirements=["C", "W"])
    for at in np.flatnonzero(by_rows(values, lambda block: np.isinf(block).any(axis=1))):
        values[at, np.isinf(values[at])] = np.nan
    return replace(part, values=values)


def join(parts: list[Measurements], log: Log) -> Measurements:
    """The files side by side, over the genes that they all have, with the first's annotations."""
    first = parts[0]
    if len(parts) == 1:
        return first
    matcher, own = Matcher(first.genes), pd.Index(first.genes)
    indexes = [
        own if part.genes == first.genes else _spelled(part.genes, matcher) for part in parts
    ]
    shared = every = own
    for part, index in zip(parts, indexes, strict=True):
        shared, every = shared.intersection(index, sort=False), every.union(index, sort=False)
        if shared.empty:
            raise log.about(part.file.name).error(
                f"It shares no gene with the files before it. It has names like "
                f"{name_some(part.genes)}; {first.file.name} has {name_some(first.genes)}."
            )
    lacking = ~every.isin(shared)
    genes = every[
        ~log.set_aside("gene", every.to_numpy(), lacking, "that another file lacks", len(every))
    ]
    are_sparse = not any(isinstance(part.values, np.ndarray) for part in parts)
    with log.blaming():
        if not are_sparse:
            check_expression_size(len(genes), sum(part.values.shape[1] for part in parts))
    if are_sparse and sum(part.values.size for part in parts) > MAX_VALUES:
        raise log.error(
            "These files are too large to join in memory. Join them into one .h5ad file, as "
            "anndata.experimental.concat_on_disk does."
        )
    own_rows = own.get_indexer(genes)
    blocks = [
        _rows(part.values, own_rows if index is own else index.get_indexer(genes))
        for part, index in zip(parts, indexes, strict=True)
    ]
    values = sparse.hstack(blocks, format="csc") if are_sparse else np.hstack([*map(dense, blocks)])
    table = first.gene_table
    annotations = None if table is None else table.reset_index(drop=True).reindex(own_rows)
    return Measurements(first.file, genes.tolist(), None, values, gene_table=annotations)


def _spelled(genes: list[str], matcher: Matcher) -> pd.Index:
    matched = matcher.match(genes)
    return pd.Index(number_repeats(matched.get(gene, gene) for gene in genes))


def _rows(values: Any, rows: Array) -> Any:
    """Row -1 is a gene that this file lacks: missing, or in a sparse matrix 0."""
    block = in_memory(values[np.maximum(rows, 0)])
    if (rows >= 0).all():
        return block
    if isinstance(block, np.ndarray):
        return np.where((rows >= 0)[:, None], block, np.nan)
    return sparse.diags_array(rows >= 0, dtype=np.float32) @ block
