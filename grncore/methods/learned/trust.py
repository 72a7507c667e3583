"""Whether a prior has to do with these data at all.

Each prior edge is ranked among the example genes for the same regulator, once by the data alone
and once by the regulon learned without its gene. Staying within a regulator matters: a false
prior has hubs too, and knowing them predicts its own edges but no real ones.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from grncore.methods.learned.data_features import DataFeatures
from grncore.methods.learned.examples import Examples
from grncore.model.arrays import Array
from grncore.numerics.links import count_reversed
from grncore.numerics.ranks import neg_log_rank
from grncore.numerics.standardise import standardise

CHANCE_Z = 3.5  # standard errors above a prior whose targets are shuffled
FAIR_RECOVERY = 0.25  # of the whole prior's recovery; a regulon surely below it is doubted
JUDGED_GENES = 4000


class Ranks(NamedTuple):
    """Judged genes × regulators: how high each gene ranks for the regulator, with a mean of 0."""

    genes: Array
    by_data: Array
    by_regulon: Array

    @classmethod
    def of(cls, data: DataFeatures, examples: Examples, genes: Array, left_out: Array) -> Self:
        """`left_out` scores the `genes` by the regulons that were learned without each."""
        by_data = data.consensus.take(genes, axis=1)[examples.regulators]
        return cls(genes, _rank_rows(by_data).T, _rank_rows(left_out.T).T)


def judged_genes(examples: Examples) -> Array:
    return np.sort(examples.genes[:JUDGED_GENES])


def _rank_rows(scores: Array) -> Array:
    """Ranks, unlike z-scores, have tails short enough for sums of a few to be about normal."""
    ranks = neg_log_rank(np.exp(standardise(scores)))
    return ranks - ranks.mean(axis=1, keepdims=True)


class Recovery(NamedTuple):
    """For each regulon: its edges' summed ranks, the variance of that under chance, and about what
    it would be if they ranked first. `z` is for the whole prior."""

    excess: Array
    variance: Array
    perfect: Array
    z: float

    @classmethod
    def of(cls, ranks: Array, labels: sparse.csr_array, repeats: float) -> Self:
        """`repeats` is how many edges one stroke of luck lifts."""
        count, sizes = len(ranks), labels.sum(axis=0)
        excess = labels.multiply(ranks).sum(axis=0)
        variance = repeats * ranks.var(axis=0) * labels.power(2).sum(axis=0)
        # Shuffling moves a gene's edges together, so regulons that overlap are not independent.
        step = -(-count // 200)
        sums = labels @ ranks[::step].T
        spread = np.sqrt(repeats * count * sums.var(axis=0).mean())
        perfect = sizes * np.log(count / np.maximum(labels.count_nonzero(axis=0), 1))
        return cls(excess, variance, perfect, float(excess.sum() / (spread + 1e-6)))

    @property
    def overall(self) -> float:
        """How far the whole prior is from chance (0) to perfect (1)."""
        return float(self.excess.sum() / (self.perfect.sum() + 1))

    @property
    def at_best(self) -> Array:
        """The same for each regulon, and one standard error more."""
        return (np.maximum(self.excess, 0) + np.sqrt(self.variance) + 1) / (self.perfect + 1)


@dataclass(frozen=True)
class Trust:
    """`by_level` is how far, in standard errors, genes with many regulators are highly expressed.

    That says nothing of any one edge, but shuffling the targets would undo it.
    """

    by_data: Recovery
    by_regulon: Recovery
    by_level: float

    @classmethod
    def of(cls, data: DataFeatures, examples: Examples, ranks: Ranks) -> Self:
        labels = examples.labels[ranks.genes]
        traits = np.array([data.level[ranks.genes], np.log(np.diff(labels.indptr))])
        level, in_degree = standardise(traits)
        return cls(
            # A lucky correlation lifts an edge and its reverse, or two targets of one regulator.
            Recovery.of(
                ranks.by_data, labels, 1 + count_reversed(*examples.ends) / examples.labels.nnz
            ),
            Recovery.of(ranks.by_regulon, labels, 2),
            float(level @ in_degree / math.sqrt(len(level))),
        )

    @property
    def z(self) -> float:
        """Standard errors above chance, over all kinds of evidence."""
        return math.hypot(*(max(z, 0) for z in (self.by_data.z, self.by_regulon.z, self.by_level)))

    @property
    def fits_data(self) -> bool:
        return self.z > CHANCE_Z

    @property
    def log_credibility(self) -> Array:
        """Added to each regulator's log odds: below 0 if its regulon does far worse than most."""
        fair = FAIR_RECOVERY * max(self.by_data.overall, self.by_regulon.overall, 1e-9)
        recovered = np.maximum(self.by_data.at_best, self.by_regulon.at_best)
        return 2 * np.log(np.minimum(recovered / fair, 1), dtype=np.float32)
