"""Does an activity move beyond the replicates? One linear model over the design says so.

A unit's samples or cells in one group are first averaged into one replicate.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from grncore.analysis.activities.comparisons import Comparison, Terms
from grncore.analysis.groups.grouping import covariate_basis
from grncore.model.arrays import Array
from grncore.numerics.linear_model import LinearModel, averaging, shared_correlation
from grncore.numerics.moderated_t import moderate

FEW_REPLICATES = 1000  # past this, no few outliers can make a group's mean
_BLOCK_SCORES = 2_000_000
_CORRELATED_ROWS = 200  # so many regulators are enough to estimate the units' correlation


class Estimate(NamedTuple):
    """A comparison as it was fitted. `weights` are samples × independent terms.

    Any row of values × `weights` × `readout` gives its changes. `variances` has one for each
    regulator, and is NaN if there are too few replicates. `confounded` names the covariates that
    had to be left out, as the comparison cannot be told from them.
    """

    comparison: Comparison
    weights: Array
    readout: Array
    variances: Array
    freedom: float
    replicates: int
    confounded: tuple[str, ...]


class _Replicates:
    """The samples' values, averaged by unit and step.

    A covariate that varies mostly inside replicates, as the type of a donor's cells does, is
    fitted there and taken off. The others are averaged too, and become columns of the model.
    """

    def __init__(self, terms: Terms, units: Array, covariates: pd.DataFrame) -> None:
        codes = pd.factorize(units.astype(np.int64) * (terms.steps.max() + 1) + terms.steps)[0]
        self._mean = averaging(codes)
        self.units = pd.factorize(units[np.unique(codes, return_index=True)[1]])[0]
        self.basis = self._mean @ terms.basis
        self.covariates: dict[str, Array] = {}
        inner = [np.zeros((len(codes), 0))]
        for name, values in covariates.items():
            basis = covariate_basis(values)
            inside = basis - (self._mean @ basis)[codes]
            shares, directions = np.linalg.eigh(inside.T @ inside)
            inner.append(basis @ directions[:, shares > 0.5])
            outer = self._mean @ basis @ directions[:, shares <= 0.5]
            self.covariates[str(name)] = outer * np.sqrt(len(codes))
        columns = np.hstack(inner)
        self._inner_means = self._mean @ columns
        self._inner_fit = np.linalg.pinv(columns - self._inner_means[codes], rtol=1e-6)

    def of(self, values: Array) -> Array:
        """From samples × columns to replicates × columns."""
        return self._mean @ values - self._inner_means @ (self._inner_fit @ values)

    def sample_weights(self, weights: Array) -> Array:
        """The weights of samples that give the same sums as these weights of replicates."""
        return self._mean.T @ weights - self._inner_fit.T @ (self._inner_means.T @ weights)

    def matrix(self, covariates: tuple[str, ...]) -> Array:
        return np.hstack([self.basis, *(self.covariates[name] for name in covariates)])


def estimate(
    scores: Array, members: Array, terms: Terms, units: Array, covariates: pd.DataFrame
) -> Iterator[Estimate]:
    """`scores` are regulators × all samples, and the rest is of the samples at `members`.

    A comparison with no sample on one of its sides is passed over.
    """
    replicates = _Replicates(terms, units, covariates)
    sizes = np.bincount(replicates.units)
    models: dict[tuple[tuple[str, ...], float], LinearModel] = {}
    variances: dict[LinearModel, Array] = {}

    def responses(rows: slice) -> Array:
        return replicates.of(scores[rows].take(members, axis=1).T.astype(float))

    def model_of(names: tuple[str, ...], correlation: float = 0) -> LinearModel:
        if (names, correlation) not in models:
            matrix = replicates.matrix(names)
            models[names, correlation] = LinearModel(matrix, replicates.units, correlation)
        return models[names, correlation]

    def with_units(names: tuple[str, ...], contrasts: Array) -> LinearModel:
        """Whole pairs are compared with themselves. Otherwise, samples without a partner count."""
        if sizes.max() == 1:
            return model_of(names)
        if sizes.min() > 1 and model_of(names, 1).can_estimate(contrasts):
            return model_of(names, 1)
        some = responses(slice(None, None, 1 + len(scores) // _CORRELATED_ROWS))
        return model_of(names, shared_correlation(replicates.matrix(names), replicates.units, some))

    def moderated(model: LinearModel, weights: Array, least: int) -> tuple[Array, float]:
        """With two guards, as real activities come in bursts and vary together.

        A side of two replicates cannot show how alike the variances are, so the regulators lend
        each other little. And an outlier in a small group must not hide in a large one's variance.
        """
        if model not in variances:
            step = max(1, _BLOCK_SCORES // len(members))
            blocks = (responses(slice(at, at + step)) for at in range(0, len(scores), step))
            variances[model] = np.concatenate([model.variances(block) for block in blocks])
        variance, freedom = moderate(variances[model], model.freedom, (least - 1) * model.freedom)
        if len(weights) <= FEW_REPLICATES:
            variance = variance * np.maximum(model.unevenness(responses(slice(None)), weights), 1)
        return variance, freedom

    for comparison in terms.comparisons:
        counts = (replicates.basis @ comparison.sides.T).sum(axis=0).round()
        if counts.min() < 1 or not model_of(()).can_estimate(comparison.contrasts):
            continue
        kept: tuple[str, ...] = ()
        for name in replicates.covariates:
            if model_of((*kept, name)).can_estimate(comparison.contrasts):
                kept += (name,)
        model = with_units(kept, comparison.contrasts)
        weights, mix = model.terms(comparison.contrasts)
        variance, freedom = np.full(len(scores), np.nan), 1.0
        if counts.min() > 1 and model.freedom > 0:
            variance, freedom = moderated(model, weights, int(counts.min()))
        yield Estimate(
            comparison,
            replicates.sample_weights(weights),
            comparison.readout @ mix,
            variance,
            freedom,
            int(counts[0]),
            tuple(name for name in replicates.covariates if name not in kept),
        )
