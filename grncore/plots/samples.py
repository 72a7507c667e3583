"""The samples on their first two principal components, with outliers named."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy.sparse.linalg import svds

from grncore.io.prepare import variances
from grncore.model import Dataset
from grncore.model.arrays import Array
from grncore.plots.look import SERIES, new_figure, plain

GENES_USED = 2000
MOST_POINTS = 3000
MOST_NAMED = 6
OUTLYING = 5  # median distances from the middle


def principal_components(dataset: Dataset) -> tuple[Array, Array]:
    """Samples × 2 coordinates from the most variable genes, and each axis's share of variance."""
    variance = variances(dataset.expression)
    rows = np.argsort(-variance, kind="stable")[:GENES_USED]
    if not variance.any():
        return np.zeros((len(dataset.samples), 2)), np.zeros(2)
    centred = np.zeros((len(rows) + 1, len(dataset.samples)), np.float32)  # svds needs three rows
    centred[:-1] = dataset.expression[rows]
    centred -= centred.mean(axis=1, keepdims=True)
    _, lengths, directions = svds(centred, k=2, random_state=0)
    order = np.argsort(-lengths)
    shares = lengths[order] ** 2 / (variance[rows].sum() * len(dataset.samples))
    return (directions.T * lengths)[:, order], shares


def sample_pca(dataset: Dataset) -> go.Figure:
    samples = dataset.samples
    places, shares = principal_components(dataset)
    distance = np.linalg.norm(places - np.median(places, axis=0), axis=1)
    farthest = np.argsort(-distance)[:MOST_NAMED]
    named = farthest[distance[farthest] > OUTLYING * np.median(distance)]
    shown = np.union1d(np.arange(0, len(samples), 1 + len(samples) // MOST_POINTS), farthest)

    groups = np.array(samples.experiment, object)
    if not 1 < len(set(groups)) <= len(SERIES):
        groups = np.where(samples.steady, "steady state", "time series").astype(object)
        groups[[entry.sample for entry in samples.perturbations]] = "perturbed"
    traces = [
        go.Scatter(
            x=places[rows, 0].tolist(),
            y=places[rows, 1].tolist(),
            name=plain(group or "other"),
            mode="markers",
            marker={"size": 7 if len(shown) < 500 else 4, "opacity": 0.8},
            hovertext=[plain(samples.names[row]) for row in rows],
            hoverinfo="text",
        )
        for group, rows in pd.Series(shown).groupby(groups[shown], sort=False)
    ]
    axes = {
        axis: {"title": {"text": f"PC{number + 1} ({shares[number]:.0%} of variance)"}}
        for number, axis in enumerate(("xaxis", "yaxis"))
    }
    figure = new_figure(*traces, showlegend=len(traces) > 1, **axes)
    for row in named:
        x, y = places[row].tolist()
        figure.add_annotation(x=x, y=y, text=plain(samples.names[row]), showarrow=False, yshift=12)
    return figure
