"""Prior audit: did the prior help, and which of its edges do the data doubt?"""

import streamlit as st

from grncore.prepare.batches import study_for_networks
from grncore.ui.audit import dropping, edges, holdout
from grncore.ui.edit_list import show_edits
from grncore.ui.exports import FLATTERS
from grncore.ui.made_by import made_by, session_text
from grncore.ui.router import page
from grncore.ui.session import current

session = current()
dataset, prior = study_for_networks(session.study).dataset, session.prior

st.header("Prior audit", anchor=False)
if not session.can_explore:
    st.info("This page tests a prior against expression data, which a table of contrasts lacks.")
    st.page_link(page("data"), label="Add them on the Data page")
    st.stop()
if prior is None or prior.pairs.empty:
    st.info("This page tests a prior against the data. It needs a prior with at least one edge.")
    show_edits(session)
    st.page_link(page("data"), label="Add one on the Data page")
    st.stop()

with st.sidebar:
    chosen = holdout.show_choices(session)
st.subheader("Did the prior help to find edges that it does not contain?", anchor=False)
helped = st.container(key="holdout")

st.subheader("Which of its edges do the data doubt?", anchor=False)
with st.container(key="audit"):
    if dataset is None:
        st.info("Testing the prior's edges needs expression data.")
    elif audit := edges.current_audit():
        edges.show_overview(audit)
        with made_by(session_text(chosen.pipeline)):
            dropping.show_dropping(session, chosen, audit)
        with made_by(session_text(analysis="audit", seed=chosen.pipeline.seed)):
            edges.show_tables(audit, dataset)

how = session_text(chosen.pipeline.uncut, split=chosen.split, repeats=chosen.repeats)
with helped, made_by(how):
    if chosen.request.dropped_doubtful:
        st.warning(FLATTERS)
    if result := holdout.show_verdict(session, chosen):
        holdout.show_details(result, chosen.measure)
