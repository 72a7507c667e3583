"""The top of Explore: the network, or one regulator's targets, function, knockout or activity."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from grncore.ui.explore.chosen import (
    NETWORK,
    NEW_TARGETS,
    choose_regulator,
    choose_view,
    chosen_regulator,
)
from grncore.ui.explore.function import show_function
from grncore.ui.explore.overview import show_overview
from grncore.ui.explore.perturb import show_response
from grncore.ui.explore.targets import show_targets
from grncore.ui.regulators.regulator import show_activity
from grncore.ui.result import ExploreResult
from grncore.ui.session import Session
from grncore.ui.widgets import controlled


def _show_activity(session: Session, result: ExploreResult, regulator: str) -> None:
    if session.prior is None:
        st.info("A regulator's activity is read from its known targets. Add a prior on Data.")
    else:
        show_activity(session, regulator)


_OF_ANY = {NETWORK: show_overview, NEW_TARGETS: show_targets}
_OF_EXPRESSION: dict[str, Callable[[Session, ExploreResult, str], None]] = {
    "Knock out": partial(show_response, key="tab", with_table=True),
    "Activity": _show_activity,
}
_OF_ONE = {"Function": show_function, **_OF_EXPRESSION}
_ALL = ""
VIEWS = [*_OF_ANY, *_OF_ONE]


def show_views(session: Session, result: ExploreResult) -> None:
    kept = session.pages.get("drawing", {}).get("view")
    offered = [view for view in VIEWS if session.study.dataset or view not in _OF_EXPRESSION]
    view = kept if kept in offered else NETWORK
    regulator = chosen_regulator(session, result.network.regulators)
    if regulator is None and view in _OF_ONE:
        regulator = result.busiest_regulator
    names = sorted(result.network.regulators, key=lambda name: session.label(name).lower())
    with st.container(key="views", horizontal=True, vertical_alignment="center", wrap=False):
        controlled(
            st.segmented_control,
            "View",
            view,
            partial(choose_view, session),
            key="view",
            options=offered,
            required=True,
            size="small",
            wrap=False,
            label_visibility="collapsed",
        )
        controlled(
            st.selectbox,
            "Regulator",
            regulator or _ALL,
            lambda name: choose_regulator(session, name or None),
            key="regulator",
            options=[_ALL, *names] if view in _OF_ANY else names,
            format_func=lambda name: session.label(name) or "All regulators",
            width=210,
            label_visibility="collapsed",
        )
    with st.container(key="shown"):
        if view in _OF_ANY:
            _OF_ANY[view](session, result, regulator)
        elif regulator is not None:
            _OF_ONE[view](session, result, regulator)
