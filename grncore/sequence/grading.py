"""Grades each gene's match to each motif, and finds its best sites.

A motif's odds are summed over a gene's weighted DNA, and divided by what random DNA of that GC
content and a usual length would give. The match is ln(1 + 4 × that ratio), and its grade is how far
it lies above its regression on length and GC content. That is about a log likelihood ratio, so it
is not scaled by motif: a short, loose motif says little of any gene.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from grncore.model import InputError
from grncore.model.arrays import Array
from grncore.numerics import motif_scan
from grncore.numerics.simd import LANES
from grncore.runtime import Run
from grncore.sequence.motifs import MAX_WIDTH
from grncore.sequence.territory import Territory

MOST_TARGETS = 1000  # of one regulator
LEAST_GRADE = 0.3
GRADE_SCALE = 6  # confidence = tanh(grade / 6)
SITES = 4  # kept for each edge
_ODDS_FACTOR = 4  # genes far below the usual odds have no site, and their differences are noise
_GC_RANGE = (0.1, 0.9)
_STRAY_SHARE = 0.01  # of a motif's sites have any base at a position
_MOST_LOG_ODDS = 60.0  # longer motifs are softened, so that float32 holds their odds
# The slopes on log length, GC share and its square are shrunk, as if by so many more genes that
# differ by these units and have the usual match. That matters only where genes are few.
_SHRINKAGE, _COVARIATE_UNITS = 30, (0.5, 0.05, 0.005)
_LEAST_NEXT_SITE = 0.05  # of the best one's odds


@dataclass(frozen=True, eq=False)
class Search:
    """What all motifs share. `searched` are the rows of the genes that have any DNA."""

    territory: Territory
    words: Array
    background: Array
    searched: Array
    gc: Array
    usual_positions: float
    covariates: Array


def prepare_search(territory: Territory) -> Search:
    counts = motif_scan.count_bases(territory.bases, territory.tile_starts)
    known, strong = (territory.weights @ counts.astype(float)).T
    searched = np.flatnonzero(known > 0)
    if len(searched) < 2:
        raise InputError("Genes are graded against one another, and fewer than two have any DNA.")
    gc = strong[searched] / known[searched]
    covariates = np.c_[np.log(known[searched]), gc, (gc - gc.mean()) ** 2]
    covariates = (covariates - covariates.mean(axis=0)) / _COVARIATE_UNITS
    mean_gc = np.clip(strong.sum() / known.sum(), *_GC_RANGE)
    background = np.array([1 - mean_gc, mean_gc, mean_gc, 1 - mean_gc]) / 2
    words = motif_scan.words_of(territory.bases, MAX_WIDTH)
    usual = 2 * float(np.median(known[searched]))
    return Search(
        territory, words, background, searched, np.clip(gc, *_GC_RANGE), usual, covariates
    )


def odds_of(counts: Array, background: Array) -> Array:
    """Positions × ACGT: each base's chance in a site, over its chance anywhere."""
    chances = (counts + background) / (counts.sum(axis=1, keepdims=True) + 1)
    odds = (1 - _STRAY_SHARE) * chances / background + _STRAY_SHARE
    return odds ** min(1, _MOST_LOG_ODDS / (np.log(odds.max(axis=1)).sum() + 1e-9))


def find_matches(territory: Territory, motifs: Sequence[Array], run: Run) -> pd.DataFrame:
    """For each motif's best genes: motif, gene, confidence, and the sites, best first.

    The best has `offset` in the territory's bases and `reverse`. Each has `distance_0` and so on.
    """
    search = prepare_search(territory)
    by_width = np.argsort([len(counts) for counts in motifs], kind="stable")
    batches = [by_width[first : first + LANES] for first in range(0, len(motifs), LANES)]
    items = [(batch, [motifs[number] for number in batch]) for batch in batches]
    return pd.concat(run.map("Searching for motifs", _match, search, items), ignore_index=True)


def _match(search: Search, item: tuple[Array, list[Array]]) -> pd.DataFrame:
    numbers, motifs = item
    territory, weights = search.territory, search.territory.weights
    base_odds = [odds_of(counts, search.background) for counts in motifs]
    table = motif_scan.word_table(base_odds)
    sums, best = motif_scan.scan_tiles(table, search.words, territory.tile_starts)
    by_chance = np.column_stack([_chance_odds(each, search.gc) for each in base_odds])
    grades = _grades((weights @ sums)[search.searched, : len(motifs)] / by_chance, search)

    cut = max(0, len(grades) - MOST_TARGETS)
    least = np.maximum(np.partition(grades, cut, axis=0)[cut], LEAST_GRADE)
    row, lane = np.nonzero(grades >= least)
    gene = search.searched[row]
    entries = np.empty((len(gene), SITES), np.int64)
    motif_scan.best_entries(
        best, weights.indptr, weights.indices, weights.data, gene, lane, entries
    )
    tiles = weights.indices[entries]
    odds, into_tile, reverse = motif_scan.unpack_sites(best[tiles, lane[:, None]])
    middle = into_tile + np.array([len(counts) for counts in motifs])[lane, None] // 2
    distances = territory.distances[entries] + territory.directions[entries] * middle
    is_site = (entries >= 0) & (odds >= _LEAST_NEXT_SITE * odds[:, :1])
    distances = np.where(is_site, distances, np.nan)
    return pd.DataFrame(
        {
            "motif": numbers[lane],
            "gene": gene,
            "confidence": np.tanh(grades[row, lane] / GRADE_SCALE),
            "offset": territory.tile_starts[tiles[:, 0]] + into_tile[:, 0],
            "reverse": reverse[:, 0],
        }
        | {f"distance_{rank}": distances[:, rank] for rank in range(SITES)}
    )


def _chance_odds(base_odds: Array, gc: Array) -> Array:
    """A motif's mean odds in random DNA of each GC share."""
    weak, strong = base_odds[:, [0, 3]].mean(axis=1), base_odds[:, [1, 2]].mean(axis=1)
    return np.prod(weak[:, None] + (strong - weak)[:, None] * gc, axis=0)


def _grades(summed_odds: Array, search: Search) -> Array:
    """Genes × motifs."""
    matches = np.log1p(_ODDS_FACTOR * summed_odds / search.usual_positions)
    x = search.covariates
    slopes = np.linalg.solve(x.T @ x + _SHRINKAGE * np.eye(x.shape[1]), x.T @ matches)
    return matches - np.maximum(matches.mean(axis=0) + x @ slopes, 0)
