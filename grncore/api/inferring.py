"""Making a network."""

from concurrent.futures import Executor
from typing import Any

from grncore import pipeline as pipelines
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
from grncore.model import Network, Pipeline
from grncore.model.pipeline import OUTSIDE
from grncore.read import Source
from grncore.runtime import Run


@common_parameters
def infer(
    data: Source,
    prior: Source = None,
    *,
    samples: Source = None,
    regulators: Source = None,
    method: str | None = None,
    use_prior: bool = True,
    seed: int = 0,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: OnProgress | None = None,
    **settings: Any,
) -> Network:
    """Rank every pair of a regulator and a gene by how likely it is to be a regulation.

    Parameters
    ----------
    {data}
    {prior}
    {samples}
    {regulators}
    method : str, optional
        "learned" (the default with a prior), "consensus" (the default without), "bbsr", "men",
        "kflr", "genie3", "tigress", "clr", "aracne", "mrnet" or "correlation".
    use_prior : bool, default True
        False keeps the prior from the method, which gives its Normal network.
    {seed}
    {running}
    **settings
        The method's settings, such as ``g=2``; ``grncore methods`` lists them. The other keywords
        of `load` are taken too.

    Returns
    -------
    Network

    Examples
    --------
    >>> study = grncore.load_example("small")
    >>> network = grncore.infer(study, method="bbsr", g=2)
    >>> network.top(150)
    <Network by bbsr: 150 edges among 15 regulators × 100 genes>
    """
    sources = {"prior": prior, "samples": samples, "regulators": regulators}
    study, settings = study_and_settings(data, settings, **sources)
    pipeline = Pipeline(method, settings, use_prior=use_prior, seed=seed)
    run = Run(threads, executor, progress)
    network = pipelines.run_pipeline(pipeline, need_dataset(study), study.prior, run)
    report(network.notices)
    return network


@common_parameters
def refine(
    network: Source,
    prior: Source,
    *,
    algorithm: str = "advanced",
    threads: int | None = None,
    executor: Executor | None = None,
    progress: OnProgress | None = None,
    **weights: Any,
) -> Network:
    """Add a prior to a network after inference, and remove the edges that it explains away.

    Parameters
    ----------
    network : Network, path, DataFrame or graph
        It is taken whole, so cut a method's ranking first, with `Network.top`.
    prior : Prior, path, DataFrame or graph
        Known edges.
    algorithm : {"advanced", "basic"}, default "advanced"
        Basic adds known edges and removes known non-edges. Advanced also removes indirect edges.
    {running}
    **weights
        ``weight_prior``, ``weight_infer``, ``weight_direct`` and ``weight_indirect``. The other
        keywords of `load` are taken too.

    Returns
    -------
    Network
        Its ``removed`` lists the edges that were taken out, and why.

    Examples
    --------
    >>> study = grncore.load_example("small")
    >>> normal = grncore.infer(study, method="clr").top(300)
    >>> refined = grncore.refine(normal, study.prior, weight_indirect=0.8)
    >>> len(refined.removed) > 0
    True
    """
    study, weights = study_and_settings(None, weights, network=network, prior=prior)
    pipeline = pipelines.make_pipeline(OUTSIDE, algorithm, weights)
    run = Run(threads, executor, progress)
    return pipelines.run_pipeline(pipeline, need_network(study), need_prior(study), run)


@common_parameters
def run_pipeline(
    pipeline: Pipeline,
    data: Source,
    prior: Source = None,
    *,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: OnProgress | None = None,
    **options: Any,
) -> Network:
    """Infer, cut and refine in one step, or make a network again from its ``provenance``.

    Parameters
    ----------
    pipeline : Pipeline
        The steps. With no method, a study's network from another tool is taken, if it has one.
    {data}
    {prior}
    {running}
    **options
        The other keywords of `load`.

    Returns
    -------
    Network

    Examples
    --------
    >>> study = grncore.load_example("small")
    >>> network = grncore.run_pipeline(grncore.Pipeline("clr", algorithm="basic", top=200), study)
    >>> grncore.run_pipeline(network.provenance, study).edges().equals(network.edges())
    True
    """
    study, run = study_alone(data, options, prior=prior), Run(threads, executor, progress)
    source = data_or_network(study, pipeline.method)
    network = pipelines.run_pipeline(pipeline, source, study.prior, run)
    report(notice for notice in network.notices if notice not in study.notices)
    return network
