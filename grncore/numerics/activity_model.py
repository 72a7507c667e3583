"""From expression to regulator activities: one linear map, applied to blocks of samples.

Expression is genes × samples throughout, dense or sparse by column. It is never made dense whole.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from grncore.model.arrays import Array
from grncore.numerics.regulon_fit import (
    Overlaps,
    SharedTrends,
    fit_ridges,
    refit,
    shared_trends,
    unit_regulons,
    with_weights,
)
from grncore.numerics.rows import block_in_memory
from grncore.numerics.simd import LANES
from grncore.numerics.sparse_cells import dense_rows, gene_sums, multiply, parts

HALF_TRUST_SAMPLES = 10
SHARED_TARGET_POWER = 0.25
LEVEL_TERMS, GENES_A_TERM = 4, 100


def block_sums(values: Any, block: slice) -> Array:
    """For each gene: the sum of its values, the sum of their squares, and how many are negative."""
    values, block = block_in_memory(values, block)
    if sparse.issparse(values):
        sums = np.zeros((values.shape[0], 3))
        gene_sums(parts(values), block.start, block.stop, sums)
        return sums.T
    part = values[:, block].astype(float)
    return np.array([part.sum(axis=1), np.vecdot(part, part), (part < 0).sum(axis=1)])


class GeneScaling(NamedTuple):
    """A gene's scaled value is (value − baseline) × factor.

    What a sample's scaled values have along the orthonormal columns of `background` is taken off.
    """

    baseline: Array
    factor: Array
    background: Array
    from_zero: bool


def trust_in(samples: int) -> float:
    """How far these data may correct the prior: not at all from one sample, half from eleven."""
    return (samples - 1) / (samples - 1 + HALF_TRUST_SAMPLES)


def gene_scaling(sums: Array, samples: int, *, statistics: bool, mostly_zeros: bool) -> GeneScaling:
    """From `block_sums` over all samples. `statistics`, such as t values, are on one scale already.

    Log ratios are measured from zero, and levels from the gene's mean. Adding the median spread to
    a gene's own keeps the noise of flat genes from being blown up.
    """
    mean, square, negative = sums / samples
    from_zero = statistics or bool(negative.mean() > 0.25 and 2 * mean @ mean < square.sum())
    baseline = np.zeros_like(mean) if from_zero else mean
    variance = square - baseline**2
    varies = variance > 1e-12 * square
    spread = np.sqrt(np.where(varies, variance, 0))
    if not varies.any():
        return GeneScaling(baseline, spread, spread[:, None], from_zero)
    factor = varies / (np.median(spread[varies]) + (0 if statistics else spread))
    factor /= np.sqrt(np.mean((spread * factor)[varies] ** 2))
    terms = LEVEL_TERMS if mostly_zeros and not negative.any() else 1
    return GeneScaling(baseline, factor, _background(mean, varies, terms), from_zero)


def _background(mean: Array, varies: Array, terms: int) -> Array:
    """A constant, and further powers of each gene's level.

    In sparse counts, depth moves a gene's logarithm by an amount that goes with its level.
    """
    terms = min(terms, 1 + int(varies.sum()) // GENES_A_TERM)
    level = np.log(mean[varies]) if terms > 1 else mean[varies]
    columns = np.zeros((len(mean), terms))
    columns[varies] = np.linalg.qr(np.vander(level, terms, increasing=True))[0]
    return columns


@dataclass(frozen=True)
class ActivityModel:
    """All that is learned from the data. `prior` is targets × regulators; `targets` are gene rows.

    `fitted` and `correlation` have a value for each edge, in the order of `prior.data`, and
    `ridges` one for each regulator.
    """

    scaling: GeneScaling
    targets: Array
    prior: sparse.csr_array
    fitted: Array
    correlation: Array
    trends: SharedTrends
    trust: float
    ridges: Array

    def weights(self, correction: float) -> sparse.csr_array:
        """Regulons of unit length, from the prior's (0) to the refitted ones (1)."""
        raw, new = (
            unit_regulons(with_weights(self.prior, w)) for w in (self.prior.data, self.fitted)
        )
        mixed = (1 - correction) * raw.data + correction * new.data
        return unit_regulons(with_weights(self.prior, mixed))

    def edge_weights(self, correction: float) -> sparse.csr_array:
        """The same without the targets' own weights, as users see them."""
        return scaled_rows(self.weights(correction), target_weights(self.prior) ** -0.5)


def scaled_targets(values: Any, samples: Array, scaling: GeneScaling, targets: Array) -> Array:
    """Targets × some samples, dense: the scaled values, less each sample's background."""
    baseline, factor = scaling.baseline.astype(np.float32), scaling.factor.astype(np.float32)
    others = np.setdiff1d(np.arange(len(factor)), targets, assume_unique=True)
    order = np.concatenate([targets, others])
    values, samples = block_in_memory(values, samples)
    if sparse.issparse(values):
        dense = np.zeros((len(order), len(samples)), np.float32)
        dense_rows(parts(values), samples, np.argsort(order), dense)
    else:
        dense = values[np.ix_(order, samples)]
    dense -= baseline[order, None]
    background = scaling.background[order].astype(np.float32)
    levels = (background.T * factor[order]) @ dense
    dense = dense[: len(targets)]
    dense *= factor[targets, None]
    dense -= background[: len(targets)] @ levels
    return dense


def target_weights(edges: sparse.csr_array) -> Array:
    """A target of many regulators says less about any one of them, and so counts for less."""
    return np.diff(edges.indptr) ** -float(SHARED_TARGET_POWER)


def scaled_rows(edges: sparse.csr_array, factors: Array) -> sparse.csr_array:
    return with_weights(edges, edges.data * np.repeat(factors, np.diff(edges.indptr)))


def fit_model(
    values: Array, scaling: GeneScaling, targets: Array, prior: sparse.csr_array, signed: Array
) -> ActivityModel:
    """`values` are from `scaled_targets`, and are changed in place."""
    trust, roots = trust_in(values.shape[1]), np.sqrt(target_weights(prior))
    values *= roots[:, None].astype(np.float32)  # weighted least squares
    prior = scaled_rows(prior, roots)
    trends = shared_trends(values, trust)
    removed = (1 - trends.kept[:, None]) * (trends.directions.T @ values)
    for start in range(0, len(values), 256):
        values[start : start + 256] -= trends.directions[start : start + 256] @ removed
    fitted, correlation = refit(values, prior, signed, trust)
    ridges = fit_ridges(values, unit_regulons(with_weights(prior, fitted)), trends)
    return ActivityModel(scaling, targets, prior, fitted, correlation, trends, trust, ridges)


class Projection(NamedTuple):
    """activities = mix · [regulons · values; overall · values] − offset.

    `noise` is each activity's standard deviation, were all genes' values noise of variance 1.
    """

    regulons: sparse.csr_array
    overall: Array
    mix: Array
    offset: Array
    noise: Array


def projection(model: ActivityModel, correction: float) -> Projection:
    """Ridge regression on all regulons at once, with shared trends shrunk in data and regulons.

    Each activity is divided by the standard error that it would have under independent noise.
    """
    regulons, (baseline, factor, background, _) = model.weights(correction), model.scaling
    directions = model.trends.directions.astype(float)
    removed = (regulons.T @ directions) * (1 - model.trends.kept.astype(float) ** 2)
    mix = Overlaps.of(regulons, model.trends).solver(model.ridges)

    genes = len(factor)
    roots = np.sqrt(target_weights(regulons))
    select = scaled_rows(sparse.eye_array(genes, format="csr")[model.targets], roots) * factor
    levels = background[model.targets] * roots[:, None]
    per_level = regulons.T @ levels - removed @ (directions.T @ levels)
    by_regulon = (regulons.T @ select).tocsr()
    overall = np.column_stack([select.T @ directions, background * factor[:, None]])
    mix = np.column_stack([mix, -mix @ removed, -mix @ per_level])
    offset = mix @ np.concatenate([by_regulon @ baseline, baseline @ overall])
    cross = by_regulon @ overall
    raw = np.block([[(by_regulon @ by_regulon.T).toarray(), cross], [cross.T, overall.T @ overall]])
    return Projection(by_regulon, overall, mix, offset, np.sqrt(np.vecdot(mix @ raw, mix) + 1e-30))


def block_activities(shared: tuple[Any, Projection], block: slice) -> Array:
    """The block's samples × regulators."""
    values, (regulons, overall, mix, offset, _) = shared
    values, block = block_in_memory(values, block)
    if not sparse.issparse(values):
        part = values[:, block].astype(float)  # or small changes in large levels would be lost
        return (np.vstack([regulons @ part, overall.T @ part]).T @ mix.T - offset).astype("f")
    cells, columns = block.stop - block.start, overall.shape[1]
    padded = np.zeros((len(overall), LANES), np.float32)
    padded[:, :columns] = overall
    by_regulon, sums = (np.empty((cells, width), np.float32) for width in (len(mix), LANES))
    multiply(parts(values), block.start, parts(regulons.astype("f")), padded, by_regulon, sums)
    return np.hstack([by_regulon, sums[:, :columns]]) @ mix.T.astype("f") - offset.astype("f")
