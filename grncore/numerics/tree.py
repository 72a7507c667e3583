"""Regression trees on binned predictors, grown only for the variance that each predictor explains.

Nine nodes in ten are small, and their cost is in fetching bins and in mispredicted branches. So a
few trees, a batch, are grown together. Their small nodes wait in a queue for each size, and are
split size by size, so that every loop runs as long as it did the last time.

A large node draws its predictors one by one. A small one takes a run of them from a random place
in a random circular order, which is as random a set, and which `by_sample` holds as adjacent bytes.
Each batch has a new order, so that no two predictors stay rivals.
"""

from typing import Any, NamedTuple

import numpy as np

from grncore.model.arrays import Array
from grncore.numerics.simd import LANES, aligned_rows, put, row, transpose_tile
from grncore.numerics.splits import (
    BINS,
    FEW,
    PADDING,
    amount_of,
    best_lane,
    candidate_and_cut,
    gain,
    index,
    sample_of,
    search_histogram,
    search_sorted,
)
from grncore.runtime.kernel import inlined

LARGE = FEW + 1  # the queue of all nodes that have more than `FEW` samples


class Workspace(NamedTuple):
    """Scratch space. `pool` starts with the predictors that may be used, in any order.

    `members` has two halves, and a node's children are written to the other one. `nodes` has a row
    (start, size, total amount) for each node to be split; queue q is `nodes[heads[q]:tails[q]]`.
    `places`, `found` and `best` have an entry for each small node of the queue that is being split:
    where its predictors start, each lane's best split, and the best of those.
    """

    pool: Array
    by_sample: Array
    members: Array
    nodes: Array
    heads: Array
    tails: Array
    places: Array
    found: Array
    best: Array
    histogram: Array
    keys: Array


def workspace(usable: int, tried: int, samples: int, members: int) -> Workspace:
    """Scratch space for a batch with up to this many usable predictors, and members in all."""
    columns = ((usable + tried) // LANES + 2) * LANES
    # The nodes in a queue share no member. Single samples are never queued.
    room = [1, 1, *(members // size + 1 for size in range(2, LARGE + 1))]
    heads = np.cumsum([0, *room[:-1]]).astype(index)
    return Workspace(
        np.zeros(columns, np.uint32),
        np.zeros((samples, columns), np.uint8),
        np.empty(2 * members, np.int64),
        np.empty((sum(room), 3), np.int64),
        heads,
        heads.copy(),
        np.empty(room[3], index),
        aligned_rows(room[3], np.int32),
        np.empty(room[3], np.int64),
        aligned_rows(BINS, np.int64),
        aligned_rows(FEW, np.int32),
    )


@inlined
def draw(state: Any, count: Any) -> tuple[Any, Any]:
    """The next state of Knuth's 64-bit congruential generator, and a number below `count`."""
    state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return state, (state >> index(32)) * index(count) >> index(32)


@inlined
def enqueue(work: Workspace, start: Any, size: Any, total: int, smallest: int) -> None:
    """Queue a node, unless it has under `smallest` samples."""
    queue = min(index(size), index(LARGE))
    at = work.tails[queue]
    work.nodes[at, 0], work.nodes[at, 1], work.nodes[at, 2] = start, size, total
    work.tails[queue] = at + index(np.int64(size) >= smallest)


@inlined
def grow_tree_batch(
    bins: Array, work: Workspace, usable: int, tried: int, smallest: int, state: Any, gains: Array
) -> Any:
    """Split the queued roots down to nodes of under `smallest` samples, which is 2 or more.

    `bins` is predictors × samples, and a node tries `tried` of the first `usable` in `work.pool`.
    Adds each split's gain to `gains` (one a predictor), and returns the generator's state.
    """
    while work.tails[LARGE] > work.heads[LARGE]:
        state = _shuffle(work.pool, usable, tried, state)
        _split_large(bins, work, tried, smallest, gains)
    state = _shuffle(work.pool, usable, usable, state)
    _arrange(bins, work, usable, tried)
    for size in range(FEW, max(smallest - 1, 2), -1):
        state = _split_small(work, size, usable, tried, smallest, state, gains)
    return _split_pairs(work, usable, tried, state, gains)


@inlined
def _shuffle(pool: Array, usable: int, count: int, state: Any) -> Any:
    """Bring `count` random predictors to the front, in random order."""
    for k in range(index(count)):
        state, ahead = draw(state, index(usable) - k)
        pool[k], pool[k + ahead] = pool[k + ahead], pool[k]
    return state


@inlined
def _arrange(bins: Array, work: Workspace, usable: int, tried: int) -> None:
    """Continue the pool round its circle, and fill `by_sample` with the bins in that order."""
    pool, samples, columns = work.pool, bins.shape[1], usable + tried - 1
    for column in range(usable, columns):
        pool[column] = pool[column - usable]
    tiled = samples - samples % LANES
    for sample in range(0, tiled, LANES):
        for column in range(0, columns, LANES):
            transpose_tile(bins, pool, work.by_sample, sample, column)
    for sample in range(index(tiled), index(samples)):
        for column in range(index(columns)):
            work.by_sample[sample, column] = bins[pool[column], sample]


@inlined
def _split_large(bins: Array, work: Workspace, tried: int, smallest: int, gains: Array) -> None:
    """Split the newest large node by the best of the pool's first `tried` predictors."""
    node = work.tails[LARGE] = work.tails[LARGE] - index(1)
    start, size, total = work.nodes[node, 0], work.nodes[node, 1], work.nodes[node, 2]
    members, best = work.members[start : start + size], 0
    for first in range(0, tried, LANES):
        width = min(LANES, tried - first)
        splits = search_histogram(bins, work.pool[first:], width, members, total, work.histogram)
        best = max(best, best_lane(splits, first, tried))
    candidate, cut = candidate_and_cut(best)
    predictor = work.pool[candidate]
    gains[predictor] += _partition(bins[predictor], cut, work, node, size, smallest)


@inlined
def _split_small(
    work: Workspace, size: int, usable: int, tried: int, smallest: int, state: Any, gains: Array
) -> Any:
    """Split all the nodes of this size. In several short loops, the nodes overlap in time."""
    by_sample, members, keys = work.by_sample, work.members, work.keys
    head, count = work.heads[size], work.tails[size] - work.heads[size]
    for at in range(size, FEW if count else size):
        put(keys, at, PADDING)
    for k in range(count):
        state, work.places[k] = draw(state, usable)
        work.best[k] = 0
    for first in range(0, tried, LANES):
        for k in range(count):
            start, total = index(work.nodes[head + k, 0]), work.nodes[head + k, 2]
            column = work.places[k] + index(first)
            put(work.found, k, search_sorted(by_sample, column, members, start, size, total, keys))
        for k in range(count):
            work.best[k] = max(work.best[k], best_lane(row(work.found, k), first, tried))
    for k in range(count):
        candidate, cut = candidate_and_cut(work.best[k])
        column = work.places[k] + candidate
        gained = _partition(by_sample[:, column], cut, work, head + k, size, smallest)
        gains[work.pool[column]] += gained
    work.tails[size] = head
    return state


@inlined
def _split_pairs(work: Workspace, usable: int, tried: int, state: Any, gains: Array) -> Any:
    """Credit each split of two samples to the first predictor that parts them, as all such tie."""
    for node in range(work.heads[2], work.tails[2]):
        start = index(work.nodes[node, 0])
        one, other = work.members[start], work.members[start + index(1)]
        state, place = draw(state, usable)
        for column in range(place, place + index(tried)):
            if work.by_sample[sample_of(one), column] != work.by_sample[sample_of(other), column]:
                gains[work.pool[column]] += gain(amount_of(one), amount_of(other))
                break
    work.tails[2] = work.heads[2]
    return state


@inlined
def _partition(
    bins: Array, cut: int, work: Workspace, node: Any, size: int, smallest: int
) -> float:
    """The gain of a cut in one predictor's `bins`. If there is any, the children are queued."""
    members, half = work.members, index(len(work.members) // 2)
    start, total = index(work.nodes[node, 0]), work.nodes[node, 2]
    first = start + half if start < half else start - half
    middle, left = first, 0
    for remaining in range(size - 1, -1, -1):
        # A branch here would be a coin toss, so write to both ends of the gap and keep one.
        member = members[start + index(remaining)]
        members[middle] = members[middle + index(remaining)] = member
        goes_left: Any = (np.int64(bins[sample_of(member)]) - cut - 1) >> 63  # all ones, or 0
        middle -= index(goes_left)
        left += amount_of(member) & goes_left
    gained = gain(left, total - left)
    if gained > 0:
        enqueue(work, first, middle - first, left, smallest)
        enqueue(work, middle, first + index(size) - middle, total - left, smallest)
    return gained
