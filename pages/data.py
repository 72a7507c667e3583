"""Data: drop files, see what each was taken for, and go on to what they can answer."""

import streamlit as st

from grncore.ui.data.build_prior import show_builder
from grncore.ui.data.details import show_details
from grncore.ui.data.draft import UploadDraft
from grncore.ui.data.dropping import show_drop_zone, show_examples
from grncore.ui.data.files import show_files
from grncore.ui.data.next_step import show_next_step
from grncore.ui.data.summary import show_summary
from grncore.ui.earlier_work import show_where_work_is_kept
from grncore.ui.session import current

draft = UploadDraft(current())
with st.container(key="heading", horizontal=True, vertical_alignment="center", gap="xsmall"):
    st.header("Data", anchor=False)
    show_examples(draft)
files, study = st.columns(2, gap="medium")
with files:
    show_drop_zone(draft)
    show_files(draft)
with study:
    with st.container(border=True, key="next-step"):
        show_next_step(draft)
    if draft.can_build_prior:
        with st.container(border=True, key="builder"):
            show_builder(draft)
    show_summary(draft)
show_details(draft)
show_where_work_is_kept(draft.session)
