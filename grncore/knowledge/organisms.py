"""The organisms that grncore knows, and how one is recognised without loading its genes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from grncore.knowledge.keys import checksums, name_key, second_name
from grncore.model import InputError
from grncore.model.arrays import Array

DATA = Path(__file__).parent / "data"
AUTO, NONE = "auto", "none"


@dataclass(frozen=True)
class Organism:
    """`relative` is the organism whose genes stand for this one's through orthologues.

    A list of names can be its own if it has `least_share` of them. That is low for animals, whose
    genomes list many unnamed transcripts, and high for bacteria, which share most of their symbols
    with their kin.
    """

    name: str
    title: str
    species: str
    least_share: float
    relative: str | None = None


ORGANISMS = {
    organism.name: organism
    for organism in (
        Organism("human", "human", "Homo sapiens", 0.4, relative="mouse"),
        Organism("mouse", "mouse", "Mus musculus", 0.4, relative="human"),
        Organism("rat", "rat", "Rattus norvegicus", 0.4, relative="human"),
        Organism("zebrafish", "zebrafish", "Danio rerio", 0.4, relative="human"),
        Organism("fly", "fly", "Drosophila melanogaster", 0.35),
        Organism("worm", "worm", "Caenorhabditis elegans", 0.4),
        Organism("yeast", "yeast", "Saccharomyces cerevisiae", 0.6),
        Organism("ecoli", "E. coli", "Escherichia coli", 0.8),
        Organism("bsubtilis", "B. subtilis", "Bacillus subtilis", 0.8),
    )
}

_FEWEST_NAMES, _FEW_NAMES, _SAMPLE = 4, 50, 4000
_GLANCE = 200
_LEAST_SHARE_OF_FEW = 0.9
_LEAST_TOP_ENTREZ = 100_000  # numbers that all stay below this are taken for row numbers
_LEAST_OWN_SHARE, _FEWEST_OWN, _LEAD = 0.005, 2, 3
_NEARLY_ALL = 0.95
# Other vertebrates borrow the human and mouse symbols. Their own genes give them away.
_FOREIGN = re.compile(r"ENS(?!MUS|RNO|DAR)[A-Z]{3,4}G\d|(SLA|BOLA|DLA|MAMU)-|C\w{1,2}H\w{1,2}orf\d")
_FOREIGN_SHARE, _UNNAMED_SHARE = 0.002, 0.05


class NameEvidence(NamedTuple):
    """The shares of some names that an organism has, and that none of its relatives has."""

    organism: Organism
    known: float
    own: float
    unnamed: float  # NCBI's LOC numbers that are not this organism's


def get_organism(name: str) -> Organism:
    """By its name, its title or its species: "ecoli", "E. coli" or "Escherichia coli"."""
    for organism in ORGANISMS.values():
        if name_key(str(name)) in (organism.name, name_key(organism.species)):
            return organism
    raise InputError(
        f"There is no organism {name!r}. Choose one of {', '.join(ORGANISMS)}, or {NONE} for any "
        "other.",
        option="organism",
    )


def choose_organism(choice: str, genes: Sequence[str]) -> Organism | None:
    """What the `organism` option comes to for these genes."""
    if choice == AUTO:
        return recognise(genes)
    return None if choice == NONE else get_organism(choice)


def recognise(genes: Sequence[str]) -> Organism | None:
    """The organism that these genes are of, on evidence that a near relative would not give."""
    ranked = _rank(genes)
    if not ranked:
        return None
    best, *others = ranked
    if best.organism.relative is None:
        is_sure = best.own >= _LEAST_OWN_SHARE or best.known >= _NEARLY_ALL
    else:
        foreign = len(list(filter(_FOREIGN.match, genes))) / len(genes)
        is_sure = (
            best.own >= max(_LEAST_OWN_SHARE, _FEWEST_OWN / len(genes))
            and all(best.own >= _LEAD * other.own for other in others)
            and foreign <= _FOREIGN_SHARE
            and best.unnamed <= _UNNAMED_SHARE
        )
    return best.organism if is_sure else None


def resembled(genes: Sequence[str]) -> Organism | None:
    """The organism whose names these are most like. They may be a relative's."""
    ranked = _rank(genes)
    return ranked[0].organism if ranked else None


def _rank(genes: Sequence[str]) -> list[NameEvidence]:
    """The organisms that have enough of the names, the likeliest first."""
    names = sorted(genes)[:: len(genes) // _SAMPLE + 1]
    if len(names) < _FEWEST_NAMES or _are_row_numbers(names):
        return []
    if len(names) > _GLANCE and not _may_be_known(names[:: len(names) // _GLANCE]):
        return []
    sums = _both_checksums(names)
    is_unnamed = np.array([name.startswith("LOC") for name in names])
    fitting = []
    for organism in ORGANISMS.values():
        found = _are_among(sums, f"{organism.name}_checksums")
        known = found[0] | found[1]
        least = _LEAST_SHARE_OF_FEW if len(names) < _FEW_NAMES else organism.least_share
        if known.mean() >= least:
            own = (found & ~_are_among(sums, f"{organism.name}_shared")).any(axis=0)
            unnamed = np.mean(is_unnamed & ~known)
            fitting.append(NameEvidence(organism, known.mean(), own.mean(), float(unnamed)))
    if len(fitting) < 2:
        return fitting
    # Human writes SOX2, rodents Sox2 and fish sox2. That only breaks ties, as tools change case.
    spelled = max(("human", "mouse", "zebrafish"), key=lambda style: _spelled_as(style, names))
    return sorted(fitting, key=lambda one: (-one.own, one.organism.name != spelled, -one.known))


def _both_checksums(names: list[str]) -> Array:
    first, second = checksums(names), list(map(second_name, names))
    return np.array([first, first if second == names else checksums(second)])


def _may_be_known(names: list[str]) -> bool:
    """A few names are enough to rule out every organism, which spares the work on all."""
    sums = _both_checksums(names)
    return any(_are_among(sums, f"{name}_checksums").any(axis=0).mean() > 0.1 for name in ORGANISMS)


def _spelled_as(organism: str, names: Sequence[str]) -> int:
    spell = {"human": str.upper, "mouse": str.capitalize, "zebrafish": str.lower}[organism]
    return sum(name == spell(name) for name in names)


def _are_row_numbers(names: Sequence[str]) -> bool:
    return all(name.isdecimal() and float(name) < _LEAST_TOP_ENTREZ for name in names)


@cache
def _table(name: str) -> Array:
    return np.asarray(np.load(DATA / f"{name}.npy", mmap_mode="r"))


def _are_among(sums: Array, table: str) -> Array:
    known = _table(table)
    if not len(known):
        return np.zeros(sums.shape, bool)
    return known[np.searchsorted(known, sums) % len(known)] == sums
