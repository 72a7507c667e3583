"""Starts a tab's session: from the work that this browser left, and from the link followed.

The work stays in the server's memory under a random token, which only that browser has, as a
cookie. Each tab writes its own token when it is used or left, so a reload finds its own work.
"""

import secrets
import threading
from collections.abc import Mapping
from typing import NamedTuple

import streamlit as st
from cachetools import TTLCache

from grncore.model import InputError
from grncore.ui.choices import choice_names
from grncore.ui.components import mount
from grncore.ui.jobs import Job, Jobs
from grncore.ui.opening import FIRST_EXAMPLE
from grncore.ui.session import Session
from grncore.ui.text import literal
from grncore.ui.unsaved import unsaved_work
from grncore.ui.work import History

KEPT_SECONDS = 24 * 3600
KEPT_BYTES = 4_000_000_000
_LEAST_BYTES = 1_000_000  # so that the number of entries is bounded too


class _Kept(NamedTuple):
    history: History
    experiments: Mapping[str, Job]


_KEPT: TTLCache[str, _Kept] = TTLCache(
    KEPT_BYTES,
    KEPT_SECONDS,
    getsizeof=lambda kept: min(max(kept.history.size, _LEAST_BYTES), KEPT_BYTES),
)
_LOCK = threading.Lock()


def start_session() -> Session:
    token = st.session_state.setdefault("token", secrets.token_urlsafe())
    if "session" not in st.session_state:
        earlier = st.context.cookies.get(_cookie(), "")
        with _LOCK:
            kept = _KEPT.get(earlier)
        session = Session(kept.history.copy() if kept else None)
        if kept:
            session.jobs = Jobs(kept.experiments)
            if folder := unsaved_work():
                folder.hand_over(earlier, token)
        try:
            follow_link(session, st.query_params.to_dict())
        except InputError as error:
            st.toast(literal(f"This link could not be followed. {error}"), duration="infinite")
        if kept is None:
            session.history = History(session.work)
        if st.query_params:
            st.query_params.clear()  # or a reload would follow the link again
        st.session_state["session"] = session
    return st.session_state["session"]


def follow_link(session: Session, parameters: Mapping[str, str]) -> None:
    """Parameters that are none of ours, such as those that mail programs add, are ignored."""
    ours = {"example", *choice_names()}
    if values := {name: value for name, value in parameters.items() if name in ours}:
        session.open_example(values.pop("example", FIRST_EXAMPLE), values)


def keep_for_reload(session: Session) -> None:
    token = st.session_state["token"]
    with _LOCK:
        _KEPT[token] = _Kept(session.history, session.jobs.experiments)
    if folder := unsaved_work():
        folder.keep(token, session.work)
    mount("reload", "reload", {"cookie": _cookie(), "token": token, "seconds": KEPT_SECONDS})


def _cookie() -> str:
    """Browsers share cookies between the ports of one machine."""
    return f"grncore-{st.get_option('server.port')}"
