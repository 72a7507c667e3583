"""Signs taught by the prior.

A repressor that regulates itself rises and falls with its targets, so its correlation with them
misleads. A gene that follows a known repressed target, though, is most likely repressed too.
"""

import numpy as np
from scipy import sparse

from grncore.methods.learned.data_features import NEIGHBOUR_DIMENSIONS, DataFeatures, gene_profiles
from grncore.methods.method import Problem
from grncore.methods.signs import least_correlation
from grncore.model.arrays import Array
from grncore.numerics.neighbours import Neighbours
from grncore.numerics.profiles import unit_rows

VOTERS = 128


def taught_signs(problem: Problem, data: DataFeatures) -> Array:
    """Regulators × genes. The regulator's signed targets near a gene vote, by similarity cubed.

    The sign is 0 where the vote is weaker than one clear correlation, and on the prior's signed
    edges, which keep their own.
    """
    known = problem.prior.sign.astype(np.float32)
    weights = problem.cached("sign voters", lambda: _voters(problem, data))
    votes = (weights @ known.T).tocoo()
    least = least_correlation(len(problem.dataset.samples)) ** 3
    signs = np.zeros(known.shape, np.int8)
    signs[votes.col, votes.row] = np.sign(votes.data) * (np.abs(votes.data) >= least)
    signs[known.nonzero()] = 0
    return signs


def _voters(problem: Problem, data: DataFeatures) -> sparse.csr_array:
    """Genes × genes. Whitened profiles find a gene's like, but the shrunk ones tell its sign."""
    profiles = unit_rows(gene_profiles(problem.dataset, problem.run)[:, -NEIGHBOUR_DIMENSIONS:])
    voters = Neighbours(*(each[:, :VOTERS] for each in data.neighbours))
    shared, operations = (profiles, voters.genes), 20 * VOTERS * profiles.shape[1]
    similarity = problem.run.map_targets(
        "Signs", _compare_block, shared, len(profiles), operations=operations
    )
    return voters.matrix(similarity * similarity * similarity, len(profiles))


def _compare_block(shared: tuple[Array, Array], genes: Array) -> Array:
    profiles, voters = shared
    return np.array([profiles[voters[gene]] @ profiles[gene] for gene in genes])
