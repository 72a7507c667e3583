"""The commands about regulators and groups of samples."""

from typing import Annotated

import typer

import grncore
from grncore.cli.arguments import parse_grouping
from grncore.cli.options import (
    Aliases,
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
    option,
)
from grncore.cli.start import start


def activities(
    expression: Annotated[
        list[str], typer.Argument(help="Expression data, or a DESeq2, limma or edgeR table.")
    ],
    out: Annotated[str, option("FILE", ".tsv, .csv, .xlsx or .h5ad; - for standard output.")],
    prior: Prior = None,
    samples: Samples = None,
    regulators: Regulators = None,
    groups: Groups = None,
    reference: Reference = None,
    unit: Unit = None,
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
    aliases: Aliases = None,
    read: Read = None,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    quiet: Quiet = False,
) -> None:
    """Say how active each regulator is in each sample, or how that differs between groups."""
    with start(quiet=quiet, threads=threads, scheduler=scheduler) as command:
        import pandas as pd

        from grncore.read.source import local_path
        from grncore.write.h5ad import write_h5ad

        grouping = parse_grouping(groups, reference, unit)
        inputs = command.inputs(
            expression=expression,
            prior=prior,
            samples=samples,
            regulators=regulators,
            organism=organism,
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
        first, *others = expression
        if output.extension == ".h5ad" and first.lower().endswith(".h5ad") and not others:
            with output.writing() as name:  # a copy of the user's file keeps all that it holds
                write_h5ad(name, found, local_path(first))
        else:
            output.save(found, study)
        regulon_output.save(found if as_sets else found.to_decoupler())


def compare(
    expression: Expression,
    groups: Groups,
    out: Annotated[str, option("FILE", ".tsv, .csv, .xlsx or .graphml; - for standard output.")],
    samples: Samples = None,
    regulators: Regulators = None,
    prior: Prior = None,
    reference: Reference = None,
    unit: Unit = None,
    fdr: Annotated[float, option("SHARE", "The highest false discovery rate reported.")] = 0.05,
    permutations: Annotated[int, option("N", "How many times the labels are shuffled.")] = 199,
    max_pairs: Annotated[
        int, option("N", "Past this many pairs, the most variable genes are tested.")
    ] = 2_000_000,
    regulons: Annotated[str | None, option("FILE", "Also save the regulons that differ.")] = None,
    organism: Organism = None,
    aliases: Aliases = None,
    read: Read = None,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    quiet: Quiet = False,
) -> None:
    """Find the edges that differ between groups of samples, beyond shuffled labels."""
    with start(quiet=quiet, threads=threads, scheduler=scheduler) as command:
        import pandas as pd

        grouping = parse_grouping(groups, reference, unit)
        inputs = command.inputs(
            expression=expression,
            prior=prior,
            samples=samples,
            regulators=regulators,
            organism=organism,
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
        output.save(found, study)
        regulon_output.save(found.regulons, study)
