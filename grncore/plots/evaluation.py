"""Figures for the hold-out, the choice of a weight, and the prior's audit."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from grncore.evaluate import Audit, HoldOut, WeightCurve
from grncore.evaluate.holdout import MEASURES, WITH_PRIOR
from grncore.evaluate.prior_audit import DOUBTFUL, SUPPORTED, UNCERTAIN
from grncore.plots.look import BLUE, GREY, RED, SERIES, new_figure, plain

VERDICT_COLOURS = {DOUBTFUL: RED, UNCERTAIN: GREY, SUPPORTED: BLUE}
SUPPORT_BINS = 20


def spread(table: pd.DataFrame, column: str) -> dict[str, Any] | None:
    """Error bars from the column's standard deviation, if the table has it."""
    if f"{column}_sd" not in table:
        return None
    return {"array": table[f"{column}_sd"].fillna(0).tolist(), "thickness": 1.2, "width": 3}


def line_figure(
    table: pd.DataFrame,
    across: tuple[str, str],
    up: tuple[str, str],
    by: str,
    *,
    colours: Mapping[str, str] | None = None,
    log: bool = False,
) -> go.Figure:
    """A line for each value of `by`. `across` and `up` are each a column and its title."""
    traces = [
        go.Scatter(
            x=part[across[0]].tolist(),
            y=part[up[0]].tolist(),
            error_y=spread(part, up[0]),
            name=plain(name),
            mode="lines+markers",
            line={"color": (colours or {}).get(str(name), SERIES[place % len(SERIES)])},
            marker={"symbol": place, "size": 7},
            hovertemplate="%{x}: %{y:.4~g}",
        )
        for place, (name, part) in enumerate(table.groupby(by, sort=False))
    ]
    ticks = sorted(set(table[across[0]].tolist()))
    return new_figure(
        *traces,
        xaxis={"title": {"text": across[1]}, "type": "log" if log else "linear", "tickvals": ticks},
        yaxis={"title": {"text": up[1]}, "rangemode": "tozero"},
        showlegend=True,
    )


def add_level(figure: go.Figure, level: float, name: str, place: int = 0) -> go.Figure:
    """A grey line across the figure, named in its legend."""
    across = [x for trace in figure.data for x in trace.x]
    line = {"color": GREY, "dash": ("dash", "dot", "dashdot")[place % 3], "width": 1.5}
    ends = {"x": [min(across), max(across)], "y": [level, level]}
    return figure.add_scatter(**ends, name=plain(name), mode="lines", line=line)


def weight_figure(curve: WeightCurve) -> go.Figure:
    table = curve.curve.assign(ranking="With the prior")
    up = ("aupr", "AUPR on hidden edges")
    figure = line_figure(table, ("weight", curve.label), up, "ranking", log=True)
    best = table[table["weight"] == curve.best]
    ring = {"symbol": "circle-open", "size": 18, "color": RED, "line": {"width": 2}}
    figure.add_scatter(
        x=[curve.best], y=best["aupr"].tolist(), name="Best", mode="markers", marker=ring
    )
    return add_level(figure, curve.no_prior, "No prior").update_layout(height=280)


def hold_out_figure(result: HoldOut, scope: str, measure: str = "aupr") -> go.Figure:
    """The result with the prior, beside its four controls."""
    table = result.summary[result.summary["scope"] == scope]
    bars = go.Bar(
        x=table[measure].tolist(),
        y=table["ranking"].str.capitalize().tolist(),
        error_x={**(spread(table, measure) or {}), "color": RED},
        orientation="h",
        marker={"color": [BLUE if name == WITH_PRIOR else GREY for name in table["ranking"]]},
        hovertemplate="%{y}: %{x:.3f}<extra></extra>",
    )
    title = "Genes that the prior covers" if scope == "annotated" else "All genes"
    reach = float((result.summary[measure] + result.summary[f"{measure}_sd"]).max())
    return new_figure(
        bars,
        title={"text": title},
        xaxis={
            "title": {"text": f"{MEASURES[measure]} on hidden edges"},
            "range": [0, 1.05 * reach],
        },
        yaxis={"autorange": "reversed"},
        height=250,
    )


def support_figure(audit: Audit) -> go.Figure:
    """A histogram of the support that decides each edge's verdict."""
    borders = np.arange(SUPPORT_BINS + 1) / SUPPORT_BINS
    centres = ((borders[1:] + borders[:-1]) / 2).tolist()
    support, verdict = audit.edges[["support", "own_support"]].min(axis=1), audit.edges["verdict"]
    bars = [
        go.Bar(
            x=centres,
            y=np.histogram(support[verdict == name], borders)[0].tolist(),
            name=name.capitalize(),
            marker={"color": colour},
            hovertemplate="%{y:,} edges",
        )
        for name, colour in VERDICT_COLOURS.items()
    ]
    return new_figure(
        *bars,
        barmode="stack",
        bargap=0.08,
        legend={"traceorder": "normal"},
        xaxis={"title": {"text": "The lower support"}, "range": [0, 1]},
        yaxis={"title": {"text": "Prior edges"}},
        height=260,
    )
