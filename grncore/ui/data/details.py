"""The parts under the list of files. They stay folded until one is asked for."""

from collections.abc import Callable

import streamlit as st

from grncore.ui.data.build_prior import WHAT_TO_DROP
from grncore.ui.data.draft import UploadDraft
from grncore.ui.data.notices import show_all_notices
from grncore.ui.data.options import show_options
from grncore.ui.data.public_priors import show_public_priors
from grncore.ui.data.samples import show_samples
from grncore.ui.data.sources import show_sources
from grncore.ui.widgets import controlled

BUILDER = "Build a prior"
PARTS: dict[str, Callable[[UploadDraft], object]] = {
    "Notices": show_all_notices,
    "Samples": show_samples,
    "Prior": show_sources,
    "Public priors": show_public_priors,
    BUILDER: lambda draft: st.markdown(WHAT_TO_DROP),
    "Options": show_options,
}


def open_part(name: str | None) -> None:
    st.session_state["data part"] = name


def show_details(draft: UploadDraft) -> None:
    titles = {"Notices": f"Notices ({len(set(draft.study.notices))})"}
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
