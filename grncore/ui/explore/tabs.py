"""Below the network: the edge table, all scores, comparisons and notices."""

import pandas as pd
import streamlit as st

from grncore.api.variants import NORMAL
from grncore.knowledge import with_gene_names
from grncore.model.pairs import PAIR
from grncore.plots.graph import KINDS
from grncore.plots.report import score_table
from grncore.ui.explore.checks import current_estimate
from grncore.ui.explore.compare import show_comparison, show_curves
from grncore.ui.explore.tables import show_edges
from grncore.ui.figures import show_figure
from grncore.ui.result import ExploreResult
from grncore.ui.session import Session
from grncore.ui.tables import show_table
from grncore.ui.text import literal, show_notices

_EDGE_COLUMNS = [
    "rank",
    *(name for end in PAIR for name in (f"{end}_symbol", end)),
    "kind",
    "sign",
    "sign_disagrees",
    "probability",
    "score",
    "stability",
    "source",
    "why",
    "target_description",
]


def show_tabs(session: Session, result: ExploreResult) -> None:
    parts = {
        "Edges": lambda: _edges(session, result),
        "Scores": lambda: _scores(result),
        "Compare": lambda: show_comparison(session, result),
        "Notices": lambda: _notices(result),
    }
    tabs = st.tabs(list(parts), key="tab", on_change="rerun")
    for tab, show in zip(tabs, parts.values(), strict=True):
        if tab.open:
            with tab:
                show()


def _edges(session: Session, result: ExploreResult) -> None:
    with st.container(key="probability"):
        estimate = current_estimate(session, result)
    edges, dataset = result.edges, session.study.dataset
    counts = edges["kind"].value_counts()
    with st.container(horizontal=True, vertical_alignment="center"):
        kinds = st.pills(
            "Kinds of edge",
            ["prior", "new", "removed"],
            selection_mode="multi",
            format_func=lambda kind: f"{KINDS[kind]['label']} ({counts.get(kind, 0):,})",
            key="edge-kinds",
            label_visibility="collapsed",
        )
        disagreeing = edges.get("sign_disagrees", pd.Series(False, edges.index))
        if disagreeing.any() and st.toggle(
            f"Data disagree on the sign ({disagreeing.sum():,})",
            key="edge-disagrees",
            help="List only the prior edges whose effect the data clearly contradict.",
        ):
            edges = edges[disagreeing]
    if kinds:
        edges = edges[edges["kind"].isin(kinds)]

    def complete(rows: pd.DataFrame) -> pd.DataFrame:
        return session.latest.get(
            "edge table",
            (result, estimate, rows.index.to_numpy().tobytes()),
            lambda: with_gene_names(result.described(rows, estimate), dataset).filter(
                _EDGE_COLUMNS
            ),
        )

    shown = ["rank", *PAIR, "kind", "sign", "probability", "why", "target_description"]
    show_edges(session, edges, key="edges", complete=complete, wrapped=shown)


def _scores(result: ExploreResult) -> None:
    request, evaluation = result.request, result.evaluation
    if evaluation is None:
        st.info(result.basis)
        return
    scores = request.labelled(evaluation.scores)
    normal = evaluation.scores[NORMAL]
    st.caption(literal(f"{result.basis} A random ranking has an AUPR of {normal.chance:.3g}."))
    show_table(
        score_table(scores, not evaluation.held_out), key="scores", noun="result", search_in=()
    )
    show_curves(request.labelled(evaluation.curves), "scores")
    with st.container(horizontal=True):
        for variant in request.variants[1:]:
            if (radar := result.radar(variant, height=300)) is not None:
                with st.container(width=335):
                    show_figure(radar, f"radar-{request.label(variant)}")


def _notices(result: ExploreResult) -> None:
    notices = result.request.study.notices
    show_notices(notices)
    if not notices:
        st.caption("In reading the data, nothing was dropped or decided on your behalf.")
