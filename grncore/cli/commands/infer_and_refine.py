"""The commands that make a network."""

from typing import Annotated

import typer

import grncore
from grncore.cli.arguments import parse_grouping, parse_settings, parse_top
from grncore.cli.options import (
    TOP,
    Algorithm,
    Aliases,
    Annotation,
    Cut,
    Dropped,
    EdgesOut,
    Expression,
    Gold,
    Known,
    Method,
    Network,
    NonEdges,
    NonRegulators,
    Organism,
    Precision,
    Prior,
    Quiet,
    Read,
    Reference,
    Regulators,
    Samples,
    Scheduler,
    Seed,
    Settings,
    Threads,
    Unit,
    Verbose,
    option,
)
from grncore.cli.start import start


def infer(
    expression: Expression,
    out: EdgesOut,
    samples: Samples = None,
    regulators: Regulators = None,
    prior: Prior = None,
    method: Method = None,
    settings: Settings = None,
    seed: Seed = 0,
    top: Annotated[str, option("N|all", "How many of the best edges to keep.")] = TOP,
    strict_top: Annotated[
        bool, typer.Option("--strict-top", help="Do not keep a quarter of --top for new edges.")
    ] = False,
    new_only: Annotated[
        bool, typer.Option("--new-only", help="Write only the edges that the prior lacks.")
    ] = False,
    regulator: Annotated[
        list[str] | None, option("NAME", "Write only this regulator's edges. Repeatable.")
    ] = None,
    min_precision: Precision = None,
    algorithm: Algorithm = None,
    no_prior: Annotated[
        bool, typer.Option("--no-prior", help="Keep the prior from the method: Normal.")
    ] = False,
    groups: Annotated[
        str | None, option("COLUMN", "A network for each group, with the edges that differ marked.")
    ] = None,
    reference: Reference = None,
    unit: Unit = None,
    non_edges: NonEdges = None,
    known_regulators: Known = None,
    non_regulators: NonRegulators = None,
    gold: Gold = None,
    organism: Organism = None,
    annotation: Annotation = None,
    aliases: Aliases = None,
    read: Read = None,
    dropped: Dropped = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    quiet: Quiet = False,
    verbose: Verbose = False,
) -> None:
    """Infer a network from expression data, with or without a prior."""
    with start(quiet=quiet, verbose=verbose, threads=threads, scheduler=scheduler) as command:
        from grncore.analysis.provenance import provenance_text
        from grncore.api.inputs import need_dataset, need_prior
        from grncore.api.selection import Selection, chosen_edges, group_edges
        from grncore.pipeline import make_pipeline, with_method

        pipeline = make_pipeline(
            method,
            algorithm,
            parse_settings(settings),
            top=parse_top(top),
            use_prior=not no_prior,
            seed=seed,
        )
        grouping = parse_grouping(groups, reference, unit)
        inputs = command.inputs(
            expression=expression,
            prior=prior,
            samples=samples,
            regulators=regulators,
            organism=organism,
            annotation=annotation,
            aliases=aliases,
            read=read,
            non_edges=non_edges,
            known_regulators=known_regulators,
            non_regulators=non_regulators,
            gold=gold,
        )
        output = command.output(
            out, grncore.Network if groups is None else grncore.GroupDifferences
        )
        selection = Selection(
            inputs,
            top=pipeline.top,
            strict_top=strict_top,
            new_only=new_only,
            regulators=tuple(regulator or ()),
            min_precision=min_precision,
            is_drawing=output.is_drawing,
        )
        study = command.load(inputs, dropped)
        pipeline = with_method(pipeline, need_dataset(study), study.prior).uncut
        if min_precision is not None:
            need_prior(study)
        with command.running() as running:
            if groups is None:
                network = grncore.run_pipeline(pipeline, study, **running)
                edges = chosen_edges(selection, study, network, running)
            else:
                edges = group_edges(selection, study, pipeline, grouping, running)
        output.save(edges, about=provenance_text(study, pipeline))


def refine(
    network: Network,
    out: EdgesOut,
    prior: Prior = None,
    non_edges: NonEdges = None,
    regulators: Regulators = None,
    non_regulators: NonRegulators = None,
    algorithm: Annotated[str, option("basic|advanced", "Nair and Chetty's.")] = "advanced",
    settings: Settings = None,
    top: Cut = "all",
    min_precision: Precision = None,
    seed: Seed = 0,
    expression: Annotated[
        list[str] | None, option("FILE", "Expression data to match all names to.")
    ] = None,
    samples: Samples = None,
    known_regulators: Known = None,
    gold: Gold = None,
    organism: Organism = None,
    aliases: Aliases = None,
    read: Read = None,
    dropped: Dropped = None,
    quiet: Quiet = False,
    verbose: Verbose = False,
) -> None:
    """Add a prior to any network, and remove its indirect edges."""
    with start(quiet=quiet, verbose=verbose) as command:
        from grncore.analysis.provenance import provenance_text
        from grncore.api.selection import Selection, chosen_edges
        from grncore.model.pipeline import OUTSIDE
        from grncore.pipeline import make_pipeline

        pipeline = make_pipeline(
            OUTSIDE, algorithm, parse_settings(settings), top=parse_top(top), seed=seed
        )
        inputs = command.inputs(
            network=network,
            expression=expression,
            prior=prior,
            samples=samples,
            regulators=regulators,
            organism=organism,
            aliases=aliases,
            read=read,
            non_edges=non_edges,
            known_regulators=known_regulators,
            non_regulators=non_regulators,
            gold=gold,
        )
        output = command.output(out, grncore.Network)
        selection = Selection(inputs, min_precision=min_precision, is_drawing=output.is_drawing)
        study = command.load(inputs, dropped)
        with command.running() as running:
            refined = grncore.run_pipeline(pipeline, study, **running)
            edges = chosen_edges(selection, study, refined, running)
        output.save(edges, about=provenance_text(study, pipeline))
