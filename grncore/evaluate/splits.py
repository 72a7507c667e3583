"""Hiding part of a prior.

Many priors list a link in both directions, so that an edge left behind would give its hidden
reverse away. So would the same edge from another member of a complex. Such edges are one link.
Whatever hides edges does it through this module, which hides whole links.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from grncore.methods.shared.cells import gene_rows
from grncore.model import Dataset, InputError, Network, Prior
from grncore.model.arrays import Array, digest
from grncore.model.messages import check_known
from grncore.model.pairs import PAIR, locate
from grncore.numerics.links import first_twins
from grncore.numerics.standardise import standardise
from grncore.runtime import Run

SPLITS = {"edge": "edges", "gene": "target genes", "cluster": "co-expression clusters"}
GENES_PER_CLUSTER = 20
CLUSTERS = (4, 200)
PROFILE_COMPONENTS = 50


def link_ends(pairs: pd.DataFrame) -> tuple[Array, pd.Index]:
    """2 × edges: each end as the first of its twins, by its place in the sorted names returned."""
    ends, names = pd.factorize(pd.concat([pairs[end] for end in PAIR]), sort=True)
    ends = ends.reshape(2, len(pairs))
    return first_twins(*ends)[ends], names


def link_names(pairs: pd.DataFrame) -> pd.DataFrame:
    """Each edge under the two names, in order, that all edges of its link get."""
    ends, names = link_ends(pairs)
    first, second = np.sort(ends, axis=0)
    return pd.DataFrame({"regulator": names[first], "target": names[second]})


def link_numbers(pairs: pd.DataFrame) -> Array:
    """The number of each edge's link, from 0 in order of appearance."""
    ends, names = link_ends(pairs)
    return pd.factorize(ends.min(axis=0) * len(names) + ends.max(axis=0))[0]


@dataclass(frozen=True, eq=False)
class KnownEdges:
    """A prior's usable edges, with their `rows` and `columns` in networks over `data`.

    `prior` has lost its non-edges, which could give hidden edges away.
    """

    data: Dataset | Network
    prior: Prior
    pairs: pd.DataFrame
    rows: Array
    columns: Array

    @classmethod
    def of(cls, data: Dataset | Network, prior: Prior | None, least: int) -> "KnownEdges":
        prior = Prior() if prior is None else replace(prior, non_edges=())
        pairs = prior.usable(data)
        targets = pairs["target"].nunique()
        if targets < least:
            raise InputError(
                f"Hiding part of the prior needs edges from candidate regulators into at least "
                f"{least} measured genes; the prior has them into {targets}."
            )
        return cls(data, prior, pairs, *locate(pairs, data))

    @cached_property
    def links(self) -> Array:
        return link_numbers(self.pairs)

    def with_reverses(self, hidden: Array) -> Array:
        """The mask of all edges that `without` takes out: those of the hidden edges' links."""
        return np.isin(self.links, self.links[hidden])

    def without(self, hidden: Array) -> Prior:
        """The prior with nothing on the hidden edges' links, in either direction."""
        pairs = self.pairs.loc[self.with_reverses(hidden), PAIR]
        reverses = pairs.set_axis(PAIR[::-1], axis="columns")
        return self.prior.without(pd.concat([pairs, reverses]))

    def groups(self, split: str, seed: int, run: Run) -> Array:
        """For each edge, the number of the group that is hidden along with it."""
        check_known("split", split, SPLITS)
        if split == "edge":
            return self.links
        targets, target_of_edge = np.unique(self.columns, return_inverse=True)
        if split == "gene":
            return target_of_edge
        if not isinstance(dataset := self.data, Dataset):
            raise InputError("Co-expression clusters need expression data.")
        dataset = dataset.in_fixed_order
        key = ("clusters", dataset.fingerprint, digest(targets), seed)
        clusters = run.cached(
            key, lambda: _co_expression_clusters(gene_rows(dataset, run)[targets], seed)
        )
        return clusters[target_of_edge]


def assign_folds(groups: Array, folds: int, random: np.random.Generator) -> Array:
    """Each edge's fold. Groups stay whole, and the folds get equally many of them."""
    distinct, group_of_edge = np.unique(groups, return_inverse=True)
    return random.permutation(len(distinct))[group_of_edge] % folds


def _co_expression_clusters(expression: Array, seed: int) -> Array:
    """k-means on the leading principal components of the standardised profiles."""
    from sklearn.cluster import KMeans
    from sklearn.utils.extmath import randomized_svd
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):  # rounding, and so the clusters, would depend on the threads
        rank = min(PROFILE_COMPONENTS, *expression.shape)
        left, strengths, _ = randomized_svd(standardise(expression), rank, random_state=seed)
        profiles = left * strengths
        distinct = len(np.unique(profiles.round(2), axis=0))
        count = min(int(np.clip(len(profiles) // GENES_PER_CLUSTER, *CLUSTERS)), distinct)
        if count < 2:
            raise InputError("The prior's targets all have one profile, so they form one cluster.")
        return np.asarray(KMeans(count, n_init=1, random_state=seed).fit_predict(profiles))
