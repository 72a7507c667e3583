"""The parts under the list of files. They stay folded until one is asked for."""

import streamlit as st

from grncore.read import File
from grncore.ui.data.build_prior import show_builder
from grncore.ui.data.draft import UploadDraft
from grncore.ui.data.notices import show_all_notices
from grncore.ui.data.options import show_options
from grncore.ui.data.public_priors import show_public_priors
from grncore.ui.data.roles import SEQUENCE_ROLES
from grncore.ui.data.samples import show_samples
from grncore.ui.data.sources import show_sources
from grncore.ui.widgets import controlled


def _show_builder(draft: UploadDraft) -> None:
    files: dict[str, list[File]] = {}
    for listed in draft.files:
        if listed.role in SEQUENCE_ROLES:
            files.setdefault(listed.role, []).append(listed.file)
    show_builder(draft.session, files, draft.use_built_prior)


BUILDER = "Build a prior"
PARTS = {
    "Notices": show_all_notices,
    "Samples": show_samples,
    "Prior": show_sources,
    "Public priors": show_public_priors,
    BUILDER: _show_builder,
    "Options": show_options,
}


def open_part(name: str | None) -> None:
    st.session_state["data part"] = name


def show_details(draft: UploadDraft) -> None:
    titles = {"Notices": f"Notices ({len(set(draft.study.notices))})"}
    can_build = draft.can_build_prior
    if can_build and not st.session_state.get("could build"):
        open_part(BUILDER)
    st.session_state["could build"] = can_build
    chosen = st.session_state.get("data part")
    controlled(
        st.segmented_control,
        "Details",
        chosen,
        open_part,
        key="data-part",
        options=list(PARTS),
        format_func=lambda name: titles.get(name, name),
        label_visibility="collapsed",
    )
    if chosen is not None:
        PARTS[chosen](draft)
