"""The command that builds a prior."""

from pathlib import Path
from typing import Annotated

import typer

import grncore
from grncore.cli.options import Quiet, Threads, Verbose, option
from grncore.cli.start import start
from grncore.cli.terminal import LOGGER

_PEAKS = "BED or narrowPeak files, each named after its regulator or given as REGULATOR=FILE."
_MOTIFS = "JASPAR, MEME, HOMER or TRANSFAC. By default, the set of JASPAR's that fits the genes."
_LAYOUT = "The kind of genome, which sets how far from a gene a site counts."


def build_prior(
    out: Annotated[str, option("FILE", ".tsv, .csv or .xlsx; - for standard output.")],
    genome: Annotated[str | None, option("FILE", "FASTA, gzipped or not, or 2bit.")] = None,
    annotation: Annotated[str | None, option("FILE", "GTF, GFF3 or a BED of start sites.")] = None,
    open_regions: Annotated[
        str | None, option("FILE", "BED or narrowPeak, searched in place of promoters.")
    ] = None,
    promoters: Annotated[str | None, option("FILE", "FASTA, in place of a genome.")] = None,
    motifs: Annotated[str | None, option("FILE", _MOTIFS)] = None,
    motif_genes: Annotated[
        str | None, option("FILE", "Each motif's gene, where its name does not say.")
    ] = None,
    peaks: Annotated[list[str] | None, option("FILE...", _PEAKS)] = None,
    more_peaks: Annotated[
        list[str] | None, typer.Argument(hidden=True, metavar="MORE_PEAKS")
    ] = None,
    layout: Annotated[str, option("auto|bacterial|compact|large", _LAYOUT)] = "auto",
    all_genes: Annotated[
        bool, typer.Option("--all-genes", help="Also search genes that code for no protein.")
    ] = False,
    threads: Threads = None,
    quiet: Quiet = False,
    verbose: Verbose = False,
) -> None:
    """Build a graded prior from motifs in a genome or in promoters, or from ChIP or DAP peaks."""
    with start(quiet=quiet, verbose=verbose, threads=threads) as command:
        from grncore.analysis.provenance import provenance_text
        from grncore.model.messages import counted, name_some

        if more_peaks and not peaks:
            raise grncore.InputError(f"Say what {more_peaks[0]} is, as in --genome or --peaks.")
        peak_files = [_labelled(text) for text in (*(peaks or ()), *(more_peaks or ()))]
        command.reads(genome, annotation, open_regions, promoters, motifs, motif_genes)
        command.reads(*(file.source for file in peak_files))
        output = command.output(out, grncore.Prior)
        with command.running() as running:
            prior = grncore.build_prior(
                genome=genome,
                annotation=annotation,
                open_regions=open_regions,
                promoters=promoters,
                motifs=motifs,
                motif_genes=motif_genes,
                peaks=peak_files,
                layout=layout,
                all_genes=all_genes,
                threads=threads,
                progress=running["progress"],
            )
        regulators = prior.edges["regulator_symbol"].unique()
        built = f"{counted(len(prior.edges), 'edge')} for {counted(len(regulators), 'regulator')}"
        LOGGER.info("Built %s (%s).", built, name_some(regulators))
        files = {
            "genome": genome,
            "annotation": annotation,
            "open_regions": open_regions,
            "promoters": promoters,
            "motifs": motifs,
            "motif_genes": motif_genes,
        }
        names = {role: Path(file).name for role, file in files.items() if file}
        settings = {"layout": layout, "all_genes": all_genes or None}
        peak_names = [file.name for file in peak_files]
        output.save(prior, about=provenance_text(None, None, **names, peaks=peak_names, **settings))


def _labelled(text: str) -> "grncore.File":
    from grncore.read.source import is_on_disk

    regulator, mark, path = text.partition("=")
    if mark and not is_on_disk(text):
        return grncore.File(path, label=regulator)
    return grncore.File(text)
