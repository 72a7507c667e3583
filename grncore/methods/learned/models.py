"""The three models that a prior teaches: by its shape, by the data, and by both together.

A gene with no other known regulator may be unstudied, and then it hides edges as any other does.
So the models of the shape and of both have a second form for such genes, which is fitted to all
pairs without a look at their genes' regulators.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from grncore.methods.learned.classifier import MODELS, Ensemble, Regression, Training, train
from grncore.methods.learned.data_features import IN_GENE
from grncore.methods.learned.features import Features
from grncore.methods.learned.sampling import Describer
from grncore.methods.method import Problem
from grncore.model.arrays import Array

LEAST_EDGES = 30  # fewer cannot train a classifier, however true they are
DATA_TREES, JOINT_TREES = 60, 30
# A gene that the prior says nothing about is not expected to hide more edges than this.
UNKNOWN_GENE_EDGES = 1.5
# The trees refine the pairs that the regressions rank best: about so many for each gene, and more
# where the prior is dense.
PROMISING_A_GENE, PROMISING_AN_EDGE = 20, 5

# The features that speak of sites are left out if the prior has none.
UNSTUDIED = ("log_regulon_size", "targets_of_gene", "same_targets", "own_sites")
SHAPE = (
    "other_regulators",
    "size_of_others",
    "ridge_in_detail",
    "ridge_broadly",
    "overlap_with_others",
    *UNSTUDIED,
)
DATA = (
    "log_regulon_size",
    "kernel_ridge",
    "kernel_below_best",
    "linear_ridge",
    "signed_ridge",
    "nearest_target",
    "vote_share",
    "consensus",
    "consensus_of_regulon",
    "expected_regulators",
    "nearest_example",
    "expression_level",
    "expression_spread",
    "sites_of_similar_genes",
)
# The trees of the data are also given the consensus's ingredients, which differ with the data.
DATA_FOR_TREES = ("rough_regulon_size", "correlation", "consensus_on_similar_genes")
JOINT_FOR_TREES = (
    "rough_regulon_size",
    "kernel_ridge",
    "nearest_target",
    "shared_votes",
    "explained_by_others",
)


def can_train(training: Training) -> bool:
    """Whether there are enough edges, and each classifier would see both kinds of pair."""
    seen = (training.label[training.seen_by(part)] for part in range(MODELS))
    has_both_kinds = all(each.any() and not each.all() for each in seen)
    return has_both_kinds and training.label.sum() >= LEAST_EDGES


@dataclass(frozen=True)
class ShapeModel:
    """`shift` lowers the odds into genes with no other known regulator."""

    studied: Regression
    unstudied: Regression
    shift: float

    @classmethod
    def fit(cls, describe: Describer, training: Training) -> Self:
        examples, features = describe.examples, training.features
        edges_a_gene = examples.labels.sum() / len(examples.genes)
        shift = min(0.0, float(np.log(UNKNOWN_GENE_EDGES / edges_a_gene)))
        unstudied = Regression.fit(training, _present(UNSTUDIED, features))
        studied = training.only(_is_studied(features))
        if not can_train(studied):
            return cls(unstudied, unstudied, 0.0)
        return cls(Regression.fit(studied, _present(SHAPE, features)), unstudied, shift)

    def log_odds(self, features: Features) -> Array:
        unstudied = self.unstudied.log_odds(features) + self.shift
        return np.where(_is_studied(features), self.studied.log_odds(features), unstudied)


class LogOdds(NamedTuple):
    """By the data, given the regulons, and by the data and the shape together.

    In these two, each pair is judged by classifiers that never saw its gene. In `best`, a new pair
    gets the mean of all classifiers for `both`, which ranks a little better.
    """

    data: Array
    both: Array
    best: Array


@dataclass(frozen=True)
class DataModels:
    """`joint` is None if too few genes have several regulators."""

    data: Ensemble
    joint: Ensemble | None
    unstudied: Regression
    shift: float

    @classmethod
    def fit(
        cls, problem: Problem, training: Training, shape: ShapeModel
    ) -> tuple[Self, Array, Array]:
        """The models, and the training pairs' cross-validated log odds by the data and by both."""
        features = training.features
        ingredients = [name for name in features if name.endswith(IN_GENE)]
        for_trees = (*DATA_FOR_TREES, *ingredients)
        data, by_data = train(problem, training, _present(DATA, features), for_trees, DATA_TREES)
        training = training._replace(features=features | {"by_data": by_data})
        unstudied = Regression.fit(training, ["by_data", *_present(UNSTUDIED, features)])
        joint, both = None, unstudied.log_odds(training.features) + shape.shift
        is_studied = _is_studied(features)
        if can_train(studied := training.only(is_studied)):
            linear = ["by_data", *_present(SHAPE, features)]
            joint, both[is_studied] = train(problem, studied, linear, JOINT_FOR_TREES, JOINT_TREES)
        return cls(data, joint, unstudied, shape.shift), by_data, both

    def roughly(self, features: Features, part: Array) -> LogOdds:
        """By the regressions alone."""
        features = features | {"by_data": self.data.linear_log_odds(features, part)}
        both = self.unstudied.log_odds(features) + self.shift
        if self.joint is not None:
            both = np.where(_is_studied(features), self.joint.linear_log_odds(features, part), both)
        return LogOdds(features["by_data"], both, both.copy())

    def closely(self, features: Features, part: Array, is_edge: Array) -> LogOdds:
        """With the trees."""
        by_data = np.array([self.data.log_odds(features, model) for model in range(MODELS)])
        both = np.empty_like(by_data)
        for model, own in enumerate(by_data):
            given = features | {"by_data": own}
            both[model] = self.unstudied.log_odds(given) + self.shift
            if self.joint is not None:
                np.putmask(both[model], _is_studied(features), self.joint.log_odds(given, model))
        blind = np.choose(part, both)
        return LogOdds(np.choose(part, by_data), blind, np.where(is_edge, blind, both.mean(axis=0)))


def predict(
    problem: Problem, describe: Describer, shape: ShapeModel, models: DataModels | None
) -> list[Array]:
    """Log odds as all regulators × genes: by the shape, then those of `LogOdds`.

    The rows of regulators without known targets are left at 0.
    """
    dataset, rows = problem.dataset, describe.examples.regulators
    size = len(dataset.regulators), len(dataset.genes)
    results = [np.zeros(size, np.float32) for _ in range(1 if models is None else 4)]

    def fill(_: None, genes: Array) -> None:
        block = _predict_block(describe, shape, models, genes)
        for result, log_odds in zip(results, block, strict=True):
            result[rows, genes[0] : genes[-1] + 1] = log_odds.T

    # On this machine's threads: the features would cost more to send to a cluster than to use.
    local = replace(problem.run, executor=None)
    local.map("Ranking all pairs", fill, None, describe.blocks(np.arange(size[1])))
    return results


def _predict_block(
    describe: Describer, shape: ShapeModel, models: DataModels | None, genes: Array
) -> tuple[Array, ...]:
    known, part = describe.examples.known(genes), describe.examples.fold[genes] % MODELS
    block = describe.block(genes, known)
    if models is None:
        return (shape.log_odds(block),)
    odds = models.roughly(block, part[:, None])
    places = _promising(describe, odds, block)
    features = describe.pairs(genes, block, places)
    refined = models.closely(features, part[places // known.shape[1]], known.take(places) > 0)
    for rough, close in zip(odds, refined, strict=True):
        rough.put(places, close)
    return shape.log_odds(block), *odds


def _promising(describe: Describer, odds: LogOdds, block: Features) -> Array:
    """The flat indices of the pairs that rank well, overall or within their regulon."""
    labels = describe.examples.labels
    a_gene = max(PROMISING_A_GENE, PROMISING_AN_EDGE * labels.nnz / labels.shape[0])
    share = min(a_gene / labels.shape[1], 1)
    place = int((1 - share) * odds.both.size)
    promising = np.zeros(odds.both.shape, bool)
    for scores in (odds.both, odds.data - block["log_regulon_size"]):
        promising |= scores >= np.partition(scores, place, axis=None)[place]
    return np.flatnonzero(promising)


def _is_studied(features: Features) -> Array:
    return features["other_regulators"] > 0


def _present(names: tuple[str, ...], features: Features) -> list[str]:
    return [name for name in names if name in features]
