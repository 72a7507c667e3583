"""Explore: the method and its weights beside their effect."""

import streamlit as st

from grncore.api.variants import method_title
from grncore.ui.explore.checks import show_unsupported, show_verdict, stop_outdated_checks
from grncore.ui.explore.controls import own_weight, show_controls, unavailable_methods
from grncore.ui.explore.details import show_panel
from grncore.ui.explore.overview import latest_result, show_no_network, show_waiting
from grncore.ui.explore.tabs import show_tabs
from grncore.ui.explore.toolbar import show_actions
from grncore.ui.explore.views import show_views
from grncore.ui.frame import signal_warnings
from grncore.ui.made_by import made_by
from grncore.ui.session import current
from grncore.ui.text import literal, show_notices

session = current()
if not session.can_explore:
    show_no_network()
request = session.request
stop_outdated_checks(session, request)

with st.sidebar:
    show_controls(session, request)
heading = st.container(
    key="heading", horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"
)
heading.header(literal(session.study.name), anchor=False)
if reason := unavailable_methods(session).get(request.method):
    st.warning(literal(f"{method_title(request.method)} cannot run. {reason}"))
    st.stop()

drawn = own_weight(session, request), signal_warnings(session)
result = latest_result(session, request)
if (own_weight(session, request), signal_warnings(session)) != drawn:
    st.rerun()  # these come from the result, but are drawn before it
verdict = st.container(key="verdict")
if result is None:
    show_panel(session, request, None)
    with verdict:
        show_waiting(session, request)
    st.stop()

with made_by(result.made_by):
    show_panel(session, request, result)
    show_views(session, result)
    with heading:
        show_actions(session, result)
    with st.container(key="notices"):
        show_notices(result.network.notices[result.network.no_signal :])  # the frame shows that one
    unsupported = st.container(key="unsupported")
    show_tabs(session, result)
    # The slower checks come last, so that they hold up nothing else.
    with unsupported:
        show_unsupported(session, result)
    with verdict:
        show_verdict(session, result)
