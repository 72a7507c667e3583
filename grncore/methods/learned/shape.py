"""What the prior's own shape says about each pair. None of it reads the expression.

A pair's features read neither its own label, nor that of its reverse, nor those of the regulator's
twins. So a prior edge looks as it would if it were hidden.
"""

import numpy as np
from scipy import sparse

from grncore.methods.learned.examples import Examples
from grncore.methods.learned.features import Features, apart_from_each
from grncore.model.arrays import Array
from grncore.numerics.left_out_ridge import ColumnRidge

PENALTIES = (5.0, 50.0)  # the first fits detail, and the second only a few broad patterns
MOST_RIDGE_REGULATORS = 2000  # the cost is cubic, so it is kept to the largest regulons


class Shape:
    """Degrees, and regulators that share targets. Twins count as one regulator."""

    def __init__(self, examples: Examples) -> None:
        self.examples, labels = examples, examples.group_labels
        self.sizes, self.own_sizes = labels.sum(axis=0), examples.labels.sum(axis=0)
        shared = (labels.T @ labels).tocsr()
        self.largest = np.sort(np.argsort(-self.sizes, kind="stable")[:MOST_RIDGE_REGULATORS])
        among_largest = shared[self.largest][:, self.largest].toarray()
        self.ridges = [ColumnRidge.fit(among_largest, penalty) for penalty in PENALTIES]
        self.shared_targets = shared - sparse.diags_array(shared.diagonal())

    def block(self, genes: Array) -> Features:
        """Features of genes × regulators."""
        examples = self.examples
        labels, fold, sizes = (
            examples.group_labels[genes],
            examples.fold[genes],
            examples.regulon_size,
        )
        known, size = labels.toarray(), (sizes @ examples.members)[fold]
        others = apart_from_each(known)
        detailed, broad = (self._by_ridge(ridge, labels) for ridge in self.ridges)
        overlap = self._overlap(labels, known) / np.sqrt((size + 2) * (others + 1))
        size_of_others = apart_from_each(known * np.log1p(self.sizes)) / np.maximum(others, 1)
        of_groups = {
            "other_regulators": np.log1p(others),
            "size_of_others": size_of_others,
            "ridge_in_detail": np.arcsinh(20 * detailed),
            "ridge_broadly": np.arcsinh(50 * broad),
            "overlap_with_others": np.sqrt(overlap),
            **self._as_regulators(genes, size),
        }
        return examples.for_each_twin(of_groups) | {
            "log_regulon_size": np.log(sizes + 0.3)[fold],
            # In steps of about 1.4 times: from a finer size, trees would learn each fold by heart.
            "rough_regulon_size": np.round(2 * np.log2(sizes + 0.5))[fold],
        }

    def _by_ridge(self, ridge: ColumnRidge, labels: sparse.csr_array) -> Array:
        if len(self.largest) == len(self.sizes):
            return ridge.predict(labels)
        predicted = np.zeros(labels.shape, np.float32)
        predicted[:, self.largest] = ridge.predict(labels[:, self.largest])
        return predicted

    def _overlap(self, labels: sparse.csr_array, known: Array) -> Array:
        """The other targets that each regulator shares with the gene's other regulators."""
        scale = (self.sizes + 2) ** -0.5
        total = ((labels * scale) @ self.shared_targets).toarray()
        own_part = known * apart_from_each(known * known * scale, digits=7)
        return np.maximum(total - own_part, 0).round(3)

    def _as_regulators(self, genes: Array, size: Array) -> Features:
        """For genes that regulate too: their targets, and how many the regulator shares."""
        targets, same_targets = np.zeros((2, *size.shape), np.float32)
        examples = self.examples
        columns = examples.column_of_gene[genes]
        rows = np.flatnonzero(columns >= 0)
        columns = columns[rows]
        reverse = (examples.regulating[columns] @ examples.members.sign()).toarray()
        but_reverse = (self.own_sizes[columns, None] - reverse).round(3).clip(0)
        shared = self.shared_targets[examples.group[columns]].toarray()
        targets[rows] = np.log1p(but_reverse)
        same_targets[rows] = np.sqrt(shared / np.sqrt((but_reverse + 2) * (size[rows] + 2)))
        return {"targets_of_gene": targets, "same_targets": same_targets}
