"""The commands that judge a network or a prior."""

from typing import Annotated

import typer

import grncore
from grncore.cli.arguments import method_settings, parse_settings, parse_top
from grncore.cli.options import (
    TOP,
    Algorithm,
    Aliases,
    Annotation,
    AnyExpression,
    Cut,
    Expression,
    Gold,
    Method,
    Network,
    Organism,
    Outside,
    Prior,
    Quiet,
    Read,
    Regulators,
    Repeats,
    Samples,
    Scheduler,
    Seed,
    Settings,
    TableOut,
    Threads,
    Verbose,
    option,
)
from grncore.cli.start import start
from grncore.cli.terminal import LOGGER


def audit(
    expression: Expression,
    out: Annotated[str, option("FILE", ".tsv, .csv or .xlsx; - for standard output.")],
    prior: Prior = None,
    samples: Samples = None,
    regulators: Regulators = None,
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
    """Say how well the data support each of the prior's edges."""
    with start(quiet=quiet, verbose=verbose, threads=threads, scheduler=scheduler) as command:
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
        output = command.output(out, grncore.Audit)
        study = command.load(inputs)
        with command.running() as running:
            result = grncore.audit(study, seed=seed, **running)
        LOGGER.info("%s", result.summary)
        output.save(result, study)


def score(
    network: Network,
    gold: Annotated[str, option("FILE", "The true edges, and any known non-edges.")],
    prior: Annotated[
        list[str] | None, option("PRIOR", "Leave these pairs out of the scores.", "--exclude")
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    organism: Organism = None,
    aliases: Aliases = None,
    read: Read = None,
    quiet: Quiet = False,
    verbose: Verbose = False,
) -> None:
    """Score a network against a gold standard. Every row counts as a predicted edge."""
    with start(quiet=quiet, verbose=verbose) as command:
        from grncore.cli.listings import show_scores

        inputs = command.inputs(
            network=network,
            gold=gold,
            prior=prior,
            organism=organism,
            aliases=aliases,
            read=read,
        )
        show_scores(command.load(inputs), as_json=json)


def holdout(
    expression: AnyExpression = None,
    prior: Prior = None,
    samples: Samples = None,
    regulators: Regulators = None,
    network: Outside = None,
    method: Method = None,
    settings: Settings = None,
    algorithm: Algorithm = None,
    top: Cut = TOP,
    split: Annotated[str, option("edge|gene|cluster", "What is hidden together.")] = "edge",
    repeats: Repeats = 5,
    out: TableOut = None,
    organism: Organism = None,
    aliases: Aliases = None,
    read: Read = None,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    quiet: Quiet = False,
    verbose: Verbose = False,
) -> None:
    """Say whether the prior helps to find edges that it lacks."""
    with start(quiet=quiet, verbose=verbose, threads=threads, scheduler=scheduler) as command:
        from grncore.evaluate import SPLITS
        from grncore.model.messages import check_choice

        check_choice("--split", split, tuple(SPLITS))
        chosen = method_settings(settings, method, algorithm)
        cut = parse_top(top)
        inputs = command.inputs(
            network=network,
            expression=expression,
            prior=prior,
            samples=samples,
            regulators=regulators,
            organism=organism,
            aliases=aliases,
            read=read,
        )
        output = command.output(out, grncore.HoldOut)
        study = command.load(inputs)
        with command.running() as running:
            result = grncore.hold_out(
                study,
                method=method,
                algorithm=algorithm,
                top=cut,
                split=split,
                repeats=repeats,
                seed=seed,
                **running,
                **chosen,
            )
        output.present(result, result.verdict, result.summary)


def suggest(
    expression: Expression,
    prior: Prior = None,
    samples: Samples = None,
    regulators: Regulators = None,
    method: Annotated[str, option("NAME", "A method with a prior weight.")] = "bbsr",
    settings: Settings = None,
    repeats: Repeats = 3,
    out: TableOut = None,
    organism: Organism = None,
    aliases: Aliases = None,
    read: Read = None,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    quiet: Quiet = False,
    verbose: Verbose = False,
) -> None:
    """Choose the prior's weight, such as g or theta, by hold-out."""
    with start(quiet=quiet, verbose=verbose, threads=threads, scheduler=scheduler) as command:
        chosen = method_settings(settings, method)
        inputs = command.inputs(
            expression=expression,
            prior=prior,
            samples=samples,
            regulators=regulators,
            organism=organism,
            aliases=aliases,
            read=read,
        )
        output = command.output(out, grncore.WeightCurve)
        study = command.load(inputs)
        with command.running() as running:
            result = grncore.suggest_weight(
                study, method=method, repeats=repeats, seed=seed, **running, **chosen
            )
        output.present(result, result.text, result.curve)


def experiment(
    name: Annotated[str, typer.Argument(help="See `grncore methods`.")],
    expression: AnyExpression = None,
    gold: Gold = None,
    prior: Prior = None,
    samples: Samples = None,
    regulators: Regulators = None,
    network: Outside = None,
    methods: Annotated[
        list[str] | None, option("NAME", "Repeat to compare. --set is for the first.", "--method")
    ] = None,
    settings: Settings = None,
    top: Annotated[str | None, option("N", "How many inferred edges are refined.")] = None,
    densities: Annotated[list[str] | None, option("FILE", "DREAM's .mat files.")] = None,
    out: Annotated[
        str | None,
        option("FILE", ".html for figures and tables; .tsv, .csv, .xlsx for the main one."),
    ] = None,
    organism: Organism = None,
    aliases: Aliases = None,
    read: Read = None,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    quiet: Quiet = False,
    verbose: Verbose = False,
) -> None:
    """Repeat one of the papers' studies on your data."""
    with start(quiet=quiet, verbose=verbose, threads=threads, scheduler=scheduler) as command:
        from grncore.api.experiments import get_experiment, run_named_experiment
        from grncore.runtime import Run

        name = get_experiment(name).name
        chosen = parse_settings(settings)
        cut = parse_top(top)
        inputs = command.inputs(
            network=network,
            gold=gold,
            expression=expression,
            prior=prior,
            samples=samples,
            regulators=regulators,
            organism=organism,
            aliases=aliases,
            read=read,
        )
        command.reads(*densities or ())
        output = command.output(out, grncore.ExperimentResult)
        study = command.load(inputs)
        with command.running() as running:
            result = run_named_experiment(
                name, study, methods or (), chosen, cut, densities or (), seed, Run(**running)
            )
        output.present(result, result.text, result.main_table)
