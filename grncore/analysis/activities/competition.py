"""Does an activity move beyond other regulons?

Under a strong treatment nearly every regulon moves a little, and one that shares targets with the
true regulator moves a lot. Neither is a finding.
"""

import numpy as np
from scipy import sparse, special

from grncore.model.arrays import Array

NORMAL_MAD = 1.4826  # a normal standard deviation, in median absolute deviations
MAD_EFFICIENCY = 0.37  # the degrees of freedom that each regulator gives to that estimate
LEAST_REGULATORS = 20
WIDEST_NULL = 2  # times the spread of random regulons, whose genes do not vary together
EXPLAINING_P = 0.001


def beyond_others(terms: Array, gene_terms: Array) -> Array:
    """Each regulator's p. Both arrays have a column for each independent term of a comparison.

    The null is the robust spread of all regulators' changes. A random regulon's change has the
    spread of the genes' own, whatever its size. That stands in where regulators are few, and
    bounds the null where most of them do change.
    """
    count = terms.shape[1]

    def squares(spread: Array) -> Array:
        return ((terms / np.maximum(spread, 1e-12)) ** 2).sum(axis=1)

    random_spread = gene_terms.std(axis=0)
    if len(terms) < LEAST_REGULATORS:
        return special.chdtrc(count, squares(random_spread))
    typical = NORMAL_MAD * np.median(np.abs(terms - np.median(terms, axis=0)), axis=0)
    p = special.fdtrc(count, MAD_EFFICIENCY * len(terms), squares(typical) / count)
    return np.minimum(p, special.chdtrc(count, squares(WIDEST_NULL * random_spread)))


def beyond_stronger(
    p: Array, effects: Array, regulons: sparse.csr_array, changes: Array
) -> tuple[Array, Array]:
    """Each p, with its z cut to the share of its targets' change that stronger findings leave.

    In order of effect, each finding takes off the mean change of its activated targets, and that of
    its repressed ones. `regulons` are regulators × genes, and `changes` are the genes'. Also gives
    the finding that took most from each regulator that no longer stands, or else -1.
    """
    z, left = -special.ndtri(np.maximum(p, 1e-300) / 2), changes.astype(float)
    scores = whole = regulons @ left * np.sign(effects)
    raised, waiting = p.copy(), np.ones(len(p), bool)
    explained_by, most_lost = np.full(len(p), -1), np.zeros(len(p))
    while (strong := np.flatnonzero(waiting & (raised < EXPLAINING_P))).size:
        leader = strong[np.abs(effects[strong]).argmax()]
        waiting[leader] = False
        regulon = regulons[[leader]]
        for targets in (regulon.indices[regulon.data > 0], regulon.indices[regulon.data < 0]):
            left[targets] -= left[targets].sum() / max(len(targets), 1)
        before, scores = scores, regulons @ left * np.sign(effects)
        explained_by[waiting & (before - scores > most_lost)] = leader
        most_lost = np.maximum(most_lost, before - scores)
        share = np.clip(scores / np.maximum(whole, 1e-12), 0, 1)
        raised[waiting] = np.maximum(p, 2 * special.ndtr(-z * share))[waiting]
    return raised, np.where((p < EXPLAINING_P) & (raised >= EXPLAINING_P), explained_by, -1)
