"""The commands about regulators and groups of samples."""

import shlex
from typing import Annotated

import typer

import grncore
from grncore.cli.arguments import parse_grouping
from grncore.cli.options import (
    Adjust,
    Aliases,
    Annotation,
    Expression,
    Groups,
    Organism,
    Prior,
    Quiet,
    Read,
    Reference,
    Regulators,
    Samples,
    Scheduler,
    Seed,
    Threads,
    Unit,
    Verbose,
    Within,
    option,
)
from grncore.cli.start import start
from grncore.cli.terminal import LOGGER, show


def activities(
    out: Annotated[str, option("FILE", ".tsv, .csv, .xlsx or .h5ad; - for standard output.")],
    expression: Annotated[
        list[str] | None, typer.Argument(help="Expression data, or a DESeq2, limma or edgeR table.")
    ] = None,
    prior: Prior = None,
    samples: Samples = None,
    regulators: Regulators = None,
    groups: Groups = None,
    reference: Reference = None,
    unit: Unit = None,
    within: Within = None,
    interaction: Annotated[
        str | None, option("COLUMN", "Ask whether the response differs between its values.")
    ] = None,
    adjust: Adjust = None,
    trend: Annotated[
        str | None, option("COLUMN", "In place of --groups: a dose, a time or a pseudotime.")
    ] = None,
    genes: Annotated[str | None, option("FILE", "In place of expression: a list of genes.")] = None,
    background: Annotated[
        str | None, option("FILE", "All genes that could have been on that list.")
    ] = None,
    correction: Annotated[
        float, option("SHARE", "From 0, the prior as it is, to 1, refitted to the data.")
    ] = 1.0,
    min_targets: Annotated[
        int | None, option("N", "The fewest targets to score by: 5, or 2 in a small prior.", min=1)
    ] = None,
    regulons: Annotated[
        str | None, option("FILE", "Also save the regulons: .gmt, or .tsv or .csv for decoupler.")
    ] = None,
    organism: Organism = None,
    annotation: Annotation = None,
    aliases: Aliases = None,
    read: Read = None,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    quiet: Quiet = False,
    verbose: Verbose = False,
) -> None:
    """Find the regulators that respond, or say how active each is in each sample."""
    with start(quiet=quiet, verbose=verbose, threads=threads, scheduler=scheduler) as command:
        import pandas as pd

        from grncore.cli.output import STANDARD_OUTPUT
        from grncore.read.source import local_path
        from grncore.write.h5ad import write_h5ad

        grouping = parse_grouping(
            groups,
            reference,
            unit,
            within=within,
            interaction=interaction,
            adjust=adjust,
            trend=trend,
        )
        if expression is None and genes is None:
            raise grncore.InputError("Give expression data, a table of results, or --genes.")
        inputs = command.inputs(
            expression=expression,
            genes=genes,
            background=background,
            prior=prior,
            samples=samples,
            regulators=regulators,
            organism=organism,
            annotation=annotation,
            aliases=aliases,
            read=read,
        )
        output = command.output(out, grncore.Activities)
        as_sets = str(regulons).lower().endswith(".gmt")
        kind = grncore.Activities if as_sets else pd.DataFrame
        regulon_output = command.output(regulons, kind, "--regulons")
        study = command.load(inputs)
        with command.running() as running:
            found = grncore.activities(
                study,
                correction=correction,
                min_targets=min_targets,
                seed=seed,
                **grouping,
                **running,
            )
        if not quiet:
            show(_answer(found), error=STANDARD_OUTPUT in (out, regulons))
        first, *others = expression or [""]
        if output.extension == ".h5ad" and first.lower().endswith(".h5ad") and not others:
            with output.writing() as name:  # a copy of the user's file keeps all that it holds
                write_h5ad(name, found, local_path(first))
        else:
            output.save(found, study)
        regulon_output.save(found if as_sets else found.to_decoupler())


def _answer(found: "grncore.Activities") -> str:
    """With no design, also the option that would test the one that the sample table suggests."""
    text = f"{found.sentence}\n{found.answer}"
    if found.design is None and found.dataset is not None:
        design = grncore.propose_design(found.dataset).design
        if design is not None:
            name = "--groups" if design.trend is None else "--trend"
            text += f"\nTo test which of them respond, add {name} {shlex.quote(design.tested)}"
    return text


def compare(
    expression: Expression,
    groups: Groups,
    out: Annotated[str, option("FILE", ".tsv, .csv, .xlsx or .graphml; - for standard output.")],
    samples: Samples = None,
    regulators: Regulators = None,
    prior: Prior = None,
    reference: Reference = None,
    unit: Unit = None,
    within: Within = None,
    adjust: Adjust = None,
    fdr: Annotated[float, option("SHARE", "The highest false discovery rate reported.")] = 0.05,
    permutations: Annotated[int, option("N", "How many times the labels are shuffled.")] = 199,
    max_pairs: Annotated[
        int, option("N", "Past this many pairs, the most variable genes are tested.")
    ] = 2_000_000,
    regulons: Annotated[str | None, option("FILE", "Also save the regulons that differ.")] = None,
    organism: Organism = None,
    annotation: Annotation = None,
    aliases: Aliases = None,
    read: Read = None,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    quiet: Quiet = False,
    verbose: Verbose = False,
) -> None:
    """Find the edges that differ between groups of samples, beyond shuffled labels."""
    with start(quiet=quiet, verbose=verbose, threads=threads, scheduler=scheduler) as command:
        import pandas as pd

        from grncore.api.selection import differences_text

        grouping = parse_grouping(groups, reference, unit, within=within, adjust=adjust)
        inputs = command.inputs(
            expression=expression,
            prior=prior,
            samples=samples,
            regulators=regulators,
            organism=organism,
            annotation=annotation,
            aliases=aliases,
            read=read,
        )
        output = command.output(out, grncore.GroupDifferences)
        regulon_output = command.output(regulons, pd.DataFrame, "--regulons")
        study = command.load(inputs)
        with command.running() as running:
            found = grncore.compare(
                study,
                fdr=fdr,
                permutations=permutations,
                max_pairs=max_pairs,
                seed=seed,
                **grouping,
                **running,
            )
        LOGGER.info("%s", differences_text(found, study))
        output.save(found, study)
        regulon_output.save(found.regulons, study, about=found.made_by)


def report(
    expression: Expression,
    out: Annotated[str, option("FILE", "The report, as .html.")],
    prior: Prior = None,
    samples: Samples = None,
    regulators: Regulators = None,
    organism: Organism = None,
    annotation: Annotation = None,
    aliases: Aliases = None,
    read: Read = None,
    threads: Threads = None,
    quiet: Quiet = False,
    verbose: Verbose = False,
) -> None:
    """Write one page for a colleague, with every answer that the data allow."""
    with start(quiet=quiet, verbose=verbose, threads=threads) as command:
        if out == "-":
            raise grncore.InputError("A report is a page. Give --out a name that ends in .html.")
        inputs = command.inputs(
            expression=expression,
            prior=prior,
            samples=samples,
            regulators=regulators,
            organism=organism,
            annotation=annotation,
            aliases=aliases,
            read=read,
        )
        output = command.output(out, grncore.Report)
        study = command.load(inputs)
        with command.running() as running:
            written = grncore.report(study, **running)
        if not quiet:
            show(written.summary)
        output.save(written)
