"""What the expression data alone say about each pair. None of it depends on the prior."""

from dataclasses import dataclass

import numpy as np

from grncore.methods.correlation import signed_correlation
from grncore.methods.design import TimeSettings
from grncore.methods.learned.features import Features
from grncore.methods.method import Problem, Ranking
from grncore.methods.shared.cells import gene_rows, summarise_cells
from grncore.methods.shared.delay import TIMELESS
from grncore.methods.unmeasured import fit_measured
from grncore.model import Dataset
from grncore.model.arrays import Array
from grncore.numerics.neighbours import Neighbours, nearest_genes
from grncore.numerics.profiles import shrunk_profiles, unit_rows, whitened_profiles
from grncore.numerics.ranks import neg_log_rank
from grncore.numerics.rows import variances
from grncore.runtime.runner import Run

NEIGHBOURS = 256  # of each gene, among which its nearest examples are found for any prior
WHITENED_COMPONENTS, SHRUNK_COMPONENTS = 512, 256
ALIKE = 10
IN_GENE = "_in_gene"  # ends the name of each ingredient's feature


@dataclass(frozen=True)
class DataFeatures:
    """`consensus` is −ln of the share of pairs that the consensus ranks as high or higher.

    It, `correlation` and the consensus's `ingredients` are regulators × genes. `totals` holds the
    root sum of squares of each ingredient over a gene's regulators. Each gene has a row in the
    `whitened` and in the `shrunk` profiles, and its `neighbours` are by the second. `level` ranks
    the genes' means from 0 to 1, and `spread` has their standard deviations.
    """

    consensus: Array
    correlation: Array
    ingredients: Features
    totals: Features
    whitened: Array
    shrunk: Array
    neighbours: Neighbours
    level: Array
    spread: Array

    def at(self, regulators: Array, genes: Array) -> Features:
        """For these pairs: r, the consensus on like genes, and each ingredient within the gene."""
        starts = regulators * len(self.level)
        alike = self.neighbours.genes[genes, :ALIKE]
        weights = self.neighbours.similarity[genes, :ALIKE] ** 2 + np.float32(1e-9)
        on_alike = np.vecdot(self.consensus.take(starts[:, None] + alike), weights)
        features = {
            "correlation": np.abs(self.correlation.take(starts + genes)),
            "consensus_on_similar_genes": on_alike / weights.sum(axis=1),
        }
        for name, values in self.ingredients.items():
            features[name + IN_GENE] = values.take(starts + genes) / self.totals[name][genes]
        return features


def gene_profiles(dataset: Dataset, run: Run) -> Array:
    """Rows whose dot products are similarities that read about as correlations do."""
    dataset = dataset.in_fixed_order
    key = (dataset.measured.fingerprint, "profiles")
    return run.cached(key, lambda: shrunk_profiles(gene_rows(dataset, run)))


def data_features(problem: Problem, consensus: Ranking, key: object) -> DataFeatures:
    """`key` stands for the settings that made the `consensus`."""
    ingredients = dict(consensus.evidence)
    ranks, totals = problem.cached(
        ("consensus rank", key), lambda: (neg_log_rank(consensus.scores), _totals(ingredients))
    )
    correlation = fit_measured(_correlate, problem, TIMELESS).scores
    fingerprint = problem.dataset.measured.fingerprint
    profiles = problem.run.cached((fingerprint, "similar genes"), lambda: _similar_genes(problem))
    level, spread = problem.run.cached((fingerprint, "levels"), lambda: _levels(problem))
    return DataFeatures(ranks, correlation, ingredients, totals, *profiles, level, spread)


def _correlate(problem: Problem, timing: TimeSettings) -> Ranking:
    return Ranking(signed_correlation(problem, timing))


def _totals(ingredients: Features) -> Features:
    return {
        name: np.sqrt(np.einsum("ij,ij->j", values, values)) + np.float32(1e-9)
        for name, values in ingredients.items()
    }


def _similar_genes(problem: Problem) -> tuple[Array, Array, Neighbours]:
    dataset, run = problem.dataset, problem.run
    rows = gene_rows(dataset, run)
    kinds = (
        lambda _: whitened_profiles(rows)[:, -WHITENED_COMPONENTS:],
        lambda own: gene_profiles(dataset, own)[:, -SHRUNK_COMPONENTS:],
    )
    whitened, shrunk = run.map_fits(
        "Finding similar genes", lambda kind, own: unit_rows(kind(own)), kinds, pairs=1
    )
    return whitened, shrunk, find_neighbours(run, shrunk)


def find_neighbours(run: Run, profiles: Array) -> Neighbours:
    """By the leading components of these profiles."""
    leading, genes = unit_rows(profiles[:, -SHRUNK_COMPONENTS:]), len(profiles)
    stage = "Finding similar genes"
    return Neighbours(
        *run.map_targets(stage, _nearest_block, leading, genes, operations=genes * 64)
    )


def _nearest_block(profiles: Array, genes: Array) -> Neighbours:
    return nearest_genes(profiles, genes, min(NEIGHBOURS, len(profiles) - 1))


def _levels(problem: Problem) -> Array:
    if (dataset := problem.dataset).many_cells:
        cells = summarise_cells(dataset, problem.run)
        means, spreads = cells.means, cells.spreads
    else:
        means, spreads = dataset.expression.mean(axis=1), variances(dataset.expression) ** 0.5
    ranks = np.searchsorted(np.sort(means), means) / len(means)
    return np.array([ranks, spreads], np.float32)
