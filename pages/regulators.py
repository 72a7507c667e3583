"""Regulators: which respond, in which samples, and what differs between groups?"""

import streamlit as st

from grncore.ui.explore.overview import latest_result
from grncore.ui.frame import show_signal_warning
from grncore.ui.made_by import made_by, session_text
from grncore.ui.regulators.choices import NETWORK, Choices, choose
from grncore.ui.regulators.code import show_code_menu
from grncore.ui.regulators.design import current_design, show_design
from grncore.ui.regulators.differing_edges import show_networks
from grncore.ui.regulators.own_groups import show_own_groups
from grncore.ui.regulators.ranking import ONE_REGULATOR, show_answer, show_heatmap, show_ranking
from grncore.ui.regulators.regulator import show_regulator
from grncore.ui.regulators.result import current_result
from grncore.ui.regulators.saving import show_saving
from grncore.ui.report import report_button
from grncore.ui.router import page
from grncore.ui.session import current
from grncore.ui.text import show_notices

VIEWS = {"Ranking": show_ranking, "Heatmap": show_heatmap, ONE_REGULATOR: show_regulator}
NETWORKS, OWN_GROUPS = "Networks by group", "My groups"

session = current()
dataset = session.study.dataset

heading = st.container(
    key="heading", horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"
)
heading.header("Regulators", anchor=False)
if dataset is None and (session.study.contrasts is None or session.prior is None):
    st.info("This page needs expression data, or a prior with a table of results or a gene list.")
    st.page_link(page("data"), label="Add them on the Data page")
    st.stop()

with st.sidebar:
    choices = Choices.of(session, show=True)
designed = current_design(session)
answer = st.container()
show_design(session, designed)
view = choose(
    session,
    "view",
    "View",
    list(VIEWS) if dataset is None else [*VIEWS, NETWORKS, OWN_GROUPS],
    widget=st.segmented_control,
    required=True,
    label_visibility="collapsed",
)
if view == OWN_GROUPS and dataset is not None:
    show_own_groups(session, dataset)
    st.stop()
if view == NETWORKS:
    with made_by(session_text(**designed.design.keywords if designed.design else {})):
        show_networks(session, designed)
    st.stop()
shown = latest_result(session, session.request) if choices.source == NETWORK else None
if found := current_result(session, shown):
    with heading, made_by(found.made_by):
        report_button(session, found)
        show_saving(found)
        show_code_menu(session, designed, choices)
    with answer:
        show_answer(session, found)
    with st.sidebar:
        if choices.source == NETWORK:
            st.caption("The regulons are inferred from these data. Known ones are better evidence.")
            show_signal_warning(session)
        show_notices(notice for notice in found.notices if not notice.warning)
    show_notices(notice for notice in found.notices if notice.warning)
    with made_by(found.made_by):
        VIEWS[view](session, found)
