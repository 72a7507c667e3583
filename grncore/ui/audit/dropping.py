"""Dropping the doubtful edges, and what that does to the network."""

import streamlit as st

from grncore.api.dropping import compare_dropping
from grncore.evaluate import Audit
from grncore.model import Prior
from grncore.model.messages import counted
from grncore.ui.audit.holdout import HoldOutChoices
from grncore.ui.background import in_background
from grncore.ui.edits import Edit, apply_edits
from grncore.ui.session import Session
from grncore.ui.tables import show_table
from grncore.ui.text import literal


def show_dropping(session: Session, chosen: HoldOutChoices, audit: Audit) -> None:
    """The button that drops; or, straight after it, the comparison and the way back."""
    if session.edits and session.edits[-1].action == "drop doubtful":
        before = apply_edits(session.study.prior, session.edits[:-1])
        with st.container(key="dropped", border=True):
            _show_comparison(session, chosen, before or Prior())
    elif len(audit.doubtful) and audit.is_conclusive:

        def drop() -> None:
            edit = Edit.drop_doubtful(session.study.prior, audit.doubtful)
            session.edit_prior(edit, pin_as="Before dropping doubtful edges")

        about = (
            "Takes them out of the prior on every page, and compares the result. It can be undone."
        )
        label = f"Drop the {counted(len(audit.doubtful), 'doubtful edge')} and compare"
        st.button(label, key="drop-doubtful", icon=":material/cut:", on_click=drop, help=about)


def _show_comparison(session: Session, chosen: HoldOutChoices, before: Prior) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{literal(session.edits[-1].description)}**", width="content")
        last = len(session.edits) - 1
        st.button("Put them back", key="undo-drop", on_click=session.take_back, args=(last,))
    request, pipeline = chosen.request, chosen.pipeline
    after, gold = request.prior or Prior(), request.study.gold
    compared = in_background(
        "dropping",
        (before.fingerprint, session.edits, pipeline),
        lambda run: compare_dropping(request.data, before, after, pipeline, gold, run),
    )
    if compared is not None:
        st.markdown(f"**{literal(compared.verdict)}** {literal(compared.change)}")
        with st.expander(f"The figures, and the {counted(len(compared.edges), 'changed edge')}"):
            show_table(compared.table.round(3), key="drop-scores", noun="network", search_in=())
            headings = {"regulator": "Regulator", "target": "Target", "only_in": "Only in"}
            columns = headings | {"rank": "Rank"}
            show_table(compared.edges, key="drop-changes", columns=columns, noun="edge")
