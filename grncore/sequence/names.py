"""Finds the genes that a motif's name, or a file's, stands for."""

import re
from collections.abc import Iterable
from functools import cached_property

import pandas as pd

from grncore.knowledge.genes import catalogue
from grncore.knowledge.keys import name_key
from grncore.knowledge.organisms import Organism, recognise, resembled


class GeneNames:
    """`genes` has id, symbol and aliases. They may be all of a genome's, or only some.

    If they are of an organism that grncore knows, its other names count too, and so do its genes
    that the table lacks: promoters of a few genes rarely include their regulators'.
    """

    def __init__(self, genes: pd.DataFrame, *, are_all: bool = True) -> None:
        self.genes, self.are_all = genes, are_all
        ids = genes["id"].tolist()
        self.symbols = dict(zip(ids, genes["symbol"], strict=True))
        own = [*zip(genes["symbol"], ids, strict=True), *zip(ids, ids, strict=True)]
        aliases = [
            (name_key(alias), gene)
            for listed, gene in zip(genes["aliases"], ids, strict=True)
            for alias in listed.split(",")
        ]
        self._exact = dict(own[::-1])
        self._by_key = _unambiguous((name_key(name), gene) for name, gene in own)
        self._by_alias = _unambiguous(aliases)

    def find(self, name: str) -> list[str]:
        """The id of the gene of this name. Fish have two of many, as gata1a and gata1b."""
        key = name_key(name)
        if not key:
            return []
        gene = self._exact.get(name) or self._by_key.get(key) or self._by_alias.get(key)
        if gene := gene or self._from_catalogue(name):
            return [gene]
        return [self._exact[key + copy] for copy in "ab" if key + copy in self._exact]

    def vouched_for(self, name: str) -> list[str]:
        """As `find`, for a name that the user says is a gene's. It may be one of those not here."""
        found = self.find(name)
        if found or self.are_all or not name_key(name):
            return found
        self.symbols[name] = name
        return [name]

    def named_by_motif(self, name: str) -> list[str]:
        """From FOS::JUN, Gata2(Zf)/K562/Homer, AHR_HUMAN.H11MO.0.B, V$MYOD1_01 and the like."""
        name = re.sub(r"^.*BestGuess:|^[A-Z]\$|/.*", "", name)
        found = []
        for part in re.split(r":+|[+,]", name):
            words = (part, *re.split(r"[\s()_]+", part), *re.split(r"[\s()_.]+", part))
            found += next(filter(None, map(self.find, filter(_may_be_gene, words))), [])
        return list(dict.fromkeys(found))

    def mentioned_in(self, text: str) -> list[str]:
        """From ERR1088378_E2f4_HPC7, GSE1234.NKX2-5.heart or cMyc-rep1."""
        for separators in (r"[^\w-]+|_", r"[\W_]+"):
            words = [re.sub(r"^c-?(?=[A-Z])", "", word) for word in re.split(separators, text)]
            if found := [gene for word in words if _may_be_gene(word) for gene in self.find(word)]:
                return list(dict.fromkeys(found))
        return []

    @cached_property
    def organism(self) -> Organism | None:
        choose = recognise if self.are_all else resembled  # a few symbols name no one species
        return choose(self.genes["id"].tolist()) or choose(self.genes["symbol"].tolist())

    @cached_property
    def _id_of_row(self) -> dict[int, str]:
        assert self.organism is not None
        known, ids = catalogue(self.organism.name), self.genes["id"].tolist()
        by_symbol = known.identify(self.genes["symbol"].tolist())
        return dict(zip([*by_symbol, *known.identify(ids)], ids + ids, strict=True))

    def _from_catalogue(self, name: str) -> str | None:
        if self.organism is None:
            return None
        known = catalogue(self.organism.name)
        [row], _ = known.find([name])
        if row < 0 and self.organism.relative:  # TP63's motif is that of the mouse's Trp63
            [other], _ = catalogue(self.organism.relative).find([name])
            row = other if other < 0 else known.from_relative[other]
        if row < 0:
            return None
        symbol = known.genes["symbol"].iat[row]
        gene = self._id_of_row.get(row, symbol)
        if self.symbols.get(gene, gene) == gene:
            self.symbols[gene] = symbol
        return str(gene)


def _may_be_gene(word: str) -> bool:
    return not word.isdecimal()


def _unambiguous(pairs: Iterable[tuple[str, str]]) -> dict[str, str | None]:
    found: dict[str, str | None] = {}
    for key, gene in pairs:
        found[key] = gene if found.get(key, gene) == gene else None
    return found
