"""A logistic regression, corrected by boosted trees. Three are trained, each blind to a third of
the genes, so that any gene can be judged by one that never saw it."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from grncore.methods.learned.features import Features, as_matrix
from grncore.methods.method import Problem
from grncore.model.arrays import Array
from grncore.numerics.boosting import Trees, boost
from grncore.numerics.logistic import fit_logistic

MODELS = 3  # divides the number of folds, so that a model's blind part is made of whole folds
TREE_SHARES = (0, 0.5, 1)


class Training(NamedTuple):
    """Labelled pairs. `part` is the classifier that judges each, and so may not see it.

    `reverse_part` is the one that judges its reverse, which may not see it either.
    """

    features: Features
    label: Array
    weight: Array
    part: Array
    reverse_part: Array

    def only(self, chosen: Array) -> "Training":
        places = np.flatnonzero(chosen)
        columns = (self.label, self.weight, self.part, self.reverse_part)
        features = {name: values[places] for name, values in self.features.items()}
        return Training(features, *(each[places] for each in columns))

    def seen_by(self, part: int) -> Array:
        return (self.part != part) & (self.reverse_part != part)


class Regression(NamedTuple):
    """Each slope, like the intercept, may be an array that broadcasts against the features."""

    slopes: Features
    intercept: Array

    @classmethod
    def fit(cls, training: Training, names: Sequence[str]) -> Self:
        values = as_matrix(training.features, names)
        slopes, intercept = fit_logistic(values, training.label, training.weight)
        return cls(dict(zip(names, slopes, strict=True)), np.array(intercept, np.float32))

    def log_odds(self, features: Features) -> Array:
        return sum((slope * features[name] for name, slope in self.slopes.items()), self.intercept)


class Ensemble(NamedTuple):
    """A regression and trees for each part. The trees take its log odds, and `tree_names`.

    `tree_share` is how much of the trees' correction helped on the genes that they never saw.
    """

    regressions: list[Regression]
    tree_names: Sequence[str]
    trees: list[Trees]
    tree_share: float

    def linear_log_odds(self, features: Features, part: Array) -> Array:
        """By the regression that is blind to each pair, without the trees."""
        slopes = {
            name: np.array([each.slopes[name] for each in self.regressions])[part]
            for name in self.regressions[0].slopes
        }
        intercept = np.array([each.intercept for each in self.regressions])[part]
        return Regression(slopes, intercept).log_odds(features)

    def log_odds(self, features: Features, part: int) -> Array:
        """By the classifier that is blind to this part."""
        start = self.regressions[part].log_odds(features)
        values, every = as_matrix(features, self.tree_names), np.arange(len(start))
        return start + self.tree_share * self.trees[part].correction(values, start, every)


def train(
    problem: Problem, training: Training, linear: Sequence[str], others: Sequence[str], trees: int
) -> tuple[Ensemble, Array]:
    """The ensemble, and the training pairs' log odds by the classifiers blind to them.

    The trees are given all features but the regulon's exact size, by which they would know a fold.
    """
    tree_names = [name for name in (*linear, *others) if name != "log_regulon_size"]
    shared = (training, linear, as_matrix(training.features, tree_names), trees, problem.seed)
    results = problem.run.map("Training", _train_one, shared, range(MODELS))
    regressions, forests, starts, corrections = zip(*results, strict=True)
    start, correction = np.zeros((2, len(training.label)), np.float32)
    for part in range(MODELS):
        start[training.part == part] = starts[part]
        correction[training.part == part] = corrections[part]

    def misfit(share: float) -> float:
        log_odds = start + share * correction
        return float(training.weight @ (np.logaddexp(0, log_odds) - training.label * log_odds))

    share = min(TREE_SHARES, key=misfit)
    return Ensemble(list(regressions), tree_names, list(forests), share), start + share * correction


def _train_one(
    shared: tuple[Training, Sequence[str], Array, int, int], part: int
) -> tuple[Regression, Trees, Array, Array]:
    """With the regression's log odds and the trees' correction, for the pairs of this part."""
    training, linear, values, count, seed = shared
    seen, judged = training.seen_by(part), np.flatnonzero(training.part == part)
    features = {name: training.features[name] for name in linear}
    own = training._replace(features=features).only(seen)
    regression = Regression.fit(own, linear)
    if linear[0] == "log_regulon_size" and regression.slopes[linear[0]] < 0:
        # It has learned only that a regulon is smaller outside the folds that hold its targets.
        others = Regression.fit(own, linear[1:])
        regression = others._replace(slopes=others.slopes | {linear[0]: np.zeros((), np.float32)})
    start = regression.log_odds(features)
    trees = boost(values.compress(seen, 1), own.label, own.weight, start[seen], count, [seed, part])
    return regression, trees, start[judged], trees.correction(values, start[judged], judged)
