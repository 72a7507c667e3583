"""Builds a prior from motifs or from peaks."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from grncore.model import InputError, Notice, Prior, Reference
from grncore.model.binding import MOTIFS, PEAKS
from grncore.model.messages import counted, name_some
from grncore.read.log import Log
from grncore.read.source import File
from grncore.runtime import Progress, Run
from grncore.sequence import motifs as motif_files
from grncore.sequence.annotation import read_annotation
from grncore.sequence.grading import MOST_TARGETS, find_matches
from grncore.sequence.layout import BACTERIAL, Layout, layout_of
from grncore.sequence.motifs import JASPAR, Motif
from grncore.sequence.names import GeneNames
from grncore.sequence.peaks import peak_edges
from grncore.sequence.promoter_files import read_promoters
from grncore.sequence.promoters import open_regions_of, promoters_of
from grncore.sequence.sites import describe_sites, texts_at
from grncore.sequence.territory import Territory

DECIMALS = 4


def from_genome(
    genome: File,
    annotation: File,
    open_regions: File | None,
    motifs: File | None,
    motif_genes: File | None,
    *,
    layout: Layout | None,
    all_genes: bool,
    run: Run,
) -> Prior:
    log = Log(annotation.name)
    annotated = read_annotation(annotation, log, run)
    genes = annotated.genes
    coding = genes[genes["coding"]] if genes["coding"].any() else genes
    layout = layout or layout_of(coding)
    if layout is BACTERIAL and motifs is None:
        raise InputError("JASPAR has no motifs of bacteria. Give a file of them, as from CollecTF.")
    names = GeneNames(genes)
    chosen, credit = _choose_motifs(motifs, motif_genes, names, log)
    targets = genes if all_genes else coding
    log.drop("gene", genes["symbol"].drop(targets.index), "that code for no protein")
    log = log.about(genome.name)
    if open_regions is None:
        territory = promoters_of(genome, annotated, targets, layout, log, run)
    else:
        territory = open_regions_of(genome, open_regions, annotated, targets, layout, log, run)
    return replace(from_territory(territory, chosen, names, log, run), references=credit)


def from_promoters(
    promoters: File,
    annotation: File | None,
    motifs: File | None,
    motif_genes: File | None,
    run: Run,
) -> Prior:
    log = Log(promoters.name)
    annotated = None
    if annotation is not None:
        annotated = read_annotation(annotation, log.about(annotation.name), run)
    genes, territory = read_promoters(promoters, annotated, log, run)
    names = GeneNames(genes, are_all=annotated is not None)
    chosen, credit = _choose_motifs(motifs, motif_genes, names, log)
    return replace(from_territory(territory, chosen, names, log, run), references=credit)


def from_peaks(files: Sequence[File], annotation: File, layout: Layout | None, run: Run) -> Prior:
    log = Log(annotation.name)
    annotated = read_annotation(annotation, log, run)
    genes, names = annotated.genes, GeneNames(annotated.genes)
    layout = layout or layout_of(genes[genes["coding"]] if genes["coding"].any() else genes)
    tables = []
    for done, file in enumerate(files):
        run.report(Progress("Reading peaks", done, len(files)))
        tables.append(peak_edges(file, annotated, names, layout, log.about(file.name)))
    log.note(
        f"As for a {layout.name} genome, a peak counts half at {layout.half_distance:,} bases from "
        f"a gene's start, and nothing past {layout.reach:,}."
    )
    return _prior(_strongest(pd.concat(tables)), PEAKS, names, log)


def _choose_motifs(
    file: File | None, table: File | None, names: GeneNames, log: Log
) -> tuple[list[Motif], tuple[Reference, ...]]:
    title = motif_files.fitting_jaspar_set(names) if file is None else file.source
    if isinstance(title, str) and title in motif_files.jaspar_sets():
        log, motifs = log.about("JASPAR"), motif_files.jaspar_sets()[title]
        log.note(f"Used the set {title} of {JASPAR}. {JASPAR.terms}")
        if file is not None:
            motifs = [motif._replace(regulators=_vouched(motif, names)) for motif in motifs]
        return motif_files.with_regulators(motifs, names, table, log), (JASPAR,)
    assert file is not None
    log = log.about(file.name)
    return motif_files.with_regulators(motif_files.read_motifs(file, log), names, table, log), ()


def _vouched(motif: Motif, names: GeneNames) -> tuple[str, ...]:
    return tuple(gene for name in motif.name.split("::") for gene in names.vouched_for(name))


def from_territory(
    territory: Territory, motifs: list[Motif], names: GeneNames, log: Log, run: Run
) -> Prior:
    motifs = sorted(motifs, key=lambda motif: motif.id)
    matches = find_matches(territory, [motif.counts for motif in motifs], run)
    owners = pd.Series([motif.regulators for motif in motifs], name="regulator").explode()
    owners = owners.astype("category")
    matches = _strongest(matches.merge(owners, left_on="motif", right_index=True))
    number = matches["motif"].to_numpy()
    widths = np.array([len(motif.counts) for motif in motifs])[number]
    edges = matches[["regulator", "gene", "confidence"]].assign(
        motif=texts_at([motif.id for motif in motifs], number),
        **describe_sites(matches, widths, territory),
    )
    used = (motifs[each] for each in np.unique(number))
    prior = _prior(edges, MOTIFS, names, log, {motif.id: _chances(motif.counts) for motif in used})
    return replace(prior, notices=prior.notices + _alike_notices(prior, names))


def _alike_notices(prior: Prior, names: GeneNames) -> tuple[Notice, ...]:
    if not prior.alike:
        return ()
    pairs = (
        sorted(names.symbols[gene] for gene in (one, rest[0])) for one, rest in prior.alike.items()
    )
    examples = name_some(dict.fromkeys(map(" and ".join, pairs)), 3)
    text = f"{len(prior.alike):,} regulators have much the same sites as another ({examples})."
    return (Notice(f"{text} Only their expression can tell these apart."),)


def _chances(counts: np.ndarray) -> np.ndarray:
    return (counts + 1e-9) / (counts + 1e-9).sum(axis=1, keepdims=True)


def _strongest(edges: pd.DataFrame) -> pd.DataFrame:
    """Each regulator's best targets, best first, each by its best motif or experiment."""
    edges = edges.assign(
        regulator=edges["regulator"].astype("category"),
        confidence=edges["confidence"].round(DECIMALS),
    )
    edges = edges.sort_values(["regulator", "confidence", "gene"], ascending=[True, False, True])
    edges = edges.drop_duplicates(["regulator", "gene"])
    return edges.groupby("regulator", observed=True).head(MOST_TARGETS).reset_index(drop=True)


def _prior(
    edges: pd.DataFrame,
    evidence: str,
    names: GeneNames,
    log: Log,
    motifs: dict[str, np.ndarray] | None = None,
) -> Prior:
    if edges.empty:
        raise InputError(f"The {evidence} set no gene apart from the others, so there is no prior.")
    regulators, targets = edges["regulator"].cat, names.genes["id"]
    edges = edges.assign(
        regulator=np.asarray(edges["regulator"]),
        target=targets.to_numpy()[edges["gene"]],
        regulator_symbol=texts_at(regulators.categories.map(names.symbols), regulators.codes),
        target_symbol=texts_at(targets.map(names.symbols), edges["gene"]),
        evidence=texts_at([evidence], np.zeros(len(edges), int)),
        source=evidence,
    )
    summary = (
        f"Built {counted(len(edges), 'edge')} from the {evidence} of "
        f"{counted(regulators.codes.nunique(), 'regulator')}, each with at most its "
        f"{MOST_TARGETS:,} best targets."
    )
    return Prior(edges, notices=(*log.notices, Notice(summary)), motifs=motifs or {})
