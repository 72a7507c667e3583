"""Reads all of a study's files, each in the light of the others."""

from copy import copy
from dataclasses import replace
from typing import Any

from grncore.model import InputError, Notice, Prior, Study
from grncore.model.dataset import changed
from grncore.prepare.candidates import choose_candidates
from grncore.prepare.coverage import match_list
from grncore.prepare.edge_files import EdgeFiles
from grncore.prepare.expression_files import read_data
from grncore.prepare.gene_lists import listed_contrast
from grncore.prepare.inputs import Inputs, make_inputs
from grncore.prepare.loading import Loading
from grncore.prepare.organism import Data, with_annotation, with_organism
from grncore.prepare.saved import saved_study
from grncore.read.lists import read_list
from grncore.read.matching import Matcher
from grncore.read.source import Source
from grncore.runtime import Run
from grncore.sequence.annotation import read_genes

_ABOUT_THE_DATA = (
    "expression",
    "genes",
    "background",
    "samples",
    "regulators",
    "aliases",
    "annotation",
)


def load(expression: Source = None, **given: Any) -> Study:
    """Read a study. The keywords are the roles of `Inputs` and the fields of `Options`."""
    return load_inputs(make_inputs(expression=expression, **given))


def load_inputs(inputs: Inputs, run: Run | None = None, *, reuse: bool = False) -> Study:
    """With `reuse`, what each file gave stays in the run's cache, at the cost of its memory."""
    if not (inputs.expression or inputs.network or inputs.genes):
        raise InputError("Give expression data, or a network from another tool.")
    saved, loading = saved_study(inputs), Loading(inputs, run, reuse=reuse)
    with loading.places.explaining():
        return _load(loading, saved)


def _load(loading: Loading, saved: Study | None) -> Study:
    inputs, study = loading.inputs, saved or Study("")
    edge_files, dataset, contrasts = EdgeFiles(loading), study.dataset, study.contrasts
    if inputs.genes or inputs.background:
        contrasts = listed_contrast(loading, edge_files.mentioned)
    elif inputs.expression and saved is None:
        dataset, contrasts = read_data(loading, edge_files.mentioned)

    has_data = dataset is not None or contrasts is not None
    if contrasts is not None:
        contrasts = _with_gene_names(loading, contrasts, bool(saved))
        names = loading.matcher(contrasts.genes, contrasts)
        edge_files.all_measured = all(contrasts.complete)
    elif dataset is None:
        outside = edge_files.network(None) or study.outside
        names = loading.matcher(outside.genes if outside else ())
    else:
        dataset = _with_gene_names(loading, dataset, bool(saved))
        names = loading.matcher(dataset.genes, dataset)
        names.spell(dataset.unmeasured_regulators)
    parts = edge_files.sources("prior", names, has_data) or [*filter(None, [study.prior])]
    parts += edge_files.sources("non_edges", names, has_data) + _roles(loading, names)
    truth = edge_files.sources("gold", names, has_data)
    if has_data:
        outside = edge_files.network(names) or study.outside
    listed = _regulator_list(loading, names, parts, has_data)
    if listed is not None and parts:  # the listed genes are known regulators
        known = listed.intersection(names.known) if has_data else listed
        parts.append(Prior(regulators=known.difference(*(part.non_regulators for part in parts))))
    elif listed is not None and truth and not has_data:  # nothing else can carry the list
        truth.append(Prior(regulators=listed))
    prior, gold = _combine(loading, "prior", parts), _combine(loading, "gold", truth)

    if dataset is not None:
        genes = dataset.genes
        dataset = choose_candidates(loading, dataset, prior, listed, saved is not None)
        edge_files.note_unusable(dataset, genes)
    notices = _notices(loading, *_ABOUT_THE_DATA)
    if dataset is not None and notices:
        dataset = changed(dataset, notices=dataset.notices + notices)
    elif contrasts is not None:
        if listed is not None:
            contrasts = replace(contrasts, regulator_list=tuple(sorted(listed)))
        study = replace(study, contrasts=replace(contrasts, notices=contrasts.notices + notices))
    prior = _with_notices(prior, _notices(loading, "prior", "non_edges"))
    gold = _with_notices(gold, _notices(loading, "gold")) or study.gold
    name = study.name or (inputs.expression or inputs.genes or inputs.network)[0].stem
    return replace(study, name=name, dataset=dataset, prior=prior, gold=gold, outside=outside)


def _with_gene_names(loading: Loading, data: Data, is_saved: bool) -> Data:
    for file in loading.inputs.annotation:
        genes = loading.read("annotation", file, read_genes)
        data = with_annotation(data, genes, loading.log("annotation", file))
    return with_organism(data, loading.options.organism, loading.data_log, is_saved)


def _roles(loading: Loading, names: Matcher) -> list[Prior]:
    """The lists of known regulators and known non-regulators."""
    parts = []
    for role, kind in (("known_regulators", "regulators"), ("non_regulators", "non_regulators")):
        for file in getattr(loading.inputs, role):
            log, listed = loading.log("prior", file), loading.read("prior", file, read_list)
            members: dict[str, Any] = {kind: match_list(listed, names, log)}
            parts.append(Prior(**members))
    return parts


def _regulator_list(
    loading: Loading, names: Matcher, priors: list[Prior], has_data: bool
) -> frozenset[str] | None:
    """A listed regulator need not be measured, if the prior has its targets."""
    for file, listed in zip(loading.inputs.regulators, loading.listed, strict=True):
        role = "regulators" if has_data else "prior" if priors else "gold"
        in_prior = frozenset().union(*(prior.edges["regulator"].unique() for prior in priors))
        return match_list(listed, names, loading.log(role, file), in_prior)
    return None


def _combine(loading: Loading, role: str, parts: list[Prior]) -> Prior | None:
    if len(parts) < 2:
        return parts[0] if parts else None
    try:
        return Prior.combine(parts)
    except InputError as error:
        files = [f.name for r, f in loading.inputs.files() if r == role or r.startswith("non_")]
        raise InputError(f"{' + '.join(files)}: {error}", files[-1]) from error


def _notices(loading: Loading, *roles: str) -> tuple[Notice, ...]:
    return tuple(notice for role in roles for notice in loading.notices[role])


def _with_notices(prior: Prior | None, notices: tuple[Notice, ...]) -> Prior | None:
    if prior is None or not notices:
        return prior
    told = copy(prior)  # `replace` would check and convert all of its edges again
    object.__setattr__(told, "notices", prior.notices + notices)
    return told
