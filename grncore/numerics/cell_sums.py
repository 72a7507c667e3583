"""Correlations of every gene with some scores of the cells, from sums over blocks of cells.

A score is a weighted sum of genes: one gene, or a module. The cells' depth, type and experiment
enter the same sums, so that their effects can be taken out afterwards, exactly and with no change
to the sparse matrix.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from grncore.model.arrays import Array
from grncore.numerics.cell_types import DEPTH_TERMS, CellTypes
from grncore.numerics.rows import in_memory
from grncore.numerics.simd import LANES
from grncore.numerics.sparse_cells import TILE_ROWS, add_products, multiply, pack, parts

TILE = TILE_ROWS * LANES
CELLS_AT_ONCE = 1536  # a tile of their features fits a core's own cache
_ROUNDING = 1e-5  # of a sum of squares: a variance below it is none


class Scoring(NamedTuple):
    """`weights` is scores × genes. `experiments` numbers each cell's, from 0."""

    values: Any
    weights: sparse.csr_array
    types: CellTypes
    experiments: Array


class Sums(NamedTuple):
    """A cell's features are its scores, its principal components, and then its covariates.

    `products` is features × genes, and `overlaps` features × covariates. `squares` has each
    feature's, and `powers` each gene's squares and cubes.
    """

    products: Array
    overlaps: Array
    squares: Array
    powers: Array


def sum_cells(scoring: Scoring, cells: slice) -> Sums:
    """The products are tiles × genes × `TILE`. Once all blocks are added up, `untile` them."""
    values, weights, types, experiments = scoring
    genes, groups = values.shape[0], (len(types.centres), int(experiments.max()) + 1)
    covariates = DEPTH_TERMS + sum(groups)
    width = weights.shape[0] + LANES - 1 + covariates
    tiles = -(-width // TILE)
    products = np.zeros((tiles, genes * TILE_ROWS, LANES), np.float32)
    overlaps, squares, powers = np.zeros((width, covariates)), np.zeros(width), np.zeros((genes, 2))
    for start in range(cells.start, cells.stop, CELLS_AT_ONCE):
        some = slice(start, min(start + CELLS_AT_ONCE, cells.stop))
        block = sparse.csc_array(in_memory(values[:, some]))
        count = block.shape[1]
        scores, sums = (np.empty((count, n), np.float32) for n in (weights.shape[0], LANES))
        multiply(parts(block), 0, parts(weights), types.axes, scores, sums)
        depth, components, kinds = types.describe(sums)
        members = np.eye(groups[0])[kinds], np.eye(groups[1])[experiments[some]]
        padding = np.zeros((count, tiles * TILE - width))
        features = np.hstack([scores, components, depth, *members, padding], dtype=np.float32)
        packed = pack(features)
        exact = features[:, :width].astype(float)
        overlaps += exact.T @ exact[:, -covariates:]
        squares += np.einsum("cf,cf->f", exact, exact)
        add_products(parts(block.tocsr()), *packed, products, powers)
    return Sums(products.reshape(tiles, genes, TILE), overlaps, squares, powers)


def untile(sums: Sums) -> Sums:
    by_feature = sums.products.transpose(0, 2, 1).reshape(-1, len(sums.powers))
    return sums._replace(products=by_feature[: len(sums.squares)])


def gene_moments(sums: Sums) -> tuple[Array, Array, Array]:
    """Each gene's mean, standard deviation and skewness."""
    ones = -sums.overlaps.shape[1]
    mean, (square, cube) = (
        sums.products[ones] / sums.squares[ones],
        sums.powers.T / sums.squares[ones],
    )
    spread = np.sqrt(np.maximum(square - mean**2, 0))
    return (
        mean,
        spread,
        (cube - 3 * mean * square + 2 * mean**3) / _or_infinite(spread**2, square) ** 1.5,
    )


def correlations(sums: Sums, *, within: bool, without: sparse.csr_array | None = None) -> Array:
    """Features × genes, given depth, and `within` types and experiments if that is asked.

    The covariates' own rows are left out. With the scores' weights as `without`, a gene is
    correlated with what a score would be if the gene were no part of it.
    """
    first = len(sums.squares) - sums.overlaps.shape[1]
    used = sums.overlaps.shape[1] if within else DEPTH_TERMS
    sizes, axes = np.linalg.eigh(sums.overlaps[first : first + used, :used])
    whiten = axes[:, kept := sizes > 1e-9 * sizes[-1]] / np.sqrt(sizes[kept])
    of_features = sums.overlaps[:first, :used] @ whiten
    of_genes = sums.products[first : first + used].T @ whiten
    own = sums.powers[:, 0] - np.vecdot(of_genes, of_genes)
    theirs = sums.squares[:first] - np.vecdot(of_features, of_features)
    found = sums.products[:first] - of_features @ of_genes.T
    lengths = np.sqrt(_or_infinite(theirs, sums.squares[:first]))
    if without is not None:
        members = without.tocoo()
        (score, gene), weight = members.coords, members.data
        rest = theirs[score] - 2 * weight * found[score, gene] + weight**2 * own[gene]
        rest = np.sqrt(_or_infinite(rest, sums.squares[score]))
        apart = (found[score, gene] - weight * own[gene]) / rest
    found /= lengths[:, None]
    if without is not None:
        found[score, gene] = apart
    found /= np.sqrt(_or_infinite(own, sums.powers[:, 0]))
    return np.clip(found, -1, 1, out=found).astype(np.float32)


def without_coincidences(r: Array, of_rows: Array, of_columns: Array) -> Array:
    """Correlations that are about normal by chance, given the skewness of both sides.

    Two rare genes correlate strongly if they meet in a few cells by luck. How often they meet is
    nearly a Poisson count, and this is its square root, scaled to leave a small r as it is.
    """
    excess = r * of_rows.astype(np.float32)[:, None]
    excess *= of_columns.astype(np.float32)
    return 2 * r / (1 + np.sqrt(1 + np.maximum(excess, 0)))


def _or_infinite(variance: Array, squares: Array) -> Array:
    return np.where(variance > _ROUNDING * squares, variance, np.inf)
