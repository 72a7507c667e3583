"""Does an activity move beyond other regulons?

Under a strong treatment nearly every regulon moves a little, and one that shares targets with the
true regulator moves a lot. Neither is a finding.
"""

import numpy as np
from scipy import sparse, special

from grncore.model.arrays import Array

NORMAL_MAD = 1.4826  # a normal standard deviation, in median absolute deviations
LEAST_REGULATORS = 20
EXPLAINING_P = 0.001


def beyond_others(terms: Array, gene_terms: Array) -> Array:
    """Each regulator's p. Both arrays have a column for each independent term of a comparison.

    The null is the robust spread of all regulators' changes. A random regulon's change has the
    spread of the genes' own, whatever its size. That stands in where regulators are few, and
    bounds the null where most of them do change.
    """
    spread = gene_terms.std(axis=0)
    if len(terms) >= LEAST_REGULATORS:
        typical = NORMAL_MAD * np.median(np.abs(terms - np.median(terms, axis=0)), axis=0)
        spread = np.minimum(typical, spread)
    z = terms / np.maximum(spread, 1e-12)
    return special.chdtrc(terms.shape[1], (z**2).sum(axis=1))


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
