"""What one expression file holds, before anything is joined or scaled."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any, Literal

import pandas as pd

from grncore.model.arrays import Array
from grncore.read.source import File
from grncore.read.table import Table

Unit = Literal["counts", "linear", "log"]


@dataclass(frozen=True, eq=False)
class Measurements:
    """Genes × samples as float32, dense with NaN for missing values, or as a `csc_array`.

    `samples` is None when the file names none. `design` holds the columns or rows of a matrix
    that describe its samples, such as Time. `sample_table` holds what a format keeps apart from
    its matrix, as AnnData does in obs. `unit` is known only where the format states it.
    `one_sample` marks a file of the kind that a quantifier writes for each sample.
    `gene_title` is what the file calls the column that `genes` are from.
    """

    file: File
    genes: list[str]
    samples: list[str] | None
    values: Any = field(repr=False)
    design: Table | None = None
    sample_table: pd.DataFrame | None = None
    gene_table: pd.DataFrame | None = None
    embeddings: Mapping[str, Array] = field(default_factory=dict)
    unit: Unit | None = None
    single_cell: bool = False
    one_sample: bool = False
    gene_title: str = "id"

    def without_genes(self, marked: Array) -> "Measurements":
        if not marked.any():
            return self
        genes = list(compress(self.genes, ~marked))
        table = None if self.gene_table is None else self.gene_table[~marked]
        return replace(self, genes=genes, values=self.values[~marked], gene_table=table)
