"""Judging a network and a prior."""

from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

import pandas as pd

from grncore import evaluate
from grncore.analysis.provenance import provenance_text
from grncore.api.inputs import (
    OnProgress,
    common_parameters,
    data_or_network,
    need_dataset,
    need_network,
    need_prior,
    report,
    study_alone,
    study_and_settings,
)
from grncore.evaluate import Audit, Cut, HoldOut, Scores, WeightCurve
from grncore.model import InputError, Network, Prior, Study
from grncore.pipeline import make_pipeline, with_method
from grncore.read import Source
from grncore.runtime import Run


def score(network: Source, gold: Source, *, exclude: Source = None, **options: Any) -> Scores:
    """Score a network against a gold standard.

    Parameters
    ----------
    network : Network, path, DataFrame or graph
        Each of its edges counts as a prediction.
    gold : Prior, path, DataFrame or graph
        The true edges, and any known non-edges.
    exclude : Prior, path, DataFrame or graph, optional
        Edges to leave out. Give the network's prior, to credit it only with what it found.
    **options
        The other keywords of `load`, such as ``aliases``.

    Returns
    -------
    Scores

    Examples
    --------
    >>> study = grncore.load_example("small")
    >>> scores = grncore.score(grncore.infer(study), study.gold, exclude=study.prior)
    >>> scores.aupr > 3 * scores.chance
    True
    """
    loaded, truth, left_out = _to_score(network, gold, exclude, options)
    return evaluate.score(loaded, truth, exclude=left_out)


def wrong_edges(
    network: Source, gold: Source, *, exclude: Source = None, **options: Any
) -> pd.DataFrame:
    """The edges that `score` counts as wrong, best first, with their relative and its path."""
    return evaluate.wrong_edges(*_to_score(network, gold, exclude, options))


def _to_score(
    network: Source, gold: Source, exclude: Source, options: dict[str, Any]
) -> tuple[Network, Prior, Prior | None]:
    study = study_alone(None, options, network=network, gold=gold, prior=exclude)
    if study.gold is None:
        raise InputError("Scoring needs a gold standard.")
    return need_network(study), study.gold, study.prior


@common_parameters
def audit(
    data: Source,
    prior: Source = None,
    *,
    samples: Source = None,
    regulators: Source = None,
    seed: int = 0,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: OnProgress | None = None,
    **options: Any,
) -> Audit:
    """Say how well the data support each of the prior's edges.

    Parameters
    ----------
    {data}
    {prior}
    {samples}
    {regulators}
    {seed}
    {running}
    **options
        The other keywords of `load`.

    Returns
    -------
    Audit

    Examples
    --------
    >>> audit = grncore.audit(grncore.load_example("small"))
    >>> list(audit.doubtful.columns[:3])
    ['regulator', 'target', 'support']
    """
    study = study_alone(data, options, prior=prior, samples=samples, regulators=regulators)
    run = Run(threads, executor, progress)
    result = evaluate.audit(need_dataset(study), need_prior(study), seed=seed, run=run)
    report(result.notices)
    return replace(result, made_by=provenance_text(study, seed=seed))


@common_parameters
def hold_out(
    data: Source = None,
    prior: Source = None,
    *,
    samples: Source = None,
    regulators: Source = None,
    method: str | None = None,
    algorithm: str | None = None,
    top: int | None = None,
    split: str = "edge",
    repeats: int = 5,
    seed: int = 0,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: OnProgress | None = None,
    **settings: Any,
) -> HoldOut:
    """Hide half of the prior and look for it, to learn what the prior and the data each add.

    Parameters
    ----------
    {data}
    {prior}
    {samples}
    {regulators}
    method : str, optional
        As for `infer`. By default, a study's network from another tool is taken, if it has one.
    algorithm : {"basic", "advanced"}, optional
        Also add the prior after inference.
    top : int, optional
        How many of the best edges the algorithm starts from.
    split : {"edge", "gene", "cluster"}, default "edge"
        Hide half of the edges, of the target genes, or of the co-expression clusters.
    repeats : int, default 5
        How many random halves are tried.
    {seed}
    {running}
    **settings
        The method's settings and the algorithm's weights, and the other keywords of `load`.

    Returns
    -------
    HoldOut

    Examples
    --------
    >>> result = grncore.hold_out(grncore.load_example("small"), method="clr", repeats=2)
    >>> result.outcome
    'unused'
    """
    sources = {"prior": prior, "samples": samples, "regulators": regulators}
    study, settings = study_and_settings(data, settings, **sources)
    source, known = data_or_network(study, method), need_prior(study)
    pipeline = make_pipeline(method, algorithm, settings, top=top, seed=seed)
    pipeline = with_method(pipeline, source, known)  # so that `made_by` names the default
    run = Run(threads, executor, progress)
    result = evaluate.hold_out(source, known, pipeline, split=split, repeats=repeats, run=run)
    return replace(result, made_by=provenance_text(study, pipeline, split=split, repeats=repeats))


@common_parameters
def suggest_weight(
    data: Source,
    prior: Source = None,
    *,
    samples: Source = None,
    regulators: Source = None,
    method: str = "bbsr",
    repeats: int = 3,
    seed: int = 0,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: OnProgress | None = None,
    **settings: Any,
) -> WeightCurve:
    """Find the weight of the prior, such as g or θ, that recovers hidden prior edges best.

    Parameters
    ----------
    {data}
    {prior}
    {samples}
    {regulators}
    method : str, default "bbsr"
        A method that has a weight for the prior.
    repeats : int, default 3
        How many random halves of the prior are tried at each weight.
    {seed}
    {running}
    **settings
        The method's other settings, and the other keywords of `load`.

    Returns
    -------
    WeightCurve

    Examples
    --------
    >>> result = grncore.suggest_weight(grncore.load_example("tiny"), bootstraps=2)
    >>> list(result.curve.columns)
    ['weight', 'aupr', 'aupr_sd']
    """
    sources = {"prior": prior, "samples": samples, "regulators": regulators}
    study, settings = study_and_settings(data, settings, **sources)
    dataset, known = need_dataset(study), need_prior(study)
    pipeline = make_pipeline(method, None, settings, seed=seed)
    run = Run(threads, executor, progress)
    result = evaluate.suggest_weight(dataset, known, pipeline, repeats=repeats, run=run)
    return replace(result, made_by=provenance_text(study, pipeline, repeats=repeats))


@common_parameters
def precision_cut(
    study: Study,
    network: Network,
    precision: float = 0.5,
    *,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: OnProgress | None = None,
) -> Cut:
    """Find how many edges to keep so that a given share of the new ones is probably right.

    Parameters
    ----------
    study : Study
        The study that the network was made from.
    network : Network
        It must have a prior, whose edges serve as the test cases.
    precision : float, default 0.5
        The share of the new edges that should be right.
    {running}

    Returns
    -------
    Cut

    Examples
    --------
    >>> study = grncore.load_example("small")
    >>> network = grncore.infer(study, method="bbsr")
    >>> cut = grncore.precision_cut(study, network, 0.3)
    >>> len(network.edges(cut.top).query("not in_prior")) == cut.new_edges > 0
    True
    """
    data = data_or_network(study, network.provenance.method)
    return evaluate.precision_cut(data, network, precision, run=Run(threads, executor, progress))


def wrong_by_relative(study: Study) -> dict[str, int]:
    """How many wrong edges of the study's own network each kind of relative accounts for."""
    assert study.gold is not None
    return evaluate.count_relatives(need_network(study), study.gold, study.prior)
