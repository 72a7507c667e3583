"""An edge's depth: how many pairs outside the prior rank as high as it does."""

from dataclasses import replace

import numpy as np

from grncore.model import Network, Prior, ScoreMatrix
from grncore.model.arrays import Array


def rescored(network: Network, *parts: str) -> Network:
    """By the sum of this evidence of `learned`, which judges each edge without itself.

    Any other network that comes here ignores the prior, and stays as it is.
    """
    if parts[0] not in network.evidence:
        return network
    scores = np.add(network.evidence[parts[0]], 1, dtype=np.float64)  # 0 is no edge
    for part in parts[1:]:
        scores += network.evidence[part]
    return replace(network, matrix=ScoreMatrix.whole(scores))


def depths_by_kind(network: Network, prior: Prior, edges: Array) -> Array:
    """2 × `edges`: their depths among the new pairs into each kind of gene."""
    scores, kinds = network.matrix.at(edges), kinds_of_genes(network, prior)
    return np.array([depths_among(network, prior, genes, scores) for genes in kinds])


def kinds_of_genes(network: Network, prior: Prior) -> tuple[Array, Array]:
    """Masks of the genes without a known regulator, and with one."""
    known = prior.numbered.flat_indices(network)[0]
    counts = np.bincount(known[known >= 0] % len(network.genes), minlength=len(network.genes))
    return counts == 0, counts > 0


def depths_among(network: Network, prior: Prior, genes: Array, scores: Array) -> Array:
    """How many pairs outside the prior, into the marked genes, score as high as each of these.

    What is no edge at all comes after every pair.
    """
    matrix, known = network.matrix, np.concatenate(prior.numbered.flat_indices(network))
    known = known[known >= 0]
    among = matrix.beside_values(np.tile(genes, matrix.shape[0]))
    among &= matrix.values >= scores.min(initial=np.inf)
    every, listed = (
        len(values) - np.searchsorted(np.sort(values), scores)
        for values in (matrix.values[among], matrix.at(known[genes[known % len(genes)]]))
    )
    return np.where(scores > 0, every - listed, np.prod(matrix.shape))
