"""The odds of sixteen motifs at every position of a sequence, on both strands.

A site's odds are the product of its bases' odds. A motif is cut into runs of five bases, and each
run's odds are tabulated for every word of five. So a position costs two or three multiplications
of rows, for sixteen motifs at once, and nothing is lost to a threshold.
"""

from collections.abc import Sequence

import numpy as np

from grncore.model.arrays import Array
from grncore.numerics.simd import LANES, aligned_rows, bits, copies, put, row, where
from grncore.runtime.kernel import kernel

UNKNOWN_BASE = 4  # after A, C, G and T. No site may lie on it.
WORD = 5
WORDS = 5**WORD
MAX_TILE = 128
# A site is one integer: its odds as a float32, whose last 8 bits give way to its place and strand.
_PLACE_BITS = 2 * MAX_TILE - 1


@kernel
def words_of(bases: Array, spare: int) -> Array:
    """The number of the word that starts at each base, and at `spare` unknown ones after them."""
    words = np.empty(len(bases) + spare, np.uint16)
    word = WORDS - 1
    for i in range(len(words) - 1, -1, -1):
        base = bases[i] if i < len(bases) else UNKNOWN_BASE
        word = word // 5 + base * (WORDS // 5)
        words[i] = word
    return words


def word_table(odds: Sequence[Array]) -> Array:
    """A row for each run, word and strand, of up to sixteen motifs given as positions × ACGT."""
    runs = -(-max(map(len, odds)) // WORD)
    padded = np.ones((runs * WORD, 5, 2, LANES), np.float32)
    for lane, matrix in enumerate(odds):
        padded[: len(matrix), :4, 0, lane] = matrix
        padded[: len(matrix), :4, 1, lane] = matrix[::-1, ::-1]
        padded[: len(matrix), UNKNOWN_BASE, :, lane] = 0
    by_run = padded.reshape(runs, WORD, 5, 2, LANES)
    products = by_run[:, 0]
    for position in range(1, WORD):
        products = products[:, :, None] * by_run[:, None, position]
        products = products.reshape(runs, -1, 2, LANES)
    table = aligned_rows(runs * WORDS * 2, np.float32)
    table[:] = products.reshape(-1, LANES)
    return table


def scan_tiles(table: Array, words: Array, starts: Array) -> tuple[Array, Array]:
    """For each tile and motif, the summed odds of the sites that start in it, and the best site.

    Tile i runs from `starts[i]` to `starts[i + 1]`, and is at most `MAX_TILE` long.
    """
    tiles = len(starts) - 1
    sums, best = aligned_rows(tiles, np.float32), aligned_rows(tiles, np.int32)
    _scan(table, words, starts, sums, best)
    return sums, best


@kernel
def _scan(table: Array, words: Array, starts: Array, sums: Array, best: Array) -> None:
    runs = len(table) // (2 * WORDS)
    for tile in range(len(sums)):
        total, top = copies(np.float32(0)), copies(np.int32(0))
        place = copies(np.int32(_PLACE_BITS))  # counts down, so the first of equal sites wins
        for at in range(np.uint64(starts[tile]), np.uint64(starts[tile + 1])):
            index = 2 * np.intp(words[at])
            forward, reverse = row(table, index), row(table, index + 1)
            for run in range(1, runs):
                index = 2 * (run * WORDS + np.intp(words[at + np.uint64(WORD * run)]))
                forward = forward * row(table, index)
                reverse = reverse * row(table, index + 1)
            total = total + (forward + reverse)
            plus = bits(forward) & ~_PLACE_BITS | place
            minus = bits(reverse) & ~_PLACE_BITS | place - 1
            site = where(plus > minus, plus, minus)
            top = where(site > top, site, top)
            place = place - 2
        put(sums, tile, total)
        put(best, tile, top)


@kernel
def best_entries(
    best: Array, rows: Array, tiles: Array, weights: Array, genes: Array, lanes: Array, out: Array
) -> None:
    """For each gene and lane, the entries of a CSR matrix whose weighted sites are best, or -1."""
    odds, places = best.view(np.float32), out.shape[1]
    top = np.empty(places, np.float32)
    for pair in range(len(genes)):
        for place in range(places):
            top[place], out[pair, place] = 0, -1
        for entry in range(rows[genes[pair]], rows[genes[pair] + 1]):
            value, held = weights[entry] * odds[tiles[entry], lanes[pair]], np.int64(entry)
            if value > top[places - 1]:
                for place in range(places):
                    if value > top[place]:
                        top[place], value = value, top[place]
                        out[pair, place], held = held, out[pair, place]


@kernel
def count_bases(bases: Array, starts: Array) -> Array:
    """For each tile, how many of its bases are known, and how many are C or G."""
    counts = np.zeros((len(starts) - 1, 2), np.int32)
    for tile in range(len(counts)):
        for base in bases[starts[tile] : starts[tile + 1]]:
            counts[tile, 0] += base != UNKNOWN_BASE
            counts[tile, 1] += (base == 1) | (base == 2)
    return counts


def unpack_sites(sites: Array) -> tuple[Array, Array, Array]:
    """Each site's odds, its start within its tile, and whether it is on the reverse strand."""
    place = _PLACE_BITS - (sites & _PLACE_BITS)
    return (sites & ~_PLACE_BITS).view(np.float32), place >> 1, place & 1 == 1
