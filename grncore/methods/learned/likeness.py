"""How far each gene is like a regulator's known targets, judged without the gene's own labels."""

import numpy as np
from scipy import sparse

from grncore.methods.learned.data_features import DataFeatures
from grncore.methods.learned.examples import Examples
from grncore.methods.learned.features import Features, apart_from_each
from grncore.methods.learned.trust import Ranks, judged_genes
from grncore.methods.method import Problem
from grncore.model.arrays import Array, digest
from grncore.numerics.left_out_ridge import ProfileRidge
from grncore.numerics.neighbours import Neighbours, nearest_among, ridge_weights

NEAREST = 32  # examples in a gene's kernel regression
VOTERS = 8


class Likeness:
    """Regressions from the genes' profiles to their regulators: two linear, and a local one."""

    def __init__(self, problem: Problem, data: DataFeatures, examples: Examples) -> None:
        self.data, self.examples = data, examples
        self.ridge, self.nearest = _regressors(problem, data, examples)
        self.weights = problem.cached(
            ("kernel weights", digest(examples.is_example)),
            lambda: _kernel_weights(problem, data.shrunk, self.nearest),
        )
        self.coefficients = self.ridge.coefficients(data.whitened, examples.labels)
        # Targets that a regulator represses would cancel those that it activates.
        self.signed = examples.labels.copy()
        self.signed.data *= np.where(data.correlation[examples.edges] < 0, -1, 1)
        self.signed_ridge = ProfileRidge.fit(data.shrunk, examples.is_example)
        self.signed_coefficients = self.signed_ridge.coefficients(data.shrunk, self.signed)
        backing = examples.outside_each_fold(data.consensus[examples.edges] - 1)
        self.backing = backing / (examples.regulon_size + 2)

    def block(self, genes: Array, known: Array) -> Features:
        """Features of genes × regulators."""
        data, examples, fold = self.data, self.examples, self.examples.fold[genes]
        kernel = (self.weights[genes] @ examples.labels).toarray()
        linear = self.ridge.predict(self.coefficients, data.whitened, genes, known)
        own_signs = self.signed[genes].toarray()
        signed = self.signed_ridge.predict(self.signed_coefficients, data.shrunk, genes, own_signs)
        usual_spread = np.sqrt((examples.regulon_size + 1) / len(examples.genes))[fold]
        consensus = data.consensus.take(genes, axis=1).T.take(examples.regulators, axis=1)
        explained = apart_from_each((known * consensus) @ examples.members, digits=2)
        return {
            "kernel_ridge": np.arcsinh(20 * kernel),
            "kernel_below_best": kernel - kernel.max(axis=1, keepdims=True),
            "linear_ridge": linear / usual_spread,
            "signed_ridge": np.abs(signed) / usual_spread,
            "consensus": consensus,
            "consensus_of_regulon": self.backing[fold],
            "expected_regulators": linear.sum(axis=1, keepdims=True),
            "nearest_example": np.abs(self.nearest.similarity[genes, :1]),
            "expression_level": data.level[genes, None],
            "expression_spread": data.spread[genes, None],
            **examples.for_each_twin(self._votes(genes) | {"explained_by_others": explained}),
        }

    def _votes(self, genes: Array) -> Features:
        """What the nearest examples say of each group of twins.

        In "shared_votes" each counts by how far it shares the gene's other regulators.
        """
        labels = self.examples.group_labels
        known = labels[genes].toarray()
        nearest = self.nearest.of(genes)
        votes = labels[nearest.genes.ravel()].tocoo()
        gene, place = np.divmod(votes.row, nearest.genes.shape[1])
        pair = gene * known.shape[1] + votes.col
        nearness, own_label = np.abs(nearest.similarity).take(votes.row), known.take(pair)
        shared, theirs = (
            np.bincount(votes.row, each)[votes.row] - each
            for each in (votes.data * own_label, votes.data)
        )
        own = known.sum(axis=1)[gene] - own_label
        overlap = ((shared + 0.3) / np.sqrt((own + 1) * (theirs + 1))).astype(np.float32)

        greatest, plain, by_overlap = np.zeros((3, *known.shape), np.float32)
        np.maximum.at(greatest.ravel(), pair, votes.data * nearness)
        vote = votes.data * nearness**2 * (place < VOTERS)
        np.add.at(plain.ravel(), pair, vote)
        np.add.at(by_overlap.ravel(), pair, vote * nearness * overlap)
        return {
            "nearest_target": greatest,
            "vote_share": np.sqrt(plain / (plain.sum(axis=1, keepdims=True) + np.float32(0.1))),
            "shared_votes": by_overlap,
        }


def left_out_ranks(problem: Problem, data: DataFeatures, examples: Examples) -> Ranks:
    """By the linear regression and a plain vote, which are enough to test a prior."""
    ridge, nearest = _regressors(problem, data, examples)
    genes = judged_genes(examples)
    coefficients = ridge.coefficients(data.whitened, examples.labels)
    scores = ridge.predict(coefficients, data.whitened, genes, examples.known(genes))
    voters = Neighbours(nearest.genes[genes, :VOTERS], nearest.similarity[genes, :VOTERS])
    weights = voters.similarity**4
    weights /= weights.sum(axis=1, keepdims=True) + np.float32(0.1)
    scores += (voters.matrix(weights, len(data.whitened)) @ examples.labels).toarray()
    return Ranks.of(data, examples, genes, scores)


def _regressors(
    problem: Problem, data: DataFeatures, examples: Examples
) -> tuple[ProfileRidge, Neighbours]:
    """They depend only on which genes are examples, which most edits and shuffles leave alone."""
    is_example = examples.is_example
    return problem.cached(
        ("regressors", digest(is_example)),
        lambda: (
            ProfileRidge.fit(data.whitened, is_example),
            nearest_among(data.neighbours, is_example, NEAREST),
        ),
    )


def _kernel_weights(problem: Problem, profiles: Array, nearest: Neighbours) -> sparse.csr_array:
    genes, operations = len(profiles), NEAREST * profiles.shape[1] * 400
    weights = problem.run.map_targets(
        "Learning the regulons", _weigh_block, (profiles, nearest), genes, operations=operations
    )
    return nearest.matrix(weights, genes)


def _weigh_block(shared: tuple[Array, Neighbours], genes: Array) -> Array:
    profiles, nearest = shared
    return ridge_weights(profiles, nearest.of(genes))
