"""What a regulon or a module does."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from grncore.analysis.enrichment import MAX_FDR, enrichment
from grncore.analysis.modules import find_modules
from grncore.analysis.provenance import marked, provenance_text
from grncore.api.inputs import need_network, report, study_alone
from grncore.knowledge import gene_labels
from grncore.knowledge.gene_sets import GeneSets
from grncore.model import InputError, Notice, Prior, Study
from grncore.model.messages import check_choice, name_some
from grncore.model.pairs import is_listed
from grncore.prepare import make_inputs
from grncore.prepare.gene_sets import choose_sets, is_gene_list, study_matcher
from grncore.read import Source
from grncore.read.matching import Matcher
from grncore.read.source import as_file

_DILUTE_SHARE = 0.25


def enrich(
    network: Source,
    data: Source = None,
    *,
    of: str = "regulons",
    regulator: str | Sequence[str] | None = None,
    organism: str = "auto",
    gene_sets: Source = None,
    aspect: str = "process",
    max_fdr: float = MAX_FDR,
    top: int | None = None,
    prior: Source = None,
    aliases: Source = None,
    resolution: float = 1.0,
    seed: int = 0,
    **options: Any,
) -> pd.DataFrame:
    """Find the GO terms, or your own gene sets, that are enriched in regulons or in modules.

    Each list of genes is tested against each set with a one-sided hypergeometric test. The FDR is
    Benjamini and Hochberg's, over the sets of one list.

    Parameters
    ----------
    network : Network, Prior, path, DataFrame or graph
        It is taken whole, so cut a method's ranking first, or give `top`. A dict of lists of
        genes, named as the data name them, is tested as it is.
    data : Study, path, DataFrame, AnnData or list of str, optional
        Its genes are the background. By default they are the network's genes, which for a network
        from `infer` are all that were measured.
    of : {"regulons", "new", "modules"}, default "regulons"
        Test each regulator's targets, those of them that the prior lacks, or each module's genes.
    regulator : str or list of str, optional
        Only these regulators, by id or by symbol.
    organism : str, default "auto"
        Whose GO terms are used: "human", "mouse", "yeast", "ecoli" or "bsubtilis".
    gene_sets : path or dict, optional
        A GMT file, or lists of genes by name, in place of GO.
    aspect : {"process", "function", "component"}, default "process"
        The part of GO.
    max_fdr : float, default 0.05
        Rows with a larger FDR are left out. With 1, every set that shares a gene has a row.
    top : int, optional
        Use only the network's best edges.
    prior : Prior, path, DataFrame or graph, optional
        Tells new targets from known ones. By default, the study's or the network's.
    aliases : path, DataFrame or dict, optional
        Pairs of names for the same genes.
    resolution : float, default 1
        As for `modules`.
    seed : int, default 0
        As for `modules`.
    **options
        The other keywords of `load`.

    Returns
    -------
    DataFrame
        A row for each ``regulator`` (or ``module``) and ``term``, with the term's ``name``, the
        ``overlap``, the list's ``size``, the ``term_size``, the ``background``, the ``fold``
        enrichment, ``p``, ``fdr``, and the ``genes`` in common.

    Examples
    --------
    >>> study = grncore.load_example("ecoli")
    >>> grncore.enrich(study.prior, study, regulator="lexA")["name"][0]
    'SOS response'
    """
    check_choice("of", of, ("regulons", "new", "modules"))
    given = isinstance(network, Mapping | Prior)
    if given and data is None:
        raise InputError("Give the data too: their genes are the background.")
    sources = {"prior": prior, "aliases": aliases, "network": None if given else network}
    if data is not None and is_gene_list(data):
        data, sources["genes"] = None, data
    study = study_alone(
        data, options | ({} if organism == "auto" else {"organism": organism}), **sources
    )
    inputs = make_inputs(aliases=aliases, organism=organism)
    sets, notices = choose_sets(study, inputs, gene_sets, aspect)
    by, lists = "module" if of == "modules" else "regulator", network
    if not isinstance(network, Mapping):
        pairs = (
            network.pairs if isinstance(network, Prior) else need_network(study).top(top).pairs()
        )
        if of == "modules":
            found = find_modules(pairs, resolution=resolution, seed=seed)
            lists = found.groupby("module")["gene"].agg(list).to_dict()
        else:
            pairs = _new(pairs, study) if of == "new" else pairs
            lists = _regulons(pairs, regulator, study_matcher(study, inputs))
            _note_dilute(lists, len(sets.genes), notices)
    report(notices)
    made_by = provenance_text(
        study,
        of=of,
        gene_sets=None if gene_sets is None else as_file(gene_sets).name,
        aspect=aspect if gene_sets is None else None,
        max_fdr=max_fdr,
        top=top,
        resolution=resolution if of == "modules" else None,
        seed=seed,
    )
    return marked(enriched_terms(lists, sets, study, by, max_fdr), made_by)


def enriched_terms(
    lists: Mapping[Any, Collection[str]],
    sets: GeneSets,
    study: Study,
    by: str,
    max_fdr: float = MAX_FDR,
) -> pd.DataFrame:
    """`enrich` for gene sets that are already chosen. The lists' names go in the column `by`."""
    return enrichment(lists, sets, by=by, max_fdr=max_fdr, labels=gene_labels(study.dataset))


def modules(
    network: Source, *, top: int | None = None, resolution: float = 1.0, seed: int = 0
) -> pd.DataFrame:
    """Split a network into modules: groups of genes with more edges inside than between them.

    They are Louvain communities (Blondel et al. 2008), with the edges' directions set aside.

    Parameters
    ----------
    network : Network, path, DataFrame or graph
        It is taken whole, so cut a method's ranking first, or give `top`.
    top : int, optional
        Use only the network's best edges.
    resolution : float, default 1
        Larger values give more and smaller modules.
    seed : int, default 0
        The same seed gives the same modules.

    Returns
    -------
    DataFrame
        A row for each ``gene`` that has an edge, with its ``module`` (1 is the largest) and that
        module's ``hub``, the regulator with the most targets in it.

    Examples
    --------
    >>> network = grncore.infer(grncore.load_example("small"), method="clr")
    >>> list(grncore.modules(network, top=100).columns)
    ['gene', 'module', 'hub']
    """
    study = study_alone(None, {}, network=network)
    found = find_modules(need_network(study).top(top).pairs(), resolution=resolution, seed=seed)
    return marked(found, provenance_text(study, top=top, resolution=resolution, seed=seed))


def _new(pairs: pd.DataFrame, study: Study) -> pd.DataFrame:
    prior = study.prior or (study.outside and study.outside.prior)
    if prior is None:
        raise InputError("Telling new targets from known ones needs a prior, and there is none.")
    return pairs[~is_listed(pairs, prior.pairs)]


def _regulons(
    pairs: pd.DataFrame, wanted: str | Sequence[str] | None, matcher: Matcher
) -> dict[str, list[str]]:
    regulons = pairs.astype(object).groupby("regulator")["target"].agg(list).to_dict()
    if wanted is None:
        return regulons
    names = [wanted] if isinstance(wanted, str) else list(wanted)
    spelled = matcher.match(names, merge_case=True) | Matcher(regulons).match(names)
    if absent := [name for name in names if spelled.get(name) not in regulons]:
        raise InputError(f"These have no targets to test in the network: {name_some(absent)}.")
    return {spelled[name]: regulons[spelled[name]] for name in names}


def _note_dilute(lists: Mapping[str, Collection[str]], genes: int, notices: list[Notice]) -> None:
    typical = np.median([len(targets) for targets in lists.values()] or [0])
    if typical > _DILUTE_SHARE * genes and len(lists) > 1 / _DILUTE_SHARE:
        text = f"A typical regulator has {typical:,.0f} of the {genes:,} genes as targets, "
        notices.append(Notice(text + "which hides any enrichment. Keep only the top edges.", True))
