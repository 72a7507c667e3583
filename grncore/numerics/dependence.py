"""The G-test of independence on three equal-count bins (Nair and Chetty, theorem 2).

Two genes are dependent when 2·n·MI, in nats, exceeds the χ² quantile. Each bin of a gene is a row
of bits over the samples, so a cell of a pair's table is an AND and a count of bits.
"""

import numpy as np
from scipy.special import chdtri, xlogy

from grncore.model.arrays import Array

BINS = 3
VALUES_AT_ONCE = 4_000_000


def dependent(values: Array, columns: Array, first: Array, second: Array, quantile: float) -> Array:
    """Whether rows `first[i]` and `second[i]` of `values` are dependent over these columns."""
    rows, ends = np.unique(np.concatenate([first, second]), return_inverse=True)
    blocks = np.array_split(rows, 1 + len(rows) * len(columns) // VALUES_AT_ONCE)
    bits = np.concatenate([_bin_bits(values[np.ix_(block, columns)]) for block in blocks])
    pairs = np.array_split(ends.reshape(2, -1), 1 + len(first) * bits[0].size // VALUES_AT_ONCE, 1)
    tables = np.concatenate(
        [np.bitwise_count(bits[a, :, None] & bits[b, None]).sum(axis=3) for a, b in pairs]
    ).astype(float)
    across, down = tables.sum(axis=2), tables.sum(axis=1)
    statistic = 2 * (_sum_c_ln_c(tables) - _sum_c_ln_c(across) - _sum_c_ln_c(down))
    statistic += 2 * xlogy(len(columns), len(columns))
    # Tied values can leave a bin empty, and then it is no degree of freedom.
    freedom = ((across > 0).sum(axis=1) - 1) * ((down > 0).sum(axis=1) - 1)
    limits = np.r_[np.inf, chdtri(np.arange(1, (BINS - 1) ** 2 + 1), 1 - quantile)]
    return statistic > limits[freedom]


def _bin_bits(values: Array) -> Array:
    """Rows × bins × 64-bit words. Equal values share a bin."""
    samples = values.shape[1]
    borders = np.sort(values, axis=1)[:, (np.arange(1, BINS) * samples - 1) // BINS]
    # A border at the greatest value would leave nothing above it, so it moves just below.
    greatest = values.max(axis=1, keepdims=True)
    borders = np.minimum(borders, np.nextafter(greatest, -np.inf))
    bins = (values[:, None] > borders[:, :, None]).sum(axis=1, dtype=np.uint8)
    member = np.zeros((len(values), BINS, -(-samples // 64) * 64), bool)
    member[:, :, :samples] = bins[:, None] == np.arange(BINS, dtype=np.uint8)[:, None]
    return np.packbits(member, axis=2).view(np.uint64)


def _sum_c_ln_c(counts: Array) -> Array:
    return xlogy(counts, counts).reshape(len(counts), -1).sum(axis=1)
