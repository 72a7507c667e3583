"""Reads binding motifs, and finds the regulators that each belongs to."""

import io
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from grncore.model import InputError, Reference, name_some
from grncore.model.arrays import Array
from grncore.read.log import Log
from grncore.read.names import number_repeats
from grncore.read.source import File
from grncore.read.table_reader import read_table
from grncore.read.unpack import refusing_damage
from grncore.sequence.names import GeneNames
from grncore.sequence.streams import whole_text

JASPAR_FILE = Path(__file__).parent / "data" / "jaspar.parquet"
JASPAR = Reference("JASPAR CORE", "2026", "jaspar.elixir.no", "It is under CC BY 4.0.")
MAX_WIDTH = 100
_FEWEST_NAMED, _LEAST_SHARE_NAMED = 5, 0.1  # a few names coincide between any two organisms
_SITES_BEHIND_CHANCES = 100  # for a matrix that gives no counts
_MEME_MOTIF = re.compile(
    r"(?m)^MOTIF[ \t]+(\S+)[ \t]*(\S*)(?:.*\n(?!MOTIF))*?\s*letter-probability matrix(.*)\n\s*"
    r"((?:[ \t]*[\d.][\d. \teE+-]*(?:\n|\Z))+)"
)


class Motif(NamedTuple):
    """`counts` is positions × ACGT."""

    id: str
    name: str
    counts: Array
    regulators: tuple[str, ...] = ()


@cache
def jaspar_sets() -> dict[str, list[Motif]]:
    """The vertebrates share their symbols, and so one set. Any other species has its own."""
    sets: dict[str, list[Motif]] = {}
    for row in pd.read_parquet(JASPAR_FILE).itertuples():
        sets.setdefault(row.set, []).append(Motif(row.id, row.name, row.counts.reshape(-1, 4)))
    return sets


def fitting_jaspar_set(names: GeneNames) -> str:
    """The set with the greatest share of motifs that name one of these genes."""
    shares = {}
    for title, motifs in jaspar_sets().items():
        named = sum(bool(names.named_by_motif(motif.name)) for motif in motifs)
        shares[title] = named / len(motifs) if named >= _FEWEST_NAMED else 0
    best = max(shares, key=shares.__getitem__)
    if shares[best] < _LEAST_SHARE_NAMED:
        raise InputError(
            "No set of JASPAR's motifs fits these genes, which have names like "
            f"{name_some(names.genes['symbol'])}. Give a file of motifs for this organism, as from "
            "CIS-BP or PlantTFDB, or an annotation that has gene symbols. Or name a set as the "
            f"motifs: {', '.join(sorted(jaspar_sets()))}."
        )
    return best


def read_motifs(file: File, log: Log) -> list[Motif]:
    """From a file in the format of JASPAR, MEME, HOMER or TRANSFAC."""
    text = whole_text(file, log)
    with refusing_damage(log, "file of motifs"):
        is_meme = re.search(r"(?m)^\s*letter-probability matrix", text)
        motifs = list(_meme_motifs(text, log) if is_meme else _other_motifs(text, log))
    for motif in motifs:
        counts = motif.counts
        if not (np.isfinite(counts).all() and (counts >= 0).all() and counts.any()):
            raise log.error(f"{motif.id} must have counts or chances of each base, not log odds.")
        if len(counts) > MAX_WIDTH:
            raise log.error(f"{motif.id} is past the limit of {MAX_WIDTH} positions.")
    ids = number_repeats(motif.id for motif in motifs)
    return [motif._replace(id=unique) for motif, unique in zip(motifs, ids, strict=True)]


def _meme_motifs(text: str, log: Log) -> Iterator[Motif]:
    """Biopython's reader drops the second name, which is the gene's, and rounds the chances."""
    found = _MEME_MOTIF.findall(text)
    if len(found) < text.count("letter-probability matrix"):
        raise ValueError("a matrix has no name or no numbers")
    for key, name, facts, rows in found:
        chances = np.loadtxt(io.StringIO(rows), ndmin=2)
        if chances.shape[1] != 4:
            raise log.error(f"{key} is not a motif of DNA: it has {chances.shape[1]} letters.")
        if (width := re.search(r"\bw= *(\d+)", facts)) and int(width[1]) != len(chances):
            raise ValueError(f"{key} has {len(chances)} of its {width[1]} rows")
        sites = re.search(r"nsites= *([1-9][\d.]*)", facts)
        yield Motif(key, name, chances * (float(sites[1]) if sites else _SITES_BEHIND_CHANCES))


def _other_motifs(text: str, log: Log) -> Iterator[Motif]:
    from Bio import motifs

    text = re.sub(r"(?m)^\s*\n", "", text)
    if re.search(r"(?m)^P[0O]\s+A\s+C\s+G\s+T", text):
        records = motifs.parse(io.StringIO(text), "transfac", strict=False)
        titles = [(r.get("AC") or r.get("ID"), r.get("NA") or r.get("ID")) for r in records]
    elif re.match(r">.*\n\s*A[\s\[]", text):
        records = motifs.parse(io.StringIO(text), "jaspar")
        titles = [(record.matrix_id, record.name) for record in records]
    elif re.match(r">.*\n\s*[-\d.]", text):
        # HOMER has a line for each position. JASPAR's bare format has one for each base.
        by_base = all(len(block.splitlines()) == 5 for block in re.split("(?m)^>", text)[1:])
        records = motifs.parse(
            io.StringIO(text), "pfm-four-rows" if by_base else "pfm-four-columns"
        )
        titles = [_homer_title(record.name.split()) for record in records]
    else:
        raise log.error("These are not motifs in the format of JASPAR, MEME, HOMER or TRANSFAC.")
    for (key, name), record in zip(titles, records, strict=True):
        counts = np.array([record.counts[base] for base in "ACGT"], float).T
        if counts.sum(axis=1).max() < 1.1:
            counts *= _SITES_BEHIND_CHANCES
        yield Motif(key or name or "motif", name or "", counts)


def _homer_title(words: list[str]) -> tuple[str, str]:
    """HOMER's header is the consensus and then the name, which tells its motifs apart."""
    key, name = [*words, "", ""][:2]
    return (name, name) if "/" in name or len(words) > 2 else (key, name)


def with_regulators(
    motifs: list[Motif], names: GeneNames, table: File | None, log: Log
) -> list[Motif]:
    """The motifs that belong to one of the genes, by the table or else by their own names."""
    listed = {} if table is None else _listed_genes(motifs, names, table, log.about(table.name))
    named = []
    for motif in motifs:
        genes = listed.get(motif.id) or listed.get(motif.name) or motif.regulators
        genes = genes or names.named_by_motif(motif.name) or names.named_by_motif(motif.id)
        named.append(motif._replace(regulators=tuple(genes)))
    nameless = [motif.name or motif.id for motif in named if not motif.regulators]
    if len(nameless) == len(motifs):
        raise log.error(
            f"Its motifs name none of the genes. They have names like {name_some(nameless)}, and "
            f"the genes like {name_some(names.genes['symbol'])}. If they are of this organism, "
            "give a table with each motif and its gene."
        )
    are_most = len(nameless) > len(motifs) / 2
    advice = "A table with each motif and its gene would bring them in." if are_most else ""
    of = len(motifs) if are_most else None
    log.drop("motif", nameless, "whose name is no gene's", of=of, advice=advice)
    return [motif for motif in named if motif.regulators]


def _listed_genes(
    motifs: list[Motif], names: GeneNames, file: File, log: Log
) -> dict[str, list[str]]:
    """The table may have other columns: its motifs and genes are the two that match the most."""
    table = read_table(file, log)
    columns = [[table.title(c), *table.text(c).to_pylist()] for c in range(table.width)]
    known = {title for motif in motifs for title in (motif.id, motif.name) if title}
    keys = max(columns, key=lambda column: len(known.intersection(column)))
    rows = [row for row, key in enumerate(keys) if key in known]
    if not rows:
        ids = name_some(motif.id for motif in motifs)
        raise log.error(f"None of its columns has the motifs' names, such as {ids}.")

    find = names.vouched_for if table.width == 2 else names.find

    def genes_in(cell: str | None) -> list[str]:
        return [gene for name in re.split(r"::|[;,|\s]+", cell or "") for gene in find(name)]

    found = [[genes_in(column[row]) for row in rows] for column in columns if column is not keys]
    genes = max(found, key=lambda column: sum(map(bool, column)), default=[])
    if not any(genes):
        raise log.error(f"None of its columns has genes, such as {name_some(names.symbols)}.")
    listed: dict[str, list[str]] = {}
    for row, own in zip(rows, genes, strict=True):
        listed[keys[row]] = list(dict.fromkeys([*listed.get(keys[row], ()), *own]))
    return listed
