"""Experiments: each paper's study, on the data that are loaded."""

import streamlit as st

from grncore.evaluate.wording import worded
from grncore.ui.experiments import choose_experiment, choose_study, show_controls, show_result
from grncore.ui.made_by import made_by
from grncore.ui.router import page
from grncore.ui.session import current
from grncore.ui.text import literal

session = current()

with st.sidebar:
    experiment = choose_experiment(session)
    study = choose_study(session)
has_gold = study.gold is not None
st.header(worded(experiment.title, has_gold), anchor=False)
known = "the gold standard's" if has_gold else "those of your prior"
st.markdown(
    f"{worded(experiment.summary, has_gold)} It repeats a study by {experiment.paper} on "
    f"**{literal(study.name)}**, where the known edges are **{known}**."
)

if reason := experiment.why_unavailable(study):
    st.info(reason)
    st.page_link(page("data"), label="Add it on the Data page")
elif result := show_controls(session, experiment, study):
    with made_by(result.made_by):
        show_result(result)
