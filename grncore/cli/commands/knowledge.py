"""The commands that draw on what is known of an organism."""

from dataclasses import replace
from typing import Annotated

import typer

import grncore
from grncore.cli.arguments import parse_top
from grncore.cli.options import (
    Aliases,
    Annotation,
    AnyExpression,
    Network,
    Organism,
    Prior,
    Quiet,
    Read,
    Regulators,
    Repeats,
    Samples,
    Scheduler,
    Seed,
    TableOut,
    Threads,
    Verbose,
    option,
)
from grncore.cli.start import start
from grncore.cli.terminal import LOGGER

_Top = Annotated[str, option("N|all", "Use only the best edges.")]
_Resolution = Annotated[float, option("NUMBER", "Above 1 gives more and smaller modules.")]


def enrich(
    network: Network,
    out: Annotated[str, option("FILE", ".tsv, .csv or .xlsx; - for standard output.")],
    expression: Annotated[
        list[str] | None, option("FILE", "Expression data or a list of genes: the background.")
    ] = None,
    organism: Organism = None,
    gene_sets: Annotated[
        str | None, option("FILE", "A GAF or GMT file, in place of the built-in GO.")
    ] = None,
    of: Annotated[str, option("regulons|new|modules", "Which genes are tested.")] = "regulons",
    regulator: Annotated[
        list[str] | None, option("NAME", "Test only this regulator. Repeatable.")
    ] = None,
    aspect: Annotated[str, option("process|function|component", "The part of GO.")] = "process",
    max_fdr: Annotated[float, option("SHARE", "The largest FDR to list; 1 for all.")] = 0.05,
    top: _Top = "all",
    resolution: _Resolution = 1.0,
    prior: Prior = None,
    samples: Samples = None,
    regulators: Regulators = None,
    annotation: Annotation = None,
    aliases: Aliases = None,
    read: Read = None,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    quiet: Quiet = False,
    verbose: Verbose = False,
) -> None:
    """Find the GO terms or gene sets that are enriched in regulons, new targets or modules."""
    with start(quiet=quiet, verbose=verbose, threads=threads, scheduler=scheduler) as command:
        import pandas as pd

        from grncore.api.inputs import need_network
        from grncore.model.messages import counted
        from grncore.prepare.gene_sets import is_gene_list

        cut = parse_top(top)
        inputs = command.inputs(
            network=network,
            expression=expression,
            prior=prior,
            samples=samples,
            regulators=regulators,
            organism=organism,
            annotation=annotation,
            aliases=aliases,
            read=read,
        )
        if len(inputs.expression) == 1 and is_gene_list(inputs.expression[0]):
            inputs = replace(inputs, expression=(), genes=inputs.expression)
        command.reads(gene_sets)
        output = command.output(out, pd.DataFrame)
        study = command.load(inputs)
        table = grncore.enrich(
            need_network(study),
            study,
            of=of,
            gene_sets=gene_sets,
            aspect=aspect,
            regulator=regulator or None,
            organism=inputs.options.organism,
            aliases=aliases or None,
            max_fdr=max_fdr,
            top=cut,
            resolution=resolution,
            seed=seed,
        )
        by = table.columns[0]
        found = f"{counted(len(table), 'enriched term')} in {counted(table[by].nunique(), by)}"
        LOGGER.info("Found %s, at an FDR of at most %g.", found, max_fdr)
        output.save(table, study)


def modules(
    network: Annotated[str, typer.Argument(help="An edge table from any tool.")],
    out: Annotated[str, option("FILE", ".tsv, .csv or .xlsx; - for standard output.")],
    top: _Top = "all",
    resolution: _Resolution = 1.0,
    read: Read = None,
    seed: Seed = 0,
    quiet: Quiet = False,
    verbose: Verbose = False,
) -> None:
    """Split a network into modules."""
    with start(quiet=quiet, verbose=verbose) as command:
        import pandas as pd

        from grncore.api.inputs import need_network
        from grncore.model.messages import counted

        cut = parse_top(top)
        inputs = command.inputs(network=network, read=read)
        output = command.output(out, pd.DataFrame)
        study = command.load(inputs)
        table = grncore.modules(need_network(study), top=cut, resolution=resolution, seed=seed)
        LOGGER.info("Found %s.", counted(table["module"].nunique(), "module"))
        output.save(table)


def priors(
    expression: AnyExpression = None,
    prior: Prior = None,
    organism: Organism = None,
    samples: Samples = None,
    regulators: Regulators = None,
    repeats: Repeats = 5,
    out: TableOut = None,
    aliases: Aliases = None,
    read: Read = None,
    seed: Seed = 0,
    quiet: Quiet = False,
    verbose: Verbose = False,
) -> None:
    """List the public priors. With data and each --prior, say which fits the data."""
    with start(quiet=quiet, verbose=verbose) as command:
        import pandas as pd

        from grncore.api.inputs import need_dataset
        from grncore.cli.listings import show_priors

        inputs = command.inputs(
            expression=expression,
            prior=prior,
            samples=samples,
            regulators=regulators,
            organism=organism,
            aliases=aliases,
            read=read,
        )
        if not prior:
            if expression:
                organism = need_dataset(command.load(inputs)).organism
            show_priors(grncore.public_priors(None if organism in ("auto", "none") else organism))
            return
        if not expression:
            raise grncore.InputError("Comparing priors needs expression data.")
        output = command.output(out, pd.DataFrame)
        study = command.load(replace(inputs, prior=()))
        with command.running() as running:
            result = grncore.compare_priors(
                study,
                inputs.prior,
                aliases=aliases or None,
                repeats=repeats,
                seed=seed,
                progress=running["progress"],
            )
        output.present(result.table, result.verdict, result.table)
