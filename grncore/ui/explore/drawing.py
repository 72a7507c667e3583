"""The network as it is drawn: its genes' names and colours, and what is lit."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from grncore.knowledge import gene_names
from grncore.plots.graph import marked, with_genes
from grncore.ui.explore.function import node_modules
from grncore.ui.figures import show_graph
from grncore.ui.regulators.result import by_contrast
from grncore.ui.result import ExploreResult
from grncore.ui.session import Session
from grncore.ui.text import literal
from grncore.ui.widgets import controlled

GRAPH_HEIGHT = 600
Colours = tuple[str, pd.Series | None]  # what to say of them, and each gene's value


def _by_module(session: Session, result: ExploreResult) -> Colours:
    return "The largest modules, each named after its hub.", node_modules(session, result)


_COLOURINGS: dict[str, Callable[[Session, ExploreResult], Colours]] = {
    "role": lambda *_: ("", None),
    "module": _by_module,
    "contrast": by_contrast,
}


def show_network(
    session: Session, result: ExploreResult, picked: list[list[str]], regulator: str | None
) -> None:
    """Around the `regulator`, if any. `picked` edges are lit, unless something is selected."""
    kept, selected = session.pages.setdefault("drawing", {}), session.selected
    colouring = kept["colour"] if kept.get("colour") in list(_COLOURINGS) else "role"
    drawing = st.container()
    with st.container(horizontal=True, vertical_alignment="center", key="colouring"):
        st.caption("Colour genes by", width="content")
        controlled(
            st.segmented_control,
            "Colour genes by",
            colouring,
            partial(kept.__setitem__, "colour"),
            key="colour-by",
            options=list(_COLOURINGS),
            format_func=str.capitalize,
            required=True,
            size="small",
            label_visibility="collapsed",
        )
        about, values = _COLOURINGS[colouring](session, result)
        st.caption(literal(about), width="stretch")
    key = (result, None if values is None else tuple(values.items()))
    view = session.latest.get("drawing", key, lambda: _with_genes(session, result, values))
    path = result.path(*selected) if selected and len(selected) == 2 else []
    with drawing:
        view = {**marked(view, picked, selected, path), "focus": regulator}
        show_graph(view, "network", height=GRAPH_HEIGHT, on_click=session.select)
    if result.cut_note:
        st.container(key="cut-note").caption(literal(result.cut_note))


def _with_genes(
    session: Session, result: ExploreResult, values: pd.Series | None
) -> dict[str, Any]:
    """Descriptions of the regulators alone, since the view is sent again on every rerun."""
    dataset, notes = session.study.dataset, {}
    if dataset is not None:
        described = gene_names(dataset)["description"].reindex(dataset.regulators).dropna()
        notes = described[described != ""].to_dict()
    return with_genes(result.view, names=session.labels, notes=notes, colour_by=values)
