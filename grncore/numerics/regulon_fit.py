"""Refits the weights of a prior's edges to the data. docs/methods.md gives the method.

Every step depends on the samples through their second moments alone. That is what keeps a t test
on the resulting activities valid for normal data, though the weights come from the same samples.
"""

from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from grncore.model.arrays import Array

RIDGE = 10.0  # on regulons of unit length, for a regulator that varies no more than most
RIDGE_ROUNDS = 3
EDGE_RIDGE = 1.0  # on activities of unit variance
LEAST_WEIGHT = 0.5  # what an edge without any support keeps, where the typical support is 1
ROUNDS = 2
COMPONENTS = 10
COMPONENT_PENALTY = 5.0
_MOST_EXCESS = 30.0  # keeps a penalty that two identical regulons can share their effect by
_TINY = 1e-12


class SharedTrends(NamedTuple):
    """The leading principal components (genes × k), and the share of each that is kept."""

    directions: Array
    kept: Array


def shared_trends(values: Array, trust: float) -> SharedTrends:
    """Of genes × samples. Growth rate or depth moves most regulons, and says little about any."""
    basis = np.random.default_rng(0).standard_normal((len(values), COMPONENTS + 4), np.float32)
    for _ in range(2):
        basis = np.linalg.qr(values @ (basis.T @ values).T)[0]
    turn, lengths, _ = np.linalg.svd(basis.T @ values, full_matrices=False)
    shares = lengths[:COMPONENTS] ** 2 / (np.vecdot(values, values).sum(dtype=float) + _TINY)
    kept = 1 / np.sqrt(1 + trust * COMPONENT_PENALTY * shares)
    return SharedTrends(basis @ turn[:, :COMPONENTS], kept.astype(np.float32))


def unit_regulons(weights: sparse.csr_array) -> sparse.csr_array:
    """Genes × regulators with columns of length 1, so that large regulons do not always win."""
    lengths = np.sqrt(np.bincount(weights.indices, weights.data**2, weights.shape[1]))
    return with_weights(weights, weights.data / (lengths[weights.indices] + _TINY))


def with_weights(edges: sparse.csr_array, weights: Array) -> sparse.csr_array:
    return sparse.csr_array((weights, edges.indices, edges.indptr), shape=edges.shape)


def ridge_inverse(gram: Array, ridges: Array | float = RIDGE) -> Array:
    factor = linalg.cholesky(gram + ridges * np.eye(len(gram)), check_finite=False)
    upper = linalg.lapack.dpotri(factor)[0]
    return upper + np.triu(upper, 1).T


class Overlaps(NamedTuple):
    """Products of regulons whose shared trends were shrunk.

    `gram` is the regression's, and `noise` the covariance of its sums under independent noise.
    """

    gram: Array
    noise: Array

    @classmethod
    def of(cls, regulons: sparse.csr_array, trends: SharedTrends) -> "Overlaps":
        plain = (regulons.T @ regulons).toarray()
        loadings = regulons.T @ trends.directions.astype(float)
        kept = trends.kept.astype(float)
        gram = plain - (loadings * (1 - kept**2)) @ loadings.T
        noise = plain - (loadings * (1 - kept**4)) @ loadings.T
        return cls(gram, noise)

    def solver(self, ridges: Array) -> Array:
        """Takes the regulons' sums to their ridge estimates, each over its standard error."""
        inverse = ridge_inverse(self.gram, ridges)
        return inverse / np.sqrt(np.vecdot(inverse @ self.noise, inverse) + _TINY)[:, None]


def fit_ridges(values: Array, regulons: sparse.csr_array, trends: SharedTrends) -> Array:
    """A penalty for each regulator, which falls as its activity varies more than the others'.

    A regulator that plainly moves is then hardly shrunk. It explains its own targets in full, and
    leaves nothing for the bystanders that share them. `values` have their trends shrunk.
    """
    overlaps = Overlaps.of(regulons, trends)
    removed = (regulons.T @ trends.directions) * (1 - trends.kept)
    sums = regulons.T.astype(np.float32).tocsr() @ values - removed @ (trends.directions.T @ values)
    ridges = np.full(len(sums), RIDGE)
    for _ in range(RIDGE_ROUNDS):
        variances = np.mean((overlaps.solver(ridges) @ sums) ** 2, axis=1)
        excess = np.clip(variances / (np.median(variances) + _TINY), 1, _MOST_EXCESS)
        ridges = RIDGE / excess**2
    return ridges


def refit(
    values: Array, prior: sparse.csr_array, signed: Array, trust: float
) -> tuple[Array, Array]:
    """A new weight for each edge, and its target's correlation with its regulator's activity.

    `values` is genes × samples and `prior` is genes × regulators; every gene has an edge. An edge
    that is `signed` keeps its sign. At a `trust` of 0 the weights stay as they are.
    """
    weights, correlation = prior.data, np.zeros(prior.nnz)
    for _ in range(ROUNDS):
        slopes, correlation = _regress(values, unit_regulons(with_weights(prior, weights)))
        support = np.sign(prior.data) * slopes / (np.sqrt(np.mean(slopes**2)) + _TINY)
        fitted = LEAST_WEIGHT + np.where(signed, np.maximum(support, 0), support)
        weights = prior.data * (trust * fitted + 1 - trust)
    return weights, correlation


def _regress(values: Array, regulons: sparse.csr_array) -> tuple[Array, Array]:
    """Each gene on its regulators' activities, which are estimated without that gene."""
    inverse = ridge_inverse((regulons.T @ regulons).toarray())
    activities = inverse.astype(np.float32) @ (regulons.T.astype(np.float32).tocsr() @ values)
    samples = values.shape[1]
    among = (activities @ activities.T).astype(float) / samples
    with_target = _edge_products(values, activities, regulons) / samples
    variances = np.vecdot(values, values).astype(float) / samples
    slopes, correlation = np.empty((2, regulons.nnz))
    counts = np.diff(regulons.indptr)
    for count in np.unique(counts):
        same = np.flatnonzero(counts == count)
        for genes in np.array_split(same, min(len(same), 1 + len(same) * count**2 // 1_000_000)):
            edges = regulons.indptr[genes, None] + np.arange(count)
            pairs = regulons.indices[edges][:, :, None], regulons.indices[edges][:, None, :]
            gram, cross = _without_gene(
                regulons.data[edges],
                inverse[pairs],
                among[pairs],
                with_target[edges],
                variances[genes, None],
            )
            solved = np.linalg.solve(gram + EDGE_RIDGE * np.eye(count), cross[..., None])
            slopes[edges] = solved[..., 0]
            correlation[edges] = cross / np.sqrt(variances[genes, None] + _TINY)
    return slopes, correlation.clip(-1, 1)


def _edge_products(values: Array, activities: Array, regulons: sparse.csr_array) -> Array:
    """For each edge, the sum over samples of its target's value times its regulator's activity."""
    by_regulator = with_weights(regulons, np.arange(regulons.nnz)).tocsc()
    products = np.empty(regulons.nnz)
    for regulator, activity in enumerate(activities):
        own = slice(*by_regulator.indptr[regulator : regulator + 2])
        products[by_regulator.data[own]] = values[by_regulator.indices[own]] @ activity
    return products


def _without_gene(
    weights: Array, inverse: Array, among: Array, with_target: Array, variance: Array
) -> tuple[Array, Array]:
    """Moments of standardised leave-one-out activities: with each other, and with the gene.

    Arrays are genes × k or genes × k × k, for genes with k regulators. Leaving a gene out of a
    ridge regression moves the activities by `pull` times that gene's residual.
    """
    pull = np.vecdot(inverse, weights[:, None, :])
    pull /= 1 - np.vecdot(pull, weights)[:, None]
    with_residual = with_target - np.vecdot(among, weights[:, None, :])
    target_residual = variance - np.vecdot(with_target, weights)[:, None]
    residual = target_residual - np.vecdot(with_residual, weights)[:, None]
    shift = pull[:, :, None] * (with_residual - pull * residual / 2)[:, None, :]
    gram = among - shift - shift.transpose(0, 2, 1)
    left, before = (np.einsum("gkk->gk", moments) for moments in (gram, among))
    # Of a regulon's only target nothing is left but rounding.
    spread = np.sqrt(np.where(left > 1e-4 * before + _TINY, left, np.inf))
    cross = with_target - pull * target_residual
    return gram / spread[:, :, None] / spread[:, None, :], cross / spread
