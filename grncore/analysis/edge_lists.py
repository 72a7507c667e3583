"""Choosing a network's edges for a list, and describing each."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from grncore.analysis.reasons import explain
from grncore.evaluate.depths import kinds_of_genes
from grncore.evaluate.precision import PrecisionEstimate
from grncore.knowledge import with_gene_names
from grncore.model import Dataset, InputError, Network, ScoreMatrix, name_some
from grncore.model.arrays import Array, positions
from grncore.model.binding import with_sites
from grncore.model.network import edge_table

ROOM_FOR_NEW = 0.25
DIGITS = 4


def best_edges(network: Network, top: int | None, *, regulators: Collection[str] = ()) -> Array:
    """The flat indices of the best edges, from these regulators alone if any are named."""
    return _of_regulators(network, regulators).best(top)


def best_new_edges(
    network: Network,
    top: int | None,
    regulators: Collection[str] = (),
    estimate: PrecisionEstimate | None = None,
    ruled_out: Array | None = None,
) -> Array:
    """The most probable new edges, in that order. Where there is no probability, the best."""
    matrix, known = _of_regulators(network, regulators), _not_new(network)
    ruled_out = known if ruled_out is None else np.append(known, ruled_out)
    if estimate is None or estimate.withheld:
        return _best_but(matrix, top, ruled_out)
    # Probability follows the score only among genes of one kind.
    kinds = kinds_of_genes(network, estimate.prior)
    best = np.concatenate([_best_but(matrix.into(genes), top, ruled_out) for genes in kinds])
    shown = estimate.probability(network, best).round(DIGITS)
    return best[np.lexsort((-matrix.at(best), -shown))][:top]


def _of_regulators(network: Network, regulators: Collection[str]) -> ScoreMatrix:
    if not regulators:
        return network.matrix
    rows = positions(regulators, network.regulators)
    if unknown := [name for name, row in zip(regulators, rows, strict=True) if row < 0]:
        raise InputError(
            f"Not among the network's regulators: {name_some(unknown)}. It has names like "
            f"{name_some(network.regulators)}."
        )
    width = len(network.genes)
    chosen = (np.unique(rows)[:, None] * width + np.arange(width)).ravel()
    return ScoreMatrix(network.matrix.shape, network.matrix.at(chosen), chosen)


def _best_but(matrix: ScoreMatrix, top: int | None, ruled_out: Array) -> Array:
    best = matrix.best(top and top + len(ruled_out))
    return best[~np.isin(best, ruled_out)][:top]


def with_room_for_new(network: Network, best: Array, regulators: Collection[str] = ()) -> Array:
    """As many edges as `best`, where the weakest prior edges give way until a quarter are new."""
    is_known, wanted = np.isin(best, _not_new(network)), int(ROOM_FOR_NEW * len(best))
    if np.count_nonzero(~is_known) >= wanted:
        return best
    new = best_new_edges(network, wanted, regulators)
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
        probability[is_new] = estimate.probability(network, flat_indices[is_new]).round(DIGITS)
        table.insert(table.columns.get_loc("in_prior") + 1, "probability", probability)
    if network.prior is not None:
        table = with_sites(table, network.prior.sites, network.prior.alike)
    return with_gene_names(explain(network, dataset, table), dataset)


def _not_new(network: Network) -> Array:
    """The known edges and non-edges. A motif match or a peak is still a candidate for the bench."""
    if (prior := network.prior) is None:
        return np.zeros(0, int)
    curated = prior.of_kind("curated") if len(prior.sites) else prior
    edges, non_edges = (
        curated.numbered.flat_indices(network)[0],
        prior.numbered.flat_indices(network)[1],
    )
    return np.concatenate([edges, non_edges])
