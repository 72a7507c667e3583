"""Where a genome keeps the sites that regulate a gene."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from grncore.model.arrays import Array

OPERON_GAP = 100  # genes of one strand that are this close are taken to be transcribed together
LEADER = 70  # bases from the start of transcription to the start codon, in a compact genome
BEYOND_NEIGHBOUR = 0.3  # the weight of a site that lies in, or past, the next gene upstream
LEAST_OWN = 150  # so many bases before a gene are its own, whatever lies there


class Layout(NamedTuple):
    """A site's weight in a promoter is interpolated between `distances` from the gene's start.

    The weight of a peak or an open region falls to a half at `half_distance`, and ends at `reach`.
    """

    name: str
    distances: tuple[int, ...]
    weights: tuple[float, ...]
    half_distance: int
    reach: int

    def in_promoter(self, distance: Array) -> Array:
        return np.interp(distance, self.distances, self.weights)

    def at_distance(self, distance: Array) -> Array:
        return 1 / (1 + np.abs(distance) / self.half_distance)


BACTERIAL = Layout("bacterial", (-350, -200, 0, 50), (0.3, 1, 1, 0.3), 200, 500)
COMPACT = Layout("compact", (-950, -350, -50, 50), (0.1, 1, 1, 0.1), 500, 3000)
LARGE = Layout("large", (-1500, -300, 50, 500), (0.1, 1, 1, 0.1), 3000, 100_000)
LAYOUTS = {layout.name: layout for layout in (BACTERIAL, COMPACT, LARGE)}


def layout_of(genes: pd.DataFrame) -> Layout:
    """By how far apart the genes lie, and whether many follow one another as in operons."""
    ordered = genes.sort_values(["chromosome", "position"])
    spacing = ordered.groupby("chromosome")["position"].diff().median()
    if spacing > 10_000:
        return LARGE
    in_operons = (operon_leaders(genes) != np.arange(len(genes))).mean()
    return BACTERIAL if spacing < 1300 and in_operons > 0.35 else COMPACT


def upstream_neighbours(genes: pd.DataFrame) -> tuple[Array, Array]:
    """For each gene, the row of the one before its start (or -1), and the bases between them."""
    neighbour, gap = np.full(len(genes), -1), np.full(len(genes), np.inf)
    start, end, strand = (genes[name].to_numpy() for name in ("start", "end", "strand"))
    for rows in genes.groupby("chromosome").indices.values():
        for direction, first, last in ((1, start, end), (-1, -end, -start)):
            order = rows[np.argsort(first[rows], kind="stable")]
            chosen = strand[order[1:]] == direction
            own, before = order[1:][chosen], order[:-1][chosen]
            neighbour[own], gap[own] = before, first[own] - last[before]
    return neighbour, gap


def operon_leaders(genes: pd.DataFrame) -> Array:
    """The row of the first gene of each gene's operon, which may be its own."""
    neighbour, gap = upstream_neighbours(genes)
    strand = genes["strand"].to_numpy()
    follows = (gap <= OPERON_GAP) & (strand[neighbour] == strand)
    leader = np.where(follows, neighbour, np.arange(len(genes)))
    while (leader != leader[leader]).any():
        leader = leader[leader]
    return leader
