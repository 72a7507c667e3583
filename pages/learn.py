"""Learn: short, live lessons on simulated examples."""

import streamlit as st

from grncore.analysis.provenance import provenance_text
from grncore.ui.learn import LESSONS
from grncore.ui.learn.terms import TERMS
from grncore.ui.made_by import made_by
from grncore.ui.router import page

titles = list(LESSONS)
with st.sidebar:
    title = st.radio(
        "**Lessons**",
        titles,
        format_func=lambda title: f"{titles.index(title) + 1}\\. {title}",
        key="lesson",
        persist_state="session",
        help="Each runs the real methods on a simulated example, and leaves your own data alone.",
    )
    show_lesson, terms = LESSONS[title]
    st.markdown("**Terms in this lesson**")
    with st.container(key="terms"):
        for term in terms:
            st.markdown(f"**{term}**: {TERMS[term]}")

with st.container(key="heading", horizontal=True, vertical_alignment="center", wrap=False):
    st.header(title, anchor=False)
    if later := titles[titles.index(title) + 1 :]:
        st.button(
            "Next",
            key="next-lesson",
            type="primary",
            icon=":material/arrow_forward:",
            on_click=lambda: st.session_state.update(lesson=later[0]),
            help=later[0],
        )
    else:
        st.page_link(page("explore"), label="Try it on Explore", icon=":material/arrow_forward:")
with made_by(provenance_text(None, lesson=titles.index(title) + 1)):
    show_lesson()
