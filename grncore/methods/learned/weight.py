"""The prior's weight: a path from the data alone, through both together, to the prior alone."""

import operator
from functools import reduce
from typing import NamedTuple

import numpy as np

from grncore.methods.learned.classifier import Training
from grncore.methods.learned.trust import CHANCE_Z
from grncore.model.arrays import Array

# Up to LISTED the prior only lifts its own edges. At BOTH the model of data and prior has it all.
LISTED, BOTH = 0.1, 0.5
TOWARDS_DATA = (BOTH, 0.4, 0.3, 0.2, LISTED)
# Where the data are weak and the shape does nearly as well as both, a mixture does best of all.
HEDGED, NEARLY_AS_GOOD = 0.7, 0.96
CLEARLY_BETTER = 1.01
FITTED_EDGES = 40  # leaving out one edge at a time flatters the prior by about this many edges
# Over this range of the shape's AUPR less chance's, the need for the data's backing falls to none.
TELLING_SHAPE = (0.2, 0.45)


def shares(weight: float) -> tuple[float, float, float]:
    """The parts of the consensus, of the model of both, and of the shape. They add up to 1."""
    by_consensus = float(np.interp(weight, (LISTED, BOTH), (1, 0)))
    by_shape = float(np.interp(weight, (BOTH, 1), (0, 1)))
    return by_consensus, 1 - by_consensus - by_shape, by_shape


def blend(weight: float, consensus: Array, both: Array, shape: Array) -> Array:
    """From three rankings on the scale of `neg_log_rank`."""
    rankings = zip(shares(weight), (consensus, both, shape), strict=True)
    return reduce(operator.iadd, (np.float32(share) * ranks for share, ranks in rankings if share))


class Checked(NamedTuple):
    """The training pairs' scores: by the consensus, and by each model without their genes."""

    consensus: Array
    data: Array
    both: Array
    shape: Array


def choose_weight(training: Training, stands_for: Array, scores: Checked) -> float:
    """The weight that best finds the prior's edges in `training`.

    Against the consensus, all genes count: the models must not win by favouring unstudied genes,
    where a wrong edge costs little in training. Against the shape, those count for little again:
    it must not win by ruling them out.
    """
    label = training.label
    optimism = FITTED_EDGES / max(label.sum(), 2 * FITTED_EDGES)
    consensus, both = (_neg_log_rank(each, stands_for) for each in (scores.consensus, scores.both))
    chosen, best = BOTH, 0.0
    for weight in TOWARDS_DATA:
        area = _average_precision(blend(weight, consensus, both, both), label, stands_for)
        area *= 1 - weight * optimism
        if area > CLEARLY_BETTER * best:
            chosen, best = weight, area
    if chosen != BOTH:
        return chosen
    of_size, of_data, of_both, of_shape = (
        _average_precision(each, label, training.weight)
        for each in (training.features["log_regulon_size"], scores.data, scores.both, scores.shape)
    )
    data_are_weak = of_data - of_size < (of_shape - of_size) / 2
    return HEDGED if data_are_weak and of_shape > NEARLY_AS_GOOD * of_both else BOTH


def unbacked_weight(label: Array, stands_for: Array, shape: Array, z: float) -> float:
    """For a prior that stands only `z` standard errors above a shuffled one in these data.

    The prior may be false, and then its shape would spoil the consensus. Or the data may be silent,
    and then the shape is all there is. The more the shape foretells, the more there is to lose.
    """
    chance = stands_for @ label / stands_for.sum()
    foretold = _average_precision(shape, label, stands_for) - chance
    needed = np.interp(foretold, TELLING_SHAPE, (CHANCE_Z, 0))
    return 1.0 if z >= needed else LISTED


def _weight_as_high(scores: Array, weights: Array) -> tuple[Array, Array]:
    """For each score, the summed weight of those as high, and each score's place among them."""
    _, place = np.unique(-scores, return_inverse=True)
    return np.cumsum(np.bincount(place, weights))[place], place


def _neg_log_rank(scores: Array, weights: Array) -> Array:
    return np.log(weights.sum() / _weight_as_high(scores, weights)[0])


def _average_precision(scores: Array, label: Array, counts: Array) -> float:
    through, place = _weight_as_high(scores, counts)
    edges = counts * label
    return float(edges @ (np.cumsum(np.bincount(place, edges))[place] / through) / edges.sum())
