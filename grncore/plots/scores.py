"""Networks against a gold standard: the radar, the pie of wrong edges, and the two curves."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from grncore.evaluate import METRICS, Scores, radar_values
from grncore.evaluate.radar import radius_of
from grncore.evaluate.wording import worded
from grncore.plots.look import ALGORITHM_COLOURS, GREY, SERIES, new_figure, plain
from grncore.refinement import RELATIVES, STRANGER

_RELATIVE_COLOURS = dict(
    zip(
        RELATIVES,
        (*SERIES[:7], "#7b5fc0", "#8c6d46", "#2f5d8a", "#6fae5a", "#b0485f", "#4aa6a6"),
        strict=True,
    )
) | {STRANGER: "#76808c"}
_SPOKES = METRICS | {"tp": "Right", "fp": "Wrong"}
# By the radius of the rim, the rings: how many times as good as the baseline each is.
WHOLE_SCALE, UP_TO_TWICE = 1.0, radius_of(2)
_RINGS = {WHOLE_SCALE: (0.5, 2, 5), UP_TO_TWICE: (0.75, 1.25, 1.5, 2)}
_DASHES = ("solid", "dash", "dot")


def _line(name: str, place: int, colours: Mapping[str, str] | None = None) -> dict[str, str]:
    """Results often coincide, so they differ in dash as well as in colour.

    `colours` keeps each result's line the same in figures that show different ones.
    """
    if colours is not None:
        return {"color": colours[name], "dash": _DASHES[list(colours).index(name) % len(_DASHES)]}
    colour = ALGORITHM_COLOURS.get(name, SERIES[(place + 2) % (len(SERIES) - 1)])
    return {"color": colour, "dash": _DASHES[place % len(_DASHES)]}


def score_radar(
    scores: Mapping[str, Scores],
    baseline: str,
    featured: str,
    *,
    alone: bool = False,
    colours: Mapping[str, str] | None = None,
    has_gold: bool = True,
    height: int = 300,
) -> go.Figure:
    """Each result against the `baseline`. A spoke gives its value and the `featured` one's."""
    table = pd.DataFrame([vars(row) for row in scores.values()], index=list(scores))
    values = radar_values(table.drop(index=baseline), table.loc[baseline])
    changes = {
        name: [_change(metric, scores[baseline], row) for metric in METRICS]
        for name, row in scores.items()
    }
    lines = {
        name: {**_line(name, place, colours), "width": 3 if name == featured else 1.5}
        for place, name in enumerate(values.index)
        if name == featured or not alone
    }
    return radar(
        values.loc[list(lines)],
        lines,
        baseline=(baseline, None if colours is None else _line(baseline, 0, colours)),
        hover=changes,
        beside=changes[featured],
        has_gold=has_gold,
        height=height,
    )


def _change(metric: str, baseline: Scores, result: Scores) -> str:
    """Such as "0.52 → 0.61", with as many digits as tell the two apart."""
    values = [getattr(baseline, metric), getattr(result, metric)]
    for digits in (0,) if metric in ("tp", "fp") else range(2, 6):
        texts = ["–" if math.isnan(value) else f"{value:,.{digits}f}" for value in values]
        if texts[0] != texts[1]:
            return " → ".join(texts)
    return "–" if math.isnan(values[0]) else f"{round(values[0], 3):,g}"


def radar(
    values: pd.DataFrame,
    lines: Mapping[str, Mapping[str, Any]],
    *,
    baseline: tuple[str, Mapping[str, Any] | None] = ("Normal", None),
    hover: Mapping[str, Sequence[str]] | None = None,
    beside: Sequence[str] = (),
    rim: float = WHOLE_SCALE,
    has_gold: bool = True,
    height: int = 300,
) -> go.Figure:
    """The rows of `radar_values` around the ring on which the baseline lies. Outward is better.

    `baseline` is its name and its line. `hover` and `beside` have a text for each spoke.
    """
    # Values beside a spoke show which way it runs, and need the room.
    names = _SPOKES if beside else _SPOKES | {"fp": "Fewer<br>wrong"}
    spokes = [worded(names[metric], has_gold) for metric in METRICS]
    labels = [f"{spoke}<br><b>{text}</b>" for spoke, text in zip(spokes, beside, strict=False)]

    def ring(name: str, radii: list[float], **style: object) -> dict[str, object]:
        texts = hover[name] if hover else list(map(_times_better, radii))
        return {
            "type": "scatterpolar",
            "name": plain(name),
            "r": [*radii, radii[0]],
            "theta": [*spokes, spokes[0]],
            "text": [*texts, texts[0]],
            "mode": "lines",
            "hovertemplate": "%{theta}: %{text}",
            **style,
        }

    disc = {
        "line": baseline[1] or {"color": GREY, "width": 1},
        "fill": "toself",
        "fillcolor": "rgba(138,148,160,0.18)",
        "hoveron": "points",
        "showlegend": baseline[0] != "Normal",
    }
    return new_figure(
        ring(baseline[0], [0.0] * len(spokes), **disc),
        *(ring(name, values.loc[name].tolist(), line=line) for name, line in lines.items()),
        polar={
            "domain": {"x": [0.24, 0.76]},
            "radialaxis": {
                "range": [-rim, rim],
                "tickvals": list(map(radius_of, _RINGS[rim])),
                "ticktext": [f"×{times:g}" for times in _RINGS[rim]],
                "tickfont": {"size": 10},
                "angle": 270,  # along specificity, which seldom moves far
                "tickangle": 270,
                "ticks": "",
                "showline": False,
            },
            "angularaxis": {
                "rotation": 90,
                "direction": "clockwise",
                "tickvals": spokes,
                "ticktext": labels or spokes,
                "tickfont": {"size": 11},
                "ticks": "",
            },
        },
        legend={"font": {"size": 11}, "x": 0.5, "xanchor": "center", "itemwidth": 30},
        margin={"l": 0, "r": 0, "t": 32, "b": 58},
        showlegend=True,
        height=height,
    )


def _times_better(radius: float) -> str:
    return "beyond any ratio" if radius == 1 else f"{(1 + radius) / (1 - radius):.3g} times as good"


def relatives_pie(
    wrong: pd.DataFrame, *, picked: str | None = None, has_gold: bool = True, height: int = 300
) -> go.Figure:
    """Wrong edges by the relative that they come from, out of `wrong_edges`'s table."""
    counts = wrong["relative"].value_counts()
    names = counts.index.tolist()
    pie = {
        "type": "pie",
        "labels": names,
        "values": counts.tolist(),
        "customdata": names,
        "marker": {"colors": [_RELATIVE_COLOURS[name] for name in names]},
        "pull": [0.1 * (name == picked) for name in names],
        "title": {
            "text": f"{len(wrong):,}" + ("<br>wrong" if has_gold else ""),
            "font": {"size": 13},
        },
        "hole": 0.42,
        "sort": False,
        "insidetextfont": {"color": "white"},
        "direction": "clockwise",
        "textposition": "inside",
        "insidetextorientation": "horizontal",
        "texttemplate": "%{percent:.0%}",
        "hovertemplate": "%{label}: %{value:,}<extra></extra>",
        "domain": {"x": [0, 0.55]},
    }
    legend = {"orientation": "v", "x": 0.56, "y": 0.5, "yanchor": "middle", "yref": "paper"}
    return new_figure(
        pie,
        legend={**legend, "font": {"size": 12}, "itemclick": False, "itemdoubleclick": False},
        showlegend=True,
        uniformtext={"minsize": 11, "mode": "hide"},
        margin={"l": 4, "r": 0, "t": 5, "b": 5},
        height=height,
    )


def precision_recall(
    curves: Mapping[str, pd.DataFrame], colours: Mapping[str, str] | None = None
) -> go.Figure:
    return _curves(curves, colours, ("recall", "Recall"), ("precision", "Precision"))


def roc(curves: Mapping[str, pd.DataFrame], colours: Mapping[str, str] | None = None) -> go.Figure:
    return _curves(
        curves, colours, ("false_positive_rate", "False positive rate"), ("recall", "Recall")
    )


def _curves(
    curves: Mapping[str, pd.DataFrame],
    colours: Mapping[str, str] | None,
    across: tuple[str, str],
    up: tuple[str, str],
) -> go.Figure:
    results = [name for name in curves if name != "Normal"]
    traces = [
        go.Scatter(
            x=points[across[0]],
            y=points[up[0]],
            name=plain(name),
            mode="lines",
            line=_line(name, results.index(name) if name in results else 0, colours),
        )
        for name, points in curves.items()
    ]
    return new_figure(
        *traces,
        xaxis={"title": {"text": across[1]}, "range": [0, 1.01]},
        yaxis={"title": {"text": up[1]}, "range": [0, 1.02]},
        showlegend=True,
    )
