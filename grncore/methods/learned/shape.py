"""What the prior's own shape says about each pair. None of it reads the expression.

A pair's own label never enters its features, so a prior edge looks as it would if it were hidden.
"""

import numpy as np

from grncore.methods.learned.examples import Examples
from grncore.model.arrays import Array
from grncore.numerics.left_out_ridge import ColumnRidge
from grncore.numerics.sparse_product import sparse_product

PENALTIES = (5.0, 50.0)  # the first fits detail, and the second only a few broad patterns
MOST_RIDGE_REGULATORS = 2000  # the cost is cubic, so it is kept to the largest regulons


class Shape:
    """Degrees, regulators that share targets, and edges among the regulators themselves."""

    def __init__(self, examples: Examples, regulator_rows: Array) -> None:
        self.examples, labels = examples, examples.labels
        self.sizes = labels.sum(axis=0)
        self.shared_targets = (labels.T @ labels).toarray(order="C")
        self.largest = np.sort(np.argsort(-self.sizes, kind="stable")[:MOST_RIDGE_REGULATORS])
        among_largest = self.shared_targets[np.ix_(self.largest, self.largest)]
        self.ridges = [ColumnRidge.fit(among_largest, penalty) for penalty in PENALTIES]
        np.fill_diagonal(self.shared_targets, 0)

        rows = regulator_rows[examples.regulators]
        self.column_of_gene = np.full(len(examples.place), -1)
        self.column_of_gene[rows[rows >= 0]] = np.flatnonzero(rows >= 0)
        # Row r holds the regulators of regulator r. In `regulating`, it holds r's targets.
        self.regulated_by = examples.known(rows) * (rows >= 0)[:, None]
        self.regulating = np.ascontiguousarray(self.regulated_by.T)
        self.in_degrees = self.regulated_by.sum(axis=1)

    def block(self, genes: Array, known: Array) -> tuple[dict[str, Array], Array]:
        """Features as arrays of genes × regulators, and how much each pair looks like an edge.

        "connected" says whether the prior knows anything of the gene, apart from the pair itself.
        """
        degree = self.examples.degree[self.examples.fold[genes]]
        others = _apart_from_each(known)
        detailed, broad = np.zeros((2, *known.shape), np.float32)
        for result, ridge in zip((detailed, broad), self.ridges, strict=True):
            result[:, self.largest] = ridge.predict(known[:, self.largest])
        together = self._shared(known, 1 / (self.sizes + 1))
        each = together / np.maximum(others, 1)
        cosine = self._shared(known, (self.sizes + 2) ** -0.5) / np.sqrt(
            (degree + 2) * (others + 1)
        )

        column = self.column_of_gene[genes]
        regulates = (column >= 0)[:, None]
        reverse = self.regulating[column] * regulates
        same_targets = self.shared_targets[column] * regulates
        features = {
            "log_regulon_size": np.log(degree + 0.3),
            "other_regulators": np.log1p(others),
            "ridge_in_detail": np.arcsinh(20 * detailed),
            "ridge_broadly": np.arcsinh(50 * broad),
            "ridge_unscaled": broad,
            "overlap_of_each": np.log(each + 0.01),
            "overlap_cosine": np.sqrt(cosine),
            "size_of_others": _apart_from_each(known * np.log1p(self.sizes))
            / np.maximum(others, 1),
            "reverse": reverse,
            "same_targets": np.log1p(same_targets),
            "same_regulators": np.log1p(sparse_product(known, self.regulating)),
            "two_step_paths": np.log1p(sparse_product(known, self.regulated_by)),
            "rough_size": self.examples.rough_degree(genes),
            "ridge_per_target": broad / (degree + 2),
            "overlap": together,
            "overlap_per_target": each / (degree + 2),
            "targets_of_gene": np.where(regulates, self.sizes[column, None], -1),
            "regulators_of_regulator": self.in_degrees[None],
            "connected": (others > 0) | regulates,
        }
        return features, 100 * np.abs(broad)

    def _shared(self, known: Array, weights: Array) -> Array:
        """The other targets that each regulator shares with the gene's other regulators."""
        weighted = known * weights
        total = sparse_product(weighted, self.shared_targets)
        own_part = known * _apart_from_each(weighted * known, digits=7)
        return np.maximum(total - own_part, 0).round(3)


def _apart_from_each(values: Array, digits: int = 3) -> Array:
    """Each row's sum without each of its entries. Rounding clears the trace of that entry."""
    return (values.sum(axis=1, keepdims=True) - values).round(digits)
