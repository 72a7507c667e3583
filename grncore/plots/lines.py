"""Lines with error bars."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from grncore.plots.look import GREY, SERIES, new_figure, plain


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
