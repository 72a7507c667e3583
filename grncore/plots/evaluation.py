"""Figures for the hold-out, the choice of a weight, and the prior's audit."""

import numpy as np
import plotly.graph_objects as go

from grncore.evaluate import Audit, HoldOut, WeightCurve
from grncore.evaluate.holdout import MEASURES
from grncore.evaluate.prior_audit import DOUBTFUL, SUPPORTED, UNCERTAIN
from grncore.evaluate.verdict import WITH_PRIOR
from grncore.plots.lines import add_level, line_figure, spread
from grncore.plots.look import BLUE, GREY, RED, new_figure

VERDICT_COLOURS = {DOUBTFUL: RED, UNCERTAIN: GREY, SUPPORTED: BLUE}
SUPPORT_BINS = 20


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
    """The result with the prior, beside its controls."""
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
        height=290,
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
            hovertemplate="Edges: %{y:,}",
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
