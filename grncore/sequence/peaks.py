"""Grades genes by the ChIP or DAP peaks near their starts."""

import re

import numpy as np
import pandas as pd

from grncore.model import name_some
from grncore.read.log import Log
from grncore.read.source import File
from grncore.sequence.annotation import Annotation
from grncore.sequence.grading import SITES
from grncore.sequence.intervals import nearby, read_intervals
from grncore.sequence.layout import BACTERIAL, Layout, operon_leaders
from grncore.sequence.motifs import jaspar_sets
from grncore.sequence.names import GeneNames
from grncore.sequence.sites import distances_text, place_text

WEAKEST, STRONGEST = 0.3, 0.9  # the confidence that a peak gives when it lies on a gene's start
LEAST_CONFIDENCE = 0.05
_FEW_NAMES = 20
# Some of these are also genes' names or aliases.
_FILING_WORDS = re.compile(
    r"(?i)(?<![a-z\d])(rep\d*|chip|dap|seq|peaks?|input|igg|wt|all|set|macs\d?|spp|gem)(?![a-z\d])"
)


def peak_edges(
    file: File, annotation: Annotation, names: GeneNames, layout: Layout, log: Log
) -> pd.DataFrame:
    """Regulator, gene, confidence and sites. Each peak is one more chance that a gene is bound."""
    peaks = read_intervals(file, log)
    in_rows = None if file.label else _regulators_in_rows(peaks, names, layout, log)
    peaks["regulator"] = _regulator_of_file(file, names, log) if in_rows is None else in_rows
    peaks = peaks.dropna(subset="regulator").reset_index(drop=True)
    # Strengths are ranked, as their scale differs between callers and experiments.
    strengths = peaks.groupby("regulator")["strength"]
    rank = (strengths.rank() - 0.5) / strengths.transform("size")
    peaks["chance"] = WEAKEST + (STRONGEST - WEAKEST) * rank

    near = nearby(peaks, annotation.starts, layout.reach, log)
    pairs = peaks.iloc[near["region"]].assign(gene=near["gene"].to_numpy())
    away = pairs["summit"].to_numpy() - near["position"].to_numpy()
    pairs["distance"] = np.where(near["strand"] < 0, -away, away)
    pairs["chance"] *= layout.at_distance(away)
    if layout is BACTERIAL:
        pairs = _with_operons(pairs, annotation.genes)

    pairs = pairs.sort_values("chance", ascending=False, kind="stable", ignore_index=True)
    edge = pairs.groupby(["regulator", "gene"], sort=False)
    number, order = edge.ngroup().to_numpy(), edge.cumcount().to_numpy()
    best = pairs[order == 0]
    others = np.full((len(best), SITES), np.nan)
    others[number[order < SITES], order[order < SITES]] = pairs["distance"][order < SITES]
    edges = best[["regulator", "gene"]].assign(
        confidence=-np.expm1(np.bincount(number, np.log1p(-pairs["chance"]))),
        site=place_text(best["chromosome"], best["start"].to_numpy(), best["end"].to_numpy()),
        site_distance=best["distance"],
        other_sites=distances_text(others[:, 1:]),
    )
    return edges[edges["confidence"] >= LEAST_CONFIDENCE]


def _with_operons(pairs: pd.DataFrame, genes: pd.DataFrame) -> pd.DataFrame:
    """A peak at an operon's first gene counts for the others too."""
    leader = operon_leaders(genes)
    along = (genes["position"] * genes["strand"]).to_numpy()
    followers = pd.DataFrame({"gene": leader, "follower": genes.index, "by": along - along[leader]})
    shared = pairs.merge(followers[leader != genes.index])
    shared = shared.assign(gene=shared["follower"], distance=shared["distance"] - shared["by"])
    both = pd.concat([shared[pairs.columns], pairs]).sort_values("chance", kind="stable")
    return both.drop_duplicates(["regulator", "gene", "chromosome", "summit"], keep="last")


def _regulators_in_rows(
    peaks: pd.DataFrame, names: GeneNames, layout: Layout, log: Log
) -> pd.Series | None:
    """A table's regulators. Peaks may also have names of their own, or of the nearest genes."""
    cells = peaks["name"]
    distinct = cells.unique()
    if len(distinct) > max(_FEW_NAMES, len(cells) / 2):
        return None
    found = {cell: _mentioned(cell, names) for cell in distinct}
    genes = {cell: named[0] for cell, named in found.items() if len(named) == 1}
    regulators = cells.map(genes)
    away = peaks["summit"] - regulators.map(names.genes.set_index("id")["position"])
    if not genes or (len(genes) > _FEW_NAMES and away.abs().median() < layout.reach):
        return None
    unnamed = [cell for cell in distinct if cell not in genes]
    log.drop("regulator", unnamed, "whose name is no single gene's", of=len(distinct))
    return regulators


def _regulator_of_file(file: File, names: GeneNames, log: Log) -> str:
    if file.label:
        return (names.find(file.label) or [file.label])[0]
    named = _mentioned(file.stem, names)
    if len(named) != 1:
        cause = "Neither its name nor its rows name a gene of the annotation."
        if named:
            cause = f"Its name could mean any of {name_some(map(names.symbols.get, named))}."
        raise log.error(f"Whose peaks are these? {cause} Name the file after its regulator.")
    log.note(f"Read as the peaks of {names.symbols[named[0]]}.")
    return named[0]


def _mentioned(text: str, names: GeneNames) -> list[str]:
    """Cell lines and conditions can have a gene's name too, so known regulators come first."""
    found = names.find(text) or names.mentioned_in(_FILING_WORDS.sub("", text))
    if len(found) < 2:
        return found
    known = {motif.name.casefold() for motifs in jaspar_sets().values() for motif in motifs}
    return [gene for gene in found if names.symbols[gene].casefold() in known] or found
