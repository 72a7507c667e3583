"""−ln of the rank, which puts scores of any kind on one scale and spreads out the best."""

import numpy as np

from grncore.model.arrays import Array
from grncore.runtime.kernel import kernel

DROPPED_BITS = 11  # scores within about one part in 4,000 of each other tie
WITHOUT_SIGN = 2**31 - 1


def neg_log_rank(scores: Array, among: Array | None = None, *, in_place: bool = False) -> Array:
    """−ln of the share of scores above each one, counting half of its ties. Its mean is about 1.

    Floats of 0 or more sort as their bits do, so a histogram of the leading bits ranks them
    without a sort. With the mask `among`, only those scores are counted.
    """
    values = np.ascontiguousarray(scores, np.float32)
    bits, ranks = values.reshape(-1).view(np.int32), values if in_place else np.empty_like(values)
    counts, lowest = _count_levels(bits, np.ones(0, bool) if among is None else among.ravel())
    total = counts.sum()
    above = np.maximum(total - np.cumsum(counts) + counts / 2, 0.25)
    _look_up(bits, lowest, np.log(max(total, 0.5) / above).astype(np.float32), ranks.reshape(-1))
    return ranks


@kernel
def _count_levels(bits: Array, among: Array) -> tuple[Array, int]:
    """From the level just below the lowest above 0, which stands for 0. An empty mask is all."""
    lowest, highest = WITHOUT_SIGN, 0
    for at in range(len(bits)):
        level = (bits[at] & WITHOUT_SIGN) >> DROPPED_BITS
        lowest, highest = min(lowest, level if level else WITHOUT_SIGN), max(highest, level)
    lowest = min(lowest, highest) - 1
    counts = np.zeros(highest - lowest + 1, np.int64)
    for at in range(len(bits)):
        if len(among) == 0 or among[at]:
            counts[np.uint64(max(((bits[at] & WITHOUT_SIGN) >> DROPPED_BITS) - lowest, 0))] += 1
    return counts, lowest


@kernel
def _look_up(bits: Array, lowest: int, table: Array, ranks: Array) -> None:
    for at in range(len(bits)):
        ranks[at] = table[np.uint64(max(((bits[at] & WITHOUT_SIGN) >> DROPPED_BITS) - lowest, 0))]
