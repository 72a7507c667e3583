"""What the steps of loading one study share: its files, its notices, its aliases."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from grncore.model import Contrasts, Dataset, Notice
from grncore.prepare.inputs import ROLES, Inputs
from grncore.prepare.organism import OrganismMatcher
from grncore.prepare.places import Places
from grncore.prepare.reuse import Readings
from grncore.read.aliases import read_aliases
from grncore.read.lists import read_list
from grncore.read.log import Log
from grncore.read.matching import Matcher
from grncore.read.names import gene_key
from grncore.read.source import File
from grncore.runtime import Run

T = TypeVar("T")


class Loading:
    """`notices` are kept by role. `listed` has the regulator list, if there is one."""

    def __init__(self, inputs: Inputs, run: Run | None = None, *, reuse: bool = False) -> None:
        self.inputs, self.options, self.run = inputs, inputs.options, run or Run()
        self.notices: dict[str, list[Notice]] = {role: [] for role in ROLES}
        self.readings = Readings(self.run.cache if reuse else None, self.notices)
        self.places = Places(inputs, self.readings)
        with self.places.explaining():
            self.alias_tables = [
                self.read("aliases", file, read_aliases) for file in inputs.aliases
            ]
            self.listed = [self.read("regulators", file, read_list) for file in inputs.regulators]
        self.aliases = [pair for pairs in self.alias_tables for pair in pairs]
        self.listed_names = {name for one in self.listed for names in one.columns for name in names}

    def read(self, role: str, file: File, reader: Callable[[File, Log], T]) -> T:
        """For a module's function that needs nothing but the file."""
        return self.readings.get((role, reader), [file], lambda: reader(file, self.log(role, file)))

    def log(self, role: str, file: File) -> Log:
        return Log(file.name, self.notices[role])

    @property
    def data_log(self) -> Log:
        """For the expression files together."""
        first, *others = self.inputs.expression or self.inputs.genes
        name = f"{first.name} and {len(others)} more" if others else first.name
        kept = frozenset((*self.options.keep_samples, *self.options.keep_genes))
        return Log(name, self.notices["expression"], first.name, kept)

    def matcher(
        self,
        genes: Iterable[str],
        dataset: Dataset | Contrasts | None = None,
        *,
        are_genes: bool = True,
    ) -> Matcher:
        """Matches other files' names to these genes. A `dataset` gives their organism."""
        if self.options.exact_names:
            return Matcher(genes, self.aliases, str)
        return OrganismMatcher(
            genes, self.aliases, self.options.organism, dataset, are_genes=are_genes
        )

    def keys(self, names: Iterable[str]) -> set[str]:
        """The keys of these names and of their aliases."""
        keys = set(map(gene_key, names))
        pairs = [set(map(gene_key, pair)) for pair in self.aliases]
        return keys.union(*(pair for pair in pairs if pair & keys))
