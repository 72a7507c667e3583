"""Signs taught by the prior.

A repressor that regulates itself rises and falls with its targets, so its correlation with them
misleads. A gene that follows a known repressed target, though, is most likely repressed too.
"""

import numpy as np
from scipy import sparse

from grncore.methods.method import Problem
from grncore.methods.signs import least_correlation
from grncore.model.arrays import Array


def taught_signs(problem: Problem, profiles: Array) -> Array:
    """Regulators × genes. The regulator's signed targets vote, by their similarity cubed.

    So does the regulator itself, as if activated. The sign is 0 where the vote is weaker than one
    clear correlation, and on a signed prior edge, which would vote for itself.
    """
    known, own_genes = problem.prior.sign, problem.dataset.regulator_rows
    rows = np.flatnonzero((known.count_nonzero(axis=1) > 0) & (own_genes >= 0))
    itself = sparse.csc_array((np.ones(len(rows)), (rows, own_genes[rows])), known.shape)
    votes = (known + itself).astype(np.float32)
    voters = np.flatnonzero(votes.count_nonzero(axis=0))
    least = least_correlation(len(problem.dataset.samples)) ** 3
    shared = (profiles, profiles[voters], votes[:, voters].tocsr(), least)
    by_gene = problem.run.map_targets(
        "Signs", _vote_block, shared, len(profiles), operations=len(voters) * 200
    )
    signs = np.ascontiguousarray(by_gene.T)
    signs[known.nonzero()] = 0
    return signs


def _vote_block(shared: tuple[Array, Array, sparse.csr_array, float], genes: Array) -> Array:
    profiles, voters, votes, least = shared
    similarity = voters @ profiles[genes].T
    similarity *= similarity * similarity
    total = (votes @ similarity).T
    return (np.sign(total) * (np.abs(total) >= least)).astype(np.int8)
