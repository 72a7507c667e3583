"""Kernels over a run of columns of a sparse genes × cells matrix, which is never copied.

`matrix` is the (data, indices, indptr) of its CSC form in float32, with no entry stored twice.
"""

from typing import Any

import numpy as np

from grncore.model.arrays import Array
from grncore.numerics.simd import LANES, aligned_rows, copies, floats, put, row
from grncore.runtime.kernel import kernel

TILE_ROWS = 4  # of LANES features each: as many sums as the registers hold
HALF_WORD = 2**16


def parts(matrix: Any) -> tuple[Array, Array, Array]:
    return matrix.data, matrix.indices, matrix.indptr


@kernel
def gene_sums(matrix: tuple, start: int, stop: int, out: Array) -> None:
    """Adds to genes × 3: the values, their squares, and how many are negative."""
    data, indices, indptr = matrix
    for entry in range(indptr[start], indptr[stop]):
        gene, value = np.uintp(indices[entry]), np.float64(data[entry])
        out[gene, 0] += value
        out[gene, 1] += value * value
        out[gene, 2] += value < 0


@kernel
def dense_rows(matrix: tuple, cells: Array, places: Array, out: Array) -> None:
    """Fills zeroed rows × cells. `places` gives each gene's row."""
    data, indices, indptr = matrix
    for column, cell in enumerate(cells):
        for entry in range(indptr[cell], indptr[cell + 1]):
            out[places[np.uintp(indices[entry])], column] = data[entry]


@kernel
def multiply(
    matrix: tuple, start: int, regulons: tuple, overall: Array, by_regulon: Array, sums: Array
) -> None:
    """The cells from `start` on, times two sets of weights.

    `regulons` is regulators × genes in CSR form, and fills `by_regulon`, cells × regulators.
    `overall` is genes × LANES, and fills `sums`, cells × LANES. A tile of cells is made dense, so
    that each edge is one vector operation.
    """
    data, indices, indptr = matrix
    weights, targets, ends = regulons
    tile = np.zeros((len(overall), LANES), np.float32)
    products = np.empty((len(ends) - 1, LANES), np.float32)
    for first in range(0, len(sums), LANES):
        cells = min(LANES, len(sums) - first)
        for gene in range(len(tile)):
            put(tile, gene, 0)
        for cell in range(cells):
            total = copies(np.float32(0))
            for entry in range(indptr[start + first + cell], indptr[start + first + cell + 1]):
                tile[np.uintp(indices[entry]), cell] = data[entry]
                total = total + row(overall, indices[entry]) * data[entry]
            put(sums, first + cell, total)
        for regulator in range(len(products)):
            total = copies(np.float32(0))
            for edge in range(ends[regulator], ends[regulator + 1]):
                total = total + row(tile, targets[edge]) * weights[edge]
            put(products, regulator, total)
        for cell in range(cells):
            for regulator in range(len(products)):
                by_regulon[first + cell, regulator] = products[regulator, cell]


def pack(features: Array) -> tuple[Array, Array]:
    """Cells × features as tiles of 16-bit integers, two to a word, and each feature's unit.

    `add_products` waits on the processor's cache, so half the bytes take half the time. `features`
    is rounded in place to what was packed. Units are powers of two, which leaves 0 and 1 exact.
    """
    cells, tiles = len(features), features.shape[1] // (TILE_ROWS * LANES)
    units = np.ldexp(np.float32(1), np.frexp(np.abs(features).max(axis=0))[1] - 14)
    np.rint(features / units, out=features)
    whole = features.astype(np.int32).reshape(cells, tiles, TILE_ROWS // 2, 2, LANES).swapaxes(0, 1)
    features *= units
    packed = aligned_rows(whole.size // (2 * LANES), np.int32).reshape(whole[..., 0, :].shape)
    np.add(whole[..., 0, :] * HALF_WORD, whole[..., 1, :], out=packed)
    return packed.reshape(tiles, -1, LANES), (units / HALF_WORD).reshape(-1, LANES)


@kernel
def add_products(by_gene: tuple, features: Array, units: Array, out: Array, powers: Array) -> None:
    """Adds genes × cells, here in CSR form, times the cells' features, as `pack` gives them.

    `out` is tiles × (genes · TILE_ROWS) × LANES. A tile of features stays in the processor's cache
    while every gene passes over it. `powers`, genes × 2, gains each gene's squares and cubes.
    """
    data, cells, ends = by_gene
    for gene in range(len(powers)):
        for entry in range(ends[gene], ends[gene + 1]):
            value = np.float64(data[entry])
            powers[gene, 0] += value * value
            powers[gene, 1] += value * value * value
    for tile in range(len(features)):
        given, sums = features[tile], out[tile]
        for gene in range(len(powers)):
            a = b = c = d = copies(np.float32(0))
            for entry in range(ends[gene], ends[gene + 1]):
                at, factor = 2 * np.intp(cells[entry]), data[entry]
                first, second = row(given, at), row(given, at + 1)
                a = a + floats(first) * factor
                b = b + floats(first << 16) * factor
                c = c + floats(second) * factor
                d = d + floats(second << 16) * factor
            a, c = a - b / HALF_WORD, c - d / HALF_WORD  # the low halves went in with the high ones
            at, unit = TILE_ROWS * np.intp(gene), TILE_ROWS * tile
            put(sums, at, row(sums, at) + a * row(units, unit))
            put(sums, at + 1, row(sums, at + 1) + b * row(units, unit + 1))
            put(sums, at + 2, row(sums, at + 2) + c * row(units, unit + 2))
            put(sums, at + 3, row(sums, at + 3) + d * row(units, unit + 3))
