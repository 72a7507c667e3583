"""Expression data, ready for inference."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from grncore.model.arrays import Array, digest, positions, read_only
from grncore.model.disk_matrix import DiskMatrix
from grncore.model.limits import FEW_CELLS, MIN_SAMPLES, check_expression_size, most_dense_samples
from grncore.model.messages import InputError, Notice, counted, name_some
from grncore.model.samples import Samples
from grncore.model.tables import TableField, labelled_rows

_GENES_THAT_ORDER = 200


class _DenseOnDemand:
    """A dataclass field that keeps a sparse matrix as it is until the field is first read."""

    def __get__(self, dataset: "Dataset | None", owner: type | None = None) -> Array:
        if dataset is None:
            raise AttributeError("The field has no default.")
        return dataset._dense

    def __set__(self, dataset: object, values: Any) -> None:
        vars(dataset)["_values"] = values


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Expression data that are ready for inference. `grncore.load` makes them from files.

    Genes and regulators are put in order of name, so that no result depends on the order of a
    file. Samples keep their order.

    Parameters
    ----------
    genes : tuple of str
        The names of the rows.
    expression : numpy.ndarray or scipy sparse array
        Genes × samples, all finite. It reads back as a float32 array that cannot be changed. A
        sparse matrix takes that memory only then, and refuses if it is too large; `values` gives
        it as it is kept.
    samples : Samples
        The columns: their names, time series, perturbations and table.
    regulator_list : tuple of str, optional
        The genes that may regulate. Without it, every gene may.
    notices : tuple of Notice, optional
        What was decided or dropped while the files were read.
    gene_table : pandas.DataFrame, optional
        A row for each gene, with whatever the files say about it.
    unmeasured_regulators : tuple of str, optional
        Candidate regulators that are not among the genes, but whose known targets are.
    organism : str, optional
        "human", "mouse", "yeast", "ecoli" or "bsubtilis", if the genes are that organism's.
    default_regulators : bool, default False
        Whether `regulator_list` is the organism's regulators with the prior's, and not the user's.
    mostly_zeros : bool, optional
        Whether over half of the values were 0 as they were read, as those of single cells are.
        By default they are counted.
    batch : str, optional
        The column of the sample table whose batches networks allow for. The values still hold them.
    removed_batch : str, optional
        The column whose batches were taken out of the values, as in projects of version 3.

    Examples
    --------
    >>> dataset = grncore.load_example("tiny").dataset
    >>> dataset.to_frame().shape == (len(dataset.genes), len(dataset.sample_table))
    True
    """

    genes: tuple[str, ...]
    expression: _DenseOnDemand = _DenseOnDemand()
    samples: Samples  # type: ignore[misc]  # mypy takes the line above for a default
    regulator_list: tuple[str, ...] | None = None
    notices: tuple[Notice, ...] = ()
    gene_table: TableField = TableField()  # noqa: RUF009
    unmeasured_regulators: tuple[str, ...] = ()
    organism: str | None = None
    default_regulators: bool = False
    mostly_zeros: bool | None = None
    batch: str | None = None
    removed_batch: str | None = None

    def __post_init__(self) -> None:
        self._validate()
        genes = tuple(map(str, sorted(self.genes)))
        annotations = labelled_rows(self.gene_table, self.genes, "gene")
        values = self.values
        if sparse.issparse(values):
            values = sparse.csc_array(values, dtype=np.float32)
        if genes != tuple(self.genes):
            order = sorted(range(len(genes)), key=self.genes.__getitem__)
            values, annotations = values[order], annotations.iloc[order]
        if isinstance(values, DiskMatrix):
            unusable = np.zeros(0, int)  # it checks what it reads
        elif sparse.issparse(values):
            finite = np.isfinite(values.data)
            unusable = np.zeros(0, int) if finite.all() else np.unique(values.indices[~finite])
        else:
            values = read_only(values, np.float32)
            unusable = np.flatnonzero(~np.isfinite(values).all(axis=1))
        if len(unusable):
            names = name_some(genes[row] for row in unusable)
            raise InputError(f"Expression is missing or infinite for {names}.")
        object.__setattr__(self, "gene_table", annotations)
        object.__setattr__(self, "genes", genes)
        object.__setattr__(self, "expression", values)
        if self.mostly_zeros is None:
            object.__setattr__(self, "mostly_zeros", is_mostly_zeros(values))
        if self.regulator_list is not None:
            listed = tuple(sorted(map(str, set(self.regulator_list))))
            object.__setattr__(self, "regulator_list", listed)
        unmeasured = tuple(sorted(map(str, set(self.unmeasured_regulators))))
        object.__setattr__(self, "unmeasured_regulators", unmeasured)

    def __repr__(self) -> str:
        listed = self.regulator_list
        regulators = "" if listed is None else f", {counted(len(listed), 'regulator')}"
        return f"<Dataset: {len(self.genes):,} genes × {self.samples.describe()}{regulators}>"

    def _validate(self) -> None:
        shape = (len(self.genes), len(self.samples))
        if self.values.shape != shape:
            raise InputError(f"The matrix is {self.values.shape}, but genes × samples is {shape}.")
        if len(self.samples) < MIN_SAMPLES:
            raise InputError(
                f"Inference needs at least {MIN_SAMPLES} samples; there are {len(self.samples)}."
            )
        if len(self.genes) < 2:
            raise InputError(f"A network needs at least 2 genes; there are {len(self.genes)}.")
        if isinstance(self.values, np.ndarray):
            check_expression_size(*shape)
        if len(genes := set(self.genes)) < len(self.genes):
            repeated = [gene for gene, count in Counter(self.genes).items() if count > 1]
            raise InputError(f"These genes appear more than once: {name_some(repeated)}.")
        if unknown := sorted(set(self.regulator_list or ()) - genes):
            raise InputError(f"These regulators are not measured: {name_some(unknown)}.")
        if present := sorted(set(self.unmeasured_regulators) & genes):
            raise InputError(f"These regulators are measured after all: {name_some(present)}.")

    @cached_property
    def regulators(self) -> tuple[str, ...]:
        """Every candidate regulator, measured or not, in order of name."""
        measured = self.genes if self.regulator_list is None else self.regulator_list
        return tuple(sorted((*measured, *self.unmeasured_regulators)))

    @property
    def measured(self) -> "Dataset":
        """These data without the unmeasured regulators, for work that needs a regulator's RNA."""
        return self._without_unmeasured if self.unmeasured_regulators else self

    @cached_property
    def _without_unmeasured(self) -> "Dataset":
        return changed(self, unmeasured_regulators=())

    @property
    def values(self) -> Any:
        """The matrix as it is kept: a `scipy.sparse.csc_array` if it came sparse.

        A very large one stays in its file. Then ``values[rows][:, cells].read()`` reads a part.
        """
        return vars(self)["_values"]

    @cached_property
    def _dense(self) -> Array:
        values = self.values
        if isinstance(values, np.ndarray):
            return values
        if not self._fits_dense:
            raise InputError(
                f"{len(self.genes):,} genes × {len(self.samples):,} cells are too many to hold as "
                "a dense matrix, which this needs. Take a subset of the cells."
            )
        values = values.read() if isinstance(values, DiskMatrix) else values
        return read_only(values.toarray("C"), np.float32)

    @property
    def _fits_dense(self) -> bool:
        return len(self.samples) <= most_dense_samples(len(self.genes))

    @cached_property
    def many_cells(self) -> bool:
        """Whether networks come from sums over blocks of cells, and not from a dense matrix.

        Time series and perturbations need the dense matrix, and get it as long as it fits.
        """
        plain = bool(self.samples.steady.all()) and not self.samples.perturbations
        many = bool(self.mostly_zeros) and len(self.samples) > FEW_CELLS
        return (many and plain) or not self._fits_dense

    @property
    def sample_table(self) -> pd.DataFrame:
        """A row for each sample, with all that the files say about it."""
        return self.samples.table

    def to_frame(self) -> pd.DataFrame:
        """The values as they are used, after scaling and cleaning.

        Returns
        -------
        pandas.DataFrame
            A copy, with a row for each gene and a column for each sample.

        Examples
        --------
        >>> frame = grncore.load_example("tiny").dataset.to_frame()
        >>> frame.index.name, frame.columns.name
        ('gene', 'sample')
        """
        genes, samples = pd.Index(self.genes, name="gene"), self.sample_table.index
        return pd.DataFrame(self.expression, genes, samples, copy=True)

    def subset(self, samples: Sequence[str] | Array | pd.Series) -> Self:
        """Keep some of the samples.

        Parameters
        ----------
        samples : list of str, or array of bool
            The names of the samples to keep, or True or False for each sample.

        Returns
        -------
        Dataset
            The same genes and values in those samples. Nothing is normalised again.

        Examples
        --------
        >>> dataset = grncore.load_example("small").dataset
        >>> len(dataset.subset(dataset.samples.names[:10]).samples)
        10
        """
        return self._take(self.samples.rows_of(samples))

    def _take(self, rows: Array) -> Self:
        return replace(self, expression=self.values[:, rows], samples=self.samples.take(rows))

    @property
    def in_fixed_order(self) -> "Dataset":
        """These data, with the samples in an order that does not depend on the file's.

        Random draws then pick the same samples. `many_cells` are summed, and stay as they are.
        """
        return self if self.many_cells else self._reordered or self

    @cached_property
    def _reordered(self) -> "Dataset | None":
        order = np.asarray(self.sample_table.index.argsort())
        if not self.many_cells:
            # By their values first, as some formats only number their samples.
            some_genes = self.expression[:: -(-len(self.genes) // _GENES_THAT_ORDER)]
            order = order[np.lexsort(some_genes[:, order])]
        return None if (np.diff(order) == 1).all() else self._take(order)

    @cached_property
    def regulator_rows(self) -> Array:
        """Each regulator's row in `expression`, or -1 if it is not measured."""
        return read_only(positions(self.regulators, self.genes), np.int64)

    @cached_property
    def self_pairs(self) -> tuple[Array, Array]:
        """Where each measured regulator meets itself, as an index into regulators × genes."""
        rows = np.flatnonzero(self.regulator_rows >= 0)
        return rows, self.regulator_rows[rows]

    @cached_property
    def fingerprint(self) -> str:
        """Equal for datasets that give equal results; keys the cache."""
        kept: Any = self.values.fingerprint if isinstance(self.values, DiskMatrix) else self.values
        arrays = (kept.data, kept.indices, kept.indptr) if sparse.issparse(kept) else (kept,)
        return digest(
            self.genes, self.regulators, *arrays, self.samples.fingerprint, self.many_cells
        )


def is_mostly_zeros(values: Any) -> bool:
    if isinstance(values, DiskMatrix):
        return 2 * values.size < values.mix.shape[1] * values.shape[1]
    filled = np.count_nonzero(values.data if sparse.issparse(values) else values)
    return bool(2 * filled < values.shape[0] * values.shape[1])


def some_samples(samples: int, most: int) -> Array:
    """At most so many, in order, drawn at random but always alike."""
    return np.sort(np.random.default_rng(0).permutation(samples)[:most])


def some_cells(dataset: Dataset, most: int) -> Dataset:
    """At most so many, and the same ones in the same order wherever they stand in the file."""
    by_name = np.asarray(dataset.sample_table.index.argsort())
    return dataset._take(by_name[some_samples(len(by_name), most)])


def sampled(dataset: Dataset, most_values: int | None = None) -> Dataset:
    """For dense work, in a fixed order: all samples, or as many of `many_cells` as fit."""
    genes, count = len(dataset.genes), len(dataset.samples)
    most = min(
        most_dense_samples(genes), max(most_values // genes, MIN_SAMPLES) if most_values else count
    )
    if count <= most or not dataset.many_cells:
        return dataset._reordered or dataset
    return some_cells(dataset, most)


def changed(dataset: Dataset, **fields: Any) -> Dataset:
    """As `dataclasses.replace`, which would make a sparse matrix dense."""
    return replace(dataset, **{"expression": dataset.values, **fields})
