"""The prior as labelled examples: the genes with a known regulator, and what is known of each."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from grncore.methods.learned.features import Features
from grncore.methods.method import Problem
from grncore.model.arrays import Array
from grncore.numerics.links import first_twins

FOLDS = 12


@dataclass(frozen=True)
class Examples:
    """`regulators` are the rows of those with a known target. They are the columns everywhere here.

    `labels` is all genes × regulators, and holds each edge's strength, at most 1. `genes` lists the
    examples in random order. Every gene has a `fold`, drawn without a look at the prior, so that no
    model can tell an example by its fold. `own_gene` is each regulator's, or -1 if not measured.
    """

    regulators: Array
    own_gene: Array
    genes: Array
    fold: Array
    labels: sparse.csr_array

    @classmethod
    def of(cls, problem: Problem, strength: sparse.csc_array) -> Self:
        regulators = np.flatnonzero(strength.count_nonzero(axis=1))
        labels = (strength[regulators].T.tocsr() / strength.max()).astype(np.float32)
        order = np.random.default_rng(problem.seed).permutation(labels.shape[0])
        genes = order[np.diff(labels.indptr)[order] > 0]
        own_gene = problem.dataset.regulator_rows[regulators]
        return cls(regulators, own_gene, genes, np.argsort(order) % FOLDS, labels)

    def known(self, genes: Array) -> Array:
        """The labels of these genes, as genes × regulators."""
        return self.labels[genes].toarray()

    @cached_property
    def is_example(self) -> Array:
        return np.diff(self.labels.indptr) > 0

    @cached_property
    def column_of_gene(self) -> Array:
        """Each gene's place among the regulators, or -1."""
        columns, measured = np.full(len(self.fold), -1), self.own_gene >= 0
        columns[self.own_gene[measured]] = np.flatnonzero(measured)
        return columns

    @cached_property
    def _numbers(self) -> Array:
        """Each regulator's as a gene. Those that are not measured come after all genes."""
        unmeasured = len(self.fold) + np.arange(len(self.regulators))
        return np.where(self.own_gene >= 0, self.own_gene, unmeasured)

    @cached_property
    def ends(self) -> tuple[Array, Array]:
        """Each edge's regulator and target, both numbered as genes."""
        genes, columns = self.labels.tocoo().coords
        return self._numbers[columns], genes

    @cached_property
    def group(self) -> Array:
        """For each regulator, the number of the group that it forms with its twins."""
        return pd.factorize(first_twins(*self.ends)[self._numbers])[0]

    @cached_property
    def members(self) -> sparse.csr_array:
        """Regulators × groups of twins, in columns that add up to 1."""
        shares = 1 / np.bincount(self.group)[self.group].astype(np.float32)
        return sparse.csr_array((shares, (np.arange(len(shares)), self.group)))

    @cached_property
    def group_labels(self) -> sparse.csr_array:
        """Genes × groups of twins. Whatever reads a gene's other regulators reads these."""
        return self.labels @ self.members

    def for_each_twin(self, of_groups: Features) -> Features:
        """From features of genes × groups to those of genes × regulators."""
        if self.members.shape[1] == len(self.group):  # no twins, as is usual
            return of_groups
        return {name: values.take(self.group, axis=1) for name, values in of_groups.items()}

    @cached_property
    def regulating(self) -> sparse.csr_array:
        """Regulators × regulators: row r holds the labels of r's targets among them."""
        measured = sparse.diags_array((self.own_gene >= 0).astype(np.float32))
        return (measured @ self.labels[self.own_gene]).T.tocsr()

    @cached_property
    def edges(self) -> tuple[Array, Array]:
        """Each entry of `labels.data`, as an index into all regulators × all genes."""
        genes, columns = self.labels.tocoo().coords
        return self.regulators[columns], genes

    def outside_each_fold(self, values: Array | float) -> Array:
        """Folds × regulators: the sum of each edge's value × strength, over the other folds.

        Were only the gene left out, a sum a little below its neighbours' would give the label away.
        """
        inside = np.zeros((FOLDS, len(self.regulators)))
        where = self.fold[self.edges[1]], self.labels.indices
        np.add.at(inside, where, values * self.labels.data)
        return ((1 - np.eye(FOLDS)) @ inside).astype(np.float32)

    @cached_property
    def regulon_size(self) -> Array:
        """Folds × regulators: the size of each regulon outside the fold."""
        return self.outside_each_fold(1)
