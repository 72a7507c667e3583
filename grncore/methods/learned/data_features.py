"""What the expression data alone say about each pair. None of it depends on the prior."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from grncore.methods import consensus
from grncore.methods import correlation as correlation_method
from grncore.methods.method import Problem
from grncore.methods.shared.cells import gene_rows, summarise_cells
from grncore.methods.shared.delay import TIMELESS
from grncore.methods.unmeasured import fit_measured
from grncore.model import Dataset
from grncore.model.arrays import Array
from grncore.numerics.profiles import shrunk_profiles, whitened_profiles
from grncore.numerics.ranks import neg_log_rank
from grncore.numerics.rows import variances
from grncore.runtime.kernel import kernel
from grncore.runtime.runner import Run


@dataclass(frozen=True)
class DataFeatures:
    """`neg_log_rank` is −ln of the share of pairs that the consensus ranks as high or higher.

    It and the `measures` are regulators × genes. `by_regulator` and `by_gene` hold the mean and
    1/sd of each measure's size. `similarity` is the signed one of the shrunk profiles. `levels`
    holds each gene's mean and standard deviation, the first as a rank from 0 to 1.
    """

    neg_log_rank: Array
    similarity: Array
    measures: dict[str, Array]
    by_regulator: Array
    by_gene: Array
    profiles: Array
    whitened: Array
    levels: Array
    regulator_rows: Array

    def block(self, genes: Array, regulators: Array) -> Iterator[tuple[str, Array]]:
        """Arrays of genes × regulators: each measure, and its z-scores by regulator and by gene."""
        sizes = zip(self.measures, self.by_regulator[..., regulators], self.by_gene, strict=True)
        for name, (mean, scale), (gene_mean, gene_scale) in sizes:
            values = _sizes(self.measures[name], regulators, genes)
            yield name, values
            yield f"{name}_in_regulator", (values - mean) * scale
            yield f"{name}_in_gene", (values - gene_mean[genes, None]) * gene_scale[genes, None]


@kernel
def _sizes(measure: Array, regulators: Array, genes: Array) -> Array:
    values = np.empty((len(genes), len(regulators)), np.float32)
    for column, regulator in enumerate(regulators):
        for place, gene in enumerate(genes):
            values[place, column] = abs(measure[np.uint64(regulator), np.uint64(gene)])
    return values


def gene_profiles(dataset: Dataset, run: Run) -> Array:
    key = (dataset.measured.fingerprint, "profiles")
    return run.cached(key, lambda: shrunk_profiles(gene_rows(dataset, run)))


def data_features(problem: Problem, settings: consensus.ConsensusSettings) -> DataFeatures:
    dataset, plain = problem.dataset, fit_measured(consensus.fit, problem, settings)
    profiles = gene_profiles(dataset, problem.run)
    correlation = fit_measured(correlation_method.fit, problem, TIMELESS).scores
    ranked = problem.cached(("consensus rank", settings), lambda: neg_log_rank(plain.scores))
    rows = dataset.regulator_rows
    similarity = problem.cached(
        "similarity", lambda: (profiles[rows] * (rows >= 0)[:, None]) @ profiles.T
    )
    measures = {"consensus": ranked, "similarity": similarity, "correlation": correlation}
    measures |= plain.evidence
    moments = problem.cached(
        ("moments", settings), lambda: (_moments(measures, axis=1), _moments(measures, axis=0))
    )
    whitened, levels = problem.run.cached(
        (dataset.measured.fingerprint, "whitened profiles"),
        lambda: (whitened_profiles(gene_rows(dataset, problem.run)), _levels(problem)),
    )
    return DataFeatures(ranked, similarity, measures, *moments, profiles, whitened, levels, rows)


def _levels(problem: Problem) -> Array:
    if (dataset := problem.dataset).many_cells:
        cells = summarise_cells(dataset, problem.run)
        means, spreads = cells.means, cells.spreads
    else:
        means, spreads = dataset.expression.mean(axis=1), variances(dataset.expression) ** 0.5
    ranks = np.searchsorted(np.sort(means), means) / len(means)
    return np.array([ranks, spreads], np.float32)


def _moments(measures: dict[str, Array], axis: int) -> Array:
    """Measures × (mean, 1/sd) × what is left of the axes. Equal values get a scale of 0."""
    moments = []
    for values in map(np.abs, measures.values()):
        spread, varies = values.std(axis), np.ptp(values, axis) > 1e-12
        moments.append((values.mean(axis), 1 / np.where(varies, spread, np.inf)))
    return np.array(moments, np.float32)
