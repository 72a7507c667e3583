"""Reads a study's files of edges, in the light of its other files."""

from dataclasses import replace
from functools import partial

import pandas as pd

from grncore.knowledge.genes import catalogue
from grncore.knowledge.public_priors import named_prior, shipped_prior
from grncore.model import Dataset, Network, Prior, name_some
from grncore.prepare.built_priors import built_prior, is_built, matched
from grncore.prepare.coverage import match_edges, note_unmatched, note_unusable
from grncore.prepare.loading import Loading
from grncore.prepare.named_priors import PublicFiles, prior_label
from grncore.prepare.organism import OrganismMatcher
from grncore.prepare.saved import saved_edges
from grncore.read.edges import KnownGenes, edge_names, edge_table, mentioned_names, read_edges
from grncore.read.log import Log
from grncore.read.matching import Matcher
from grncore.read.names import number_repeats
from grncore.read.priors import as_non_edges, to_network, to_prior
from grncore.read.source import File
from grncore.read.table import Table

EDGE_ROLES = ("prior", "non_edges", "gold", "network")
_MOST_MISSPELT = 20  # more are names of another kind, such as microRNAs'


class EdgeFiles:
    """The files are split first, as their names show where the expression files' genes are.

    Their columns are chosen afterwards, by those genes.
    """

    def __init__(self, loading: Loading) -> None:
        self._loading = loading
        self._regulator_keys = loading.keys(loading.listed_names)
        self._public = PublicFiles(loading.readings)
        self.mentioned: set[str] = set()  # the names in these files that may be genes
        self.all_measured = True  # or else the data name only some genes, as a list does
        self._opened = {
            role: [self._open(role, file) for file in getattr(loading.inputs, role)]
            for role in EDGE_ROLES
        }
        self._matched: list[tuple[pd.DataFrame, pd.DataFrame, Log]] = []

    def _open(self, role: str, file: File) -> Table | Prior | Network:
        log = self._loading.log(role, file)
        fetched = self._public.fetch(file, log)

        def read() -> tuple[Table | Prior | Network, set[str]]:
            opened = saved_edges(role, file, log) or edge_table(fetched, log)
            if not isinstance(opened, Table):
                return opened, set()
            built = built_prior(opened) if role in ("prior", "gold") else None
            return built or opened, mentioned_names(opened)

        opened, names = self._loading.readings.get((role, "table"), [file], read)
        self.mentioned |= names
        return replace(opened, log=log) if isinstance(opened, Table) else opened

    def _edges(self, role: str, file: File, table: Table, names: Matcher | None) -> pd.DataFrame:
        edges = self._loading.readings.get_given(
            (role, "edges"),
            [file],
            partial(KnownGenes, names, self._regulator_keys),
            lambda known: read_edges(table, known, "prior" if role == "gold" else role),
        )
        return edges.copy(deep=False)

    def network(self, measured: Matcher | None) -> Network | None:
        for file, opened in zip(self._loading.inputs.network, self._opened["network"], strict=True):
            if not isinstance(opened, Table):
                assert isinstance(opened, Network)
                return opened
            edges = self._edges("network", file, opened, measured)
            if measured is not None:
                edges = match_edges(edges, measured, opened.log)
                note_unmatched(edges, measured, opened.log)
            return to_network(edges, opened.log)
        return None

    def sources(self, role: str, names: Matcher, has_data: bool) -> list[Prior]:
        """Each of a role's files as a prior. `names` are the data's, or else the network's."""
        files = getattr(self._loading.inputs, role)
        labels = number_repeats(map(prior_label, files))
        priors = []
        for file, opened, label in zip(files, self._opened[role], labels, strict=True):
            if not isinstance(opened, Table):
                assert isinstance(opened, Prior)
                if is_built(opened):
                    own = file.label if isinstance(file.source, Prior) else label
                    opened = matched(opened, own, file.weight, names, self._loading.log(role, file))
                priors.append(self._public.credited(opened, file))
                continue
            log = opened.log
            edges = self._edges(role, file, opened, names)
            written = as_non_edges(edges, log) if role == "non_edges" else edges
            written = written.reset_index(drop=True)  # a row's number finds its names again
            edges = match_edges(written, names, log)
            priors.append(self._public.credited(to_prior(edges, label, file.weight, log), file))
            if has_data:
                note_unmatched(edges, names, log if self.all_measured else Log(log.name))
                self._note_unknown_regulators(edges, file, names, log)
                self._matched.append((edges, written, log))
            elif names.known.keys().isdisjoint(edge_names(edges)):
                raise names.mismatch(edge_names(edges), log, "None of its genes is in the network.")
        return priors

    def _note_unknown_regulators(
        self, edges: pd.DataFrame, file: File, names: Matcher, log: Log
    ) -> None:
        """A misspelt regulator would pass for one whose RNA was not measured."""
        organism = names.organism if isinstance(names, OrganismMatcher) else None
        absent = [name for name in edges["regulator"].cat.categories if name not in names.known]
        if not (organism and absent) or named_prior(file.source) or shipped_prior(file.source):
            return
        known = catalogue(organism.name)
        symbols = known.genes["symbol"].str.casefold()
        unknown = [
            name for name, row in zip(absent, known.identify(absent), strict=True) if row < 0
        ]
        if len(unknown) > _MOST_MISSPELT:
            return
        # A family, such as NFKB, is named as its genes' names begin.
        if unknown := [
            name for name in unknown if not symbols.str.startswith(name.casefold()).any()
        ]:
            log.note(
                f"No known gene of {organism.title}, but kept as a regulator: "
                f"{name_some(unknown)}. Check the spelling.",
                warning=True,
            )

    def note_unusable(self, dataset: Dataset, genes: tuple[str, ...]) -> None:
        """Once the candidates are chosen, list the edges that no method can use or find."""
        for edges, written, log in self._matched:
            note_unusable(edges, written, dataset, genes, log)
            self._public.calm(log)
