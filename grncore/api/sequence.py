"""A prior for any organism, from its sequence or from peaks."""

from collections.abc import Mapping, Sequence

from grncore.api.inputs import OnProgress, common_parameters, report
from grncore.model import InputError, Prior
from grncore.model.messages import check_choice
from grncore.read.source import File, Source, as_file
from grncore.runtime import Run
from grncore.sequence import build
from grncore.sequence.layout import LAYOUTS

_WAYS = "Give a genome with its annotation, or promoters, or peaks with an annotation."


@common_parameters
def build_prior(
    *,
    genome: Source | None = None,
    annotation: Source | None = None,
    open_regions: Source | None = None,
    promoters: Source | None = None,
    motifs: Source | None = None,
    motif_genes: Source | None = None,
    peaks: Source | Sequence[Source] | Mapping[str, Source] | None = None,
    layout: str = "auto",
    all_genes: bool = False,
    threads: int | None = None,
    progress: OnProgress | None = None,
) -> Prior:
    """Build a graded prior from binding motifs in a genome, or from ChIP or DAP peaks.

    Give a genome with its annotation, or promoters, or peaks with an annotation. Each regulator
    keeps its 1,000 best targets, and each edge its best site. `save` writes the prior as a table.

    Parameters
    ----------
    genome : path, optional
        FASTA, gzipped or not, or 2bit.
    annotation : path, optional
        GTF, GFF3, or a BED of start sites with the genes' names.
    open_regions : path, optional
        BED or narrowPeak, as from ATAC-seq. These are searched in place of promoters.
    promoters : path, optional
        FASTA with the gene in each header, in place of a genome.
    motifs : path or str, optional
        A file in the format of JASPAR, MEME, HOMER or TRANSFAC, or the name of one of JASPAR's
        sets, such as "vertebrates". By default, the set that fits the genes.
    motif_genes : path or DataFrame, optional
        A table of motifs and their genes, where the motifs' names do not say.
    peaks : path, list of paths or dict, optional
        BED or narrowPeak. The regulator is in each file's name, in its rows, or is its key.
    layout : {"auto", "bacterial", "compact", "large"}, default "auto"
        The kind of genome, which sets how far from a gene a site counts. "auto" goes by how far
        apart the genes are.
    all_genes : bool, default False
        Also search the genome for genes that code for no protein.
    threads : int, optional
        How many cores to use. By default, all.
    progress : callable, optional
        Called now and then with how far the work has come.

    Returns
    -------
    Prior

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("starts.bed").write_text("chr1 900 901 lexA . +\\nchr1 9000 9001 recA . +")
    >>> _ = Path("lexA.bed").write_text("chr1 8850 8950")
    >>> prior = grncore.build_prior(peaks="lexA.bed", annotation="starts.bed")
    >>> prior.sites[["regulator", "target", "confidence", "site"]]
      regulator target  confidence            site
    0      lexA   recA         0.5  chr1:8851-8950
    """
    check_choice("layout", layout, ("auto", *LAYOUTS))
    run, kind = Run(threads, progress=progress), LAYOUTS.get(layout)
    peak_files, genes = _peak_files(peaks), _file(annotation)
    if (genome is not None) + (promoters is not None) + bool(peak_files) != 1:
        raise InputError(f"{_WAYS} A prior is built from one of these at a time.")
    if open_regions is not None and genome is None:
        raise InputError("Open regions are searched for motifs, so they need a genome.")
    if peak_files and (motifs is not None or motif_genes is not None):
        raise InputError("A prior from peaks uses no motifs.")
    motif_files = _file(motifs), _file(motif_genes)
    if promoters is not None:
        prior = build.from_promoters(as_file(promoters), genes, *motif_files, run)
    elif genes is None:
        raise InputError("An annotation must say where the genes are: GTF, GFF3 or BED.")
    elif peak_files:
        prior = build.from_peaks(peak_files, genes, kind, run)
    else:
        files = as_file(genome), genes, _file(open_regions), *motif_files
        prior = build.from_genome(*files, layout=kind, all_genes=all_genes, run=run)
    report(prior.notices)
    return prior


def _file(source: Source | None) -> File | None:
    return None if source is None else as_file(source)


def _peak_files(peaks: Source | None) -> list[File]:
    if isinstance(peaks, Mapping):
        return [File(as_file(source).source, label=name) for name, source in peaks.items()]
    sources = peaks if isinstance(peaks, list | tuple) else [peaks]
    return [as_file(source) for source in sources if source is not None]
