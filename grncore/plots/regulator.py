"""Figures of one regulator: its activity on an embedding and against its RNA, and its regulon."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from grncore.analysis.activities.result import Activities, dataset_of
from grncore.model import Dataset, InputError
from grncore.model.arrays import Array
from grncore.model.labels import Labels, group_labels
from grncore.model.messages import check_known
from grncore.numerics.components import principal_components
from grncore.numerics.rows import dense
from grncore.plots.activities import DIVERGING, known, labeller
from grncore.plots.look import BLUE, GREY, RED, SERIES, new_figure, plain

MOST_POINTS = 5000
PCA = "PCA"
_PREFERRED = ("umap", "tsne")


def embedding_names(dataset: Dataset) -> list[str]:
    """The file's own, a UMAP or t-SNE first, and then our principal components."""
    own = sorted(dataset.samples.embeddings, key=lambda n: [k not in n.lower() for k in _PREFERRED])
    return list(dict.fromkeys([*own, PCA]))


def embedding_points(dataset: Dataset, name: str) -> Array:
    check_known("embedding", name, embedding_names(dataset))
    if name in dataset.samples.embeddings:
        return np.asarray(dataset.samples.embeddings[name])[:, :2]
    return principal_components(dataset.values)[0]


def activity_embedding(
    activities: Activities, regulator: str, name: str, points: Array, groups: Labels | None
) -> go.Figure:
    """With a few groups, each one's name stands at its middle."""
    samples = dataset_of(activities).samples
    scores = activities.scores.loc[known(activities, regulator)[0]].to_numpy(float)
    shown = _some(len(scores))
    shown = shown[np.argsort(np.abs(scores[shown]))]  # the strongest are drawn on top
    limit = float(np.quantile(np.abs(scores), 0.99)) or 1.0
    colours = {"colorscale": DIVERGING, "cmin": -limit, "cmax": limit}
    trace = go.Scatter(
        x=points[shown, 0].tolist(),
        y=points[shown, 1].tolist(),
        mode="markers",
        marker={"color": scores[shown].round(3).tolist(), "size": _size(len(shown)), **colours},
        marker_colorbar={"title": {"text": "Activity"}, "thickness": 12},
        marker_line={"width": 0.5 * (len(shown) < 500), "color": GREY},
        hovertext=[plain(samples.names[row]) for row in shown],
        hovertemplate="%{hovertext}: %{marker.color:.2f}<extra></extra>",
    )
    label = plain(name.removeprefix("X_").upper())
    blank = {"showticklabels": False, "showgrid": False, "zeroline": False}
    axes = {f"{a}axis": {"title": {"text": f"{label} {n}"}, **blank} for n, a in enumerate("xy", 1)}
    figure = new_figure(trace, title={"text": labeller(activities)(regulator)}, height=400, **axes)
    if groups is not None:
        middles = pd.DataFrame(points).groupby(group_labels(samples, groups)[0], observed=True)
        if middles.ngroups <= 20:
            _name_middles(figure, middles.median(), np.ptp(points, axis=0))
    return figure


def _name_middles(figure: go.Figure, middles: pd.DataFrame, extent: Array) -> None:
    """A name that would cover another is moved up."""
    room = extent * (0.35, 0.055)
    taken: list[tuple[float, float]] = []
    for group, place in middles.sort_values(1).iterrows():
        x, y = place.tolist()
        y = max([y, *(b + room[1] for a, b in taken if abs(a - x) < room[0])])
        taken.append((x, y))
        figure.add_annotation(x=x, y=y, text=plain(group), showarrow=False, font={"size": 11})


def activity_against_rna(
    activities: Activities, regulator: str, groups: Labels | None
) -> go.Figure:
    dataset = dataset_of(activities)
    scores = activities.scores.loc[known(activities, regulator)[0]].to_numpy(float)
    regulator = activities.regulator_id(regulator)
    if regulator not in dataset.genes:
        raise InputError(f"The RNA of {regulator} is not measured.")
    shown, rna = pd.Series(_some(len(scores))), np.zeros(len(scores))
    rna[shown] = dense(dataset.values[[dataset.genes.index(regulator)]][:, shown.to_numpy()])[0]
    labels = np.array(["samples"] * len(scores))
    if groups is not None:
        named = group_labels(dataset.samples, groups)[0]
        labels = np.asarray(named) if len(named.categories) <= 2 * len(SERIES) else labels
    traces = [
        go.Scatter(
            x=rna[rows].tolist(),
            y=scores[rows].tolist(),
            name=plain(group),
            mode="markers",
            marker={"size": _size(len(shown)), "opacity": 0.75, "symbol": place // len(SERIES)},
            hovertext=[plain(dataset.samples.names[row]) for row in rows],
            hoverinfo="text+name",
        )
        for place, (group, rows) in enumerate(shown.groupby(labels[shown]))
    ]
    rna, scores = rna[shown], scores[shown]
    together = np.corrcoef(rna, scores)[0, 1] if np.ptp(rna) and np.ptp(scores) else 0
    return new_figure(
        *traces,
        title={"text": f"Against its own RNA: r = {together:.2f}"},
        xaxis={"title": {"text": f"{labeller(activities)(regulator)} RNA"}},
        yaxis={"title": {"text": "Activity"}},
        showlegend=len(traces) > 1,
        legend={"font": {"size": 11}},
        height=400,
    )


def regulon_figure(activities: Activities, regulator: str, top: int) -> go.Figure:
    edges = activities.regulon(regulator).head(top).sort_values("weight", ascending=False)
    trace = go.Bar(
        x=list(map(labeller(activities), edges["target"])),
        y=edges["weight"].tolist(),
        marker={"color": np.where(edges["weight"] > 0, RED, BLUE).tolist()},
        hovertemplate="%{x}: %{y:.2f}<extra></extra>",
    )
    return new_figure(
        trace,
        xaxis={"type": "category", "dtick": 1},
        yaxis={"title": {"text": f"Weight in the regulon of {labeller(activities)(regulator)}"}},
    )


def _some(count: int) -> Array:
    return np.sort(np.random.default_rng(0).permutation(count)[:MOST_POINTS])


def _size(points: int) -> int:
    return 11 if points < 50 else 7 if points < 500 else 5
