"""Priors of binding sites, from motifs or peaks, which list far more edges than can be real.

Their shape tells of the motifs, not of regulation: a loose motif matches everywhere, and similar
motifs match together. A classifier would learn just that. What is real in them shows in a site's
grade, and in how a regulator's sites gather among genes with similar expression. Regulators that
share a motif are alike in both, and only the consensus, which reads their own RNA, parts them.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from grncore.methods.learned.data_features import DataFeatures, find_neighbours
from grncore.methods.learned.examples import Examples
from grncore.methods.learned.features import Features
from grncore.methods.learned.trust import Ranks, Trust, judged_genes
from grncore.methods.learned.weight import TOWARDS_DATA, blend
from grncore.methods.method import Problem
from grncore.model.arrays import Array
from grncore.numerics.left_out_ridge import ProfileRidge
from grncore.numerics.profiles import unit_rows

CONSENSUS_PART = 0.3


@dataclass(frozen=True)
class Sites:
    """Both are regulators × genes, on the scale of z-scores.

    `own` is the grade of a gene's sites, less the regulator's mean: a match that nearly every gene
    has is no evidence. `similar` is how far the genes like it have sites. It does not use the gene.
    """

    own: Array
    similar: Array
    trust: Trust

    @classmethod
    def of(cls, problem: Problem, data: DataFeatures, grades: sparse.csc_array) -> Self:
        examples = Examples.of(problem, grades)
        enrichment = _enrichment(problem, data, examples.labels)
        genes = judged_genes(examples)
        trust = Trust.of(data, examples, Ranks.of(data, examples, genes, enrichment[genes]))
        own = grades.astype(np.float32).toarray(order="C")
        own -= own.mean(axis=1, keepdims=True)
        similar = np.zeros_like(own)
        similar[examples.regulators] = enrichment.T
        return cls(own, similar, trust)

    def block(self, genes: Array, regulators: Array) -> Features:
        """Features of genes × regulators."""
        arrays = {"own_sites": self.own, "sites_of_similar_genes": self.similar}
        return {name: each.take(genes, 1).T.take(regulators, 1) for name, each in arrays.items()}

    def by_data(self, data: DataFeatures) -> Array:
        """All that speaks for a pair but its own sites."""
        return self.similar + CONSENSUS_PART * data.consensus

    def choose_weight(self, consensus: Array, by_data: Array) -> float:
        """The weight whose best pairs have the best sites, from two rankings blind to them.

        Sites are weak evidence, so it is the lowest weight within two standard errors of the best.
        """
        rows, count = np.flatnonzero(self.own.any(axis=1)), self.own.shape[1]
        grades = self.own[rows]
        grades *= _scale(grades.var(axis=1, keepdims=True))
        consensus, by_data = consensus[rows], by_data[rows]

        def merit(weight: float) -> float:
            scores = blend(weight, consensus, by_data, by_data)
            return float(grades[scores >= np.partition(scores, -count, axis=None)[-count]].mean())

        merits = {weight: merit(weight) for weight in TOWARDS_DATA}
        enough = max(merits.values()) - 2 / np.sqrt(count)
        return min(weight for weight in merits if merits[weight] >= enough)


def _enrichment(problem: Problem, data: DataFeatures, labels: sparse.csr_array) -> Array:
    """Genes × regulators: the mean of z-scores by the nearest genes and by a ridge regression."""
    genes, known = np.arange(labels.shape[0]), labels.toarray()
    ridge = problem.cached(
        "ridge of all genes", lambda: ProfileRidge.fit(data.whitened, genes >= 0)
    )
    scale = _scale(known.var(axis=0))
    coefficients = ridge.coefficients(data.whitened, labels)
    by_ridge = scale * ridge.predict(coefficients, data.whitened, genes, known)
    # Sites gather more clearly among genes that are alike in their faint components too.
    near = problem.cached(
        "whitened neighbours", lambda: find_neighbours(problem.run, data.whitened)
    )
    weights = unit_rows(np.maximum(near.similarity, 0))
    known -= known.mean(axis=0)
    by_neighbours = scale * (near.matrix(weights, len(genes)) @ known)
    return (by_neighbours + by_ridge / (by_ridge.std() + 1e-9)) / 2


def _scale(variance: Array) -> Array:
    return 1 / np.sqrt(variance + 0.1 * variance.mean() + 1e-9)
