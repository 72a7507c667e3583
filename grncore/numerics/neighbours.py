"""Each gene's most similar genes, and a regression on them alone.

A kernel ridge regression on a gene's few nearest examples predicts as well as one on all of them,
and its cost grows with the number of genes, not with its cube.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from grncore.model.arrays import Array
from grncore.numerics.ranks import WITHOUT_SIGN

RIDGE = 0.1


class Neighbours(NamedTuple):
    """Both are genes × places, nearest first. Opposite profiles are near too, with a sign of −."""

    genes: Array
    similarity: Array

    def of(self, genes: Array) -> "Neighbours":
        return Neighbours(self.genes[genes], self.similarity[genes])

    def matrix(self, weights: Array, columns: int) -> sparse.csr_array:
        """A row for each gene, with a weight for each place in the column of the gene there."""
        rows, places = self.genes.shape
        entries = weights.flatten(), self.genes.flatten(), np.arange(rows + 1) * places
        return sparse.csr_array(entries, shape=(rows, columns))


def nearest_genes(profiles: Array, genes: Array, count: int) -> Neighbours:
    """The `count` other rows of `profiles` that are most like each of `genes`."""
    similarity = profiles[genes] @ profiles.T
    # Floats sort as their bits do. With the gene's number in place of the last few, one quick
    # partition of integers does the work of a much slower argpartition.
    number_bits = 2 ** len(profiles).bit_length() - 1
    keys = similarity.view(np.int32) & (WITHOUT_SIGN - number_bits)
    keys |= np.arange(len(profiles), dtype=np.int32)
    keys[np.arange(len(genes)), genes] = -1
    keys.partition(-count, axis=1)
    nearest = np.sort(keys[:, -count:], axis=1)[:, ::-1] & number_bits
    return Neighbours(nearest, np.take_along_axis(similarity, nearest, axis=1))


def nearest_among(neighbours: Neighbours, allowed: Array, count: int) -> Neighbours:
    """The first `count` that are `allowed`. Places left over get a similarity of 0."""
    is_allowed = allowed[neighbours.genes]
    first = np.argsort(~is_allowed, axis=1, kind="stable")[:, :count]
    genes = np.take_along_axis(neighbours.genes, first, axis=1)
    return Neighbours(genes, np.take_along_axis(neighbours.similarity * is_allowed, first, axis=1))


def to_kernel(similarity: Array) -> Array:
    """A Gaussian kernel on unit vectors, with a little of its mirror image for repressed genes."""
    near = np.exp(2 * similarity - 2)
    return near + np.float32(0.5 * np.exp(-4)) / near


def ridge_weights(profiles: Array, neighbours: Neighbours) -> Array:
    """Genes × places: what each neighbour's label counts for in a kernel ridge regression."""
    present = neighbours.similarity != 0
    theirs = profiles[neighbours.genes]
    among = to_kernel(theirs @ theirs.transpose(0, 2, 1))
    among *= present[:, :, None] & present[:, None, :]
    among += RIDGE * np.eye(present.shape[1], dtype=np.float32)
    to_gene = to_kernel(neighbours.similarity) * present
    return np.linalg.solve(among, to_gene[..., None])[..., 0]
