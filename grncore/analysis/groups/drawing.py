"""Which samples of each group a comparison of networks uses.

Every correlation is stronger among deeply sequenced cells. So groups of cells are first made alike
in depth, or the deeper one would seem to have a network of its own.
"""

import numpy as np
import pandas as pd

from grncore.analysis.groups.grouping import Groups
from grncore.model import Dataset, Notice, name_some
from grncore.model.arrays import Array
from grncore.numerics.rows import over_cells
from grncore.runtime import Run

LEAST_SAMPLES = 6
MOST_SAMPLES = 20_000  # shared among the groups, as each shuffle of the labels goes over them all
LEAST_DRAWN = 500
DEPTH_BINS = 20
CHANCE_SHORTFALL = 2.5  # times √cells: how many a random group lacks, over all bins, at most


def draw_samples(
    dataset: Dataset, groups: Groups, rng: np.random.Generator, run: Run | None
) -> tuple[list[int], Array, list[Notice]]:
    """The groups that are large enough, and their samples. The file's order does not matter."""
    order = rng.permutation(np.argsort(dataset.samples.names))
    members = {code: order[groups.codes[order] == code] for code in range(len(groups.names))}
    kept, notices = [code for code in members if len(members[code]) >= LEAST_SAMPLES], []
    if small := [groups.names[code] for code in members if code not in kept]:
        text = f"Edges cannot be compared in fewer than {LEAST_SAMPLES} samples"
        notices.append(Notice(f"{text}, so these groups are left out: {name_some(small)}.", True))
    if len(kept) < 2:
        return kept, order[:0], notices

    drawn, most = [members[code] for code in kept], max(MOST_SAMPLES // len(kept), LEAST_DRAWN)
    if dataset.mostly_zeros:
        matched = _alike_in_depth(drawn, _genes_seen(dataset, run))
        if fewer := [
            f"{len(some):,} of {groups.names[code]}'s {len(members[code]):,}"
            for code, some in zip(kept, matched, strict=True)
            if len(some) < min(len(members[code]), most)
        ]:
            text = "The groups differ in sequencing depth, so cells of like depth are compared"
            notices.append(Notice(f"{text}: {name_some(fewer)}."))
        drawn = matched
    if max(map(len, drawn)) > most:
        text = f"At most {most:,} samples of each group are used, so faint differences are missed."
        notices.append(Notice(text))
    return kept, order[np.isin(order, np.concatenate([some[:most] for some in drawn]))], notices


def _genes_seen(dataset: Dataset, run: Run | None) -> Array:
    stage = "Measuring the cells' depth"
    return over_cells(stage, dataset.values, lambda part: (part != 0).sum(0), np.concatenate, run)


def _alike_in_depth(groups: list[Array], depths: Array) -> list[Array]:
    """As many of each group's cells as can follow one spread of depths. So do the first few."""
    edges = np.quantile(depths[np.concatenate(groups)], np.arange(1, DEPTH_BINS) / DEPTH_BINS)
    bins = [np.searchsorted(edges, depths[cells]) for cells in groups]
    counts = np.array([np.bincount(each, minlength=DEPTH_BINS) for each in bins])
    # The geometric mean is high only at depths that every group has. Small groups say little.
    say = np.minimum(counts.sum(axis=1), LEAST_DRAWN)
    shares = np.exp(np.average(np.log(counts + 0.5), axis=0, weights=say)) * counts.any(axis=0)
    shares /= shares.sum()
    matched = []
    for cells, own, present in zip(groups, bins, counts, strict=True):
        sizes = np.arange(len(cells) + 1)
        lacking = np.maximum(sizes[:, None] * shares - present, 0).sum(axis=1)
        size = sizes[lacking <= CHANCE_SHORTFALL * np.sqrt(sizes)].max()
        turn = (pd.Series(own).groupby(own).cumcount().to_numpy() + 0.5) / shares[own]
        matched.append(cells[np.argsort(turn, kind="stable")[:size]])
    return matched
