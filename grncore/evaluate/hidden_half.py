"""One split of a prior, and how well a ranking finds the hidden half."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from grncore.evaluate.splits import KnownEdges, assign_folds, link_ends, link_names
from grncore.model import Dataset, Network, Prior
from grncore.model.arrays import Array, positions
from grncore.model.pairs import Axes
from grncore.numerics.ranking_metrics import Hits, average_precision_by_row
from grncore.runtime import Run

SCOPES = ("annotated", "all genes")


@dataclass(frozen=True, eq=False)
class Split:
    """The pairs that are scored: the prior's regulators × every gene that may hide an edge.

    Arrays here lie over those regulators × all genes. The "annotated" scope keeps the genes that
    the whole prior names as targets.
    """

    known: KnownEdges
    hidden: Array
    by_edge: bool

    @cached_property
    def shown(self) -> Prior:
        return self.known.without(self.hidden)

    @cached_property
    def is_shown(self) -> Array:
        """For each known edge. The reverse of an edge into a hidden gene is not shown either."""
        return ~self.known.with_reverses(self.hidden)

    @cached_property
    def _rows(self) -> Array:
        return np.unique(self.known.rows)

    @cached_property
    def _regulators(self) -> list[str]:
        return [self.known.data.regulators[row] for row in self._rows]

    @cached_property
    def _truth(self) -> Array:
        truth = np.zeros((len(self._rows), len(self.known.data.genes)), bool)
        rows = np.searchsorted(self._rows, self.known.rows)
        truth[rows[self.hidden], self.known.columns[self.hidden]] = True
        return truth

    def scores_of(self, network: Network, renamed: Mapping[str, str] | None = None) -> Array:
        """Refinement can add genes to an outside network, so the axes go by name."""
        regulators, genes = self._regulators, list(self.known.data.genes)
        if renamed:
            regulators, genes = ([renamed.get(n, n) for n in axis] for axis in (regulators, genes))
        rows, columns = positions(regulators, network.regulators), positions(genes, network.genes)
        return network.matrix.dense()[rows].take(columns, axis=1)

    def degrees(self) -> Array:
        """Well-studied regulators and genes have many known edges, and many hidden ones."""
        in_degree = np.bincount(self.known.columns[self.is_shown], minlength=self._truth.shape[1])
        return (self.out_degree() + 0.1) * (in_degree + 1)

    def out_degree(self) -> Array:
        degree = np.bincount(self.known.rows[self.is_shown], minlength=self._rows[-1] + 1)
        return np.broadcast_to(degree[self._rows, None].astype(float), self._truth.shape)

    def constant(self) -> Array:
        return np.broadcast_to(0.0, self._truth.shape)

    @cached_property
    def _given_away(self) -> Array:
        """The pairs that share a link with a shown edge, whether or not they are edges."""
        known = self.known
        group_of_edge = pd.factorize(link_ends(known.pairs)[0][0])[0]
        of_groups = np.zeros((group_of_edge.max() + 1, len(known.data.genes)), bool)
        of_groups[group_of_edge[self.is_shown], known.columns[self.is_shown]] = True
        group_of_row = group_of_edge[np.unique(known.rows, return_index=True)[1]]
        return of_groups[group_of_row] | self._listed(self.shown)

    def _listed(self, prior: Prior) -> Array:
        """The pairs that a prior lists, in either direction."""
        regulators, genes = self._regulators, self.known.data.genes
        listed = np.zeros(self._truth.shape, bool)
        forwards = prior.numbered.flat_indices(Axes(tuple(regulators), genes))[0]
        backwards = prior.numbered.flat_indices(Axes(genes, tuple(regulators)))[0]
        listed.put(forwards[forwards >= 0], True)
        listed[np.divmod(backwards[backwards >= 0], len(regulators))[::-1]] = True
        return listed

    def scored_mask(self, scope: str, given: Prior | None = None) -> Array:
        """The pairs scored: no self-pair, and none whose link is shown or `given`."""
        genes = self.known.data.genes
        is_open = np.full(len(genes), scope != "annotated")
        is_open[self.known.columns] = True
        if not self.by_edge:
            is_open[self.known.columns[~self.hidden]] = False
        scored = is_open & ~self._given_away
        own = positions(self._regulators, genes)
        scored[own >= 0, own[own >= 0]] = False
        return scored if given is None else scored & ~self._listed(given)

    def pooled(self, scores: Array, scored: Array) -> Hits:
        return Hits.among(scores[scored], scores[scored & self._truth])

    def by_regulator(self, scores: Array, scored: Array) -> float:
        """The mean AUPR over the regulators that have a hidden edge, each ranked on its own."""
        areas = average_precision_by_row(scores, self._truth, scored)
        return float(areas.mean()) if len(areas) else np.nan


def halves(known: KnownEdges, split: str, repeats: int, seed: int, run: Run) -> list[Split]:
    groups = known.groups(split, seed, run)
    draws = (np.random.default_rng([seed, repeat]) for repeat in range(repeats))
    return [Split(known, assign_folds(groups, 2, random) == 0, split == "edge") for random in draws]


def split_prior(prior: Prior, data: Dataset | Network, *, seed: int = 0) -> tuple[Prior, Prior]:
    """Half of the prior to show a method, and the other half as a gold standard.

    Which half an edge is in depends on its names and the seed alone, so that editing the prior
    leaves the rest of the split as it was. The edges of one link are in the same half.
    """
    known = KnownEdges.of(data, prior, 0)
    links = link_names(known.pairs)
    draw = pd.util.hash_pandas_object(links, index=False, hash_key=f"{seed:016d}")
    hidden = draw.to_numpy() < 2**63
    return known.without(hidden), Prior(known.pairs[hidden])
