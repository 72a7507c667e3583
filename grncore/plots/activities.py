"""Figures of all regulators' activities: a heatmap, a volcano, and curves over time."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from grncore.analysis.activities.answer import FDR
from grncore.analysis.activities.result import Activities
from grncore.model import InputError
from grncore.model.design import REST
from grncore.model.labels import Labels
from grncore.plots.look import BLUE, GREY, RED, SERIES, new_figure, plain

DIVERGING = [[0, BLUE], [0.5, "rgba(150,150,150,0.18)"], [1, RED]]
MOST_COLUMNS = 150
MOST_NAMED = 4  # on each side of a volcano


def leading(weights: pd.DataFrame, count: int) -> list[str]:
    """Each column's heaviest row, then the runners-up."""
    if weights.shape[1] > count:
        return weights.std(axis=1).nlargest(count).index.tolist()
    by_size = np.argsort(-weights.to_numpy(), axis=0, kind="stable")
    return weights.index[pd.unique(by_size.ravel())[:count]].tolist()


def activity_heatmap(
    activities: Activities, regulators: Sequence[str] | None, top: int
) -> go.Figure:
    effects, marks = activities.effects, None
    values = activities.scores
    if effects is None:
        values = values.iloc[:, :: 1 + (values.shape[1] - 1) // MOST_COLUMNS]
    else:
        is_plain = effects["group"].nunique() == len(activities.comparisons)
        across = "group" if is_plain else "comparison"
        marks = effects.pivot(index="regulator", columns=across, values="fdr")
        values = effects.pivot(index="regulator", columns=across, values="effect").fillna(0)
    if regulators is None:
        # Against the rest, what is low in one group is high in another, and is shown there.
        is_marker = effects is not None and REST in set(effects.get("reference", ()))
        weights = values if is_marker else values.abs()
        if marks is not None:
            weights = weights.where(marks <= FDR, weights / 3)
        weights = weights.loc[leading(weights, top)]
        peaks = weights.to_numpy().argmax(axis=1)
        values = values.loc[weights.index[np.lexsort((-weights.max(axis=1), peaks))]]
    else:
        values = values.loc[known(activities, regulators)]
    limit = float(np.quantile(values.abs(), 0.97)) or 1.0
    trace = go.Heatmap(
        z=values.to_numpy(float).round(3).tolist(),
        x=list(map(plain, values.columns)),
        y=list(map(labeller(activities), values.index)),
        customdata=[[name] * values.shape[1] for name in values.index],
        colorscale=DIVERGING,
        zmin=-limit,
        zmax=limit,
        xgap=int(values.shape[1] < 40),
        ygap=1,
        colorbar={"title": {"text": "Activity" if marks is None else "Effect"}, "thickness": 12},
        hovertemplate="%{y} in %{x}: %{z:.2f}<extra></extra>",
    )
    passing = np.zeros(values.shape, bool) if marks is None else marks.loc[values.index] <= FDR
    rows, columns = np.nonzero(passing)
    dots = go.Scatter(
        x=[trace.x[at] for at in columns],
        y=[trace.y[at] for at in rows],
        mode="markers",
        marker={"size": 5, "color": "white", "line": {"width": 1, "color": "#333"}},
        hoverinfo="skip",
    )
    axis, width = {"type": "category", "showgrid": False, "zeroline": False}, values.shape[1]
    return new_figure(
        trace,
        dots,
        showlegend=False,
        height=max(8, len(values)) * 17 + 150,
        xaxis=axis | {"side": "top", "showticklabels": width <= 60, "range": [-0.5, width - 0.5]},
        yaxis=axis | {"range": [len(values) - 0.5, -0.5], "dtick": 1},
    )


def activity_volcano(activities: Activities, group: str | None) -> go.Figure:
    table = activities.comparison(group).copy()
    table["label"] = table["regulator"].map(labeller(activities))
    if table["p"].isna().all():
        raise InputError(f"{table['comparison'].iloc[0]} was not tested, and has no p-values.")
    table = table.assign(height=-np.log10(table["p"].clip(lower=1e-300)))
    kinds = np.where(table["fdr"] <= FDR, np.sign(table["effect"]), 0)
    figure = new_figure(
        xaxis={"title": {"text": f"Change in activity: {plain(table['comparison'].iloc[0])}"}},
        yaxis={"title": {"text": "−log10 p"}, "rangemode": "tozero"},
        showlegend=True,
        height=390,
    )
    styles = {-1: ("lower", BLUE), 0: (f"FDR > {FDR}", GREY), 1: ("higher", RED)}
    for kind, (name, colour) in styles.items():
        part = table[kinds == kind]
        figure.add_scatter(
            x=part["effect"].tolist(),
            y=part["height"].tolist(),
            name=name,
            mode="markers",
            marker={"color": colour, "size": 7, "opacity": 0.8},
            hovertext=part["label"].tolist(),
            customdata=part["regulator"].tolist(),
            hovertemplate="%{hovertext}: %{x:.2f}<extra></extra>",
        )
        if kind:
            _name_points(figure, part.head(MOST_NAMED), table)
    return figure


def _name_points(figure: go.Figure, points: pd.DataFrame, table: pd.DataFrame) -> None:
    """A name stands above its point, or below if it would cover another. Otherwise it has none."""
    room = np.ptp(table[["effect", "height"]].to_numpy(), axis=0) * (0.25, 0.07)
    named: list[tuple[float, float]] = []
    for name, x, y in points[["label", "effect", "height"]].itertuples(index=False):
        for side in (1, -1):
            place = (x, y + side * 0.6 * room[1])
            if not any((np.abs(np.subtract(other, place)) < room).all() for other in named):
                named.append(place)
                figure.add_annotation(x=x, y=y, text=name, showarrow=False, yshift=11 * side)
                break


def activity_curves(
    activities: Activities,
    chosen: str | Sequence[str],
    time: Labels | None,
    groups_by: Labels | None,
) -> go.Figure:
    """A colour for each regulator, and a dash for each group; for one regulator, a colour each."""
    scores = activities.scores.loc[known(activities, chosen)]
    label = labeller(activities)
    curves = replace(activities, scores=scores).curves(time=time, groups=groups_by)
    time_title = time if isinstance(time, str) else "Time"
    regulators, groups = (curves[name].unique().tolist() for name in ("regulator", "group"))
    figure = new_figure(
        xaxis={"title": {"text": plain(time_title)}},
        yaxis={"title": {"text": "Activity"}},
        showlegend=True,
    )
    dashes = ("solid", "dash", "dot", "dashdot", "longdash")
    for (regulator, group), part in curves.groupby(["regulator", "group"], sort=False):
        colour, dash = regulators.index(regulator), groups.index(group)
        name = label(regulator) if len(groups) == 1 else f"{label(regulator)}, {plain(group)}"
        if len(regulators) == 1 and len(groups) > 1:
            colour, dash, name = dash, dash // len(SERIES), plain(group)
        errors = (part["activity_sd"] / np.sqrt(part["samples"])).fillna(0)
        figure.add_scatter(
            x=part["time"].tolist(),
            y=part["activity"].tolist(),
            error_y={"array": errors.tolist(), "thickness": 1, "width": 0},
            name=name,
            mode="lines+markers",
            line={"color": SERIES[colour % len(SERIES)], "dash": dashes[dash % len(dashes)]},
            marker={"size": 5},
        )
    return figure


def labeller(activities: Activities) -> Callable[[str], str]:
    """A gene's symbol, as text for a figure."""
    return lambda gene: plain(activities.label(gene))


def known(activities: Activities, regulators: Sequence[str] | str) -> list[str]:
    names = [regulators] if isinstance(regulators, str) else list(dict.fromkeys(regulators))
    return [activities.regulator_id(name) for name in names]
