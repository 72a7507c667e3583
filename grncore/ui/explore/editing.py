"""Adding, dropping and forbidding prior edges, with undo."""

import streamlit as st

from grncore.ui.edits import edited, standing
from grncore.ui.question import Question
from grncore.ui.session import Session
from grncore.ui.text import literal

# action: what was done, and the help
_ACTIONS = {
    "add": ("Added", "Make this pair a prior edge."),
    "drop": ("Dropped", "Let the prior say nothing about this pair."),
    "forbid": ("Forbade", "Make this pair a known non-edge, which Basic and Advanced remove."),
}
_POINTLESS = {"edge": "add", None: "drop", "non-edge": "forbid"}


def edit_buttons(session: Session, regulator: str, target: str, *, key: str) -> None:
    def apply(action: str) -> None:
        description = f"{_ACTIONS[action][0]} {regulator} → {target}"
        session.edit_prior(description, edited(session.prior, action, regulator, target))

    pointless = _POINTLESS[standing(session.prior, regulator, target)]
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        st.caption("In the prior:", width="content")
        for action, (_, about) in _ACTIONS.items():
            st.button(
                action.capitalize(),
                key=f"{key}-{action}",
                on_click=apply,
                args=(action,),
                disabled=action == pointless,
                size="small",
                help=about,
            )


def undo_button(session: Session) -> None:
    if session.edits:
        last = literal(session.edits[-1][0])
        label = f"Undo ({len(session.edits)})"
        st.button(label, key="undo", icon=":material/undo:", on_click=session.undo, help=last)


def show_editor(session: Session, question: Question) -> None:
    data = question.data
    regulator = st.selectbox(
        "Regulator", data.regulators, None, key="edit-regulator", help="The gene that acts."
    )
    target = st.selectbox(
        "Target", data.genes, None, key="edit-target", help="The gene that it acts on."
    )
    if regulator is not None and regulator == target:
        st.caption("A gene's action on itself is never inferred.")
    elif regulator is not None and target is not None:
        edit_buttons(session, regulator, target, key="editor")
    st.caption("An edge can also be changed by clicking it, in the network or in a table.")
    if session.edits:
        st.text("\n".join(description for description, _ in reversed(session.edits)))
