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
from grncore.analysis.groups.differences import GroupDifferences, edges_by_group
from grncore.analysis.groups.grouping import make_groups
from grncore.api.evaluation import score
from grncore.api.groups import compare, infer_by_group
from grncore.api.inputs import LOGGER, Running, data_or_network, need_dataset, report
from grncore.evaluate.precision import (
    PrecisionEstimate,
    can_estimate,
    check_precision,
    estimate_for,
    runs_automatically,
)
from grncore.knowledge import gene_labels
from grncore.model import Network, Notice, Pipeline, Study
from grncore.model.arrays import Array
from grncore.model.messages import counted, name_some
from grncore.model.network import edge_table
from grncore.model.pairs import PAIR
from grncore.prepare import Inputs
from grncore.prepare.batches import study_for_networks
from grncore.prepare.gene_sets import study_matcher
from grncore.runtime import Run

LEADING = 3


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
    LOGGER.info("%s", differences_text(found, study))
    networks = infer_by_group(study, groups=grouping["groups"], pipeline=pipeline, **running)
    dataset, tables = need_dataset(study), {}
    members = make_groups(dataset.samples, grouping["groups"]).members
    for name, network in networks.items():
        own = replace(study, dataset=dataset.subset(members(name)))
        edges, lines = _chosen(selection, own, network, running)
        report(Notice(f"{name}: {line}") for line in lines)
        tables[name] = edges.edges() if isinstance(edges, Network) else edges
    return edges_by_group(tables, found)


def differences_text(found: GroupDifferences, study: Study) -> str:
    if not found.tested:
        return "Not tested."
    edges, regulons = counted(len(found.edges), "edge"), counted(len(found.regulons), "regulon")
    labels = gene_labels(study.dataset)
    regulators = dict.fromkeys([*found.regulons["regulator"], *found.edges["regulator"]])
    leading = name_some(labels.get(name, name) for name in regulators)
    return f"{edges} and {regulons} differ" + (f" ({leading})." if regulators else ".")


def chosen_edges(
    selection: Selection, study: Study, network: Network, running: Running
) -> Network | pd.DataFrame:
    """`network` is a whole ranking, or all that stands after refinement."""
    edges, lines = _chosen(selection, study, network, running)
    LOGGER.info("%s", "\n".join(lines))
    return edges


def _chosen(
    selection: Selection, study: Study, network: Network, running: Running
) -> tuple[Network | pd.DataFrame, list[str]]:
    """The edges, and the lines that say what they are."""
    data = data_or_network(study, network.provenance.method)
    is_list = selection.new_only or bool(selection.regulators)
    explained = (selection.top is not None or is_list) and not selection.is_drawing
    has_probability = (
        can_estimate(data, network.prior) if is_list else runs_automatically(data, network)
    )
    estimate = None
    if selection.min_precision or (explained and has_probability):
        estimate = estimate_for(data, network, Run(**running))
    matched = study_matcher(study, selection.inputs).match(selection.regulators)
    regulators = [matched.get(name, name) for name in selection.regulators]

    kept, lines = network, []
    if estimate is not None and selection.min_precision:
        cut = estimate.cut(network, selection.min_precision)
        kept = network.top(cut.top)
        if cut.new_edges:
            lines.append(cut.text)
        else:
            report([Notice(cut.text, warning=True)])
    elif estimate is not None and estimate.withheld:
        lines.append(estimate.basis)
    elif estimate is not None:
        report([Notice(estimate.basis)])
    best = _choose(selection, kept, regulators, estimate)
    leading = best_new_edges(kept, LEADING, regulators, estimate)
    lines.insert(0, _count_text(network, len(best)) + _leading_text(study, network, leading))
    if study.gold is not None:
        lines.append(_scores_text(study, network))

    if explained:
        return describe_edges(network, best, study_for_networks(study).dataset, estimate), lines
    return (network if len(best) == network.edge_count else only(network, best)), lines


def _choose(
    selection: Selection,
    network: Network,
    regulators: list[str],
    estimate: PrecisionEstimate | None,
) -> Array:
    # With an algorithm, --top was the cut that it started from.
    top = None if network.provenance.algorithm else selection.top
    if selection.new_only:
        return best_new_edges(network, top, regulators, estimate)
    best = best_edges(network, top, regulators=regulators)
    if top is None or selection.strict_top:
        return best
    return with_room_for_new(network, best, regulators)


def _count_text(network: Network, kept: int) -> str:
    text = f"Ranked {counted(network.edge_count, 'pair')} by {network.provenance.method}."
    if network.removed is not None:
        text = f"{network.edge_count:,} edges stand; {len(network.removed):,} were removed."
    return text if kept == network.edge_count else f"{text} Kept the best {kept:,}."


def _leading_text(study: Study, network: Network, leading: Array) -> str:
    if network.no_signal or not len(leading):
        return ""
    pairs, labels = edge_table(network, leading)[PAIR].to_numpy(), gene_labels(study.dataset)
    edges = ", ".join(" → ".join(labels.get(gene, gene) for gene in pair) for pair in pairs)
    return f" Best edges: {edges}." if network.prior is None else f" Best new edges: {edges}."


def _scores_text(study: Study, network: Network) -> str:
    scores = score(network, study.gold, exclude=study.prior)
    whole = "refined network" if network.provenance.algorithm else "ranking"
    left_out = "" if study.prior is None else ", with the prior's pairs left out"
    return (
        f"The whole {whole} has AUPR {scores.aupr:.3f} (chance {scores.chance:.3f}) "
        f"and AUROC {scores.auroc:.3f} (chance 0.5){left_out}."
    )
