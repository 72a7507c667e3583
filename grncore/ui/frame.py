"""What every page has: the session, Undo and Redo, and a dialog before anything goes."""

from functools import partial

import streamlit as st

from grncore.api.signal import early_signal_warnings
from grncore.model import Notice
from grncore.prepare.batches import study_for_networks
from grncore.ui.background import show_job
from grncore.ui.data.reading import read_change
from grncore.ui.earlier_work import offer_earlier_work
from grncore.ui.reloading import keep_for_reload, start_session
from grncore.ui.session import Session
from grncore.ui.text import literal, show_notices
from grncore.ui.waiting import Confirmation

READING = "reading"
READING_PATIENCE = 2  # seconds, within which most files are read and the page is drawn once


def show_frame() -> Session:
    session = start_session()
    with st.container(key="frame"):
        with st.container(key="reading-files"):
            _read_changes(session)
        with st.container(key="steps", horizontal=True, gap="xsmall", wrap=False):
            _show_steps(session)
        keep_for_reload(session)
        if session.confirmation is not None:
            _confirm(session, session.confirmation)
    with st.container(key="earlier-work"):
        if not session.work.is_own:
            offer_earlier_work(session)
    return session


def _read_changes(session: Session) -> None:
    """The loaded study stays in use while its changes are read, and if that is cancelled."""
    if change := session.waiting:
        read = partial(read_change, change, session.work)
        if session.jobs.request(READING, change, read).cancelled:
            session.waiting = None
            st.toast("Cancelled. What was loaded before is still in use.")
        elif outcome := show_job(READING, patience=READING_PATIENCE):
            session.take_reading(outcome)
    if session.waiting is None:
        session.jobs.forget(READING)


def show_signal_warning(session: Session) -> None:
    """Above all else, if the data are no better than shuffled ones."""
    with st.container(key="no-signal"):
        with st.spinner("Comparing with shuffled data"):
            warnings = signal_warnings(session)
        show_notices(warnings)


def signal_warnings(session: Session) -> tuple[Notice, ...]:
    """The network shown has the last word, since a prior's regulons can prove signal too."""
    dataset, result = study_for_networks(session.study).dataset, session.result
    if result is not None and result.request.data is dataset:
        return result.network.notices[: result.network.no_signal]
    if dataset is None:
        return ()
    return session.latest.get("signal", session.study_id, partial(early_signal_warnings, dataset))


def _show_steps(session: Session) -> None:
    history = session.history
    undone = session.waiting or (history.now if history.past else None)
    redone = history.future[0] if history.future else None
    for name, work, move in (("undo", undone, session.undo), ("redo", redone, session.redo)):
        st.button(
            name.capitalize(),
            key=name,
            icon=f":material/{name}:",
            type="tertiary",
            on_click=move,
            disabled=work is None,
            help=literal(
                f"{name.capitalize()}: {work.description}" if work else f"Nothing to {name}"
            ),
        )


@st.dialog("Before you go on", dismissible=False)
def _confirm(session: Session, asked: Confirmation) -> None:
    st.markdown(literal(asked.text))
    st.markdown("\n".join(f"- {literal(item)}" for item in asked.items))
    with st.container(horizontal=True):
        for place, label in enumerate(asked.answers):
            if st.button(label, key=f"reply-{place}"):
                session.reply(label)
                st.rerun()
