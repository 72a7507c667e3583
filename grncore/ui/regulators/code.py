"""The command line and the Python that give exactly the activities on the page."""

import shlex
import sys
from typing import Any

import streamlit as st

from grncore.examples import EXAMPLES
from grncore.model.design import REST
from grncore.ui.downloads import download_button
from grncore.ui.regulators.choices import NETWORK, Choices
from grncore.ui.regulators.design import Designed
from grncore.ui.reproduce import PROJECT_FILE, Origin
from grncore.ui.session import Session
from grncore.write.code import as_arguments, as_python

OUTPUT = "regulators.tsv"


def keywords(designed: Designed, choices: Choices) -> dict[str, Any]:
    """The whole design is spelled out, so that the code does not rest on a proposal."""
    if designed.design is None:
        return choices.keywords
    parts = designed.design.keywords
    unused = ["trend"] if parts["trend"] is None else ["groups", "reference"]
    if parts["interaction"] is None:
        unused.append("interaction")
    parts["groups"] = designed.own_groups or parts["groups"]
    parts["adjust"] = list(parts["adjust"]) or None
    return {part: value for part, value in parts.items() if part not in unused} | choices.keywords


def command_line(given: dict[str, Any], origin: Origin, program: list[str]) -> str | None:
    """None for groups that were made on the page, which no file holds."""
    if isinstance(given.get("groups"), dict):
        return None
    lines = []
    if isinstance(origin, str):
        lines = [shlex.join([*program, "example", origin, "--out", origin]), f"cd {origin}"]
        origin = EXAMPLES[origin].inputs
    words = [*program, "activities"]
    words += as_arguments(origin, "activities") if origin else [PROJECT_FILE]
    for name, value in given.items():
        if value is None:
            value = REST if name == "reference" else "none"
        for one in value if isinstance(value, list) else [value]:
            words += [f"--{name.replace('_', '-')}", str(one)]
    return "\n".join([*lines, shlex.join([*words, "--out", OUTPUT])])


def python_code(given: dict[str, Any], origin: Origin) -> str:
    if isinstance(origin, str):
        loading = f"grncore.load_example({origin!r})"
    else:
        loading = as_python(origin) if origin else f"grncore.load({PROJECT_FILE!r})"
    arguments = "".join(f", {name}={value!r}" for name, value in given.items())
    return (
        f"import grncore\n\nstudy = {loading}\nfound = grncore.activities(study{arguments})\n"
        f"print(found.answer)\ngrncore.save(found, {OUTPUT!r})"
    )


def show_code(session: Session, designed: Designed, choices: Choices) -> None:
    origin, given = session.work.origin, keywords(designed, choices)
    with (
        st.popover("Show the code", icon=":material/code:", key="regulators-code"),
        st.container(key="code", width=670),
    ):
        if choices.source == NETWORK:
            st.markdown("Make the network by Explore's code, and give it here as the prior.")
        if origin is None:
            st.markdown("No plain files hold these inputs, so the code reads the saved project.")
            about = "Put it in the folder where you run the code."
            download_button(
                "Save the project", session.project_bytes, PROJECT_FILE, about, key="code-project"
            )
        # A visitor from another machine has an installation of their own.
        program = ["grncore"] if st.context.ip_address else [sys.executable, "-m", "grncore"]
        if command := command_line(given, origin, program):
            st.caption("On the command line")
            st.container(key="code-shell").code(command, language=None, wrap_lines=True)
        st.caption("In Python")
        code = python_code(given, origin)
        st.container(key="code-python").code(code, language="python", wrap_lines=True)
