"""What the menu Show the code holds, on Explore and on Regulators."""

import sys
from collections.abc import Callable

import streamlit as st

from grncore.ui.downloads import download_button
from grncore.ui.reproduce import PROJECT_FILE, Origin
from grncore.ui.session import Session

Writer = Callable[[Origin, str | None], str | None]


def show_code(session: Session, command_line: Writer, python_code: Writer) -> None:
    origin = session.work.origin
    # A visitor from another machine has an installation of their own.
    python = None if st.context.ip_address else sys.executable
    with st.container(key="code", width=670):
        if origin is None:
            st.markdown("No plain files hold these inputs, so the code reads the saved project.")
            about = "Put it in the folder where you run the code."
            download_button(
                "Save the project", session.project_bytes, PROJECT_FILE, about, key="code-project"
            )
        elif session.example is None:
            st.markdown("Run it in the folder that holds your files.")
        if command := command_line(origin, python):
            st.caption("On the command line")
            st.container(key="code-shell").code(command, language=None, wrap_lines=True)
        st.caption("In Python")
        st.container(key="code-python").code(python_code(origin, python), wrap_lines=True)
