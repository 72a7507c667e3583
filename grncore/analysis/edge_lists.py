"""Choosing a network's edges for a list, and describing each."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from grncore.analysis.reasons import explain
from grncore.evaluate.precision import PrecisionEstimate
from grncore.knowledge import with_gene_names
from grncore.model import Dataset, InputError, Network, ScoreMatrix, name_some
from grncore.model.arrays import Array, positions
from grncore.model.network import edge_table

ROOM_FOR_NEW = 0.25


def best_edges(
    network: Network, top: int | None, *, regulators: Collection[str] = (), new_only: bool = False
) -> Array:
    """The flat indices of the best edges, from these regulators alone if any are named."""
    matrix = network.matrix
    if regulators:
        rows = positions(regulators, network.regulators)
        if unknown := [name for name, row in zip(regulators, rows, strict=True) if row < 0]:
            raise InputError(
                f"Not among the network's regulators: {name_some(unknown)}. It has names like "
                f"{name_some(network.regulators)}."
            )
        width = len(network.genes)
        chosen = (np.unique(rows)[:, None] * width + np.arange(width)).ravel()
        matrix = ScoreMatrix(matrix.shape, matrix.at(chosen), chosen)
    if not new_only:
        return matrix.best(top)
    ruled_out = _not_new(network)
    best = matrix.best(top and top + len(ruled_out))
    return best[~np.isin(best, ruled_out)][:top]


def with_room_for_new(network: Network, best: Array, regulators: Collection[str] = ()) -> Array:
    """As many edges as `best`, where the weakest prior edges give way until a quarter are new."""
    is_known, wanted = np.isin(best, _known(network)), int(ROOM_FOR_NEW * len(best))
    if np.count_nonzero(~is_known) >= wanted:
        return best
    new = best_edges(network, wanted, regulators=regulators, new_only=True)
    chosen = np.sort(np.concatenate([best[is_known][: len(best) - len(new)], new]))
    return chosen[np.argsort(-network.matrix.at(chosen), kind="stable")]


def only(network: Network, flat_indices: Array) -> Network:
    """The network with no other edges than these."""
    scores = network.matrix.at(flat_indices)
    return replace(network, matrix=ScoreMatrix.of_pairs(network.matrix.shape, flat_indices, scores))


def describe_edges(
    network: Network,
    flat_indices: Array,
    dataset: Dataset | None,
    estimate: PrecisionEstimate | None = None,
) -> pd.DataFrame:
    """The edge table with each edge's reason and, given an estimate, each new one's probability."""
    table = edge_table(network, flat_indices)
    if estimate is not None:
        is_new = ~table["in_prior"].to_numpy()
        probability = np.full(len(table), np.nan)
        probability[is_new] = estimate.probability(network, flat_indices[is_new]).round(4)
        table.insert(table.columns.get_loc("in_prior") + 1, "probability", probability)
    return with_gene_names(explain(network, dataset, table), dataset)


def _known(network: Network) -> Array:
    prior = network.prior
    return np.zeros(0, int) if prior is None else prior.numbered.flat_indices(network)[0]


def _not_new(network: Network) -> Array:
    """The pairs that the prior lists, as edges or as non-edges."""
    prior = network.prior
    return (
        np.zeros(0, int) if prior is None else np.concatenate(prior.numbered.flat_indices(network))
    )
