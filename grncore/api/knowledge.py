"""What is known of an organism: its genes' names, and its public priors."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from grncore import knowledge, prepare
from grncore.analysis.provenance import marked, provenance_text
from grncore.api.inputs import (
    OnProgress,
    common_parameters,
    need_dataset,
    need_prior,
    study_alone,
)
from grncore.evaluate import prior_fit
from grncore.evaluate.prior_fit import PriorComparison
from grncore.knowledge.organisms import get_organism
from grncore.knowledge.public_priors import PUBLIC_PRIORS, priors_for
from grncore.model import InputError
from grncore.prepare.named_priors import prior_label
from grncore.read import Source
from grncore.read.names import number_repeats
from grncore.read.source import as_file
from grncore.runtime import Run


@common_parameters
def gene_names(data: Source, **options: Any) -> pd.DataFrame:
    """Give each measured gene's symbol and a one-line description.

    Parameters
    ----------
    {data}
    **options
        The other keywords of `load`, such as ``organism``.

    Returns
    -------
    DataFrame
        A row for each gene, under the id that the data use, with ``symbol`` and ``description``.

    Examples
    --------
    >>> grncore.gene_names(grncore.load_example("pbmc")).loc["SPI1", "description"]
    'Spi-1 proto-oncogene'
    """
    return knowledge.gene_names(need_dataset(study_alone(data, options)))


def public_priors(organism: str | None = None) -> pd.DataFrame:
    """List the public networks whose names can be given as a prior. Nothing is downloaded.

    Parameters
    ----------
    organism : str, optional
        Only those that serve this organism.

    Returns
    -------
    DataFrame
        A row for each name, with its title, organism, summary, citation and terms. ``on_disk``
        says whether it can be used without the internet.

    Examples
    --------
    >>> list(grncore.public_priors("mouse").index)
    ['collectri', 'dorothea', 'trrust-mouse']
    """
    chosen = PUBLIC_PRIORS.values() if organism is None else priors_for(get_organism(organism).name)
    columns = ["name", "title", "organism", "summary", "citation", "terms"]
    rows = [[*(getattr(prior, name) for name in columns), prior.is_on_disk] for prior in chosen]
    return pd.DataFrame(rows, columns=[*columns, "on_disk"]).set_index("name")


@common_parameters
def compare_priors(
    data: Source,
    priors: Sequence[Source] | Mapping[str, Source],
    *,
    samples: Source = None,
    regulators: Source = None,
    aliases: Source = None,
    repeats: int = 5,
    seed: int = 0,
    progress: OnProgress | None = None,
    **options: Any,
) -> PriorComparison:
    """Find which prior fits these data, by hiding half of each and looking for it.

    A prior fits if a regulator's hidden targets are expressed more like its other targets than
    the prior's other genes are.

    Parameters
    ----------
    {data}
    priors : list or dict
        Public networks by name, files, DataFrames or `Prior` values. A dict gives them labels.
    {samples}
    {regulators}
    aliases : path, DataFrame or dict, optional
        Pairs of names for the same genes.
    repeats : int, default 5
        How many random halves of each prior are tried.
    {seed}
    progress : callable, optional
        Called now and then with how far the work has come.
    **options
        The other keywords of `load`.

    Returns
    -------
    PriorComparison

    Examples
    --------
    >>> study = grncore.load_example("small")
    >>> wrong = study.prior.edges.assign(target=lambda edges: edges["target"].to_numpy()[::-1])
    >>> result = grncore.compare_priors(study, {"right": study.gold, "wrong": wrong})
    >>> result.table["prior"][0]
    'right'
    """
    if not isinstance(priors, list | tuple | Mapping) or not priors:
        raise InputError("Give a list of the priors to compare.")
    if not isinstance(priors, Mapping):
        priors = dict(
            zip(
                number_repeats(prior_label(as_file(source)) for source in priors),
                priors,
                strict=True,
            )
        )
    sources = {"samples": samples, "regulators": regulators, "aliases": aliases}
    bare, loaded = replace(study_alone(data, options, **sources), prior=None), {}
    for label, source in priors.items():
        with_prior = prepare.load(bare, prior=source, aliases=aliases)
        loaded[label] = need_dataset(with_prior), need_prior(with_prior)
    run = Run(progress=progress)
    result = prior_fit.compare_priors(loaded, repeats=repeats, seed=seed, run=run)
    marked(result.table, provenance_text(bare, repeats=repeats, seed=seed))
    return result
