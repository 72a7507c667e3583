"""Shows figures and networks.

`st.plotly_chart` and iframes are built afresh whenever their content changes, and the former
reports no click on a pie. These components redraw in place.
"""

from collections.abc import Callable
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from grncore.plots.look import DEFAULT_HEIGHT, figure_json
from grncore.ui.components import mount
from grncore.ui.made_by import current_text


def show_figure(
    figure: go.Figure, name: str, *, on_click: Callable[[Any], None] | None = None
) -> None:
    """A figure with a button that saves it as `name`.svg. `name` is unique on the page.

    `on_click` gets the clicked point's `customdata`, before the page reruns.
    """
    data = {"figure": figure_json(figure), "name": name, "clickable": on_click is not None}
    _mount("figure", name, data, figure.layout.height or DEFAULT_HEIGHT, on_click)


def show_graph(
    view: dict[str, Any],
    name: str,
    *,
    height: int = 560,
    on_click: Callable[[list[str] | None], None] | None = None,
) -> None:
    """An interactive network from `graph_view`.

    `on_click` gets [gene], [regulator, target], or None for a click that clears the selection.
    """
    data = {"view": view, "name": name, "height": height, "clickable": on_click is not None}
    _mount("graph", name, data, "content", on_click)  # it shrinks to fit a low window


def _mount(
    kind: str,
    name: str,
    data: dict[str, Any],
    height: int | str,
    on_click: Callable[[Any], None] | None,
) -> None:
    key = f"{kind}-{name}"

    def clicked() -> None:
        if on_click is not None and (click := st.session_state[key].get("click")):
            on_click(click.get("point"))

    mount(kind, key, {**data, "madeBy": current_text()}, height=height, on_click_change=clicked)
