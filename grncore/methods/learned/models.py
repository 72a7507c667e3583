"""The three models that a prior teaches: by its shape, by the data, and by both together."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from grncore.methods.learned.classifier import MODELS, Ensemble, Training, train
from grncore.methods.learned.examples import Examples
from grncore.methods.learned.features import Features, as_matrix, of_pairs
from grncore.methods.learned.likeness import Likeness
from grncore.methods.learned.sampling import Pairs, sample_pairs
from grncore.methods.learned.shape import Shape
from grncore.methods.method import Problem
from grncore.model.arrays import Array
from grncore.numerics.logistic import Logistic, fit_logistic

LEAST_EDGES = 30  # fewer cannot train a classifier, however true they are
DATA_TREES, JOINT_TREES = 100, 60
# A gene that the prior says nothing about is not expected to hide more edges than this.
UNKNOWN_GENE_EDGES = 1.5

SHAPE_LINEAR = (
    "log_regulon_size",
    "other_regulators",
    "ridge_in_detail",
    "ridge_broadly",
    "ridge_unscaled",
    "overlap_of_each",
    "overlap_cosine",
    "size_of_others",
    "reverse",
    "same_targets",
    "same_regulators",
    "two_step_paths",
)
SHAPE_FOR_TREES = (
    "rough_size",
    "ridge_per_target",
    "overlap",
    "overlap_per_target",
    "targets_of_gene",
    "regulators_of_regulator",
)
LEADING = ("kernel_ridge", "linear_ridge", "nearest_target", "vote_share")
DATA_LINEAR = (
    "log_regulon_size",
    *LEADING,
    "kernel_below_best",
    "linear_per_target",
    "linear_of_gene",
    "nearest_below_best",
    "mean_above_usual",
    "signed_mean",
    "expression_level",
    "consensus",
)
JOINT_VOTES = ("shared_votes", "best_shared_vote", "crowding")  # they read the gene's regulators
JOINT_LINEAR = ("log_regulon_size", "by_data", *SHAPE_LINEAR[1:])
JOINT = (*JOINT_LINEAR, *SHAPE_FOR_TREES, *LEADING, *JOINT_VOTES, "by_data_in_regulon")


@dataclass(frozen=True)
class Describer:
    """The shape's features, then those of `likeness`, if the data are to be used."""

    examples: Examples
    shape: Shape
    likeness: Likeness | None

    @property
    def operations(self) -> float:
        """A rough count for one gene; it also keeps a block's features small in memory."""
        count, regulators = self.examples.labels.shape
        if self.likeness is None:
            return regulators * 1000
        return self.likeness.kernel.profiles.size / 32 + regulators * (count / 32 + 1500)

    def __call__(self, genes: Array, known: Array) -> tuple[Features, Array]:
        """Features of genes × regulators, and how much each pair looks like an edge."""
        arrays, interest = self.shape.block(genes, known)
        if self.likeness is not None:
            more, more_interest = self.likeness.block(genes, known)
            arrays, interest = arrays | more, interest + more_interest
        whole = {name: np.broadcast_to(each, known.shape) for name, each in arrays.items()}
        return whole, 1 + interest


class LogOdds(NamedTuple):
    """By the prior's shape, by the data given the regulons, and by both.

    The last two are absent where the prior could not teach them. No prior edge is judged by a
    classifier that was trained on its gene, and in `data` no pair is.
    """

    shape: Array
    data: Array | None = None
    both: Array | None = None


@dataclass(frozen=True)
class Models:
    describe: Describer
    shape: Logistic
    data: Ensemble | None = None
    joint: Ensemble | None = None

    def unconnected_shift(self) -> float:
        labels = self.describe.examples.labels
        return min(0.0, float(np.log(UNKNOWN_GENE_EDGES * labels.shape[0] / labels.sum())))


def fit_models(problem: Problem, describe: Describer) -> tuple[Models, Pairs, LogOdds] | None:
    """The models, the pairs that trained them, and those pairs' cross-validated log odds."""
    pairs = sample_pairs(problem, describe.examples, describe, describe.operations)
    values, fold = pairs.features, describe.examples.fold[pairs.gene]
    if not _can_train(pairs.label, fold):
        return None
    of_shape = as_matrix(values, SHAPE_LINEAR)
    regression = fit_logistic(of_shape, pairs.label, pairs.weight)
    models, by_shape = Models(describe, regression), regression.log_odds(of_shape)
    if describe.likeness is None:
        return models, pairs, LogOdds(by_shape)

    training = Training(_data_features(values), len(DATA_LINEAR), pairs.label, pairs.weight, fold)
    data, by_data = train(problem, training, DATA_TREES)
    models, connected = replace(models, data=data), _is_connected(values)
    both = by_data + models.unconnected_shift()
    if _can_train(pairs.label[connected], fold[connected]):
        joined = _joint_features(values, by_data, connected)
        rest = (pairs.label[connected], pairs.weight[connected], fold[connected])
        joint, both[connected] = train(
            problem, Training(joined, len(JOINT_LINEAR), *rest), JOINT_TREES
        )
        models = replace(models, joint=joint)
    return models, pairs, LogOdds(by_shape, by_data, both)


def predict(problem: Problem, models: Models) -> LogOdds:
    """Each as the examples' regulators × all genes."""
    genes, operations = len(problem.dataset.genes), models.describe.operations
    by_gene = problem.run.map_targets(
        "Ranking all pairs", _predict_block, models, genes, operations=operations
    )
    return LogOdds(*(each.T for each in by_gene))


def _predict_block(models: Models, genes: Array) -> tuple[Array, ...]:
    examples = models.describe.examples
    known = examples.known(genes)
    values = {name: each.ravel() for name, each in models.describe(genes, known)[0].items()}
    by_shape = models.shape.log_odds(as_matrix(values, SHAPE_LINEAR))
    if models.data is None:
        return (by_shape.reshape(known.shape),)
    fold, is_edge = examples.fold[genes].repeat(known.shape[1]), known.ravel() > 0
    blind, by_all = models.data.log_odds(_data_features(values), fold)
    by_data = np.where(is_edge, blind, by_all)
    both, connected = by_data + np.float32(models.unconnected_shift()), _is_connected(values)
    if models.joint is not None:
        joined = _joint_features(values, by_data, connected)
        both[connected] = np.where(
            is_edge[connected], *models.joint.log_odds(joined, fold[connected])
        )
    return tuple(each.reshape(known.shape) for each in (by_shape, blind, both))


def _is_connected(values: Features) -> Array:
    return values["connected"] > 0


def _data_features(values: Features) -> Array:
    taken = {*SHAPE_LINEAR, *SHAPE_FOR_TREES, *DATA_LINEAR, *JOINT_VOTES, "connected"}
    others = [name for name in values if name not in taken]
    return as_matrix(values, [*DATA_LINEAR, "rough_size", *others])


def _joint_features(values: Features, by_data: Array, chosen: Array) -> Array:
    """The shape's features with the data's log odds, and the leading features of likeness."""
    added = {"by_data": by_data, "by_data_in_regulon": by_data - values["log_regulon_size"]}
    every = values | added
    return as_matrix(of_pairs({name: every[name] for name in JOINT}, chosen), JOINT)


def _can_train(label: Array, fold: Array) -> bool:
    """Whether there are enough edges, and each classifier would see both kinds of pair."""
    seen = (label[fold % MODELS != part] for part in range(MODELS))
    return label.sum() >= LEAST_EDGES and all(each.any() and not each.all() for each in seen)
