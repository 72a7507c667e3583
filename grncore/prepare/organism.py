"""Decides a study's organism, and matches names through what is known of its genes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from grncore.knowledge.annotation import ANNOTATED_ID, catalogue_rows, file_column, own_catalogue
from grncore.knowledge.genes import Catalogue, catalogue
from grncore.knowledge.matching import GeneMatcher, Matches
from grncore.knowledge.organisms import AUTO, Organism, choose_organism, recognise, resembled
from grncore.knowledge.public_priors import priors_for
from grncore.model import Contrasts, Dataset, name_some
from grncore.model.dataset import changed
from grncore.model.messages import Decision, counted
from grncore.read.log import Log
from grncore.read.matching import Matcher

_DOUBTFUL_SHARE = 0.25
Data = TypeVar("Data", Dataset, Contrasts)


def with_annotation(dataset: Data, annotation: pd.DataFrame, log: Log) -> Data:
    """Gives the genes the ids, symbols and descriptions that a genome's annotation has for them."""
    ids = [[gene] for gene in annotation["gene"]]
    known = Catalogue.of(annotation.assign(ids=ids, aliases=annotation["aliases"].str.split(",")))
    rows = known.identify(dataset.genes)
    if (found := int((rows >= 0).sum())) == 0:
        theirs, ours = name_some(annotation["gene"], 3), name_some(dataset.genes, 3)
        raise log.error(f"It has none of the data's genes. It has {theirs}, and the data {ours}.")
    log.note(
        f"It names {found:,} of the data's {len(rows):,} genes.",
        warning=found < _DOUBTFUL_SHARE * len(rows),
    )
    table, annotated = dataset.gene_table, known.genes.reindex(rows)
    for column, source in {
        ANNOTATED_ID: "gene",
        "symbol": "symbol",
        "description": "description",
    }.items():
        given = file_column(dataset, column)
        table[column] = given.where(given != "", annotated[source].fillna("").to_numpy())
    return _changed(dataset, gene_table=table)


def _changed(dataset: Data, **fields: Any) -> Data:
    change: Any = changed if isinstance(dataset, Dataset) else replace
    return change(dataset, **fields)


def with_organism(dataset: Data, choice: str, log: Log, is_saved: bool) -> Data:
    """Saved data keep their organism unless another is named."""
    if is_saved and choice == AUTO:
        return dataset
    organism = choose_organism(choice, dataset.genes)
    if organism is None and choice == AUTO:
        organism = recognise([*filter(None, file_column(dataset, "symbol"))])
    if organism is None and choice == AUTO and (like := resembled(dataset.genes)):
        log.note(
            "The gene names do not show which species this is, as near relatives share them. If "
            f"it is {like.title}, or to borrow its regulators and GO terms, name that organism.",
            decision=Decision("organism", "organism", like.name),
        )
    name = organism.name if organism else None
    if name == dataset.organism:
        return dataset
    dataset = _changed(dataset, organism=name)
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
    and only once a name fails to match. Where it cannot be told, names match by the user's own
    symbols or else as those of the organism that they resemble. Unless the names surely
    `are_genes`, aliases are not used: in a sample table, LPS is a treatment and not the gene IRF6.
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
        genes, organism, dataset = list(self.known), self.organism, self._dataset
        if dataset is not None and organism is not None:
            return GeneMatcher(catalogue(organism.name), genes, catalogue_rows(dataset))
        if dataset is not None and (own := own_catalogue(dataset)):
            return GeneMatcher(own, genes, np.arange(len(genes)))
        if organism is None and self._choice == AUTO:
            organism = resembled(genes)
        if organism is None:
            return None
        known = catalogue(organism.name)
        return GeneMatcher(known, genes, known.identify(genes))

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
        theirs = resembled(list(spelled))
        if theirs is None or theirs == ours or (theirs.relative and ours.relative):
            return
        cause = f"Its genes are those of {theirs.title}, and the data's those of {ours.title}."
        if offered := ", ".join(prior.name for prior in priors_for(ours.name)):
            cause += f" The public priors for {ours.title} are: {offered}."
        raise log.error(cause)

    def note(self, spelled: Mapping[str, str], log: Log) -> None:
        self._refuse_unrelated(spelled, log)
        matches = self._matches(list(spelled))
        if matches.through is None:
            super().note(spelled, log)
        else:
            pairs = [f"{name} as {known}" for name, known in spelled.items() if known in self.known]
            ours = self.organism.title if self.organism else "not"
            log.note(
                f"Its genes are {matches.through.title} and the data are {ours}, so "
                f"{counted(len(pairs), 'name')} were matched through orthologues: "
                f"{name_some(pairs, 3)}."
            )
        if unsure := [name for name in matches.ambiguous if spelled[name] not in self.known]:
            log.note(
                f"Did not guess at {counted(len(unsure), 'name')} that could each be several "
                f"genes: {name_some(unsure)}. An alias table can say which is meant."
            )
