"""Edge tables in the formats that Cytoscape opens: SIF and GraphML."""

import copy
import io
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from grncore.model.pairs import PAIR
from grncore.write.as_text import as_rows, as_text, chunks

MADE_BY = "made_by"
_RELATIONS = pa.array(["represses", "regulates", "activates"])
_GRAPHML_TYPES = {"b": "boolean", "i": "long", "u": "long", "f": "double"}
_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"


def sif(edges: pd.DataFrame) -> Iterator[bytes]:
    """Names as they are, between tabs. Cytoscape would take any quoting as part of a name."""
    for rows in chunks(edges):
        signs = np.sign(rows["sign"].fillna(0)) if "sign" in rows else np.zeros(len(rows))
        relation = _RELATIONS.take(np.asarray(signs, int) + 1)
        regulator, target = (as_text(rows[end], _on_one_line) for end in PAIR)
        lines = pc.binary_join_element_wise(regulator, relation, target, "\t").drop_null()
        yield "\n".join([*lines.to_numpy(zero_copy_only=False), ""]).encode()


def graphml(edges: pd.DataFrame, about: str = "") -> Iterator[bytes]:
    """Every other column becomes a typed attribute of the edges, which keep their order."""
    from lxml import etree  # networkx holds the whole document, and takes seven times as long

    edges = edges.dropna(subset=PAIR)
    attributes = edges.drop(columns=PAIR)
    names = as_text(attributes.columns.to_series().astype(str), _for_xml).to_pylist()
    types = [_GRAPHML_TYPES.get(dtype.kind, "string") for dtype in attributes.dtypes]
    keys = {f"e{at}": ("edge", *key) for at, key in enumerate(zip(names, types, strict=True))}
    node, edge = _element("node", ["name", "regulator"]), _element("edge", list(keys))
    keys |= {"name": ("node", "name", "string"), "regulator": ("node", "is_regulator", "boolean")}
    keys[MADE_BY] = ("graph", MADE_BY, "string")
    made_by = etree.Element("data", key=MADE_BY)
    made_by.text = _for_xml(pa.array([about]))[0].as_py()
    content = io.BytesIO()
    with etree.xmlfile(content, encoding="UTF-8") as xml:
        xml.write_declaration()
        with xml.element("graphml", xmlns=_NAMESPACE):
            for key, (owner, name, kind) in keys.items():
                details = {"id": key, "for": owner, "attr.name": name, "attr.type": kind}
                xml.write(etree.Element("key", details), "\n")
            with xml.element("graph", edgedefault="directed"):
                xml.write(made_by, "\n")
                for gene, regulates in _nodes(edges).items():
                    node.set("id", gene)
                    node[0].text, node[1].text = gene, regulates
                    xml.write(node)
                for rows in chunks(edges):
                    _write_edges(xml, edge, rows)
                    yield content.getvalue()
                    content.truncate(content.seek(0))
    yield content.getvalue()


def _nodes(edges: pd.DataFrame) -> dict[str, str]:
    """Each gene, and whether it regulates any."""
    regulators, targets = (as_text(edges[end].drop_duplicates(), _for_xml) for end in PAIR)
    nodes = dict.fromkeys(targets.to_pylist(), "false")
    return nodes | dict.fromkeys(regulators.to_pylist(), "true")


def _element(tag: str, keys: list[str]) -> Any:
    """One element is filled in again for each row, which is far quicker than making new ones."""
    from lxml import etree

    element = etree.Element(tag)
    element.extend(etree.Element("data", key=key) for key in keys)
    element.tail = "\n"
    return element


def _write_edges(xml: Any, edge: Any, rows: pd.DataFrame) -> None:
    columns = [rows[end] for end in PAIR] + [c for name, c in rows.items() if name not in PAIR]
    slots = list(edge)
    for source, target, *values in as_rows([as_text(column, _for_xml) for column in columns]):
        edge.set("source", source)
        edge.set("target", target)
        for slot, value in zip(slots, values, strict=True):
            slot.text = value
        xml.write(_without_missing(edge) if None in values else edge)


def _without_missing(edge: Any) -> Any:
    edge = copy.copy(edge)
    edge[:] = [slot for slot in edge if slot.text is not None]
    return edge


def _on_one_line(texts: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(texts, "[\t\r\n]", " ")


def _for_xml(texts: pa.Array) -> pa.Array:
    """XML has no way to write these characters."""
    return pc.replace_substring_regex(texts, r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]", "")
