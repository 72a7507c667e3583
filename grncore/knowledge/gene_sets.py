"""Gene sets laid over the measured genes: the Gene Ontology's, or the user's own."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from grncore.knowledge.organisms import DATA
from grncore.model.arrays import Array, positions
from grncore.model.messages import check_choice

ASPECTS = ("process", "function", "component")
GO_SIZES = (5, 500)  # in measured genes: smaller terms cannot reach significance, larger say little


@dataclass(frozen=True, eq=False)
class GeneSets:
    """`members` is sets × genes. `terms` has each set's `term` and `name`."""

    genes: tuple[str, ...]
    terms: pd.DataFrame
    members: sparse.csr_array

    @classmethod
    def of(
        cls, genes: Sequence[str], sets: Mapping[str, Collection[str]], names: Mapping[str, str]
    ) -> Self:
        """The sets that hold one of the genes. A set that `names` lacks is its own name."""
        terms = pd.DataFrame({"term": list(sets), "name": [names.get(t) or t for t in sets]})
        return cls(tuple(genes), terms, membership(list(sets.values()), genes)).sized(1, len(genes))

    def sized(self, least: int, most: int) -> Self:
        sizes = self.members.sum(axis=1)
        kept = np.flatnonzero((least <= sizes) & (sizes <= most))
        return type(self)(self.genes, self.terms.iloc[kept], self.members[kept])


def membership(sets: Sequence[Collection[str]], genes: Sequence[str]) -> sparse.csr_array:
    """Sets × genes, with a 1 for each member. Names that are not among the genes are left out."""
    rows = np.repeat(np.arange(len(sets)), [len(members) for members in sets])
    columns = positions(pd.Index([name for members in sets for name in members], object), genes)
    return _ones(rows[columns >= 0], columns[columns >= 0], (len(sets), len(genes)))


def go_sets(organism: str, genes: Sequence[str], rows: Array, aspect: str) -> GeneSets:
    """`rows` are the genes' rows in the organism's catalogue. A gene is in its terms' ancestors."""
    known = np.flatnonzero(rows >= 0)
    identity = _ones(known, rows[known], (len(genes), _annotations(organism).shape[0]))
    return _with_ancestors(genes, identity @ _annotations(organism), aspect)


def annotated_sets(genes: Sequence[str], annotations: pd.DataFrame, aspect: str) -> GeneSets:
    """The same from a table with the columns `gene` and `term`, a GO number."""
    terms = _ontology()[0].index
    rows, columns = positions(annotations["gene"], genes), terms.get_indexer(annotations["term"])
    known = (rows >= 0) & (columns >= 0)
    direct = _ones(rows[known], columns[known], (len(genes), len(terms)))
    return _with_ancestors(genes, direct, aspect)


def _with_ancestors(genes: Sequence[str], direct: sparse.csr_array, aspect: str) -> GeneSets:
    """`direct` is genes × terms."""
    check_choice("aspect", aspect, ASPECTS)
    terms, implied = _ontology()
    wanted = np.flatnonzero(terms["aspect"] == aspect)
    members = (direct @ implied[:, wanted]).T.tocsr().sign()
    return GeneSets(tuple(genes), terms.iloc[wanted][["term", "name"]], members).sized(*GO_SIZES)


@cache
def _ontology() -> tuple[pd.DataFrame, sparse.csr_array]:
    """The terms, and terms × terms with a 1 for each term itself and for its ancestors."""
    table = pd.read_parquet(DATA / "go.parquet").set_index("term", drop=False)
    implied = _over_terms(table.pop("ancestors"), table.index) + sparse.eye_array(
        len(table), dtype=np.int32
    )
    return table.assign(term=table["term"].map("GO:{:07d}".format)), implied


@cache
def _annotations(organism: str) -> sparse.csr_array:
    """The catalogue's genes × terms."""
    lists = pd.read_parquet(DATA / f"{organism}_genes.parquet", columns=["go"])["go"]
    return _over_terms(lists, _ontology()[0].index)


def _over_terms(lists: pd.Series, terms: pd.Index) -> sparse.csr_array:
    nested = pa.array(lists)
    rows, numbers = nested.value_parent_indices().to_numpy(), nested.flatten().to_numpy()
    return _ones(rows, terms.get_indexer(numbers), (len(lists), len(terms)))


def _ones(rows: Array, columns: Array, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), np.int32), (rows, columns)), shape=shape).sign()
