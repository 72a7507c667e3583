"""Repeating the papers' studies."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

from grncore.analysis.provenance import provenance_text
from grncore.api.inputs import OnProgress, common_parameters, report, study_and_settings
from grncore.evaluate.experiments import ExperimentResult, get_experiment, run_experiment
from grncore.model import Pipeline, Study
from grncore.model.settings import build_settings, split_settings
from grncore.prepare.batches import study_for_networks
from grncore.read import Source
from grncore.read.log import Log
from grncore.read.source import as_file
from grncore.read.unpack import stored_bytes
from grncore.refinement import RefinementSettings
from grncore.runtime import Run


@common_parameters
def experiment(
    name: str,
    data: Source = None,
    *,
    gold: Source = None,
    methods: Sequence[str] = (),
    top: int | None = None,
    densities: Sequence[Source] = (),
    seed: int = 0,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: OnProgress | None = None,
    **settings: Any,
) -> ExperimentResult:
    """Repeat one of the three papers' studies on these data.

    Parameters
    ----------
    name : str
        Such as "prior-share", "weight" or "methods"; ``grncore methods`` lists them.
    {data}
    gold : Prior, path, DataFrame or graph, optional
        The true edges. By default the study's, or else its prior.
    methods : list of str, optional
        The methods to compare, or the one method whose network is studied.
    top : int, optional
        How many inferred edges are refined.
    densities : list of path, optional
        DREAM's .mat files, for the challenge's own p-values.
    {seed}
    {running}
    **settings
        The experiment's settings, Advanced's weights, the first method's settings, and the other
        keywords of `load`.

    Returns
    -------
    ExperimentResult

    Examples
    --------
    >>> result = grncore.experiment("relatives", grncore.load_example("small"), methods=["clr"])
    >>> list(result.tables["Relatives"].columns)
    ['relative', 'wrong_edges', 'share_of_relatives']
    """
    study, settings = study_and_settings(data, settings, gold=gold)
    run = Run(threads, executor, progress)
    return run_named_experiment(name, study, methods, settings, top, densities, seed, run)


def run_named_experiment(
    name: str,
    study: Study,
    methods: Sequence[str],
    settings: Mapping[str, Any],
    top: int | None,
    densities: Sequence[Source],
    seed: int,
    run: Run,
) -> ExperimentResult:
    """`settings` holds the experiment's, the refinement's and the first method's, together."""
    declared = get_experiment(name).settings
    given = {"experiment": name, "methods": methods, **settings, "top": top, "seed": seed}
    own, settings = split_settings(settings, declared)
    weights, settings = split_settings(settings, RefinementSettings)
    if settings and not methods:
        build_settings(declared, settings, f"With no method named, {name}")
    first = methods[0] if methods else None
    result = run_experiment(
        name,
        study_for_networks(study),
        pipeline=Pipeline(first, settings, refinement=weights, top=top, seed=seed),
        methods=methods,
        settings=own,
        densities=[(f.name, stored_bytes(f, Log(f.name))) for f in map(as_file, densities)],
        run=run,
    )
    report(result.notices)
    return replace(result, made_by=provenance_text(study, **given))
