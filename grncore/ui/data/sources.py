"""Each of the prior's sources with its name and weight, and edges typed or pasted in."""

import streamlit as st

from grncore.model import Dataset, Network, Prior
from grncore.model.messages import counted
from grncore.read.priors import source_label
from grncore.ui.data.draft import UploadDraft
from grncore.ui.text import literal
from grncore.ui.waiting import ListedFile
from grncore.ui.widgets import controlled


def show_sources(draft: UploadDraft) -> None:
    sources, typed = st.columns([3, 2], gap="large")
    with sources:
        st.subheader("Sources", anchor=False)
        files = [f for f in draft.files if f.role == "prior" and f.file.is_stored and not f.error]
        for index, source in enumerate(files):
            _source_row(draft, index, source)
        if draft.session.prior is None:
            st.caption("There is no prior. Drop one above, or type a few edges here.")
        elif data := draft.study.dataset or draft.study.outside:
            st.caption(literal(_coverage(data, draft.session.prior)))
    with typed:
        st.subheader("Type or paste edges", anchor=False)
        with st.form("typed", border=False):
            text = st.text_area(
                "A regulator and its targets on each line",
                draft.pasted,
                key=f"typed-edges--{hash(draft.pasted)}",
                height=170,
                placeholder="lexA recA sulA -\ncrp lacZ activates\nfur fepA -0.6\ncrp recA no",
                help="A last word may give the sign or a confidence; 0 or no makes them known "
                "non-edges. Cells copied from a spreadsheet work too.",
            )
            if st.form_submit_button(
                "Use these edges", help="They become one source of the prior."
            ):
                draft.paste_edges(text)
                st.rerun()


def _coverage(data: Dataset | Network, prior: Prior) -> str:
    pairs = prior.usable(data)
    edges = counted(len(prior.pairs), "edge")
    regulators = counted(pairs["regulator"].nunique(), "regulator")
    return (
        f"These data can use {len(pairs):,} of the whole prior's {edges}: from {regulators} into "
        f"{pairs['target'].nunique():,} of the {len(data.genes):,} genes."
    )


def _source_row(draft: UploadDraft, index: int, listed: ListedFile) -> None:
    file = listed.file
    with st.container(horizontal=True):
        controlled(
            st.text_input,
            literal(f"Name of {file.name}"),
            source_label(file),
            lambda label: draft.change(listed, label=label.strip() or None),
            key=f"source-label-{index}",
            help="The audit sums up its findings under this name.",
        )
        controlled(
            st.number_input,
            "Weight",
            1.0 if file.weight is None else file.weight,
            lambda weight: draft.change(listed, weight=weight),
            key=f"source-weight-{index}",
            min_value=0.0,
            step=0.25,
            width=150,
            help="Multiplies the confidence of this source's edges. At 0 the source is left out.",
        )
