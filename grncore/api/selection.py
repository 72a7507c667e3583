"""Which of a network's edges go into a file, as the command line's options choose them."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from grncore.analysis.edge_lists import (
    best_edges,
    best_new_edges,
    describe_edges,
    only,
    with_room_for_new,
)
from grncore.analysis.groups.differences import edges_by_group
from grncore.analysis.groups.grouping import make_groups
from grncore.api.evaluation import score
from grncore.api.groups import compare, infer_by_group
from grncore.api.inputs import LOGGER, Running, data_or_network, need_dataset
from grncore.evaluate.precision import (
    PrecisionEstimate,
    can_estimate,
    check_precision,
    estimate_for,
    runs_automatically,
)
from grncore.model import Network, Pipeline, Study
from grncore.model.arrays import Array
from grncore.prepare import Inputs
from grncore.prepare.batches import study_for_networks
from grncore.prepare.gene_sets import study_matcher
from grncore.runtime import Run


@dataclass(frozen=True)
class Selection:
    """The options that choose edges. `inputs` have the aliases by which regulators are named.

    A drawing has no place for reasons.
    """

    inputs: Inputs
    top: int | None = None
    strict_top: bool = False
    new_only: bool = False
    regulators: tuple[str, ...] = ()
    min_precision: float | None = None
    is_drawing: bool = False

    def __post_init__(self) -> None:
        if self.min_precision is not None:
            check_precision(self.min_precision)


def group_edges(
    selection: Selection,
    study: Study,
    pipeline: Pipeline,
    grouping: dict[str, Any],
    running: Running,
) -> pd.DataFrame:
    """Each group's chosen edges, marked where they differ."""
    found = compare(study, **grouping, seed=pipeline.seed, **running)
    networks = infer_by_group(study, groups=grouping["groups"], pipeline=pipeline, **running)
    dataset, tables = need_dataset(study), {}
    members = make_groups(dataset.samples, grouping["groups"]).members
    for name, network in networks.items():
        own = replace(study, dataset=dataset.subset(members(name)))
        edges = chosen_edges(selection, own, network, running)
        tables[name] = edges.edges() if isinstance(edges, Network) else edges
    return edges_by_group(tables, found)


def chosen_edges(
    selection: Selection, study: Study, network: Network, running: Running
) -> Network | pd.DataFrame:
    """`network` is a whole ranking, or all that stands after refinement."""
    data = data_or_network(study, network.provenance.method)
    is_list = selection.new_only or bool(selection.regulators)
    explained = (selection.top is not None or is_list) and not selection.is_drawing
    has_probability = (
        can_estimate(data, network.prior) if is_list else runs_automatically(data, network)
    )
    estimate = None
    if selection.min_precision or (explained and has_probability):
        estimate = estimate_for(data, network, Run(**running))
        if not selection.min_precision:  # the cut's own text says it
            LOGGER.info("%s", estimate.basis)
    best = _choose(selection, study, network, estimate)
    if network.removed is not None:
        counts = f"{network.edge_count:,}", f"{len(network.removed):,}"
        LOGGER.info("%s edges stand; %s were removed.", *counts)
    if len(best) < network.edge_count:
        LOGGER.info("Keeping the best %s of %s pairs.", f"{len(best):,}", f"{network.edge_count:,}")
    if study.gold is not None:
        _report_scores(study, network)
    if explained:
        return describe_edges(network, best, study_for_networks(study).dataset, estimate)
    return network if len(best) == network.edge_count else only(network, best)


def _choose(
    selection: Selection, study: Study, network: Network, estimate: PrecisionEstimate | None
) -> Array:
    matched = study_matcher(study, selection.inputs).match(selection.regulators)
    regulators = [matched.get(name, name) for name in selection.regulators]
    # With an algorithm, --top was the cut that it started from.
    top = None if network.provenance.algorithm else selection.top
    if estimate is not None and selection.min_precision:
        cut = estimate.cut(network, selection.min_precision)
        (LOGGER.info if cut.new_edges else LOGGER.warning)("%s", cut.text)
        network = network.top(cut.top)
    if selection.new_only:
        return best_new_edges(network, top, regulators, estimate)
    best = best_edges(network, top, regulators=regulators)
    if top is None or selection.strict_top:
        return best
    return with_room_for_new(network, best, regulators)


def _report_scores(study: Study, network: Network) -> None:
    scores = score(network, study.gold, exclude=study.prior)
    LOGGER.info(
        "The whole %s has AUPR %.3f (chance %.3f) and AUROC %.3f (chance 0.5)%s.",
        "refined network" if network.provenance.algorithm else "ranking",
        scores.aupr,
        scores.chance,
        scores.auroc,
        "" if study.prior is None else ", with the prior's pairs left out",
    )
