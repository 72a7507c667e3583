"""Figures of one regulator's response: its activity over the design, and its targets' changes."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from grncore.analysis.activities.result import Activities, dataset_of
from grncore.analysis.groups.grouping import make_groups, unit_codes
from grncore.model import InputError
from grncore.plots.activities import activity_curves
from grncore.plots.look import BLUE, GREY, RED, SERIES, new_figure, plain

MOST_POINTS = 60  # of one group; more are drawn as a box
_GROUPS_WIDTH = 0.7  # of the room that a stratum has


def activity_by_design(activities: Activities, regulator: str) -> go.Figure:
    """A point for each replicate, with those of one unit joined. A trend is drawn as its curve."""
    design, samples = activities.design, dataset_of(activities).samples
    if design is None:
        raise InputError("This needs activities that were computed with groups or a trend.")
    regulator, second = activities.regulator_id(regulator), design.within or design.interaction
    if design.groups is None:
        return activity_curves(activities, regulator, design.trend, second)
    groups = make_groups(samples, design.groups, design.reference)
    order = sorted(range(len(groups.names)), key=lambda code: code != groups.reference)
    strata = None if second is None else make_groups(samples, second)
    points = pd.DataFrame(
        {
            "stratum": 0 if strata is None else strata.codes,
            "group": np.append(np.argsort(order), -1)[groups.codes],
            "unit": unit_codes(samples, design),
            "name": samples.names if design.unit is None else samples.table[design.unit].to_numpy(),
            "activity": activities.scores.loc[regulator].to_numpy(float),
        }
    ).query("stratum >= 0 and group >= 0")
    points = points.groupby(["stratum", "group", "unit"], as_index=False).agg(
        name=("name", "first"), activity=("activity", "mean")
    )
    names = ticks = [plain(groups.names[code]) for code in order]
    points["x"], width = points["group"], _GROUPS_WIDTH
    if strata is not None:
        ticks, width = list(map(plain, strata.names)), _GROUPS_WIDTH / len(order)
        points["x"] = points["stratum"] + (points["group"] - (len(order) - 1) / 2) * width
    figure = new_figure(
        _joining_lines(points),
        title={"text": f"Activity of {plain(activities.label(regulator))}"},
        xaxis={
            "tickvals": list(range(len(ticks))),
            "ticktext": ticks,
            "range": [-0.5, len(ticks) - 0.5],
            "showgrid": False,
            "zeroline": False,
        },
        yaxis={"title": {"text": "Activity"}},
        showlegend=strata is not None,
    )
    is_crowded = points.groupby(["stratum", "group"]).size().max() > MOST_POINTS
    for place, name in enumerate(names):
        own = points[points["group"] == place]
        trace = _boxes(own, width) if is_crowded else _dots(own)
        figure.add_trace(trace.update(name=name, marker_color=SERIES[place % len(SERIES)]))
    return figure


def _dots(points: pd.DataFrame) -> go.Scatter:
    return go.Scatter(
        x=points["x"].tolist(),
        y=points["activity"].tolist(),
        mode="markers",
        marker={"size": 10, "opacity": 0.85},
        hovertext=list(map(plain, points["name"])),
        hovertemplate="%{hovertext}: %{y:.2f}<extra></extra>",
    )


def _boxes(points: pd.DataFrame, width: float) -> go.Box:
    """The whiskers reach from the 5th to the 95th percentile."""
    parts = {"lowerfence": 0.05, "q1": 0.25, "median": 0.5, "q3": 0.75, "upperfence": 0.95}
    by_place = points.groupby("x")["activity"]
    quantiles = {part: by_place.quantile(share).tolist() for part, share in parts.items()}
    return go.Box(x=by_place.size().index.tolist(), width=0.8 * width, **quantiles)


def _joining_lines(points: pd.DataFrame) -> go.Scatter:
    shared = points[points.duplicated(["stratum", "unit"], keep=False)]
    x, y = list[float | None](), list[float | None]()
    for _, own in shared.groupby(["stratum", "unit"]):
        x += [*own["x"], None]
        y += [*own["activity"], None]
    line = {"color": GREY, "width": 1}
    return go.Scatter(x=x, y=y, mode="lines", line=line, hoverinfo="skip", showlegend=False)


def target_changes(
    activities: Activities, regulator: str, comparison: str | None, top: int
) -> go.Figure:
    """The targets that changed most, whether with the regulator or against it."""
    name = activities.comparison(comparison)["comparison"].iloc[0]
    edges = activities.regulon(regulator)
    assert activities.changes is not None
    edges["change"] = edges["target"].map(activities.changes[name]).astype(float)
    edges = edges.loc[edges["change"].abs().dropna().nlargest(top).index]
    edges = edges.sort_values("change", ascending=False)
    labels = edges["target"].map(activities.label).map(plain)
    figure = new_figure(
        title={"text": "Its targets that changed most"},
        xaxis={"type": "category", "dtick": 1, "categoryarray": labels.tolist()},
        yaxis={"title": {"text": plain(name), "font": {"size": 12}}},
        barmode="overlay",
        showlegend=True,
    )
    kinds = {"activated": (edges["weight"] >= 0, RED), "repressed": (edges["weight"] < 0, BLUE)}
    for kind, (own, colour) in kinds.items():
        figure.add_bar(
            x=labels[own].tolist(),
            y=edges["change"][own].tolist(),
            name=f"{kind} by it",
            marker={"color": colour},
            hovertemplate="%{x}: %{y:.2f}<extra></extra>",
        )
    return figure
