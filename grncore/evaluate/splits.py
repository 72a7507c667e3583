"""Hiding part of a prior, and spoiling one on purpose."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from grncore.methods import Run
from grncore.model import Dataset, InputError, Network, Prior
from grncore.model.arrays import Array, digest, positions
from grncore.model.prior import PAIR
from grncore.numerics.standardise import standardise

SPLITS = {"edge": "edges", "gene": "target genes", "cluster": "co-expression clusters"}
GENES_PER_CLUSTER = 20
CLUSTERS = (4, 200)
PROFILE_COMPONENTS = 50


def usable_pairs(prior: Prior, within: Dataset | Network | None) -> pd.DataFrame:
    """The prior's distinct edges from a candidate regulator to another measured gene."""
    return _usable(prior.pairs, within)


def _usable(pairs: pd.DataFrame, within: Dataset | Network | None) -> pd.DataFrame:
    usable = (pairs["regulator"] != pairs["target"]).to_numpy()
    if within is not None:
        usable = usable & (positions(pairs["regulator"], within.regulators) >= 0)
        usable &= positions(pairs["target"], within.genes) >= 0
    return pairs[usable].reset_index(drop=True)


def split_prior(
    prior: Prior, within: Dataset | Network | None = None, *, share: float = 0.5, seed: int = 0
) -> tuple[Prior, Prior]:
    """The prior without a random `share` of its edges, and those edges as a gold standard.

    Only edges that a network over `within` could hold are hidden. The same share of the non-edges
    is dropped, or a full list of them would give the hidden edges away. A pair's fate depends on
    its names and the seed alone, so editing the prior leaves the rest of the split as it was.
    """

    def drawn(pairs: pd.DataFrame) -> pd.DataFrame:
        draw = pd.util.hash_pandas_object(pairs[PAIR], index=False, hash_key=f"{seed:016d}")
        return pairs[draw.to_numpy() / 2.0**64 < share]

    hidden = drawn(usable_pairs(prior, within))
    return prior.without(pd.concat([hidden, drawn(prior.non_pairs)])), Prior(hidden)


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
        pairs = usable_pairs(prior, data)
        targets = pairs["target"].nunique()
        if targets < least:
            raise InputError(
                f"Hiding part of the prior needs edges from candidate regulators into at least "
                f"{least} measured genes; the prior has them into {targets}."
            )
        rows = positions(pairs["regulator"], data.regulators)
        return cls(data, prior, pairs, rows, positions(pairs["target"], data.genes))

    def without(self, hidden: Array) -> Prior:
        return self.prior.without(self.pairs[hidden])

    def groups(self, split: str, seed: int, run: Run) -> Array:
        """For each edge, the number of the group that is hidden along with it."""
        if split not in SPLITS:
            raise InputError(f"There is no split {split!r}. Choose {', '.join(SPLITS)}.")
        if split == "edge":
            return np.arange(len(self.pairs))
        targets, target_of_edge = np.unique(self.columns, return_inverse=True)
        if split == "gene":
            return target_of_edge
        if not isinstance(dataset := self.data, Dataset):
            raise InputError("Co-expression clusters need expression data.")
        key = ("clusters", dataset.fingerprint, digest(targets), seed)
        clusters = run.cache.get_or_compute(
            key, lambda: _co_expression_clusters(dataset.expression[targets], seed)
        )
        return clusters[target_of_edge]


def deal(groups: Array, folds: int, random: np.random.Generator) -> Array:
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


def shuffle_targets(prior: Prior, targets: Array, random: np.random.Generator) -> Prior:
    """The prior with these targets' names shuffled. Every degree stays; the biology goes."""
    renamed = dict(zip(targets, random.permutation(targets), strict=True))
    names = [renamed.get(name, name) for name in prior.edges["target"].tolist()]
    return replace(prior, edges=prior.edges.assign(target=names))


def false_edges(
    within: Dataset | Network, truth: Prior, count: int, random: np.random.Generator
) -> pd.DataFrame:
    """Up to `count` random pairs of a candidate regulator and another gene, none in `truth`."""
    size = len(within.regulators) * len(within.genes)
    enough = count + len(truth.pairs) + len(within.regulators)
    drawn = name_cells(within, random.choice(size, min(size, enough), replace=False))
    is_true = pd.MultiIndex.from_frame(drawn).isin(pd.MultiIndex.from_frame(truth.pairs[PAIR]))
    return _usable(drawn[~is_true], None).head(count)


def name_cells(within: Dataset | Network, cells: Array) -> pd.DataFrame:
    """The regulator and target of these cells of the flattened regulators × genes."""
    rows, columns = np.divmod(cells, len(within.genes))
    names = pd.Index(within.regulators).take(rows), pd.Index(within.genes).take(columns)
    return pd.DataFrame(dict(zip(PAIR, names, strict=True)))
