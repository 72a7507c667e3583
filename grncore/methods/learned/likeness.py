"""How far each gene is like a regulator's known targets, judged without the gene's own labels."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from grncore.methods.learned.data_features import DataFeatures
from grncore.methods.learned.examples import Examples
from grncore.methods.method import Problem
from grncore.model.arrays import Array, digest
from grncore.numerics.left_out_ridge import ProfileRidge
from grncore.numerics.resemblance import fit_ridge, invert_kernel, resemblances, to_kernel
from grncore.numerics.standardise import standardise

NEAREST = 8
RIDGE_EXAMPLES = 3000  # the cost is cubic, so more are split into parts whose fits are averaged


@dataclass(frozen=True)
class KernelRidge:
    """From the examples' `profiles` to their labels. `left_out` predicts each from the others."""

    profiles: Array
    bounds: Array
    weights: Array
    left_out: Array

    def predict(self, similarity: Array, place: Array) -> Array:
        kernel = to_kernel(similarity)
        total = np.zeros((len(place), self.weights.shape[1]), np.float32)
        for start, end in pairwise(self.bounds):
            part = kernel[:, start:end] @ self.weights[start:end]
            inside = (start <= place) & (place < end)
            part[inside] = self.left_out[place[inside]]
            total += part
        return total / (len(self.bounds) - 1)


def fit_kernel_ridge(problem: Problem, data: DataFeatures, examples: Examples) -> KernelRidge:
    profiles = data.profiles[examples.genes]
    count = -(-len(profiles) // RIDGE_EXAMPLES)
    bounds = np.linspace(0, len(profiles), count + 1).astype(int)
    parts = [slice(*ends) for ends in pairwise(bounds)]
    inverses = problem.cached(  # most edits of a prior leave it the same genes
        ("kernel inverses", digest(examples.genes)),
        lambda: problem.run.map("Learning the regulons", _invert_part, profiles, parts),
    )
    fits = map(fit_ridge, inverses, (examples.dense_labels[part] for part in parts))
    weights, left_out = (np.concatenate(arrays) for arrays in zip(*fits, strict=True))
    return KernelRidge(profiles, bounds, weights, left_out)


def _invert_part(profiles: Array, part: slice) -> tuple[Array, Array]:
    return invert_kernel(profiles[part])


class Likeness:
    """All that the data say about a pair, given the regulator's other known targets."""

    def __init__(
        self, data: DataFeatures, examples: Examples, kernel: KernelRidge, linear: ProfileRidge
    ) -> None:
        self.data, self.examples, self.kernel, self.linear = data, examples, kernel, linear
        similarity = data.similarity[examples.edges]
        self.signs = np.sign(similarity)
        per_edge = (data.neg_log_rank[examples.edges] - 1, self.signs, np.abs(similarity))
        sums = np.array([examples.outside_each_fold(values) for values in per_edge])
        # How well, and in which direction, each regulator's own expression follows its regulon.
        self.following = sums / (examples.degree + 2)

    def block(self, genes: Array, known: Array) -> tuple[dict[str, Array], Array]:
        """Features as arrays of genes × regulators, and how much each pair looks like an edge."""
        data, examples, place = self.data, self.examples, self.examples.place[genes]
        similarity = data.profiles[genes] @ self.kernel.profiles.T
        ridge = self.kernel.predict(similarity, place)
        linear = self.linear.predict(data.whitened[genes], known, place >= 0)
        greatest, least, mean, signed, vote = resemblances(
            similarity, place, examples.labels, self.signs
        )
        degree = examples.degree[examples.fold[genes]]
        rate = (degree + 1) / len(examples.genes)
        usual = similarity.sum(axis=1) - np.where(
            place >= 0, similarity[range(len(place)), place], 0
        )
        usual /= len(examples.genes) - (place >= 0) + 1e-6
        rank, direction, closeness = self.following[:, examples.fold[genes]]
        to_regulator = data.similarity[np.ix_(examples.regulators, genes)].T
        measures = dict(data.block(genes, examples.regulators))
        best = greatest.max(axis=1, keepdims=True)
        consensus = measures.pop("consensus")
        features = {
            "kernel_ridge": np.arcsinh(20 * ridge),
            "linear_ridge": linear / np.sqrt(rate),
            "nearest_target": greatest,
            "vote_share": np.sqrt(vote / (vote.sum(axis=1, keepdims=True) + np.float32(0.1))),
            "kernel_below_best": ridge - ridge.max(axis=1, keepdims=True),
            "linear_per_target": np.arcsinh(linear / rate),
            "linear_of_gene": linear.sum(axis=1, keepdims=True),
            "nearest_below_best": greatest - best,
            "mean_above_usual": (mean - usual[:, None]) * np.sqrt(degree),
            "signed_mean": np.abs(signed),
            "expression_level": data.levels[0, genes, None],
            "consensus": consensus,
            "kernel_in_gene": standardise(ridge),
            "kernel_per_target": ridge / np.sqrt(degree + 1),
            "linear_rate": linear + rate,
            "signed_in_gene": standardise(np.abs(signed)),
            "most_opposite": least,
            "mean_similarity": mean,
            "best_of_gene": best,
            "regulon_consensus": rank,
            "regulon_closeness": closeness,
            "direction_agrees": direction * to_regulator,
            "expression_spread": data.levels[1, genes, None],
            **measures,
            **self._nearest_votes(similarity, place, known),
        }
        return features, 100 * np.abs(ridge) + np.exp(np.minimum(consensus, 8)) / 50

    def _nearest_votes(self, similarity: Array, place: Array, known: Array) -> dict[str, Array]:
        """The nearest examples vote, each by how far it shares the gene's other regulators.

        Gives the votes' sum, the strongest vote, and how near those examples are.
        """
        count, is_example = min(NEAREST, similarity.shape[1]), place >= 0
        similarity[is_example, place[is_example]] = -1
        nearest = np.argpartition(similarity, -count, axis=1)[:, -count:]
        nearness = np.maximum(np.take_along_axis(similarity, nearest, axis=1), 0)
        votes = self.examples.labels[nearest.ravel()].tocoo()
        voter, pair = votes.row, (votes.row // count, votes.col)
        both = votes.data * known[pair]
        shared, theirs = (np.bincount(voter, each)[voter] - each for each in (both, votes.data))
        own = known.sum(axis=1)[pair[0]] - known[pair]
        strength = votes.data * (shared + 0.3) / np.sqrt((own + 1) * (theirs + 1))
        total, strongest, near = np.zeros_like(known), np.zeros_like(known), nearness.ravel()[voter]
        np.add.at(total, pair, strength * near**3)
        np.maximum.at(strongest, pair, strength * near)
        crowding = (nearness**3).sum(axis=1, keepdims=True)
        return {"shared_votes": total, "best_shared_vote": strongest, "crowding": crowding}
