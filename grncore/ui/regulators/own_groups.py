"""Groups that the user makes, where the sample table has none."""

import streamlit as st

from grncore.model import Dataset
from grncore.model.messages import counted
from grncore.ui.regulators.design import ASSIGNED, STATED, assigned, stated
from grncore.ui.session import Session
from grncore.ui.tables import show_table

_MOST_LISTED = 2000


def show_own_groups(session: Session, dataset: Dataset) -> None:
    labels, table = assigned(session), dataset.sample_table
    table.insert(0, "my group", table.index.map(labels), allow_duplicates=True)
    table = table.reset_index(allow_duplicates=True)
    table = table.loc[:, ~table.columns.duplicated()]
    st.caption("Search the table or pick samples, name their group, and assign them.")
    actions = st.container(horizontal=True, vertical_alignment="bottom")
    found = show_table(table, key="my-groups", noun="sample", rows=8).iloc[:, 0].tolist()

    turn = hash(tuple(labels.items()))  # an assignment empties both boxes

    def assign(samples: list[str]) -> None:
        if not (group := st.session_state.get(f"own-name--{turn}", "").strip()):
            st.toast("Name the group first.")
            return
        description = f"Assigned {counted(len(samples), 'sample')} to {group}"
        session.annotate(description, ASSIGNED, labels | dict.fromkeys(samples, group))
        if stated(session).keys() & {"groups", "trend"}:
            session.annotate("Chose my own groups", STATED, None)

    with actions:
        picked = []
        if len(found) <= _MOST_LISTED:
            key = f"own-samples--{turn}"
            picked = st.multiselect(
                "Samples", found, key=key, placeholder="All that the search finds"
            )
        st.text_input("Group", key=f"own-name--{turn}", placeholder="treated", width=150)
        samples = picked or found
        st.button(
            f"Assign {counted(len(samples), 'sample')}",
            key="own-assign",
            type="primary",
            disabled=len(samples) in (0, len(table)),
            on_click=assign,
            args=(samples,),
        )
        if labels:
            st.button(
                "Clear", on_click=session.annotate, args=("Cleared my groups", ASSIGNED, None)
            )
