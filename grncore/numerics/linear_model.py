"""Least squares for many responses that share one design matrix, and whose rows may be paired."""

import numpy as np
from scipy import sparse

from grncore.model.arrays import Array

MOST_CORRELATION = 0.95
_TOLERANCE = 1e-9


def averaging(codes: Array) -> sparse.csr_array:
    """Labels × rows: multiplying by it gives the mean of each label. Codes count from 0."""
    shares = 1 / np.bincount(codes)[codes]
    return sparse.csr_array((shares, (codes, np.arange(len(codes)))))


class LinearModel:
    """Rows of one unit have the given correlation, and are fitted by generalised least squares.

    At 0 the rows are independent. At 1 each unit has a coefficient of its own, as in a paired
    t test, and a unit with a single row says nothing.
    """

    def __init__(self, matrix: Array, units: Array | None = None, correlation: float = 0) -> None:
        self._units = units if correlation else None
        self.freedom, self._absorbed = len(matrix), np.zeros(len(matrix))
        if self._units is not None:
            sizes = np.bincount(self._units)
            self._means = averaging(self._units)
            self._shares = 1 - np.sqrt((1 - correlation) / (1 + (sizes - 1) * correlation))
            if correlation == 1:
                self.freedom -= len(sizes)
                self._absorbed = 1 / sizes[self._units]
        left, singular, right = np.linalg.svd(self._whiten(matrix), full_matrices=False)
        kept = singular > _TOLERANCE * np.sqrt(len(matrix))
        self._left, self._singular, self._right = left[:, kept], singular[kept], right[kept]
        self.freedom -= int(kept.sum())

    def can_estimate(self, contrasts: Array) -> bool:
        """Whether the data tell these combinations of coefficients from all the others."""
        contrasts = self._padded(contrasts)
        return np.allclose(contrasts @ self._right.T @ self._right, contrasts, atol=1e-6)

    def terms(self, contrasts: Array) -> tuple[Array, Array]:
        """Weights (rows × terms) and a mix (contrasts × terms).

        The weighted responses are independent, each with the residual variance. Mixed, they are
        the estimates of the contrasts.
        """
        weights = self._left / self._singular @ self._right @ self._padded(contrasts).T
        independent, mix = np.linalg.qr(weights)
        signs = np.sign(mix.diagonal())
        return self._whiten(independent * signs), mix.T * signs

    def variances(self, responses: Array) -> Array:
        """The residual variance of each column."""
        whitened = self._whiten(responses)
        residuals = whitened - self._left @ (self._left.T @ whitened)
        return np.einsum("rc,rc->c", residuals, residuals) / max(self.freedom, 1)

    def unevenness(self, responses: Array, weights: Array) -> Array:
        """Each column's residual variance in the rows that these weights rest on, over that in all.

        It is the ratio of the sandwich estimate (HC2) to the usual one, and 1 in a balanced design.
        """
        whitened = self._whiten(responses)
        squares = (whitened - self._left @ (self._left.T @ whitened)) ** 2
        room = 1 - (self._left**2).sum(axis=1) - self._absorbed
        shares = np.where(room > 1e-6, (weights**2).sum(axis=1), 0)
        own = (shares / np.maximum(room, 1e-6)) @ squares / max(shares.sum(), 1e-12)
        return own * self.freedom / np.maximum(squares.sum(axis=0), 1e-30)

    def _whiten(self, rows: Array) -> Array:
        if self._units is None:
            return rows
        return rows - (self._shares[:, None] * (self._means @ rows))[self._units]

    def _padded(self, contrasts: Array) -> Array:
        """The last coefficients, which are the covariates', need not be named."""
        return np.pad(contrasts, [(0, 0), (0, self._right.shape[1] - contrasts.shape[1])])


def shared_correlation(matrix: Array, units: Array, responses: Array) -> float:
    """One correlation for all responses: the share of their variance that lies between units."""
    inside, overall = LinearModel(matrix, units, 1), LinearModel(matrix)
    total = overall.variances(responses).sum()
    if inside.freedom < 1 or not total:
        return 0
    return float(np.clip(1 - inside.variances(responses).sum() / total, 0, MOST_CORRELATION))
