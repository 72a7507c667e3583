"""Ridge regressions that predict each example as if it had been left out, in closed form."""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from grncore.model.arrays import Array

PROFILE_RIDGE = 1.5  # times the mean eigenvalue of the examples' Gram matrix


class ProfileRidge(NamedTuple):
    """A linear regression from genes' profiles to any column of labels, less its mean.

    Only the examples are fitted. The other genes have labels of 0, and a `leverage` of 0.
    """

    examples: int
    centre: Array
    inverse: Array
    leverage: Array

    @classmethod
    def fit(cls, profiles: Array, is_example: Array) -> Self:
        """`profiles` are rows of length 1."""
        centred = profiles[is_example]
        (count, dimensions), centre = centred.shape, centred.mean(axis=0)
        centred -= centre
        penalty = PROFILE_RIDGE * max(count / dimensions, 1)
        inverse = np.linalg.inv(centred.T @ centred + penalty * np.eye(dimensions, dtype="f"))
        leverage = np.zeros(len(profiles), np.float32)
        leverage[is_example] = np.vecdot(centred @ inverse, centred)
        return cls(count, centre, inverse, leverage)

    def coefficients(self, profiles: Array, labels: sparse.csr_array) -> tuple[Array, Array]:
        """The slopes, as dimensions × columns, and each column's mean."""
        totals = labels.sum(axis=0)
        centred_sums = labels.T @ profiles - np.outer(totals, self.centre)
        return self.inverse @ centred_sums.T, totals / self.examples

    def predict(
        self, coefficients: tuple[Array, Array], profiles: Array, genes: Array, labels: Array
    ) -> Array:
        """For these rows of `profiles`, whose own `labels` are taken back out of the prediction."""
        (slopes, means), leverage = coefficients, self.leverage[genes, None]
        own_part = leverage * (labels - means)
        return ((profiles[genes] - self.centre) @ slopes - own_part) / (1 - leverage)


class ColumnRidge(NamedTuple):
    """A regression of each column of a matrix on the others (Steck 2019, arXiv:1905.03375).

    With P = (AᵀA + λI)⁻¹, entry i of a row a is predicted as aᵢ − (Pa)ᵢ / Pᵢᵢ. The penalty damps
    all but the leading singular vectors of A, so a large one gives a fit of low rank.
    """

    inverse: Array

    @classmethod
    def fit(cls, gram: Array, penalty: float) -> Self:
        inverse = np.linalg.inv(gram + penalty * np.eye(len(gram)))
        return cls(np.ascontiguousarray(inverse, np.float32))

    def predict(self, rows: sparse.csr_array) -> Array:
        """For rows of the matrix itself. Sherman and Morrison's formula takes each out of P."""
        through, values = rows @ self.inverse, rows.toarray()
        leverage = np.vecdot(through, values)[:, None]
        values -= through / (self.inverse.diagonal() * (1 - leverage) + through * through)
        return values.round(4)  # clears the trace of an entry's own value
