"""Regulator activities, and what differs between groups of samples."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import asdict, replace
from typing import Any

from grncore import pipeline as pipelines
from grncore.analysis.activities.contrasts import score_contrasts
from grncore.analysis.activities.effects import with_effects
from grncore.analysis.activities.estimate import (
    fit_regulons,
    regulons_of,
    score_samples,
)
from grncore.analysis.activities.result import Activities, dataset_of
from grncore.analysis.groups.differences import (
    FDR,
    MAX_PAIRS,
    PERMUTATIONS,
    GroupDifferences,
    compare_groups,
)
from grncore.analysis.groups.grouping import make_groups
from grncore.analysis.provenance import provenance_text, settings_text
from grncore.api.design import stated_design, with_labels
from grncore.api.inputs import (
    LOGGER,
    OnProgress,
    common_parameters,
    need_dataset,
    need_prior,
    need_samples,
    report,
    study_alone,
)
from grncore.knowledge import gene_labels
from grncore.model import Dataset, Design, InputError, Network, Notice, Pipeline, Study
from grncore.model.design import AUTO
from grncore.model.labels import Labels
from grncore.model.limits import MIN_SAMPLES
from grncore.read import Source
from grncore.runtime import Run
from grncore.runtime.runner import Rounds


@common_parameters
def activities(
    data: Source = None,
    prior: Source = None,
    *,
    samples: Source = None,
    genes: Source = None,
    background: Source = None,
    groups: Labels | None = None,
    reference: object = AUTO,
    unit: Labels | None = AUTO,
    within: str | None = AUTO,
    adjust: str | Sequence[str] | None = AUTO,
    interaction: str | None = None,
    trend: str | None = None,
    correction: float = 1.0,
    min_targets: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: OnProgress | None = None,
    **options: Any,
) -> Activities:
    """Estimate how active each regulator is in each sample, and find those that respond.

    Each edge of the prior is first weighted by its support in these data. A sample's scaled
    values x then give the ridge estimate (WᵀW + I)⁻¹ Wᵀx, where W holds the regulons. The design
    plays no part in that. The activities are then fitted by one linear model over the design, with
    limma's moderated variances. A regulator's p is small only if it moves both beyond the
    replicates and beyond other regulons.

    Parameters
    ----------
    data : Study, path, DataFrame or AnnData
        A study, expression data, or a table of results from DESeq2, limma or edgeR.
    prior : Prior, Network, path, DataFrame or graph, optional
        The regulons. By default, the study's prior. A network gives each regulator's 50 best edges.
    {samples}
    genes, background : path or list of str, optional
        In place of `data`: a list of genes, and all genes that could have been on it.
    {groups}
    {trend}
    correction : float, default 1
        From 0, the prior's weights as they are, to 1, the weights that the data give.
    min_targets : int, optional
        A regulator with fewer measured targets is left out. By default 5, or 2 if the prior has
        under 100 regulators.
    {seed}
    {running}
    **options
        The other keywords of `load`.

    Returns
    -------
    Activities
        Its ``scores`` are regulators × samples. With groups or a trend, it also has ``effects``,
        and says them in words as its ``answer``.

    Examples
    --------
    >>> study = grncore.load_example("ecoli")
    >>> found = grncore.activities(study, groups="knockout", reference="(blank)")
    >>> found.ranking("fur").iloc[-1]["regulator"]
    'fur'
    """
    prior = regulons_of(prior) if isinstance(prior, Network) else prior
    is_new = prior is not None and prior is not getattr(data, "prior", None)
    if isinstance(data, Study | Dataset) and is_new and "regulators" not in options:
        options.setdefault("regulators_from_prior", True)  # its list may be another prior's
    study = study_alone(
        data, options, prior=prior, samples=samples, genes=genes, background=background
    )
    made_by = provenance_text(study, correction=correction, min_targets=min_targets, seed=seed)
    study, design = stated_design(
        study,
        groups=groups,
        reference=reference,
        unit=unit,
        within=within,
        adjust=adjust,
        interaction=interaction,
        trend=trend,
    )
    run = Run(threads, executor, progress)
    if study.contrasts is not None:
        found = score_contrasts(study.contrasts, need_prior(study), min_targets, correction, run)
    else:
        dataset = need_samples(study)
        fit = fit_regulons(dataset, need_prior(study), min_targets, seed, run)
        found = replace(score_samples(dataset, fit, correction, run), symbols=gene_labels(dataset))
    found = replace(found, prior=study.prior, correction=correction, made_by=made_by)
    if design is not None:
        found = _tested(found, design, run)
    report(found.notices)
    return found


def with_design(
    found: Activities, design: Design, progress: OnProgress | None = None
) -> Activities:
    """Test activities that have no design yet, without scoring the samples again."""
    design.check(dataset_of(found).samples)
    return _tested(found, design, Run(progress=progress))


def _tested(found: Activities, design: Design, run: Run) -> Activities:
    made_by = f"{found.made_by} {settings_text(asdict(design))}"
    return replace(with_effects(found, design, run), made_by=made_by)


@common_parameters
def compare(
    data: Source,
    prior: Source = None,
    *,
    groups: Labels,
    samples: Source = None,
    regulators: Source = None,
    reference: object = AUTO,
    unit: Labels | None = AUTO,
    within: str | None = None,
    adjust: str | Sequence[str] | None = AUTO,
    fdr: float = FDR,
    permutations: int = PERMUTATIONS,
    max_pairs: int = MAX_PAIRS,
    seed: int = 0,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: OnProgress | None = None,
    **options: Any,
) -> GroupDifferences:
    """Find the edges and regulons that differ between groups, beyond what shuffled labels give.

    An edge differs if the regulator and the target go together differently within the groups. A
    change in a gene's level alone is no such difference; `activities` finds those.

    Parameters
    ----------
    {data}
    {prior}
    groups : str, dict or pandas.Series
        A column of the sample table, or a label for each sample's name.
    {samples}
    {regulators}
    reference : str or None, default "auto"
        The group that the others are compared with, as in `activities`.
    unit : str, dict, pandas.Series or None, default "auto"
        The donor or animal, as in `activities`. A unit's samples are shuffled together.
    within : str, optional
        Compare inside each value of this column, each at an FDR of its own.
    adjust : str, list of str or None, default "auto"
        Batches and covariates, as in `activities`. Their effects are taken off each gene, and
        labels are shuffled only inside a batch.
    fdr : float, default 0.05
        What is reported has at most this false discovery rate.
    permutations : int, default 199
        How many times the labels are shuffled.
    max_pairs : int, default 2,000,000
        Past this many pairs of a regulator and a gene, only the most variable genes are tested.
    {seed}
    {running}
    **options
        The other keywords of `load`.

    Returns
    -------
    GroupDifferences
        Its ``edges`` and ``regulons`` are empty if nothing differs.

    Examples
    --------
    >>> study = grncore.load_example("small")
    >>> halves = {name: "ab"[at % 2] for at, name in enumerate(study.dataset.samples.names)}
    >>> len(grncore.compare(study, groups=halves).edges)
    0
    """
    study = study_alone(data, options, prior=prior, samples=samples, regulators=regulators)
    study, design = stated_design(
        study, groups=groups, reference=reference, unit=unit, within=within, adjust=adjust
    )
    if design is None:
        raise InputError("Comparing networks needs groups.")
    dataset = need_samples(study)
    LOGGER.info("%s", design.describe(dataset))
    run = Run(threads, executor, progress)
    settings: dict[str, Any] = {
        "fdr": fdr,
        "permutations": permutations,
        "max_pairs": max_pairs,
        "seed": seed,
    }
    found = compare_groups(dataset, study.prior, design, **settings, run=run)
    report(found.notices)
    return replace(found, made_by=provenance_text(study, **settings, **asdict(design)))


@common_parameters
def infer_by_group(
    data: Source,
    prior: Source = None,
    *,
    groups: Labels,
    pipeline: Pipeline | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: OnProgress | None = None,
    **options: Any,
) -> dict[str, Network]:
    """Infer a network from each group's samples.

    Such networks differ a great deal by chance alone. `compare` says which differences are real.

    Parameters
    ----------
    {data}
    {prior}
    groups : str, dict or pandas.Series
        A column of the sample table, or a label for each sample's name.
    pipeline : Pipeline, optional
        The method, its settings and the cut. By default, what `infer` does.
    {running}
    **options
        The other keywords of `load`.

    Returns
    -------
    dict of str to Network
        A group of fewer than three samples has none.

    Examples
    --------
    >>> study = grncore.load_example("small")
    >>> halves = {name: "ab"[at % 2] for at, name in enumerate(study.dataset.samples.names)}
    >>> list(grncore.infer_by_group(study, groups=halves, pipeline=grncore.Pipeline("clr")))
    ['a', 'b']
    """
    study = study_alone(data, options, prior=prior)
    dataset, columns = with_labels(need_dataset(study), groups=groups)
    Design(columns["groups"]).check(dataset.samples)
    labelled, networks = make_groups(dataset.samples, columns["groups"]), {}
    report(labelled.notices)
    rounds = Rounds(Run(threads, executor, progress), "Inferring each group's network")
    for name in rounds.over(labelled.names):
        if (members := labelled.members(name)).sum() < MIN_SAMPLES:
            report([Notice(f"{name} has too few samples for a network.", warning=True)])
            continue
        own = dataset.subset(members)
        networks[name] = pipelines.run_pipeline(
            pipeline or Pipeline(), own, study.prior, rounds.run
        )
        report(Notice(f"{name}: {told.text}", told.warning) for told in networks[name].notices)
    if not networks:
        raise InputError(f"No group has the {MIN_SAMPLES} samples that a network needs.")
    return networks
