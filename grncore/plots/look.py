"""One look for every figure, legible on a light or a dark page and to colour-blind readers."""

import html
import json
from typing import Any

import plotly.graph_objects as go
from plotly.io.json import to_json_plotly

# Okabe and Ito's palette.
BLUE, ORANGE, GREEN, PINK = "#1f83c4", "#e69f00", "#009e73", "#cc79a7"
SKY, RED, YELLOW, GREY = "#56b4e9", "#d55e00", "#d8c93a", "#8a94a0"
SERIES = (BLUE, ORANGE, GREEN, PINK, SKY, RED, YELLOW, GREY)
PRIOR, NEW, REMOVED = BLUE, ORANGE, PINK
ALGORITHM_COLOURS = {"Normal": GREY, "Basic": ORANGE, "Advanced": BLUE}

_RULE = "rgba(128,128,128,0.22)"
_CLEAR = "rgba(0,0,0,0)"
_LINES = {"gridcolor": _RULE, "linecolor": _RULE}
_AXIS = {
    **_LINES,
    "zerolinecolor": _RULE,
    "automargin": True,
    "title": {"standoff": 8, "font": {"size": 14}},
}
_TEMPLATE = {
    "layout": {
        "font": {"family": '"Source Sans", system-ui, sans-serif', "size": 13},
        "title": {"font": {"size": 15}, "x": 0, "xref": "container", "automargin": True},
        "colorway": SERIES,
        "paper_bgcolor": _CLEAR,
        "plot_bgcolor": _CLEAR,
        "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
        "legend": {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom"},
        "hovermode": "closest",
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "polar": {"bgcolor": _CLEAR, "angularaxis": _LINES, "radialaxis": _LINES},
    }
}
DEFAULT_HEIGHT = 340


def new_figure(*traces: Any, **layout: Any) -> go.Figure:
    """A figure in the shared look. The page gives it its text colour."""
    return go.Figure(list(traces), {"template": _TEMPLATE, "height": DEFAULT_HEIGHT, **layout})


def plain(text: object) -> str:
    """A user's text for a title, label or hover text, where plotly would read tags."""
    return html.escape(str(text), quote=False).replace("%{", "&#37;{")


def figure_json(figure: go.Figure) -> dict[str, Any]:
    """The figure as the browser takes it, in the shared look whatever made it."""
    content = figure.to_dict()
    content["layout"] = {"height": DEFAULT_HEIGHT, **content["layout"], "template": _TEMPLATE}
    return json.loads(to_json_plotly(content))
