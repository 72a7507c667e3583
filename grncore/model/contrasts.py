"""The results of a differential expression test, or a list of genes, in place of expression."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from grncore.model.arrays import Array, digest, read_only
from grncore.model.messages import InputError, Notice, counted
from grncore.model.tables import TableField, labelled_rows

LISTED = "being on the list"
_MATRICES = ("statistic", "log_fold_change", "p")
_MOST_OF_ONE_SIGN = 0.95
# Of changes that are normal about zero, the smallest 2% reach 0.04 of the median size.
_SMALLEST_SHARE, _LEAST_GAP = 0.02, 0.12


@dataclass(frozen=True, eq=False, repr=False)
class Contrasts:
    """One statistic for each gene and contrast, as DESeq2, limma, edgeR or Seurat give it.

    A list of genes is a contrast too: its genes have 1, and those of its background 0.

    Parameters
    ----------
    genes : tuple of str
        The names of the rows.
    names : tuple of str
        The names of the contrasts.
    statistic : numpy.ndarray
        Genes × contrasts: a Wald or t statistic, or else a z-score from the p-value, or else the
        log fold change. It is positive where a gene went up, and NaN where it was not tested.
    log_fold_change : numpy.ndarray, optional
        Genes × contrasts, NaN where the table has none.
    notices : tuple of Notice, optional
        What was decided or dropped while the table was read.
    p : numpy.ndarray, optional
        Genes × contrasts: the table's p-values, NaN where it has none.
    measures : tuple of str, optional
        For each contrast, what its statistic is, in words.
    undirected : tuple of str, optional
        The contrasts that say how much a gene changed, but not which way.
    gene_table : pandas.DataFrame, optional
        A row for each gene, with the symbol that the file gives it.
    organism : str, optional
        As for `Dataset`.
    regulator_list : tuple of str, optional
        The regulators to report. By default, all of the prior's.

    Examples
    --------
    >>> import pandas as pd
    >>> results = pd.DataFrame({"logFC": [2.0, -1.0], "t": [7.5, -3.0]}, ["MYC", "JUN"])
    >>> grncore.load(results).contrasts
    <Contrasts: 2 genes × 1 contrast>
    """

    genes: tuple[str, ...]
    names: tuple[str, ...]
    statistic: Array
    log_fold_change: Array = None  # type: ignore[assignment]  # it reads back as NaN
    notices: tuple[Notice, ...] = ()
    p: Array = None  # type: ignore[assignment]
    measures: tuple[str, ...] = ()
    undirected: tuple[str, ...] = ()
    gene_table: TableField = TableField()  # noqa: RUF009
    organism: str | None = None
    regulator_list: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        shape = len(self.genes), len(self.names)
        for name in _MATRICES:
            given = getattr(self, name)
            values = read_only(np.full(shape, np.nan) if given is None else given, np.float64)
            if values.shape != shape:
                raise InputError(f"{name} must have a row a gene and a column a contrast.")
            object.__setattr__(self, name, values)
        object.__setattr__(self, "measures", self.measures or ("the statistic",) * shape[1])
        object.__setattr__(self, "gene_table", labelled_rows(self.gene_table, self.genes, "gene"))

    def __repr__(self) -> str:
        sizes = counted(len(self.genes), "gene"), counted(len(self.names), "contrast")
        return f"<Contrasts: {' × '.join(sizes)}>"

    @classmethod
    def join(cls, parts: Sequence["Contrasts"]) -> "Contrasts":
        """Several tables side by side, with NaN where one lacks a gene. Like names get numbers."""
        if len(parts) == 1:
            return parts[0]
        genes = sorted({gene for part in parts for gene in part.genes})
        statistic, change, p = (
            np.hstack([part._frame(name).reindex(genes) for part in parts]) for name in _MATRICES
        )
        names: list[str] = []
        undirected = []
        for part in parts:
            for own, directed in zip(part.names, part.directed, strict=True):
                name, number = own, 1
                while name in names:
                    number += 1
                    name = f"{own} ({number})"
                names.append(name)
                if not directed:
                    undirected.append(name)
        described = pd.concat([part.gene_table for part in parts]).groupby("gene").first()
        return cls(
            tuple(genes),
            tuple(names),
            statistic,
            change,
            p=p,
            measures=tuple(measure for part in parts for measure in part.measures),
            undirected=tuple(undirected),
            gene_table=described.reindex(genes),
        )

    @property
    def is_list(self) -> bool:
        """Whether these are listed genes, and not the results of a test."""
        return set(self.measures) == {LISTED}

    @property
    def directed(self) -> tuple[bool, ...]:
        """For each contrast, whether it says which way its genes went."""
        return tuple(name not in self.undirected for name in self.names)

    @cached_property
    def complete(self) -> tuple[bool, ...]:
        """For each contrast, whether the unchanged genes are there too, as its background.

        A table of significant or marker genes lacks them: no change in it is near zero, or nearly
        all go one way.
        """
        columns = zip(self.statistic.T, self.log_fold_change.T, self.directed, strict=True)
        return tuple(
            _has_unchanged(statistic, directed) and _has_unchanged(change, directed)
            for statistic, change, directed in columns
        )

    def to_frame(self) -> pd.DataFrame:
        """The signed statistics.

        Returns
        -------
        pandas.DataFrame
            A row for each gene and a column for each contrast.

        Examples
        --------
        >>> import pandas as pd
        >>> results = pd.DataFrame({"logFC": [2.0, -1.0], "t": [7.5, -3.0]}, ["MYC", "JUN"])
        >>> grncore.load(results).contrasts.to_frame().loc["MYC"].tolist()
        [7.5]
        """
        return self._frame("statistic")

    def _frame(self, matrix: str) -> pd.DataFrame:
        genes, names = pd.Index(self.genes, name="gene"), pd.Index(self.names, name="contrast")
        return pd.DataFrame(getattr(self, matrix), genes, names, copy=True)

    @property
    def fingerprint(self) -> str:
        """Equal for contrasts that give equal results; keys the cache."""
        matrices = (getattr(self, name) for name in _MATRICES)
        labels = self.genes, self.names, self.undirected, self.measures, self.regulator_list or ()
        return digest(*labels, *matrices)


def _has_unchanged(values: Array, directed: bool) -> bool:
    values = values[~np.isnan(values)]
    if not len(values):
        return True
    if directed and max(np.mean(values > 0), np.mean(values < 0)) > _MOST_OF_ONE_SIGN:
        return False
    smallest, median = np.quantile(np.abs(values), [_SMALLEST_SHARE, 0.5], method="lower")
    return bool(smallest <= _LEAST_GAP * median)
