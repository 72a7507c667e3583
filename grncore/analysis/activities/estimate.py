"""Activities from a dataset, or from complete tables of results, and a prior."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from grncore.analysis.activities.result import Activities
from grncore.model import Contrasts, Dataset, InputError, Network, Notice, Prior, name_some
from grncore.model.arrays import Array, positions
from grncore.model.binding import MOTIFS
from grncore.model.messages import counted
from grncore.model.pairs import Axes, locate
from grncore.numerics.activity_model import (
    ActivityModel,
    block_activities,
    block_sums,
    fit_model,
    gene_scaling,
    projection,
    scaled_targets,
)
from grncore.numerics.rows import sample_blocks
from grncore.runtime import Run
from grncore.runtime.blas import single_threaded_blas

MIN_TARGETS, SMALL_PRIOR_MIN_TARGETS = 5, 2
SMALL_PRIOR = 100  # regulators
FITTED_VALUES, LEAST_FITTED_SAMPLES = 20_000_000, 1000
MOST_REGULATORS = 5000
NETWORK_TARGETS = 50


class Regulons(NamedTuple):
    """The edges that are scored. `weights` is `targets` × `regulators`, in the order of `edges`.

    `targets` are positions among the genes.
    """

    regulators: tuple[str, ...]
    targets: Array
    edges: pd.DataFrame
    weights: sparse.csr_array
    notice: Notice

    def table(self, weights: sparse.csr_array, correlation: Array | float) -> pd.DataFrame:
        """As `Activities.regulons`."""
        own, regulator = weights.data, weights.indices
        typical = np.bincount(regulator, np.abs(own)) / np.bincount(regulator)
        table = self.edges[["regulator", "target"]].assign(
            weight=own / typical[regulator], prior_sign=self.edges["sign"], correlation=correlation
        )
        order = np.lexsort((-table["weight"].abs().round(9), regulator))
        return table.iloc[order].reset_index(drop=True)


class Fit(NamedTuple):
    """All that does not depend on the correction."""

    model: ActivityModel
    regulons: Regulons
    notices: tuple[Notice, ...]


def regulons_of(network: Network) -> Prior:
    """The best targets of each regulator, to stand in for a prior."""
    edges = network.edges(NETWORK_TARGETS * len(network.regulators))
    return Prior(edges.groupby("regulator").head(NETWORK_TARGETS)[["regulator", "target", "sign"]])


def default_min_targets(prior: Prior) -> int:
    """Among hundreds of regulators, a thin one often leads by chance. Among a few, seldom."""
    if prior.edges["regulator"].nunique() < SMALL_PRIOR:
        return SMALL_PRIOR_MIN_TARGETS
    return MIN_TARGETS


def graded_pairs(prior: Prior) -> pd.DataFrame:
    """Most matches of a motif are weak and do nothing, so its grades count by their squares."""
    from_motifs = [source for source, kind in prior.source_kinds.items() if kind == MOTIFS]
    if not from_motifs:
        return prior.pairs
    edges = prior.edges[["regulator", "target", "confidence", "sign", "source"]]
    squared = edges["confidence"].mask(edges["source"].isin(from_motifs), edges["confidence"] ** 2)
    return Prior(edges.assign(confidence=squared), source_weights=prior.source_weights).pairs


def fit_regulons(
    data: Dataset | Contrasts, prior: Prior, min_targets: int | None, seed: int, run: Run
) -> Fit:
    """No sample's label is read, here or in `score_samples`."""
    values, names = _columns(data)
    sums = sum(run.each("Scaling genes", block_sums, values, sample_blocks(values)), np.zeros(1))
    mostly_zeros = isinstance(data, Dataset) and bool(data.mostly_zeros)
    scaling = gene_scaling(
        sums, len(names), statistics=not isinstance(data, Dataset), mostly_zeros=mostly_zeros
    )
    pairs = graded_pairs(prior)
    if isinstance(data, Dataset) and data.regulator_list is not None:
        pairs = pairs[pairs["regulator"].isin(data.regulators)]
    least = default_min_targets(prior) if min_targets is None else min_targets
    regulons = usable_regulons(pairs, data.genes, scaling.factor > 0, least)
    targets, signed = regulons.targets, regulons.edges["sign"].to_numpy() != 0
    fitted_samples = _fitted_samples(names, len(data.genes), seed)
    with single_threaded_blas():
        some = scaled_targets(values, fitted_samples, scaling, targets)
        model = fit_model(some, scaling, targets, regulons.weights, signed)
    notices = [regulons.notice]
    if scaling.from_zero and isinstance(data, Dataset):
        notices.append(Notice("Values vary about zero, so activities are measured from zero."))
    return Fit(model, regulons, tuple(notices))


def score_samples(data: Dataset | Contrasts, fit: Fit, correction: float, run: Run) -> Activities:
    if not 0 <= correction <= 1:
        raise InputError(f"correction must be from 0 to 1, not {correction}.")
    values, names = _columns(data)
    model, regulators = fit.model, pd.Index(fit.regulons.regulators, name="regulator")
    with single_threaded_blas():
        linear_map = projection(model, correction)
    blocks = sample_blocks(values)
    scores = np.empty((len(names), len(regulators)), np.float32, order="F")
    parts = run.each("Scoring samples", block_activities, (values, linear_map), blocks)
    for block, part in zip(blocks, parts, strict=True):
        scores[block] = part
    correlation = model.correlation if model.trust else np.nan
    return Activities(
        pd.DataFrame(scores.T, regulators, list(names), copy=False),
        fit.regulons.table(model.edge_weights(correction), correlation),
        dataset=data if isinstance(data, Dataset) else None,
        notices=fit.notices,
        _gene_factors=model.scaling.factor,
    )


def _columns(data: Dataset | Contrasts) -> tuple[Any, tuple[str, ...]]:
    if isinstance(data, Dataset):
        return data.values, data.samples.names
    return np.nan_to_num(data.statistic).astype(np.float32), data.names


def _fitted_samples(names: tuple[str, ...], genes: int, seed: int) -> Array:
    """Drawn by name, so that the order of the file does not matter."""
    count = max(LEAST_FITTED_SAMPLES, FITTED_VALUES // genes)
    return np.random.default_rng(seed).permutation(np.argsort(names))[:count]


def usable_regulons(
    pairs: pd.DataFrame, genes: tuple[str, ...], varies: Array, min_targets: int
) -> Regulons:
    """Edges into genes that vary. A regulator's own RNA is no evidence for its activity."""
    if min_targets < 1:
        raise InputError(f"min_targets must be 1 or more, not {min_targets}.")
    usable = np.append(varies, False)[positions(pairs["target"], genes)]
    edges = pairs[usable & (pairs["regulator"] != pairs["target"])]
    if edges.empty:
        raise InputError(
            "No target of the prior varies in the data. The prior has targets like "
            f"{name_some(pairs['target'].unique())}; the data have {name_some(genes)}."
        )
    edges = edges[edges.groupby("regulator")["target"].transform("size") >= min_targets]
    if edges.empty:
        raise InputError(f"No regulator has {min_targets} measured targets. Lower min_targets.")
    regulators = tuple(sorted(edges["regulator"].unique()))
    if len(regulators) > MOST_REGULATORS:
        raise InputError(
            f"The prior has {len(regulators):,} regulators and the limit is {MOST_REGULATORS:,}. "
            "Give a list of the regulators."
        )
    text = f"Scored {counted(len(regulators), 'regulator')} by {counted(len(edges), 'edge')}."
    if lost := sorted(set(pairs["regulator"].unique()) - set(regulators)):
        text += (
            f" Left out {len(lost):,} with fewer than {counted(min_targets, 'measured target')}: "
            f"{name_some(lost)}."
        ).replace("….", "…")
    columns, rows = locate(edges, Axes(regulators, genes))
    order = np.lexsort((columns, rows))
    edges = edges.iloc[order].reset_index(drop=True)
    targets, counts = np.unique(rows, return_counts=True)
    graded = edges["strength"].to_numpy() * np.where(edges["sign"] < 0, -1, 1)
    weights = sparse.csr_array((graded, columns[order], np.append(0, counts.cumsum())))
    return Regulons(regulators, targets, edges, weights, Notice(text))
