"""Basic and Advanced (Nair and Chetty, algorithms 1 and 2).

    Basic    = infMat + weightPrior·(edgePrior − nEdgePrior)
    Advanced = infMat + ppEdge − ppNEdge + ppEdgeTF + w·(edgePrior − nEdgePrior − ppNEdgeTF)

infMat is the network scaled so that its best edge is 1, and w is twice the greatest entry of
ppEdge, ppNEdge and ppEdgeTF. An edge stands while its sum is above 0. The paper does not print
what goes into those three; docs/methods.md gives the reading taken here, and the reasons.

A known non-edge always falls. The sums would spare one under a low weightPrior or confidence, but
not at the paper's own weights.
"""

from collections.abc import Collection, Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from grncore.methods.signs import keep_prior_signs
from grncore.model import InputError, Network, Notice, Pipeline, Prior, ScoreMatrix
from grncore.model.arrays import Array, digest, positions
from grncore.model.limits import check_network_size
from grncore.model.messages import check_known
from grncore.model.pairs import name_pairs
from grncore.model.pipeline import OUTSIDE
from grncore.model.settings import build_settings
from grncore.refinement.facts import Context, Interactions, gather_context, gather_interactions
from grncore.refinement.paths import ARROWS, VIA
from grncore.refinement.settings import ALGORITHMS, COMPONENTS, RefinementSettings
from grncore.runtime import Run

NON_REGULATOR = "known non-regulator"
NON_EDGE = "known non-edge"
REVERSED = "reverse of a prior edge"
INDIRECT = "indirect"
MAX_EDGES = 10_000_000


def refine(
    network: Network,
    prior: Prior,
    *,
    algorithm: str = "advanced",
    settings: Mapping[str, Any] | None = None,
    components: Collection[str] = COMPONENTS,
    run: Run | None = None,
) -> Network:
    """The network with the prior added. It is taken whole: cut it first with `network.top`.

    An outside network gains every prior edge. An inferred one gains only those between its own
    regulators and genes; the others still serve as paths. `components` picks parts of Advanced.
    """
    check_known("algorithm", algorithm, ALGORITHMS)
    for component in components:
        check_known("part", component, COMPONENTS)
    weights = build_settings(RefinementSettings, settings or {}, algorithm)
    if network.provenance.method == OUTSIDE:
        network = with_room_for(network, prior)

    matrix, run = network.matrix, run or Run()
    inferred = matrix.edges()
    if len(inferred) > MAX_EDGES:
        raise InputError(
            f"The network has {len(inferred):,} edges and {algorithm} takes at most "
            f"{MAX_EDGES:,}. Cut it to its best edges first."
        )
    key = digest(
        network.regulators, network.genes, inferred, matrix.at(inferred), prior.fingerprint
    )
    pairs = run.cached(("interactions", key), lambda: gather_interactions(network, inferred, prior))
    before = np.maximum(matrix.at(pairs.flat_indices), 0)
    scaled = before / (before.max(initial=0) or 1)
    if algorithm == "basic":
        context, after = None, scaled + weights.weight_prior * pairs.edge
    else:
        context = run.cached(("context", key), lambda: gather_context(network, pairs, prior))
        after = _advanced_sum(scaled, pairs, context, weights, components)
    if algorithm == "basic" or "interactions" in components:
        after[pairs.non_edge > 0] = 0

    # A pipeline has one refinement, so a network that had one before counts as brought in.
    made = Pipeline(OUTSIDE) if network.provenance.algorithm else network.provenance
    signs = network.signs.copy()
    disagreements = keep_prior_signs(signs, prior.matrix(network.regulators, network.genes))
    evidence = dict(network.evidence)
    for name, marks in disagreements.items():  # a method that had the prior has marked its own
        evidence.setdefault(name, marks)
    removed = np.flatnonzero((before > 0) & (after <= 0))
    removed = removed[np.argsort(-before[removed], kind="stable")]
    return replace(
        network,
        matrix=ScoreMatrix(matrix.shape, after[after > 0], pairs.flat_indices[after > 0]),
        signs=signs,
        evidence=evidence,
        prior=prior,
        provenance=replace(made, algorithm=algorithm, refinement=asdict(weights)),
        notices=network.notices + _left_out(prior, pairs),
        removed=_describe_removed(network, removed, scaled, pairs, context),
    )


def _advanced_sum(
    inf_mat: Array,
    pairs: Interactions,
    context: Context,
    weights: RefinementSettings,
    components: Collection[str],
) -> Array:
    interactions, regulators, relatives = (name in components for name in COMPONENTS)
    edge_prior, non_edge_prior = pairs.edge * interactions, pairs.non_edge * interactions
    pp_edge, pp_non_edge = weights.weight_prior * edge_prior, weights.weight_prior * non_edge_prior
    if relatives:
        pp_edge += weights.weight_infer * inf_mat * context.completes
        pp_non_edge += weights.weight_prior * context.reverse
        pp_non_edge += weights.weight_indirect * context.matches.votes
        # A path is no surer than its inferred step.
        inferred_weight = min(weights.weight_indirect, weights.weight_infer)
        pp_non_edge += inferred_weight * context.matches.inferred_votes
    favour = context.regulates + np.log1p(context.known_targets) * inf_mat
    pp_edge_tf = weights.weight_direct * favour * regulators
    pp_non_edge_tf = context.non_regulator * regulators
    # weightPrior is the floor, so that w is not 0 for a prior of non-regulators alone.
    w = 2 * max(pp.max(initial=weights.weight_prior) for pp in (pp_edge, pp_non_edge, pp_edge_tf))
    known = edge_prior - non_edge_prior - pp_non_edge_tf
    return inf_mat + pp_edge - pp_non_edge + pp_edge_tf + w * known


def _describe_removed(
    network: Network, removed: Array, scores: Array, pairs: Interactions, context: Context | None
) -> pd.DataFrame:
    table = name_pairs(network, pairs.flat_indices[removed])
    reason = np.full(len(removed), NON_EDGE, dtype=object)
    path = dict.fromkeys(("relative", "witness", "steps", *VIA), np.full(len(removed), "", object))
    if context is not None:
        path = context.matches.columns(removed)
        reason[pairs.non_edge[removed] == 0] = INDIRECT
        backwards = (reason == INDIRECT) & (context.reverse[removed] > 0)
        reason[backwards] = REVERSED
        witness = table["target"][backwards] + ARROWS["D"] + table["regulator"][backwards]
        direct = {"relative": "child", "witness": witness, "steps": "D"}
        for name, values in path.items():
            values[backwards] = direct.get(name, "")
        reason[context.non_regulator[removed]] = NON_REGULATOR
    return table.assign(score=scores[removed], relative=path.pop("relative"), reason=reason, **path)


def with_room_for(network: Network, prior: Prior) -> Network:
    """The network over axes that hold every prior edge."""
    known = prior.numbered
    regulators, genes = (
        tuple(sorted({*axis, *known.names[np.unique(ends)]}))
        for axis, ends in zip((network.regulators, network.genes), known.edges[:2], strict=True)
    )
    if (shape := (len(regulators), len(genes))) == network.matrix.shape:
        return network
    check_network_size(*shape, "Give a prior about the network's own genes.")
    rows, columns = positions(network.regulators, regulators), positions(network.genes, genes)
    flat_indices = network.matrix.edges()
    moved = rows[flat_indices // len(columns)] * len(genes) + columns[flat_indices % len(columns)]

    def widen(values: Array) -> Array:
        wide = np.zeros(shape, values.dtype)
        wide[np.ix_(rows, columns)] = values
        return wide

    return replace(
        network,
        regulators=regulators,
        genes=genes,
        matrix=ScoreMatrix.of_pairs(shape, moved, network.matrix.at(flat_indices)),
        signs=widen(network.signs),
        evidence={name: widen(values) for name, values in network.evidence.items()},
    )


def _left_out(prior: Prior, pairs: Interactions) -> tuple[Notice, ...]:
    count = len(prior.numbered.edges.target) - np.count_nonzero(pairs.edge)
    text = f"{count:,} prior edges were not added: their genes are not among the network's."
    return (Notice(text),) if count else ()
