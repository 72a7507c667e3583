"""The figures of each experiment, by title."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from grncore.evaluate.experiments import ExperimentResult
from grncore.evaluate.experiments.false_priors import NAIVE
from grncore.evaluate.radar import radar_values
from grncore.evaluate.scoring import METRICS
from grncore.evaluate.wording import worded
from grncore.plots.family import family_figure
from grncore.plots.lines import add_level, line_figure
from grncore.plots.look import ALGORITHM_COLOURS, BLUE, GREY, ORANGE, RED, new_figure, plain
from grncore.plots.pages import Content, html_page
from grncore.plots.scores import UP_TO_TWICE, WHOLE_SCALE, precision_recall, radar, roc

Tables = Mapping[str, pd.DataFrame]
Figures = dict[str, go.Figure]
_SHARE = ("prior_percent", "Known edges in the prior (%)")
_COUNTED = ("aupr", "AUPR, prior's edges counted")
_LEFT_OUT = ("aupr_left_out", "AUPR, prior's edges left out")
_HEADINGS = METRICS | {
    "prior_percent": "Known edges given (%)",
    "right_gained": "Right edges gained",
    "wrong_removed": "Wrong edges removed",
    "right_touched": "Right edges touched",
    "wrong_touched": "Wrong edges touched",
    "aupr_left_out": "AUPR, edges left out",
    "aupr_with_prior": "AUPR with the prior",
    "aupr_no_prior": "AUPR with no prior",
    "aupr_by_regulator": "AUPR by regulator",
    "gain_left_out": "Gain, edges left out",
    "false_per_true": "False edges for each true one",
    "p_aupr": "p of the AUPR",
    "p_auroc": "p of the AUROC",
    "best": "Best new edges",
    "right_with_prior": "Right, with the prior",
    "right_no_prior": "Right, with no prior",
    "right_of_best": "Confirmed among them",
}


def experiment_figures(result: ExperimentResult) -> Figures:
    figures = _DRAW[result.name](result.tables)
    if _DRAW[result.name] is _shares:
        figures = _radars(result.tables["Scores"], result.has_gold) | figures
    for figure in figures.values():
        for axis in (figure.layout.xaxis, figure.layout.yaxis):
            if axis.title.text:
                axis.title.text = worded(axis.title.text, result.has_gold)
    return {worded(title, result.has_gold): figure for title, figure in figures.items()}


def readable_table(table: pd.DataFrame, has_gold: bool) -> pd.DataFrame:
    """With headings in words, and each mean together with its spread: "0.52 ± 0.03"."""
    columns = {}
    for name in table.columns[~table.columns.str.endswith("_sd")]:
        values = table[name].map(_rounded) if table[name].dtype == float else table[name]
        if f"{name}_sd" in table:
            values += table[f"{name}_sd"].map(lambda sd: f" ± {_rounded(sd, 2)}" if sd > 0 else "")
        heading = _HEADINGS.get(name, name.replace("_", " ").capitalize())
        columns[worded(heading, has_gold)] = values
    return pd.DataFrame(columns)


def _rounded(value: float, digits: int = 3) -> str:
    """One column can hold both 0.01 and 10,000."""
    if np.isnan(value):
        return "–"
    return f"{value:.{digits}g}" if abs(value) < 10 ** (digits - 1) else f"{value:,.0f}"


def experiment_page(result: ExperimentResult, about: str = "") -> bytes:
    """The finding, the figures and the main table as one HTML file that works offline."""
    name, table = next(iter(result.tables.items()))
    words = [result.text, *(notice.text for notice in result.notices)]
    table = readable_table(table, result.has_gold)
    sections: dict[str, Content] = {"": words, **experiment_figures(result), name: table}
    return html_page(worded(result.title, result.has_gold), sections.items(), about=about)


def _shares(tables: Tables) -> Figures:
    table = tables["Scores"]
    lines = partial(line_figure, table, _SHARE, by="algorithm", colours=ALGORITHM_COLOURS)
    return {
        "Right edges gained": lines(("right_gained", "More right edges than Normal")),
        "Wrong edges removed": lines(("wrong_removed", "Fewer wrong edges than Normal")),
        "AUPR, the paper's way": lines(_COUNTED),
        "AUPR on the edges left out": lines(_LEFT_OUT),
    }


def _radars(table: pd.DataFrame, has_gold: bool) -> Figures:
    """Basic, Advanced and both. A ring is wider the more of the prior it had."""
    refined = table[(table["algorithm"] != "Normal") & (table["prior_percent"] > 0)]
    refined = refined.sort_values("algorithm", ascending=False, kind="stable")
    refined.index = refined["algorithm"] + " " + refined["prior_percent"].astype(str) + "%"
    values = radar_values(refined, table.loc[table["algorithm"] == "Normal", list(METRICS)].mean())
    rim = UP_TO_TWICE if values.abs().max(axis=None) <= UP_TO_TWICE else WHOLE_SCALE
    figures = {}
    for title in ("Basic", "Advanced", "Basic and Advanced"):
        lines = {
            row.Index: {
                "color": ALGORITHM_COLOURS[row.algorithm],
                "dash": "solid" if row.algorithm == "Basic" else "dot",
                "width": 0.6 + row.prior_percent / 40,
            }
            for row in refined[refined["algorithm"].isin(title.split())].itertuples()
        }
        figures[title] = radar(values, lines, rim=rim, has_gold=has_gold, height=400)
    return figures


def _components(tables: Tables) -> Figures:
    lines = partial(line_figure, tables["Components"], _SHARE, by="component")
    return {
        "Right edges touched": lines(("right_touched", "Right edges raised or lowered")),
        "Wrong edges touched": lines(("wrong_touched", "Wrong edges raised or lowered")),
        "AUPR with one part alone": lines(_COUNTED),
    }


def _relatives(tables: Tables) -> Figures:
    counts = tables["Relatives"].set_index("relative")["wrong_edges"]
    colours = [BLUE] * (len(counts) - 1) + [GREY]
    bars = go.Bar(x=counts.tolist(), y=counts.index.tolist(), orientation="h", marker_color=colours)
    axes = {"xaxis": {"title": {"text": "Wrong edges"}}, "yaxis": {"autorange": "reversed"}}
    return {
        "Wrong edges by relative": new_figure(bars, height=460, **axes),
        "The family of a target": family_figure(counts.to_dict()),
    }


def _weights(tables: Tables) -> Figures:
    figures = {}
    ways = {
        "aupr": "All known edges given, and counted",
        "aupr_left_out": "Half given, the rest scored",
    }
    for (method, label), part in tables["Weights"].groupby(["method", "setting"], sort=False):
        long = part.rename(columns=ways).melt("weight", list(ways.values()), "way", "aupr")
        figures[f"{method}: AUPR against {label}"] = line_figure(
            long, ("weight", label), ("aupr", "AUPR"), "way", log=True
        )
    return figures


def _signal(tables: Tables) -> Figures:
    borders = np.linspace(-1, 1, 21)

    def outline(edges: pd.DataFrame, ranked: str, colour: str) -> go.Scatter:
        counts = np.histogram(edges.loc[edges["ranked"] == ranked, "correlation"], borders)[0]
        return go.Scatter(
            x=borders.tolist(),
            y=[*counts.tolist(), 0],
            name=f"Ranked {ranked}",
            line={"color": colour, "shape": "hv"},
            mode="lines",
            fill="tozeroy",
        )

    return {
        f"{method}: correlation of known edges": new_figure(
            outline(edges, "high", BLUE),
            outline(edges, "low", RED),
            xaxis={"title": {"text": "Time-lagged correlation"}},
            yaxis={"title": {"text": "Known edges"}},
        )
        for method, edges in tables["Edges"].groupby("method", sort=False)
    }


def _leave_out(tables: Tables) -> Figures:
    runs = tables["Runs"]
    points = [
        go.Scatter(
            x=part["aupr_no_prior"].tolist(),
            y=part["aupr_with_prior"].tolist(),
            text=[f"{percent}% given" for percent in part["prior_percent"]],
            name=plain(method),
            mode="markers",
            marker={"size": (5 + part["prior_percent"] / 12).tolist(), "symbol": place},
        )
        for place, (method, part) in enumerate(runs.groupby("method", sort=False))
    ]
    ends = [0, 1.05 * float(runs[["aupr_no_prior", "aupr_with_prior"]].max(axis=None))]
    same = {"name": "No change", "mode": "lines", "line": {"color": GREY, "dash": "dash"}}
    scatter = new_figure(
        *points,
        go.Scatter(x=ends, y=ends, **same),
        xaxis={"title": {"text": "AUPR with no prior"}},
        yaxis={"title": {"text": "AUPR with the prior"}},
    )
    gains = runs.assign(gain=runs["aupr_with_prior"] - runs["aupr_no_prior"])
    table = gains.groupby(["method", "prior_percent"], sort=False)["gain"].agg(
        gain="mean", gain_sd="std"
    )
    by_share = line_figure(table.reset_index(), _SHARE, ("gain", "Gain in AUPR"), "method")
    return {"The leave-out set, run by run": scatter, "Gain from the prior": by_share}


def _false_priors(tables: Tables) -> Figures:
    across = ("false_per_true", "False edges for each true one")
    lines = partial(
        line_figure, tables["False priors"], across, by="ranking", colours={NAIVE: GREY}
    )
    counted = lines(_COUNTED)
    for place, row in enumerate(tables["No prior"].itertuples()):
        add_level(counted, row.aupr, f"{row.method}, no prior", place)
    gains = lines(("gain_left_out", "AUPR with the prior, less AUPR without"))
    gains.data = gains.data[:-1]  # the naive ranking finds nothing that it was not given
    figures = {"AUPR, the paper's way": counted, "Gain on the edges left out": gains}
    height = max(440, 44 * len(counted.data))  # a legend gets at most half, and then scrolls
    return {title: figure.update_layout(height=height) for title, figure in figures.items()}


def _methods(tables: Tables) -> Figures:
    def bars(column: str, title: str) -> go.Figure:
        parts = zip(tables["Methods"].groupby("data", sort=False), (BLUE, ORANGE), strict=False)
        traces = [
            go.Bar(
                x=part["method"].tolist(), y=part[column].tolist(), name=data, marker_color=colour
            )
            for (data, part), colour in parts
        ]
        return new_figure(*traces, yaxis={"title": {"text": title}}, showlegend=True)

    titles = {"aupr": "AUPR", "auroc": "AUROC", "overall_score": "Overall score"}
    figures = {title: bars(column, title) for column, title in titles.items()}
    for data, part in tables["Curves"].groupby("data", sort=False):
        curves = dict(iter(part.groupby("method", sort=False)))
        figures[f"Precision and recall, {data}"] = precision_recall(curves).update_layout(
            height=400
        )
        figures[f"ROC, {data}"] = roc(curves).update_layout(height=400)
    return figures


_DRAW: dict[str, Callable[[Tables], Figures]] = {
    "prior-share": _shares,
    "non-edges": _shares,
    "components": _components,
    "relatives": _relatives,
    "weight": _weights,
    "signal": _signal,
    "leave-out": _leave_out,
    "false-priors": _false_priors,
    "methods": _methods,
}
