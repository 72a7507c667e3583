"""Turns a table of edges into a prior, a gold standard or an outside network."""

import numpy as np
import pandas as pd

from grncore.model import Network, Prior, ScoreMatrix, name_some
from grncore.model.limits import check_network_size
from grncore.model.messages import counted
from grncore.model.network import LEAST_SCORE
from grncore.model.pairs import PAIR, Axes, locate, pair_numbers
from grncore.model.prior import DEFAULT_SOURCE
from grncore.read.edges import edge_names, edge_texts
from grncore.read.log import Log
from grncore.read.source import File


def source_label(file: File) -> str:
    return file.label or (file.stem if file.is_stored else DEFAULT_SOURCE)


def to_prior(edges: pd.DataFrame, label: str, weight: float | None, log: Log) -> Prior:
    values = edges["value"]
    if (largest := values.max()) > 1:
        log.note(f"Confidences were divided by the largest, {largest:g}, to lie from 0 to 1.")
        values = values / largest
    if 0 < (blank := int(values.isna().sum())) < len(values):
        log.note(f"Took a confidence of 1 for {counted(blank, 'row')} without one.")
    rows = edges.assign(value=values.fillna(1.0))
    listed = _merge_repeats(rows[rows["value"] > 0], log)
    denied = rows.loc[rows["value"] == 0, PAIR].drop_duplicates()
    log.note(
        f"Read {counted(len(listed), 'edge')} from "
        f"{counted(listed['regulator'].nunique(), 'regulator')}"
        + (f", and {counted(len(denied), 'known non-edge')}." if len(denied) else ".")
    )
    with log.blaming():
        return Prior(
            listed.rename(columns={"value": "confidence"}).assign(source=label),
            denied.assign(source=label),
            source_weights={} if weight is None else {label: weight},
        )


def as_non_edges(edges: pd.DataFrame, log: Log) -> pd.DataFrame:
    """Every row of a file of non-edges is one, unless the file marks its non-edges with 0."""
    denied = edges["value"] == 0
    if denied.any() and not denied.all():
        log.note(f"Only its {counted(denied.sum(), 'row')} marked 0 or no are non-edges.")
        return edges[denied]
    return edges.assign(value=0.0)


def to_network(edges: pd.DataFrame, log: Log) -> Network:
    values = edges["value"]
    if values.isna().all():
        log.note("It has no scores, so all its edges rank equally.")
        values = values.fillna(1.0)
    elif (last := int((~(values > 0)).sum())) > 0:
        log.note(f"Ranked last, with a score of 0 or none: {counted(last, 'row')}.")
        values = values.where(values > 0, min(LEAST_SCORE, values[values > 0].min() / 2))
    edges = _merge_repeats(edges.assign(value=values), log)
    regulators = sorted(edges["regulator"].cat.categories)
    names = sorted(edge_names(edges))
    with log.blaming():
        check_network_size(len(regulators), len(names), "Keep only the edges of known regulators.")
    axes = Axes(tuple(regulators), tuple(names))
    signs = np.zeros((len(regulators), len(names)), np.int8)
    flat_indices = np.ravel_multi_index(locate(edges, axes), signs.shape)
    signs.put(flat_indices, edges["sign"])
    scores = ScoreMatrix.of_pairs(signs.shape, flat_indices, edges["value"].to_numpy())
    log.note(f"Read {counted(len(edges), 'edge')} from {counted(len(regulators), 'regulator')}.")
    return Network(*axes, scores, signs, notices=tuple(log.notices))


def _merge_repeats(edges: pd.DataFrame, log: Log) -> pd.DataFrame:
    """An edge listed twice keeps its highest value. Opposite signs leave it unsigned."""
    pair = pd.Index(pair_numbers(edges))
    if not (repeated := pair.duplicated()).any():
        return edges
    groups = edges.groupby(pair, sort=False)
    lowest, highest = groups["sign"].min().to_numpy(), groups["sign"].max().to_numpy()
    names = name_some(edge_texts(edges[repeated].head(4)), 3)
    opposed = int(np.count_nonzero(lowest * highest < 0))
    log.note(
        f"Merged {counted(repeated.sum(), 'repeated row')}, keeping the highest value: {names}."
        + (f" Opposite signs left {counted(opposed, 'edge')} unsigned." if opposed else "")
    )
    value = groups["value"].max().to_numpy()
    return edges[~repeated].assign(value=value, sign=np.sign(lowest + highest))
