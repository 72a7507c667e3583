"""All that inference needs of many cells, from two passes over them.

A cell shows too little to be studied by itself: most of its counts are 0 or 1. What the cells show
together adds up over blocks, so none has to be left out and the matrix is never held whole.

The first pass correlates each gene with each regulator. The second correlates it with the
regulator's module, its best genes from the first, which measure the regulator's activity far
better than its own few counts do.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import ndtri

from grncore.model import Dataset
from grncore.model.arrays import Array
from grncore.model.dataset import some_cells
from grncore.numerics import cell_sums
from grncore.numerics.cell_sums import Scoring, Sums, correlations, without_coincidences
from grncore.numerics.cell_types import fit_cell_types
from grncore.numerics.rows import in_memory, variances
from grncore.runtime.runner import Run

FITTED_CELLS = 5000
BLOCK_CELLS = 4 * cell_sums.CELLS_AT_ONCE
LEAST_MODULES = 256  # the most variable genes make up this number, so that profiles are rich
MODULE_Z, MODULE_GENES = 3.0, 200
MOST_EXPERIMENTS = 100
SIGNIFICANCE = 0.01
UNEVEN_NOISE = 1.25  # shallow cells are noisier in all genes at once, which widens r by chance


@dataclass(frozen=True)
class CellSummary:
    """The first four are signed, measured regulators × genes, with the effect of depth taken out.

    `correlation` is Pearson's r. `overall` is the same without the luck of rare genes, and
    `within` is that among cells of one type. `module` is r with the regulator's module, among
    cells of one type. `profiles` has a row for each gene, and can stand for its expression.
    """

    correlation: Array
    overall: Array
    within: Array
    module: Array
    profiles: Array
    means: Array
    spreads: Array
    types: int
    has_signal: bool


def summarise_cells(dataset: Dataset, run: Run) -> CellSummary:
    measured = dataset.measured
    return run.cached((measured.fingerprint, "cells"), lambda: _summarise(measured, run))


def gene_rows(dataset: Dataset, run: Run) -> Array:
    """A row for each gene, alike for genes that behave alike: its expression, or its profile."""
    return summarise_cells(dataset, run).profiles if dataset.many_cells else dataset.expression


def _summarise(dataset: Dataset, run: Run) -> CellSummary:
    cells, regulators = len(dataset.samples), dataset.regulator_rows
    some = in_memory(some_cells(dataset, FITTED_CELLS).values)
    variable = np.argsort(-variances(some), kind="stable")
    others = variable[~np.isin(variable, regulators)][: max(0, LEAST_MODULES - len(regulators))]
    seeds = np.concatenate([regulators, others])
    own = np.arange(len(seeds)), seeds
    single = sparse.eye_array(len(dataset.genes), dtype=np.float32, format="csr")[seeds]
    scoring = Scoring(dataset.values, single, fit_cell_types(some), _experiments(dataset))
    del some

    sums = _add_up("Correlating genes over all cells", scoring, run)
    means, spreads, skewness = cell_sums.gene_moments(sums)
    plain, within = (correlations(sums, within=each)[: len(seeds)] for each in (False, True))
    overall, within = (without_coincidences(r, skewness[seeds], skewness) for r in (plain, within))
    overall[own] = within[own] = 0
    by_chance = -ndtri(SIGNIFICANCE / 2 / overall.size) * UNEVEN_NOISE / np.sqrt(cells)
    has_signal = bool(np.abs(overall).max() > by_chance)

    modules = _modules(within * np.float32(np.sqrt(cells)), own, spreads)
    del sums
    sums = _add_up("Correlating modules over all cells", scoring._replace(weights=modules), run)
    module = correlations(sums, within=True, without=modules)
    profiles = np.ascontiguousarray(correlations(sums, within=False, without=modules).T)
    count, types = len(regulators), len(scoring.types.centres)
    kept = plain[:count], overall[:count], within[:count], module[:count]
    return CellSummary(*kept, profiles, means, spreads, types, has_signal)


def _add_up(stage: str, scoring: Scoring, run: Run) -> Sums:
    cells = len(scoring.experiments)
    blocks = [slice(at, min(at + BLOCK_CELLS, cells)) for at in range(0, cells, BLOCK_CELLS)]
    return cell_sums.untile(Sums(*run.add_up(stage, cell_sums.sum_cells, scoring, blocks)))


def _experiments(dataset: Dataset) -> Array:
    """Each cell's experiment or batch, by size. The smallest of very many count as one."""
    codes, _ = pd.factorize(np.array(dataset.samples.experiment, object))
    places = np.argsort(np.argsort(-np.bincount(codes), kind="stable"))
    return np.minimum(places[codes], MOST_EXPERIMENTS - 1)


def _modules(z: Array, own: tuple[Array, Array], spreads: Array) -> sparse.csr_array:
    """Seeds × genes. A gene weighs as far as it passes `MODULE_Z`, and the seed as the best."""
    size = min(MODULE_GENES, z.shape[1])
    excess = np.maximum(np.abs(z) - np.float32(MODULE_Z), 0)
    excess[own] = np.maximum(excess.max(axis=1), 1)
    excess[excess < np.partition(excess, -size, axis=1)[:, [-size]]] = 0
    weights = np.copysign(excess, z, out=excess)
    weights /= np.where(spreads > 0, spreads, np.inf)
    return sparse.csr_array(weights)
