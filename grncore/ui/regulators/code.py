"""The command line and the Python that give exactly the activities on the page."""

from functools import partial
from typing import Any

import streamlit as st

from grncore.model.design import REST
from grncore.ui.code_menu import show_code
from grncore.ui.regulators.choices import NETWORK, Choices
from grncore.ui.regulators.design import Designed
from grncore.ui.reproduce import Origin, python_text, shell_text
from grncore.ui.session import Session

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


def command_line(given: dict[str, Any], origin: Origin, python: str | None = None) -> str | None:
    """None for groups that were made on the page, which no file holds."""
    if isinstance(given.get("groups"), dict):
        return None
    options = []
    for name, value in given.items():
        if value is None:
            value = REST if name == "reference" else "none"
        for one in value if isinstance(value, list) else [value]:
            options += [f"--{name.replace('_', '-')}", str(one)]
    return shell_text(origin, python, "activities", [*options, "--out", OUTPUT])


def python_code(given: dict[str, Any], origin: Origin, python: str | None = None) -> str:
    arguments = "".join(f", {name}={value!r}" for name, value in given.items())
    analysis = [
        f"found = grncore.activities(study{arguments})",
        "print(found.answer)",
        f"grncore.save(found, {OUTPUT!r})",
    ]
    return python_text(origin, python, analysis)


def show_code_menu(session: Session, designed: Designed, choices: Choices) -> None:
    given = keywords(designed, choices)
    with st.popover("Show the code", icon=":material/code:", key="regulators-code", size="small"):
        if choices.source == NETWORK:
            st.markdown("Make the network by Explore's code, and give it here as the prior.")
        show_code(session, partial(command_line, given), partial(python_code, given))
