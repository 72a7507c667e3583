"""A source of edges as a `Table`, before any column is given a meaning."""

import io
import json
import re
from dataclasses import replace
from itertools import pairwise, zip_longest
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from grncore.read.edges.ends import matching, named_ends, sample_rows
from grncore.read.edges.rows import ROW_FORMATS, first_row, heads_targets
from grncore.read.frames import frame_table
from grncore.read.layout import Row
from grncore.read.log import Log
from grncore.read.source import File, Pasted
from grncore.read.table import Table, are_ids, arrow_table
from grncore.read.table_reader import read_table
from grncore.read.unpack import check_bytes, refusing_damage, unpacked_bytes
from grncore.read.vocabulary import NUMBER, REGULATOR_TITLES, TARGET_TITLES, is_label

MAX_GRAPHML_BYTES = 200_000_000
_COLUMNS_JUDGED = 8
_JSON_OBJECT = re.compile(rb'\s*\{\s*"')
_TAB_BETWEEN = re.compile(rb"\t[^\0]")
# SIF knows no quoting. A cell with a quotation mark is kept as it is, unless R quoted all of it.
_STRAY_QUOTE = re.compile(rb'(?<![^\t\n])(?!"[^"\t\n]*"(?![^\t\r\n]))[^\t\r\n"]*"[^\t\r\n]*')
_TYPED_GAP = r"\s*[,;:]?\s+|[,;](?!\d)"


def edge_table(file: File, log: Log) -> Table:
    source = file.source
    if hasattr(source, "is_directed") and not isinstance(source, pd.DataFrame):
        return _graph_table(source, file, log)
    if isinstance(source, dict):
        return _regulon_table(source, file, log)
    if isinstance(source, list | tuple | set):
        return frame_table(pd.DataFrame(list(source)), file, log).without(file.skip_columns)
    if not file.is_stored:
        return read_table(file, log)
    if isinstance(source, Pasted) and file.delimiter is None:
        file = replace(file, source=Pasted(source.name, _with_tabs(source.data.decode()).encode()))
    data = unpacked_bytes(file, log)
    if file.extension == "sif" and b'"' in data and _TAB_BETWEEN.search(data):
        data = _STRAY_QUOTE.sub(lambda cell: b'"%s"' % cell[0].replace(b'"', b'""'), data)
    if _JSON_OBJECT.match(data):
        with refusing_damage(log, "JSON file"):
            return _regulon_table(json.loads(data), file, log)
    if b"<graphml" not in data[:2000]:
        table = read_table(file, log, data, _header_row)
        return _from_chip_atlas(_from_cytoscape(_with_index_names(table)))
    import networkx as nx

    check_bytes(len(data), log, MAX_GRAPHML_BYTES)
    with refusing_damage(log, "GraphML file"):
        return _graph_table(nx.read_graphml(io.BytesIO(data)), file, log)


def mentioned_names(table: Table) -> set[str]:
    """Every name that may be a gene's, whichever columns turn out to hold the edges."""
    sample = sample_rows(table)
    first = range(min(table.width, _COLUMNS_JUDGED))
    values, is_text = sample.numbers(first)
    columns = matching(table, (*REGULATOR_TITLES, *TARGET_TITLES))
    if len(columns) > 1 and columns[0] < _COLUMNS_JUDGED and is_text[columns[0]].any():
        names = set[str]()
    else:
        ids = [c for c in first[:2] if are_ids(values[c])]
        columns = [*ids, *np.flatnonzero(is_text.mean(axis=1) > 0.5).tolist()]
        names = {name for name in table.header or () if not is_label(name)}
    return names.union(*(table.names(column).categories.tolist() for column in columns)) - {""}


def _with_tabs(text: str) -> str:
    """Typed lines may each have their own marks between names: "lexA: recA, sulA"."""

    def with_tabs(line: str) -> str:
        return re.sub(_TYPED_GAP if " " in line.strip() else "[,;]", "\t", line.strip())

    if '"' in text:
        return text
    return "\n".join(line if "\t" in line else with_tabs(line) for line in text.splitlines())


def _header_row(file: File, rows: list[Row]) -> int | None:
    """Rows of targets have no header, though a gene among them may look like a column's name."""
    for row, below in pairwise(rows[:4]):
        names = below.span  # pandas writes the names of its index below those of the columns
        if names and row.span > names and not any(row.cells[:names]) and is_label(below.cells[0]):
            return row.start + 1
    longer = [row for row in rows if row.span > 2 and not row.cells[0].isdigit()]
    if longer and heads_targets(rows[0].cells):
        return 0  # `edges_of_rows` drops this header, which need not name every column
    if any(not row.cells[0] or sum(map(is_label, row.cells[:3])) > 1 for row in rows[:10]):
        return None
    lengths = [len(row.cells) for row in rows if row.filled > 1] or [1]
    ragged = len(set(lengths)) > 2 or max(lengths) > lengths[0] + 1
    typed, may_be_matrix = isinstance(file.source, Pasted), _share_of_numbers(rows) >= 0.6
    if file.extension in ROW_FORMATS or (typed and lengths[0] < 4):
        return 0
    return 0 if (typed or ragged) and not may_be_matrix else None


def _share_of_numbers(rows: list[Row]) -> float:
    cells = [cell for row in rows[1:9] for cell in row.cells[1:_COLUMNS_JUDGED]]
    return sum(NUMBER.fullmatch(cell) is not None for cell in cells) / max(1, len(cells))


def _with_index_names(table: Table) -> Table:
    """Move the names of a pandas index, which stand in a row of their own, into the header."""
    if table.header is None or table.header[0] or len(table) < 2:
        return table
    first = first_row(table)
    if not is_label(first[0]) or any(a and b for a, b in zip(table.header, first, strict=False)):
        return table
    header = [a or b for a, b in zip_longest(table.header, first, fillvalue="")]
    return replace(table.rows(np.arange(len(table)) > 0), header=header)


def _from_cytoscape(table: Table) -> Table:
    """Its table of edges names the two genes in one cell: "lexA (represses) recA"."""
    columns = matching(table, ["name", "sharedname"])
    if not columns or named_ends(table):
        return table
    ends = pc.extract_regex(table.text(columns[0]), r"^(?P<from>.+?) \(.*\) (?P<to>.+)$")
    if ends.null_count:
        return table
    body = arrow_table([*ends.flatten(), *table.body.columns])
    return replace(table, header=["regulator", "target", *(table.header or ())], body=body)


def _from_chip_atlas(table: Table) -> Table:
    """Its second column, such as SOX2|Average, names the regulator and sums up the others."""
    if not table.header or table.width < 2 or not table.header[1].endswith("|Average"):
        return table
    regulator = pa.repeat(table.header[1].removesuffix("|Average"), len(table))
    body = arrow_table([regulator, *table.body.columns[:2]])
    return replace(table, header=["regulator", "target", "binding score"], body=body)


def _regulon_table(regulons: dict[Any, Any], file: File, log: Log) -> Table:
    """Each regulator has a list of targets, or a dict of their weights."""
    rows = [
        (regulator, target, targets[target] if isinstance(targets, dict) else None)
        for regulator, targets in regulons.items()
        for target in ([targets] if isinstance(targets, str) else targets)
    ]
    if any(isinstance(cell, dict | list) for row in rows for cell in row):
        raise log.error("JSON is read only if it gives each regulator a list of its targets.")
    frame = pd.DataFrame(rows, columns=["regulator", "target", "weight"])
    return frame_table(frame.dropna(axis=1, how="all"), file, log)


def _graph_table(graph: Any, file: File, log: Log) -> Table:
    names = {node: data.get("name", data.get("label", node)) for node, data in graph.nodes.items()}
    rows = [
        data | {"regulator": str(names[source]), "target": str(names[target])}
        for source, target, data in graph.edges(data=True)
    ]
    if file.undirected is None and not graph.is_directed():
        file = replace(file, undirected=True)
    frame = pd.DataFrame(rows).drop(columns="id", errors="ignore")
    return frame_table(frame, file, log).without(file.skip_columns)
