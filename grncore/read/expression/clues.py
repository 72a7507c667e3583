"""What the other files show of where an expression file's genes and samples are."""

from collections.abc import Callable, Set
from dataclasses import dataclass, field

import pandas as pd

from grncore.read.expression.gene_names import plain_names
from grncore.read.lists import best_column
from grncore.read.names import gene_key, sample_key
from grncore.read.questions import OtherFiles, question


@dataclass(frozen=True)
class Clues(OtherFiles):
    """The keys of the names in the other files.

    `organism_of` gives the organism whose genes some names are, or None.
    """

    genes: set[str] = field(default_factory=set)
    samples: Set[str] = frozenset()
    organism_of: Callable[[list[str]], object] = field(default=lambda _: None)
    several_files: bool = False

    @question
    def add_genes(self, names: list[str]) -> None:
        """It is recorded like a question, since later answers depend on it."""
        self.genes.update(map(gene_key, names))

    @question
    def plain_names(self, names: list[str]) -> list[str]:
        return plain_names(names, self.genes)

    @question
    def best_column(self, columns: list[list[str]]) -> int:
        return best_column(columns, self.genes) if self.genes else 0

    @question
    def are_mostly_genes(self, names: pd.Index) -> bool:
        return 2 * int(names.isin(self.genes).sum()) > min(len(names), len(self.genes)) > 0

    @question
    def are_mostly_samples(self, names: list[str]) -> bool:
        return 2 * sum(sample_key(name) in self.samples for name in names) > len(names)
