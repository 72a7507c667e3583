"""The edges and regulons that differ between the groups."""

from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.column_config import CheckboxColumn, Column, NumberColumn

from grncore.api.groups import compare
from grncore.ui.background import in_background
from grncore.ui.regulators.design import Designed
from grncore.ui.session import Session
from grncore.ui.tables import show_table, with_symbols
from grncore.ui.text import show_notices

_PARTS = ("groups", "reference", "unit", "within", "adjust")
_COLUMNS: dict[str, Any] = {
    "regulator": Column("Regulator"),
    "target": Column("Target"),
    "group": Column("Group"),
    "within": Column("Within"),
    "reference": Column("Against"),
    "fdr": NumberColumn("FDR", format="%.3f"),
    "z": NumberColumn("z", format="%+.1f"),
    "correlation": NumberColumn("r in the group", format="%+.2f"),
    "reference_correlation": NumberColumn("r in the others", format="%+.2f"),
    "in_prior": CheckboxColumn("In the prior"),
    "change": NumberColumn("Change", format="%.1f", help="Times what shuffled labels give."),
    "targets": NumberColumn("Targets", help="Its known targets, or else all genes."),
    "edges": NumberColumn("Edges", help="How many of its edges differ by themselves."),
}


def show_networks(session: Session, designed: Designed) -> None:
    design = designed.design
    if design is None or design.groups is None or design.interaction is not None:
        st.info("Networks are compared between groups. Choose some under Change, or make your own.")
        return
    st.caption(
        "Networks from two random halves of one group already differ widely. Listed here are the "
        "regulators and targets that go together differently, beyond what shuffled labels give."
    )
    prior = session.prior
    key = (
        session.study_id,
        prior and prior.fingerprint,
        design,
        tuple(designed.own_groups.items()),
    )
    job = session.jobs.get("group networks")
    if (job is None or job.key != key) and not st.button("Compare the networks", type="primary"):
        return
    study = replace(session.study, dataset=designed.dataset, prior=prior)
    parts = {part: value for part, value in design.keywords.items() if part in _PARTS}
    found = in_background(
        "group networks", key, lambda run: compare(study, **parts, progress=run.report)
    )
    if found is None:
        return
    show_notices(found.notices)
    for noun, table in (("regulon", found.regulons), ("edge", found.edges)):
        if len(table):
            table = with_symbols(table, session.labels)
            show_table(table, key=f"{noun}s-that-differ", columns=_COLUMNS, noun=noun, rows=7)
