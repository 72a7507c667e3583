"""Decides a study's organism, and matches names through what is known of its genes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

from grncore.knowledge.annotation import catalogue_rows, file_column
from grncore.knowledge.genes import catalogue
from grncore.knowledge.matching import GeneMatcher, Matches
from grncore.knowledge.organisms import AUTO, Organism, choose_organism, recognise
from grncore.knowledge.public_priors import priors_for
from grncore.model import Contrasts, Dataset, name_some
from grncore.model.dataset import changed
from grncore.model.messages import Decision, counted
from grncore.read.log import Log
from grncore.read.matching import Matcher

_DOUBTFUL_SHARE = 0.25
Data = TypeVar("Data", Dataset, Contrasts)


def with_organism(dataset: Data, choice: str, log: Log, is_saved: bool) -> Data:
    """Saved data keep their organism unless another is named."""
    if is_saved and choice == AUTO:
        return dataset
    organism = choose_organism(choice, dataset.genes)
    if organism is None and choice == AUTO:
        organism = recognise([*filter(None, file_column(dataset, "symbol"))])
    name = organism.name if organism else None
    if name == dataset.organism:
        return dataset
    if isinstance(dataset, Dataset):
        dataset = changed(dataset, organism=name)
    else:
        dataset = replace(dataset, organism=name)
    if organism is not None and choice == AUTO:
        log.note(
            f"The gene names are those of {organism.title} ({organism.species}).",
            decision=Decision("organism", "organism", "none"),
        )
    elif organism is not None:
        known, total = int((catalogue_rows(dataset) >= 0).sum()), len(dataset.genes)
        log.note(
            f"Read as {organism.title}, as asked: {known:,} of the {total:,} names are its genes.",
            warning=known < _DOUBTFUL_SHARE * total,
        )
    return dataset


class OrganismMatcher(Matcher):
    """Also matches by symbols, former symbols, ids and orthologues.

    The organism is the dataset's. Without one it is worked out from `choice` and the known names,
    and only once a name fails to match. Unless the names surely `are_genes`, the organism's
    aliases are not used: in a sample table, LPS is a treatment and not the gene IRF6.
    """

    def __init__(
        self,
        known: Iterable[str],
        aliases: Sequence[tuple[str, str]],
        choice: str,
        dataset: Dataset | Contrasts | None = None,
        *,
        are_genes: bool = True,
    ) -> None:
        super().__init__(known, aliases, lookup=lambda names: self._matches(names).found)
        self._choice, self._dataset, self._are_genes = choice, dataset, are_genes

    @cached_property
    def organism(self) -> Organism | None:
        choice = self._choice if self._dataset is None else self._dataset.organism or "none"
        return choose_organism(choice, list(self.known))

    @cached_property
    def _genes(self) -> GeneMatcher | None:
        if self.organism is None:
            return None
        genes = list(self.known)
        if self._dataset is None:
            return GeneMatcher(self.organism, genes, catalogue(self.organism.name).identify(genes))
        return GeneMatcher(self.organism, genes, catalogue_rows(self._dataset))

    def _matches(self, names: list[str]) -> Matches:
        if all(name in self.known for name in names) or self._genes is None:
            return Matches({}, [])
        return self._genes.match(names, use_aliases=self._are_genes)

    def spell(self, names: Iterable[str]) -> dict[str, str]:
        """An orthologue that is not measured goes by its symbol in the data's organism."""
        spelled = super().spell(names)
        symbols = self._matches(list(spelled)).orthologues
        return {
            name: known if known in self.known else symbols.get(name, known)
            for name, known in spelled.items()
        }

    def _refuse_unrelated(self, spelled: Mapping[str, str], log: Log) -> None:
        """Unrelated organisms share a few symbols, which would give a small set of false edges."""
        found = sum(name in self.known for name in spelled.values())
        if self._aliases or 2 * found > len(spelled) or (ours := self.organism) is None:
            return
        theirs = recognise(list(spelled))
        if theirs is not None and theirs.name not in (ours.name, ours.relative):
            offered = ", ".join(prior.name for prior in priors_for(ours.name))
            raise log.error(
                f"Its genes are those of {theirs.title}, and the data's those of {ours.title}."
                + f" The public priors for {ours.title} are: {offered}." * bool(offered)
            )

    def note(self, spelled: Mapping[str, str], log: Log) -> None:
        self._refuse_unrelated(spelled, log)
        matches = self._matches(list(spelled))
        if matches.through is None or self.organism is None:
            super().note(spelled, log)
        else:
            pairs = [f"{name} as {known}" for name, known in spelled.items() if known in self.known]
            log.note(
                f"Its genes are {matches.through.title} and the data are {self.organism.title}, so "
                f"{counted(len(pairs), 'name')} were matched through orthologues: "
                f"{name_some(pairs, 3)}."
            )
        if unsure := [name for name in matches.ambiguous if spelled[name] not in self.known]:
            log.note(
                f"Did not guess at {counted(len(unsure), 'name')} that could each be several "
                f"genes: {name_some(unsure)}. An alias table can say which is meant."
            )
