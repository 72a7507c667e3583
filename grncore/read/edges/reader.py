"""Reads edges from a list, from rows of targets or from a matrix, into one kind of table.

The table has the columns regulator, target (both categorical), value and sign. A value is 0 or
more, or NaN where the file gives none.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from grncore.model.messages import counted
from grncore.model.pairs import PAIR, is_listed
from grncore.read.edges.cells import split_regulators, split_targets
from grncore.read.edges.ends import KnownGenes, choose_ends
from grncore.read.edges.layouts import EdgeLayout, columns_named, known_layout
from grncore.read.edges.matrix import edges_of_matrix, matrix_columns, with_flags_as_numbers
from grncore.read.edges.rows import edges_of_rows, has_target_rows
from grncore.read.edges.sources import edge_table
from grncore.read.edges.values import SAYS_NOTHING, edge_values, read_cells, undirected_rows
from grncore.read.log import Log
from grncore.read.names import note_dates
from grncore.read.table import Table
from grncore.read.vocabulary import SEVERAL_TARGETS, is_label

NOTHING_KNOWN = KnownGenes()


def read_edges(
    table: Table, known: KnownGenes = NOTHING_KNOWN, role: str = "prior"
) -> pd.DataFrame:
    """`role` is "network" for a ranking, "non_edges", or "prior" for a prior or a gold standard."""
    if _header_is_an_edge(table, known):
        table = edge_table(replace(table.file, header=0), table.log)
    table = with_flags_as_numbers(table)
    log, layout, are_lists = table.log, known_layout(table), False
    for column in columns_named(table, layout.second_header):
        table = table.rows(np.asarray(table.names(column) != table.title(column)))
    if has_target_rows(table, known):
        edges = edges_of_rows(table, known)
    elif not layout.tool and (columns := matrix_columns(table, known)):
        edges = edges_of_matrix(table, *columns, known).assign(undirected=False)
    else:
        ends = choose_ends(table, layout, known)
        edges = _from_list(table, ends, layout, role)
        are_lists = SEVERAL_TARGETS.fullmatch(table.keys[ends[1]]) is not None
    edges = _whole_edges(edges, log)
    edges = split_targets(edges, known, are_lists, log)
    edges = split_regulators(edges, known, layout.complex_mark, log)
    edges = _both_ways(edges, table.file.undirected, log)
    note_dates(edge_names(edges), log)
    return edges.astype({"sign": np.int8})


def edge_names(edges: pd.DataFrame) -> list[str]:
    regulators, targets = (edges[end].array.categories.tolist() for end in PAIR)
    return list(dict.fromkeys(regulators + targets))


def edge_texts(edges: pd.DataFrame) -> list[str]:
    return list(map(" → ".join, zip(*(edges[end].tolist() for end in PAIR), strict=True)))


def renamed(edges: pd.DataFrame, names: Mapping[str, str]) -> pd.DataFrame:
    """The edges under these names, and without the names that no row has."""
    ends = {}
    for end in PAIR:
        old = edges[end].array
        used = np.bincount(old.codes, minlength=len(old.categories)) > 0
        present = old.categories[used].tolist()
        new = list(map(names.get, present, present))
        if new != present or not used.all():
            codes, distinct = pd.factorize(np.array(new, object))
            ends[end] = pd.Categorical.from_codes(codes[(np.cumsum(used) - 1)[old.codes]], distinct)
    return edges.assign(**ends) if ends else edges


def _header_is_an_edge(table: Table, known: KnownGenes) -> bool:
    """A first line that names a gene of the data above other genes, as in "TF MAX"."""
    names = [name for name in (table.header or [])[:3] if name][:2]
    if len(names) < 2 or table.file.header or not table.file.is_stored:
        return False
    if all(map(is_label, names)) or not known.among(names)[int(table.keys[0] != "") :].all():
        return False
    return bool(read_cells(table, 1).unknown.mean() > 0.5)


def _from_list(table: Table, ends: tuple[int, int], layout: EdgeLayout, role: str) -> pd.DataFrame:
    if layout.tool:
        table.log.note(f"Read as {layout.tool} writes it.")
    value, sign = edge_values(table, ends, layout, role)
    names = {end: table.names(column) for end, column in zip(PAIR, ends, strict=True)}
    return pd.DataFrame(
        names | {"value": value, "sign": sign, "undirected": undirected_rows(table, layout)}
    )


def _whole_edges(edges: pd.DataFrame, log: Log) -> pd.DataFrame:
    whole = (edges["regulator"].array != "") & (edges["target"].array != "")
    silent = whole & (edges["value"].to_numpy() == SAYS_NOTHING)
    if not whole.any():
        raise log.error("No row has both a regulator and a target.")
    if whole.all() and not silent.any():  # saves a copy of a large table
        return renamed(edges, {})
    if (silent == whole).all():
        raise log.error("It holds no edges: no score is above 0.", option="score")
    halves = [text.strip(" →") or "(blank)" for text in edge_texts(edges[~whole])]
    log.drop("row", halves, "without both a regulator and a target", of=0)
    log.drop("row", edge_texts(edges[silent]), "whose score is not above 0", of=len(edges))
    return renamed(edges[whole & ~silent].reset_index(drop=True), {})


def _both_ways(edges: pd.DataFrame, undirected: bool | None, log: Log) -> pd.DataFrame:
    """Add the reverse of each edge without a direction, unless the file has it already."""
    rows = edges.pop("undirected").to_numpy()
    rows = rows if undirected is None else np.full(len(edges), undirected)
    if not rows.any():
        return edges
    nodes = pd.CategoricalDtype(edge_names(edges))
    edges = edges.astype(dict.fromkeys(PAIR, nodes))
    reverse = edges[rows].rename(columns={"regulator": "target", "target": "regulator"})
    added = reverse[~is_listed(reverse, edges)]
    if len(added):
        log.note(f"Read {counted(len(added), 'edge')} without a direction both ways.")
    return renamed(pd.concat([edges, added], ignore_index=True), {})
