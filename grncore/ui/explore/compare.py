"""The current result beside the pinned ones."""

from collections.abc import Mapping
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.column_config import Column, ProgressColumn

from grncore.api import NetworkComparison, compare_networks
from grncore.evaluate.wording import worded
from grncore.model.messages import counted
from grncore.plots.look import SERIES
from grncore.plots.report import score_table
from grncore.plots.scores import precision_recall, roc, score_radar
from grncore.ui.explore.tables import show_edges
from grncore.ui.figures import show_figure
from grncore.ui.pins import CURRENT, Pin, score_pins
from grncore.ui.result import ExploreResult
from grncore.ui.session import Session
from grncore.ui.tables import show_table
from grncore.ui.text import literal
from grncore.ui.widgets import controlled

_COLUMNS = {
    "network": Column("Result"),
    "prior_edges": Column("Prior edges", help="In the prior that was loaded when it was made."),
    "edges": Column("Edges"),
    "shared": Column("Shared", help="Edges that the current result has too."),
    "overlap": ProgressColumn(
        "Overlap",
        format="percent",
        min_value=0,
        max_value=1,
        help="Edges in both, out of the edges in either (Jaccard's index).",
    ),
    "only_in": Column("Only in"),
}


def show_comparison(session: Session, result: ExploreResult) -> None:
    if not session.pins:
        st.info("Press **Pin** at the top to set this result aside, then change a setting.")
        return
    latest, evaluation = session.latest.get, result.evaluation
    pins = {CURRENT: latest("current", result, lambda: Pin.of(result)), **session.pins}
    colours, key = dict(zip(pins, SERIES, strict=False)), tuple(pins.items())
    networks = {name: pin.network for name, pin in pins.items()}
    compared = latest("overlaps", key, lambda: compare_networks(networks))
    scored, has_gold = None, session.study.gold is not None
    if evaluation is not None:
        scored = latest("comparison", key, partial(score_pins, pins, evaluation))
    _show_pins(session, pins, colours)
    table = latest("summary", key, lambda: _summary(pins, compared, scored, has_gold))
    show_table(table, key="overlap", columns=_COLUMNS, noun="result", search_in=())

    about = "The pinned result that the radar and the list below compare with."
    name = st.selectbox("Against", list(session.pins), key="against", help=about, width=400)
    if scored and scored.scores:
        if name in scored.scores:
            figure = score_radar(
                scored.scores, name, CURRENT, colours=colours, has_gold=has_gold, height=380
            )
            show_figure(figure, "comparison-radar")
            st.caption(literal(f"Each spoke reads: {name} → {CURRENT}. Outward is better."))
        show_curves(scored.curves, "comparison", colours)
        if evaluation and evaluation.left_out:
            st.caption("All are scored on the same pairs: those in none of their priors.")
    differing = latest("differences", (key, name), lambda: compared.differences(CURRENT, name))
    st.markdown(f"**{counted(len(differing), 'edge')} in only one of the two.**")
    if len(differing):
        show_edges(session, differing, key="differences", rows=6, columns=_COLUMNS)


def _show_pins(session: Session, pins: Mapping[str, Pin], colours: Mapping[str, str]) -> None:
    """Each result's colour, name and settings."""
    for place, (name, pin) in enumerate(pins.items()):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.html(f'<span style="color: {colours[name]}; font-size: 1.5rem">●</span>', width=20)
            controlled(
                st.text_input,
                f"Name of result {place + 1}",
                name,
                partial(session.rename_pin, name),
                key=f"pin-name-{place}",
                width=260,
                max_chars=120,
                disabled=name == CURRENT,
                label_visibility="collapsed",
            )
            st.caption(literal(pin.settings), width="stretch")
            if name != CURRENT:
                st.button("Unpin", key=f"unpin-{place}", on_click=session.unpin, args=(name,))


def _summary(
    pins: Mapping[str, Pin],
    compared: NetworkComparison,
    scored: NetworkComparison | None,
    has_gold: bool,
) -> pd.DataFrame:
    table, priors = compared.summary.round(3), (pin.network.prior for pin in pins.values())
    table.insert(1, "prior_edges", [len(prior.pairs) if prior else 0 for prior in priors])
    if scored is None:
        return table
    scores = score_table(scored.scores, has_gold).rename(columns={"Result": "network"})
    columns = ["network", "Right edges", "Wrong edges", "AUPR", "AUROC"]
    return table.merge(scores[[worded(name, has_gold) for name in columns]], how="left")


def show_curves(
    curves: Mapping[str, pd.DataFrame], name: str, colours: Mapping[str, str] | None = None
) -> None:
    left, right = st.columns(2)
    with left:
        show_figure(precision_recall(curves, colours), f"{name}-precision-recall")
    with right:
        show_figure(roc(curves, colours), f"{name}-roc")
