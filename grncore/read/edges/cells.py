"""Cells that name several genes: lists of targets, and complexes of regulators."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from grncore.model import name_some
from grncore.model.messages import counted
from grncore.read.edges.ends import KnownGenes
from grncore.read.log import Log
from grncore.read.names import gene_key

Members = list[tuple[str, float]]  # each with its own value, or NaN

_MAY_BE_SEVERAL = re.compile(r"[\s,;|/:_+(\[{-]")
_LIST_MARKS = re.compile(r"\s*(?:[,;|]|/+|::)\s*")
_COMPLEX_MARKS = re.compile(r"[\s:_+-]+")
# As SCENIC and SCENIC+ name regulons: SOX2(-), SOX2_direct_-/+_(15g). The first sign is the edges'.
_REGULON = re.compile(
    r"(.+?)(?:_direct|_extended)?[ _]?(?:\(([+-])\)|_([+-])[/_][+-])(?:[ _]?\(\w+\))?"
)
_QUOTED = re.compile(r"""["']([^"']+)["'](?:\s*[,:]\s*(?:np\.\w+\()?(\d[\d.e+-]*))?""")
_WEIGHT = re.compile(r"\d+\.\d+")  # "ALB,1.0"
_CODE = re.compile(r"(c|frozenset)?[(\[{].*[)\]}]")  # a list as Python or R prints it
_AFTER_NAME = re.compile(r"[\s_(].*")  # SOX2(+), SOX2_TARGET_GENES, SOX2 ChIP-seq


def split_targets(
    edges: pd.DataFrame, known: KnownGenes, are_lists: bool, log: Log
) -> pd.DataFrame:
    """`are_lists` says that the column's name speaks of several targets."""

    def members(cell: str, is_gene: Callable[[str], bool]) -> Members:
        if _CODE.fullmatch(cell) and (quoted := _QUOTED.findall(cell)):
            return [(name, float(value or "nan")) for name, value in quoted]
        names = _parts(_LIST_MARKS, cell.strip("[]{}"))
        if len(names) == 2 and _WEIGHT.fullmatch(names[1]) and is_gene(names[0]):
            return [(names[0], float(names[1]))]
        if len(names) == 1 and (are_lists or sum(map(is_gene, cell.split())) > 1):
            names = cell.split()
        return _plain(names) if are_lists or any(map(is_gene, names)) else []

    edges, split = _split(edges, "target", members, known)
    if split:
        log.note(f"Read the targets that are listed in {counted(len(split), 'cell')}.")
    return edges


def split_regulators(edges: pd.DataFrame, known: KnownGenes, mark: str, log: Log) -> pd.DataFrame:
    """A complex gives an edge from each member. `mark` joins them, if the layout is known."""

    def members(cell: str, is_gene: Callable[[str], bool]) -> Members:
        if mark and mark in cell:
            return _plain([name.strip() for name in cell.removeprefix("COMPLEX:").split(mark)])
        if regulon := _REGULON.fullmatch(cell):
            return _plain([regulon[1]])
        if len(names := _parts(_LIST_MARKS, cell)) > 1 and any(map(is_gene, names)):
            return _plain(names)
        if len(names := _parts(_COMPLEX_MARKS, cell)) > 1 and all(map(is_gene, names)):
            # Many a gene's name has a hyphen, as HIF1A-AS1 does, and AS1 is an alias of another.
            own = (gene_key(name) == gene_key(gene) for name, gene in known.match(names).items())
            return _plain(names) if "-" not in cell or all(own) else []
        return _plain([name] if is_gene(name := _AFTER_NAME.sub("", cell)) else [])

    edges, split = _split(_with_regulon_signs(edges), "regulator", members, known)
    if split:
        read = (f"{cell} as {' + '.join(name for name, _ in split[cell])}" for cell in split)
        log.note(
            f"Read {counted(len(split), 'regulator')} by the genes named: {name_some(read, 3)}."
        )
    return edges


def _with_regulon_signs(edges: pd.DataFrame) -> pd.DataFrame:
    """SCENIC marks every regulon (+) unless it looked for repression, so (+) alone says nothing."""
    names = edges["regulator"].cat
    found = map(_REGULON.fullmatch, names.categories)
    signs = np.array([int(f"{own[2] or own[3]}1") if own else 0 for own in found])[names.codes]
    return edges.assign(sign=np.where(signs, signs, edges["sign"])) if signs.min() < 0 else edges


def _parts(marks: re.Pattern[str], cell: str) -> list[str]:
    return list(filter(None, marks.split(cell)))


def _plain(names: list[str]) -> Members:
    return [(name, np.nan) for name in names]


def _split(
    edges: pd.DataFrame,
    end: str,
    members: Callable[[str, Callable[[str], bool]], Members],
    known: KnownGenes,
) -> tuple[pd.DataFrame, dict[str, Members]]:
    """A row for each member, and the cells that had any. A known gene's name is kept whole."""
    cells = edges[end].cat.categories.tolist()
    doubtful = list(filter(_MAY_BE_SEVERAL.search, cells))
    whole = known.match(doubtful)
    # A|B may match gene A by its start alone, while it lists two.
    doubtful = [c for c in doubtful if c not in whole or ("|" in c and "|" not in whole[c])]
    patterns = _LIST_MARKS, _COMPLEX_MARKS, _AFTER_NAME, re.compile(r"\s")
    bare = [cell.strip("[]{}") for cell in doubtful]
    parts = {part for cell in bare for marks in patterns for part in marks.split(cell)}
    genes = known.match(sorted(parts - {""}))
    found = ((cell, members(cell, genes.__contains__)) for cell in doubtful)
    split = {cell: names for cell, names in found if names and names[0][0] != cell}
    if not split:
        return edges, split
    listed = [
        (code, name, value)
        for code, cell in enumerate(cells)
        for name, value in split.get(cell) or _plain([cell])
    ]
    named = pd.DataFrame(listed, columns=["code", "name", "own"]).astype({"name": "category"})
    edges = edges.assign(code=edges[end].cat.codes).merge(named, how="left", on="code")
    edges[end], edges["value"] = edges.pop("name"), edges.pop("own").fillna(edges["value"])
    return edges.drop(columns="code"), split
