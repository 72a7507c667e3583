"""Which data and settings made the tables and figures that a page offers to save."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from typing import Any

import streamlit as st

from grncore.analysis.provenance import provenance_text
from grncore.model import Pipeline

_TEXT = ContextVar[str | None]("made by", default=None)


@contextmanager
def made_by(text: str) -> Iterator[None]:
    """Every table and figure drawn inside says this when it is saved."""
    token = _TEXT.set(text)
    try:
        yield
    finally:
        _TEXT.reset(token)


def session_text(pipeline: Pipeline | None = None, **settings: Any) -> str:
    """For these settings on the session's study, with its edited prior."""
    session = st.session_state["session"]
    return provenance_text(replace(session.study, prior=session.prior), pipeline, **settings)


def current_text() -> str:
    text = _TEXT.get()
    return session_text() if text is None else text
