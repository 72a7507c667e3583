"""The buttons beside the title: the report, pin, downloads, the code and the link."""

from functools import partial
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from grncore.ui.code_menu import show_code
from grncore.ui.downloads import download_button
from grncore.ui.explore.checks import finished_checks
from grncore.ui.exports import exports
from grncore.ui.pins import MOST_PINS
from grncore.ui.regulators.result import activities_task
from grncore.ui.report import report_button
from grncore.ui.reproduce import PROJECT_FILE, command_line, python_code
from grncore.ui.result import ExploreResult
from grncore.ui.session import Session
from grncore.ui.text import literal

_GROUPS = {
    "Edge table": {
        "network.tsv": ("TSV", "Every edge that stands, best first, with its evidence."),
        "network.csv": ("CSV", "The same, with commas."),
        "network.xlsx": ("Excel", "The same, with gene names safe from being read as dates."),
        "removed.tsv": ("Removed", "The edges that were taken out, and why."),
    },
    "Cytoscape": {
        "network.graphml": ("GraphML", "The network with each edge's score and evidence."),
        "network.sif": ("SIF", "The bare list of interactions."),
    },
    "Offline page": {"network.html": ("HTML", "The interactive network as one file.")},
}


def show_actions(session: Session, result: ExploreResult) -> None:
    report_button(session, activities_task(session))
    st.button(
        f"Pin ({len(session.pins)})" if session.pins else "Pin",
        key="pin",
        icon=":material/push_pin:",
        size="small",
        on_click=_pin,
        args=(session,),
        disabled=len(session.pins) >= MOST_PINS or result.request.key != session.request.key,
        help=f"Set this result aside for the Compare tab, which holds up to {MOST_PINS}.",
    )
    for label, icon, show in (("Save", "download", _downloads), ("Show the code", "code", _code)):
        menu = st.popover(
            label, icon=f":material/{icon}:", key=f"menu-{icon}", size="small", on_change="rerun"
        )
        if menu.open:
            with menu:
                show(session, result)


def _pin(session: Session) -> None:
    if session.pin():
        st.session_state["tab"] = "Compare"
        st.toast("Pinned. The Compare tab, below the network, now follows every change.")


def _downloads(session: Session, result: ExploreResult) -> None:
    if result.network.no_signal:
        st.warning(literal(result.network.notices[0].text), width=440)
    files = exports(result, finished_checks(session, result))
    for title, group in _GROUPS.items():
        with _row(title):
            for file, (label, about) in group.items():
                if file in files:
                    download_button(label, files[file], file, about)
    with _row("Everything"):
        about = "The data, the edited prior, the settings and the pins. Reopen it on the Data page."
        download_button("Project", session.project_bytes, PROJECT_FILE, about)
    st.caption("Each figure has its own SVG button.")
    if session.example is not None:
        query = urlencode(
            {"example": session.example, **session.choices.flat(result.request.method)}
        )
        edits = ", without your edits" if session.edits else ""
        st.markdown(f"A link to this example with these settings{edits}")
        with st.container(key="link", width=440):
            st.code(
                f"{(st.context.url or '').rstrip('/')}/?{query}", language=None, wrap_lines=True
            )


def _row(title: str) -> Any:
    row = st.container(horizontal=True, vertical_alignment="center", gap="xsmall", width=440)
    row.markdown(title, width=100)
    return row


def _code(session: Session, result: ExploreResult) -> None:
    show_code(session, partial(command_line, result), partial(python_code, result))
