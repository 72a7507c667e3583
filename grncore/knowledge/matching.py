"""Matches a file's gene names to the data's, through what the organism calls its genes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from grncore.knowledge.genes import AMBIGUOUS, UNKNOWN, Catalogue, catalogue
from grncore.knowledge.organisms import ORGANISMS, Organism
from grncore.model.arrays import Array

# If so few of many names are known, they are another organism's, and a match is a coincidence.
_LEAST_KNOWN, _MANY_NAMES = 0.2, 30


@dataclass(frozen=True)
class Matches:
    """`found` gives the data's name for a file's name.

    `ambiguous` lists names that fit several genes, and so were not matched. `through` is the
    file's organism, if it is not the data's and the names were matched as orthologues;
    `orthologues` then has their symbols in the data's organism, measured or not.
    """

    found: dict[str, str]
    ambiguous: list[str]
    through: Organism | None = None
    orthologues: Mapping[str, str] = field(default_factory=dict)


class GeneMatcher:
    """`rows` are the rows of the data's `genes` in the `own` catalogue."""

    def __init__(self, own: Catalogue, genes: Sequence[str], rows: Array) -> None:
        self.own, self.genes = own, genes
        known = pd.Series(rows)[rows >= 0]
        positions = np.where(known.duplicated(keep=False), AMBIGUOUS, known.index)
        self._positions = pd.Series(positions, known)[~known.duplicated().to_numpy()]

    def match(self, names: Sequence[str], *, use_aliases: bool = True) -> Matches:
        """`names` are all of one file's, since together they tell its organism."""
        if _are_counted(names):
            return Matches({}, [])
        own, through, orthologues = self.own, self._other_organism(names), {}
        rows, aliases = (catalogue(through.name) if through else own).find(names)
        if own.organism and len(names) >= _MANY_NAMES and np.mean(rows != UNKNOWN) < _LEAST_KNOWN:
            return Matches({}, [])
        if not use_aliases:
            rows = np.where(aliases, UNKNOWN, rows)
        if through is not None:
            rows = np.where(rows < 0, rows, own.from_relative[rows])
            orthologues = own.genes["symbol"].reindex(rows).set_axis(names).dropna().to_dict()
        positions = self._positions.reindex(rows, fill_value=UNKNOWN).to_numpy()
        positions = np.where(rows == AMBIGUOUS, AMBIGUOUS, positions)
        pairs = list(zip(names, positions.tolist(), strict=True))
        return Matches(
            {name: self.genes[position] for name, position in pairs if position >= 0},
            [name for name, position in pairs if position == AMBIGUOUS],
            through,
            orthologues,
        )

    def _other_organism(self, names: Sequence[str]) -> Organism | None:
        organism = self.own.organism
        if organism is None or organism.relative is None:
            return None
        own = _spelled_as(organism.name, names)
        if 2 * own < len(names) and _spelled_as(organism.relative, names) > own:
            return ORGANISMS[organism.relative]
        return None


def _spelled_as(organism: str, names: Sequence[str]) -> int:
    """How many names are the organism's ids, or its symbols in its own use of capitals."""
    known = catalogue(organism)
    rows, aliases = known.find(names)
    symbols = known.genes["symbol"].to_numpy()[rows]
    return sum(
        name == symbol or name.casefold() != symbol.casefold()
        for name, symbol, usable in zip(names, symbols, (rows >= 0) & ~aliases, strict=True)
        if usable
    )


def _are_counted(names: Sequence[str]) -> bool:
    """Whether they are ranks, row numbers or flags, which are mostly also Entrez ids."""
    return all(name.isdecimal() and float(name) <= 2 * len(names) + 10 for name in names)
