"""An organism's genes, and which of them a name stands for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np
import pandas as pd

from grncore.knowledge.keys import name_key, second_name
from grncore.knowledge.organisms import DATA, ORGANISMS, Organism
from grncore.model.arrays import Array
from grncore.read.names import is_date

UNKNOWN, AMBIGUOUS = -2, -1


@dataclass(frozen=True, eq=False)
class Catalogue:
    """`genes` has each gene's symbol and description, and whether it is a regulator.

    `names` has, by key, the row of the gene that the key leads to and whether it is only an alias.
    `organism` is None for a catalogue of the user's own annotation.
    """

    organism: Organism | None
    genes: pd.DataFrame
    names: pd.DataFrame

    @classmethod
    def of(cls, genes: pd.DataFrame) -> Self:
        """From a table with each gene's `symbol`, and lists of its `ids` and `aliases`."""
        genes = genes.reset_index(drop=True)
        return cls(None, genes, name_table(genes).set_index("key"))

    @cached_property
    def symbols(self) -> pd.Series:
        """The row of each symbol that only one gene has."""
        unique = self.genes["symbol"].drop_duplicates(keep=False)
        return pd.Series(unique.index, unique)

    def find(self, names: Sequence[str]) -> tuple[Array, Array]:
        """Each name's row in `genes`, or UNKNOWN or AMBIGUOUS; and whether it is only an alias."""
        rows, aliases = self._find(names)
        if any("|" in name for name in names):
            second_rows, second_aliases = self._find([*map(second_name, names)])
            unknown = rows == UNKNOWN
            return np.where(unknown, second_rows, rows), np.where(unknown, second_aliases, aliases)
        return rows, aliases

    def _find(self, names: Sequence[str]) -> tuple[Array, Array]:
        keys = ["" if is_date(name) else name_key(name) for name in names]
        found = self.names.index.get_indexer(keys)
        exact = self.symbols.index.get_indexer(names)
        rows = np.where(found < 0, UNKNOWN, self.names["gene"].to_numpy()[found])
        aliases = self.names["alias"].to_numpy()[found] & (exact < 0)
        return np.where(exact < 0, rows, self.symbols.to_numpy()[exact]), aliases

    def identify(self, genes: Sequence[str]) -> Array:
        """The row of each measured gene, or a negative number.

        A data set lists a gene once. So where it holds a gene's symbol and also an alias of that
        gene, the alias is some other gene's name.
        """
        rows, aliases = self.find(genes)
        return np.where(aliases & np.isin(rows, rows[~aliases]), UNKNOWN, rows)

    @cached_property
    def from_relative(self) -> Array:
        """For each gene of the relative, the row of its one orthologue here, or UNKNOWN."""
        assert self.organism is not None and self.organism.relative is not None
        animal = self.organism.relative if self.organism.name == "human" else self.organism.name
        partners = pd.read_parquet(DATA / f"{animal}_genes.parquet", columns=["orthologue"])
        to_human = partners["orthologue"].map(catalogue("human").symbols).dropna().astype(int)
        pairs = to_human.drop_duplicates(keep=False)
        if animal == self.organism.name:
            pairs = pd.Series(pairs.index, pairs)
        others = catalogue(self.organism.relative).genes.index
        return pairs.reindex(others, fill_value=UNKNOWN).to_numpy()


def name_table(genes: pd.DataFrame) -> pd.DataFrame:
    """Each key that leads to one gene: as its symbol or id, else its former symbol, else an alias.

    `gene` is a row of the gene table, or -1 for a key that several genes share.
    """
    parts = []
    for column, rank in {"symbol": 0, "ids": 0, "former": 1, "aliases": 2}.items():
        if column in genes:
            listed = genes[column].explode().dropna().rename_axis("gene")
            parts.append(listed[listed != ""].reset_index(name="name").assign(rank=rank))
    names = pd.concat(parts, ignore_index=True)
    names = names.assign(key=names["name"].map(name_key), alias=names["rank"] > 0)
    # As aliases, numbers and names such as "G1" or "p3" would match anonymous genes.
    names = names[~(names["alias"] & names["key"].str.fullmatch(r".{0,2}|g?[\d-]+"))]
    names = names[names["rank"] == names.groupby("key")["rank"].transform("min")]
    names = names.drop_duplicates(["key", "gene"])
    names.loc[names["key"].duplicated(keep=False), "gene"] = -1
    names = names.drop_duplicates("key").sort_values(["alias", "gene", "key"])
    return names[["key", "gene", "alias"]].astype({"gene": "int32"})


@cache
def catalogue(name: str) -> Catalogue:
    columns = ["symbol", "description", "regulator"]
    genes = pd.read_parquet(DATA / f"{name}_genes.parquet", columns=columns)
    names = pd.read_parquet(DATA / f"{name}_names.parquet").set_index("key")
    return Catalogue(ORGANISMS[name], genes, names)
