"""All that reading decided or left out, by file, with a way back from each decision."""

from functools import partial

import streamlit as st

from grncore.model import Notice
from grncore.ui.data.draft import UploadDraft
from grncore.ui.data.options import is_final
from grncore.ui.tables import show_table
from grncore.ui.text import show_notices

_LEFT_OUT = {"file": "File", "kind": "What", "name": "Name", "reason": "Why"}
# By the decision's kind. What was left out has "Keep them".
_UNDO_LABELS = {
    "scale": "Keep the values as they are",
    "file_scales": "Keep each file's scale",
    "odd_sample": "Leave them out",
    "candidates": "Let every gene regulate",
    "batch_removed": "Ignore the batches",
    "batch_left": "Allow for them",
}


def show_all_notices(draft: UploadDraft) -> None:
    notices = sorted(dict.fromkeys(draft.study.notices), key=lambda notice: not notice.warning)
    for place, notice in enumerate(notices):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            show_notices([notice])
            _offer_to_undo(draft, notice, f"undo-decision-{place}")
    left_out = draft.keep("left out", lambda: draft.study.dropped)
    if len(left_out):
        st.subheader("Not matched, or left out", anchor=False)
        show_table(left_out, key="left-out", columns=_LEFT_OUT, noun="name", rows=6)


def _offer_to_undo(draft: UploadDraft, notice: Notice, key: str) -> None:
    if notice.decision is None:
        return
    kind, option, value = notice.decision
    if option is None or option == "organism" or is_final(draft, option):
        return
    if isinstance(value, tuple):
        value = (*getattr(draft.inputs.options, option), *value)
    st.button(
        _UNDO_LABELS.get(kind, "Keep them"),
        key=key,
        icon=":material/undo:",
        size="small",
        on_click=partial(draft.set_options, **{option: value}),
    )
