"""Random forests: the share of a response's variance that each predictor's splits explain."""

from typing import Any, NamedTuple

import numpy as np

from grncore.model.arrays import Array
from grncore.numerics.splits import BINS, HEAVIEST, LEVEL_BITS, amount_of, index, make_member
from grncore.numerics.standardise import standardise
from grncore.numerics.tree import Workspace, draw, enqueue, grow_tree_batch, workspace
from grncore.runtime.kernel import ZERO, inlined, kernel

TREE_BATCH = 8  # trees that are grown together


class Forest(NamedTuple):
    """How many `trees`, each on `draws` samples drawn with replacement, at most as many as
    there are.

    A node tries `tried` predictors, and is split if it has `smallest` distinct samples or more.
    """

    trees: int
    draws: int
    tried: int
    smallest: int = 2

    @property
    def operations(self) -> float:
        """A rough count for one response."""
        return self.trees * self.draws * self.tried * 4 * np.log2(self.draws)


def quantile_bins(values: Array) -> Array:
    """Each row in 64 bins of equal count. Equal values share a bin."""
    ranks = (np.arange(1, BINS) * values.shape[1] - 1) // BINS
    return np.array([np.searchsorted(np.sort(v)[ranks], v).astype(np.uint8) for v in values])


def forest_importance(
    bins: Array, responses: Array, allowed: Array, seeds: Array, forest: Forest
) -> Array:
    """Responses × predictors, as float32. Rows of `bins` and `responses` are variables.

    Response i uses the predictors that `allowed[i]` marks. `seeds[i]` (uint64) fixes its forest.
    """
    scores = standardise(responses).astype(np.float64)
    scores -= scores.min(axis=1, keepdims=True)
    # The greatest scale at which a level fits in its bits, and the sum over any resample in 31.
    highest = min(2**LEVEL_BITS, 2**31 // forest.draws) - 1
    scale = highest / np.maximum(scores.max(axis=1, keepdims=True), 1)
    levels = np.rint(scores * scale).astype(np.int64)
    samples, usable = bins.shape[1], allowed.sum(axis=1).max(initial=0)
    work = workspace(usable, forest.tried, samples, TREE_BATCH * forest.draws + 1)
    gains = np.zeros((len(responses), len(bins)))
    _grow_forests(np.ascontiguousarray(bins), levels, allowed, seeds, forest, work, gains)
    return (gains / scale**2 / (forest.trees * forest.draws)).astype(np.float32)


@kernel
def _grow_forests(
    bins: Array,
    levels: Array,
    allowed: Array,
    seeds: Array,
    forest: Forest,
    work: Workspace,
    gains: Array,
) -> None:
    """Add to `gains` (responses × predictors). `bins` is predictors × samples.

    `levels` (responses × samples) is the responses as integers from 0. `allowed` is
    responses × predictors, and `seeds` has one a response.
    """
    counts, smallest = np.zeros(bins.shape[1], np.int32), max(forest.smallest, 2)
    for response in range(len(levels)):
        usable = ZERO
        for predictor in range(len(bins)):
            work.pool[usable] = predictor
            usable += allowed[response, predictor]
        tried, state = min(forest.tried, usable), seeds[response]
        for grown in range(0, forest.trees if usable else 0, TREE_BATCH):
            start = ZERO
            for _ in range(min(TREE_BATCH, forest.trees - grown)):
                state = _resample(counts, forest.draws, state)
                end, total = _write_root(levels[response], counts, work.members, start)
                enqueue(work, start, end - start, total, smallest)
                start = end
            state = grow_tree_batch(bins, work, usable, tried, smallest, state, gains[response])


@inlined
def _resample(counts: Array, draws: int, state: Any) -> Any:
    """Count how often each sample is drawn."""
    counts[:] = 0
    for _ in range(draws):
        state, sample = draw(state, len(counts))
        counts[sample] += 1
    return state


@inlined
def _write_root(levels: Array, counts: Array, members: Array, start: int) -> tuple[int, int]:
    """Write a root's members from `start` on. Returns where they end, and their total amount."""
    end, total = start, 0
    for sample in range(len(levels)):
        weight = min(counts[sample], HEAVIEST)  # under one sample in 10¹³ is drawn more often
        members[index(end)] = member = make_member(sample, levels[sample], weight)
        end += weight > 0
        total += amount_of(member)
    return end, total
