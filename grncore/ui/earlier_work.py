"""Offers the work that an earlier run of the app left, and says where the present work is kept."""

import streamlit as st

from grncore.model import InputError
from grncore.ui.downloads import download_button
from grncore.ui.session import Session
from grncore.ui.text import literal, show_error
from grncore.ui.unsaved import KEPT_DAYS, EarlierWork, UnsavedWork, unsaved_work


def offer_earlier_work(session: Session) -> None:
    """The newest only. The Data page lists the rest."""
    if (folder := unsaved_work()) and folder.earlier:
        with st.container(border=True):
            _show_earlier(session, folder, folder.earlier[0], "earlier")


def show_where_work_is_kept(session: Session) -> None:
    row = st.container(horizontal=True, vertical_alignment="center")
    if session.work.is_own:
        with row:
            about = "The data, prior, design and pins in one file. Drop it here to open it again."
            download_button("Save project", session.project_bytes, "project.grncore", about)
    if (folder := unsaved_work()) is None:
        return
    if folder.problem:
        show_error(f"Your work could not be copied to {folder.folder}: {folder.problem}")
    elif session.work.is_own:
        about = (
            f"For {KEPT_DAYS} days, in {folder.folder}, which only you can read. To keep nothing, "
            "start the app with GRNCORE_UNSAVED_WORK=off."
        )
        row.caption("A copy of your work stays on this computer.", help=literal(about))
    if others := folder.earlier[0 if session.work.is_own else 1 :]:
        with st.expander(f"Earlier work ({len(others)})", key="all-earlier-work"):
            for earlier in others:
                _show_earlier(session, folder, earlier, earlier.name)


def _show_earlier(session: Session, folder: UnsavedWork, earlier: EarlierWork, key: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        text = f"Your work of {earlier.time.day} {earlier.time:%B, %H:%M}: {earlier.summary}"
        st.markdown(literal(text), width="stretch")
        is_opened = st.button("Open it", key=f"open-{key}", type="primary", size="small")
        st.button(
            "Delete it",
            key=f"delete-{key}",
            size="small",
            help="Removes this copy from your computer. Your own files are not touched.",
            on_click=folder.delete,
            args=(earlier,),
        )
    if is_opened:
        try:
            work = folder.open(earlier)
        except InputError as error:
            show_error(error)
            return
        session.propose(work)
        if session.work is work:
            folder.take_over(earlier, st.session_state["token"])
        st.rerun()
