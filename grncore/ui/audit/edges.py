"""The audit's tables, and the expression behind the edge that is picked."""

from collections.abc import Hashable
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.column_config import Column, ProgressColumn

from grncore.api.evaluation import audit
from grncore.evaluate import Audit
from grncore.evaluate.paper_test import UNSUPPORTED
from grncore.evaluate.prior_audit import DOUBTFUL_BELOW, SUPPORTED_FROM
from grncore.model import Dataset
from grncore.model.pairs import PAIR
from grncore.plots.evaluation import support_figure
from grncore.plots.expression import expression_plot
from grncore.ui.background import in_background
from grncore.ui.downloads import file_name
from grncore.ui.explore.tables import WITH_REASONS
from grncore.ui.figures import show_figure
from grncore.ui.request import ExploreRequest
from grncore.ui.session import current
from grncore.ui.tables import show_table, with_symbols
from grncore.ui.text import literal, show_notices
from grncore.ui.wrapped_table import Wrapped

MOST_ROWS = 1000
_AS_ON_EXPLORE = (*PAIR, "verdict", "support", "own_support", "why", "paper_test")
_EDGE_COLUMNS = {
    **{name: WITH_REASONS[name] for name in _AS_ON_EXPLORE},
    "sign_agrees": Wrapped("Sign", "Whether the prior's sign is that of a clear correlation."),
    "source": Wrapped("Source"),
}
_COLUMNS: dict[str, Any] = {
    "regulator": Column("Regulator"),
    "target": Column("Target"),
    "source": Column("Source"),
    "reason": Column("Why it could not be tested"),
    "edges": Column("Edges"),
    "median_support": ProgressColumn(
        "Median support",
        help="Among each regulator's own pairs. It says how far the data bear its edges out, not "
        "how important it is.",
        format="%.2f",
        min_value=0,
        max_value=1,
        color="blue",
    ),
    "supported": Column("Supported"),
    "doubtful": Column("Doubtful"),
    "fail_paper_test": Column("Fail the paper's test"),
    "sign_disagrees": Column("Sign disagrees"),
}


def audit_key(request: ExploreRequest) -> Hashable:
    return (request.study_id, request.prior and request.prior.fingerprint, request.view.seed)


def current_audit(**options: Any) -> Audit | None:
    """The audit of the session's prior, from a job that all pages share."""
    request = current().request
    study, seed = request.edited_study, request.view.seed
    if study.dataset is None or study.prior is None:
        return None
    key = audit_key(request)
    return in_background(
        "audit", key, lambda run: audit(study, seed=seed, progress=run.report), **options
    )


def show_overview(result: Audit) -> None:
    st.markdown(f"**{literal(result.summary)}**")
    passing = (result.edges["paper_test"] != UNSUPPORTED).mean()
    st.expander("How the edges are judged", type="compact").caption(
        "The Learned method always does this, whichever method is chosen in the sidebar. "
        "Each edge is ranked among all pairs outside the prior (Support) and among its regulator's "
        f"(Own). It is doubtful if either is below {DOUBTFUL_BELOW}, which is worse than a random "
        f"pair, unless the two genes plainly move together or the prior grades it highly. It is "
        f"supported if both reach {SUPPORTED_FROM}. Up to about half of false edges are "
        "doubtful; so may a true edge that is inactive in these samples. "
        f"The paper's own test passes {passing:.0%} of these edges and "
        f"{result.random_pass_rate:.0%} of random pairs."
    )
    show_notices(result.notices)


def show_tables(result: Audit, dataset: Dataset) -> None:
    tables = {
        "Edges": result.edges,
        "By regulator": result.by_regulator,
        "By source": result.by_source,
        "Not tested": result.untestable,
    }
    tables = {name: with_symbols(table, current().labels) for name, table in tables.items()}
    tabs = st.tabs([f"{name} ({len(table):,})" for name, table in tables.items()])
    with tabs[0]:
        listed = show_table(
            tables["Edges"].drop(columns="sign"),
            key="audit-edges",
            wrapped=_EDGE_COLUMNS,
            noun="edge",
            rows=8,
            most=MOST_ROWS,
            complete=_in_words,
            on_open=lambda edge: st.session_state.update({"audited": tuple(edge[PAIR])}),
        )
    for tab, (name, table) in zip(tabs[1:], list(tables.items())[1:], strict=True):
        with tab:
            key = f"audit-{file_name(name)}"
            show_table(table, key=key, columns=_COLUMNS, rows=8, most=MOST_ROWS)
    left, right = st.columns(2, gap="medium")
    with left:
        _show_edge(listed, dataset)
    with right:
        st.markdown("**Support of all edges**")
        show_figure(support_figure(result), "support")


def _in_words(edges: pd.DataFrame) -> pd.DataFrame:
    return edges.assign(sign_agrees=edges["sign_agrees"].map({True: "agrees", False: "disagrees"}))


def _show_edge(listed: pd.DataFrame, dataset: Dataset) -> None:
    """The edge that was opened, or else the first."""
    regulator, target = st.session_state.get("audited", ("", ""))
    opened = listed[(listed["regulator"] == regulator) & (listed["target"] == target)]
    for edge in (opened if len(opened) else listed).head(1).itertuples():
        name = " → ".join(map(current().label, (edge.regulator, edge.target)))
        st.markdown(f"**{literal(name)}**: {edge.verdict}")
        st.caption(literal(edge.why))
        if edge.regulator in dataset.genes:
            show_figure(expression_plot(dataset, edge.regulator, edge.target), "audit-edge")
        else:
            st.caption("The regulator's own RNA is not measured.")
