"""The DNA that is searched for motifs, cut into tiles, and what each tile counts for each gene."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from grncore.model import InputError
from grncore.model.arrays import Array
from grncore.numerics.motif_scan import UNKNOWN_BASE
from grncore.sequence.intervals import ranges

TILE = 100
MAX_BASES = 400_000_000


@dataclass(frozen=True, eq=False)
class Territory:
    """`bases` holds the `regions` one after another, with an unknown base after each.

    `regions` has chromosome, start, end and strand, and the `offset` in `bases`. Tile i runs from
    `tile_starts[i]` to `tile_starts[i + 1]`. `weights` is genes × tiles. For each of its entries,
    `distances` has how far the tile's first base is from the gene's start, and `directions` whether
    the next bases lie further down the gene (1) or up (-1).
    """

    bases: Array
    regions: pd.DataFrame
    tile_starts: Array
    weights: sparse.csr_array
    distances: Array
    directions: Array


def check_size(regions: pd.DataFrame) -> None:
    if (bases := int((regions["end"] - regions["start"]).sum())) > MAX_BASES:
        raise InputError(
            f"There are {bases:,} bases to search, and the limit is {MAX_BASES:,}. Give promoters "
            "or open regions, not whole genes or chromosomes."
        )


def lay_out(
    pieces: Sequence[Array],
    regions: pd.DataFrame,
    links: pd.DataFrame,
    genes: int,
    weigh: Callable[[Array, Array], Array],
) -> Territory:
    """`links` has gene, region, and the strand and position of the gene's start.

    `weigh` is given each tile's row of `links`, and the distance of its middle from that start.
    """
    lengths = np.array([len(piece) for piece in pieces])
    offsets = np.cumsum(lengths + 1) - lengths - 1
    bases = np.full(lengths.sum() + len(pieces), UNKNOWN_BASE, np.uint8)
    for offset, piece in zip(offsets, pieces, strict=True):
        bases[offset : offset + len(piece)] = piece
    counts = -(-lengths // TILE)
    into_region = TILE * ranges(np.zeros_like(counts), counts)
    tile_starts = np.r_[np.repeat(offsets, counts) + into_region, len(bases)]

    by_gene = np.argsort(links["gene"].to_numpy(), kind="stable")
    linked = links["region"].to_numpy()[by_gene]
    tile = ranges((np.cumsum(counts) - counts)[linked], counts[linked])
    link, region = np.repeat(by_gene, counts[linked]), np.repeat(linked, counts[linked])
    gene, strand, position = (links[c].to_numpy()[link] for c in ("gene", "strand", "position"))
    distances = strand * (genome_position(regions, region, into_region[tile]) - position)
    directions = strand * regions["strand"].to_numpy()[region]
    width = np.minimum(TILE, lengths[region] - into_region[tile])
    weight = weigh(link, distances + directions * (width - 1) / 2).astype(np.float32)
    row_starts = np.searchsorted(gene, np.arange(genes + 1))
    weights = sparse.csr_array((weight, tile, row_starts), shape=(genes, counts.sum()))
    return Territory(
        bases,
        regions.assign(offset=offsets),
        tile_starts,
        weights,
        distances.astype(np.int32),
        directions.astype(np.int8),
    )


def genome_position(regions: pd.DataFrame, region: Array, into: Array) -> Array:
    """Where a base lies on its chromosome, from how far into its region it is."""
    start, end, strand = (regions[name].to_numpy()[region] for name in ("start", "end", "strand"))
    return np.where(strand < 0, end - 1 - into, start + into)
