"""Takes each gene's promoter, or the open regions around it, from a genome."""

import numpy as np
import pandas as pd

from grncore.model.arrays import Array
from grncore.model.messages import counted
from grncore.read.log import Log
from grncore.read.source import File
from grncore.runtime import Run
from grncore.sequence.annotation import Annotation
from grncore.sequence.genome import encode, extract
from grncore.sequence.intervals import nearby, read_intervals
from grncore.sequence.layout import (
    BACTERIAL,
    BEYOND_NEIGHBOUR,
    COMPACT,
    LEADER,
    LEAST_OWN,
    Layout,
    operon_leaders,
    upstream_neighbours,
)
from grncore.sequence.territory import Territory, check_size, lay_out

_PLACE = ["chromosome", "start", "end", "strand"]
_START_CODONS = {encode(codon).tobytes() for codon in ("ATG", "GTG", "TTG")}
_FEWEST_FRAMES, _FRAMES_JUDGED = 100, 2000
_OTHER_ASSEMBLY = "So the two are of different assemblies. Take both from one release."


def promoters_of(
    genome: File, annotation: Annotation, genes: pd.DataFrame, layout: Layout, log: Log, run: Run
) -> Territory:
    """`genes` are those of the annotation that may be targets."""
    if (genes["strand"] == 0).all():
        raise log.error("Promoters cannot be taken from it: the annotation gives no strands.")
    genes = genes.assign(strand=genes["strand"].replace(0, 1), gene=genes.index)
    shift = LEADER if layout is COMPACT and _start_at_codons(genes, annotation) else 0
    first, last = layout.distances[0] - shift, layout.distances[-1] - shift
    start = genes["position"] + np.where(genes["strand"] > 0, first, 1 - last)
    regions = genes.assign(start=start, end=start + last - first)[_PLACE].reset_index(drop=True)
    pieces, _ = _extract_checked(genome, annotation, regions, genes, log, run)

    # A link leads from a gene to the promoter of its `owner`: itself, or its operon's first gene.
    own = np.arange(len(genes))
    leader = operon_leaders(genes) if layout is BACTERIAL else own
    user, owner = np.r_[own, own[leader != own]], np.r_[own, leader[leader != own]]
    links = genes.iloc[user].assign(region=owner)
    behind = (genes["position"] * genes["strand"]).to_numpy()
    behind = behind[user] - behind[owner]
    room = np.maximum(upstream_neighbours(genes)[1], LEAST_OWN)[owner]

    def weigh(link: Array, distance: Array) -> Array:
        distance = distance + behind[link]
        weight = layout.in_promoter(distance + shift)
        return np.where(-distance > room[link], BEYOND_NEIGHBOUR * weight, weight)

    where = f"{-first:,} bases before each gene's start to {abs(last)} "
    where += "after it" if last > 0 else "before it"
    log.note(f"Took promoters as for a {layout.name} genome: from {where}.")
    if shared := int((leader != own).sum()):
        log.note(f"{counted(shared, 'gene')} also have the promoter of their operon's first gene.")
    return lay_out(pieces, regions, links, len(annotation.genes), weigh)


def open_regions_of(
    genome: File,
    file: File,
    annotation: Annotation,
    genes: pd.DataFrame,
    layout: Layout,
    log: Log,
    run: Run,
) -> Territory:
    about = log.about(file.name)
    regions = _merged(read_intervals(file, about))
    starts = annotation.starts[annotation.starts["gene"].isin(genes.index)]
    links = nearby(regions, starts, layout.reach, about)
    used, links["region"] = np.unique(links["region"], return_inverse=True)
    links["strand"] = links["strand"].replace(0, 1)
    near = regions.iloc[used].reset_index(drop=True)
    with about.blaming():
        check_size(near)
    pieces, lengths = _extract_checked(genome, annotation, near, genes, log, run)
    if beyond := int((regions["start"] >= regions["chromosome"].map(lengths)).sum()):
        past = f"It has {counted(beyond, 'region')} past the end of a chromosome of {log.name}."
        raise about.error(f"{past} {_OTHER_ASSEMBLY}")
    about.note(
        f"Searched the {len(near):,} of its {counted(len(regions), 'region')} that lie within "
        f"{layout.reach:,} bases of a gene's start. One counts half at {layout.half_distance:,}."
    )
    return lay_out(
        pieces, near, links, len(annotation.genes), lambda _, away: layout.at_distance(away)
    )


def _merged(intervals: pd.DataFrame) -> pd.DataFrame:
    """MACS lists a region once for each of its summits, and no site may count twice."""
    ordered = intervals.sort_values(["chromosome", "start"])
    reached = ordered.groupby("chromosome")["end"].cummax().groupby(ordered["chromosome"]).shift()
    regions = ordered.groupby((~(ordered["start"] < reached)).cumsum().to_numpy()).agg(
        {"chromosome": "first", "start": "min", "end": "max"}
    )
    return regions.assign(strand=1, summit=(regions["start"] + regions["end"]) // 2)


def _start_at_codons(genes: pd.DataFrame, annotation: Annotation) -> bool:
    """Many annotations of small genomes leave out what is transcribed before the start codon."""
    place = ["chromosome", "position"]
    shared = genes[place].merge(annotation.frames[place].drop_duplicates())
    return len(shared) > max(_FEWEST_FRAMES, len(genes) / 2)


def _extract_checked(
    genome: File,
    annotation: Annotation,
    regions: pd.DataFrame,
    genes: pd.DataFrame,
    log: Log,
    run: Run,
) -> tuple[list[Array], dict[str, int]]:
    """As `extract`, but only from a genome whose genes are where the annotation has them."""
    frames = annotation.frames.drop_duplicates("length")
    frames = frames[:: len(frames) // _FRAMES_JUDGED + 1]
    start = frames["position"] - np.where(frames["strand"] < 0, 2, 0)
    codons = frames.assign(start=start, end=start + 3)
    chromosomes = genes.drop_duplicates("chromosome").assign(start=0, end=0)  # to learn the lengths
    wanted = pd.concat([table[_PLACE] for table in (regions, codons, chromosomes) if len(table)])
    pieces, lengths = extract(genome, wanted, log, run)

    length = genes["chromosome"].map(lengths)
    if len(beyond := genes[genes["position"] >= length]):
        raise log.error(
            f"The annotation has {counted(len(beyond), 'gene')} past the end of a chromosome, such "
            f"as {beyond['symbol'].iloc[0]} on {beyond['chromosome'].iloc[0]}. {_OTHER_ASSEMBLY}"
        )
    found = zip(pieces[len(regions) :], codons["chromosome"], strict=False)
    fits = [codon.tobytes() in _START_CODONS for codon, name in found if name in lengths]
    if len(fits) >= _FEWEST_FRAMES and np.mean(fits) < 0.5:
        raise log.error(
            f"Only {np.mean(fits):.0%} of the annotation's coding sequences begin with a start "
            f"codon in this genome. {_OTHER_ASSEMBLY}"
        )
    absent = genes["id"][length.isna()]
    log.drop("gene", absent, "on a chromosome that it lacks", of=len(genes))
    return pieces[: len(regions)], lengths
