"""The list of files: what each was taken for, and why one was refused."""

from functools import partial

import streamlit as st

from grncore.knowledge.public_priors import named_prior
from grncore.model import Prior
from grncore.read import File
from grncore.read.kinds import MisplacedError
from grncore.ui.data.draft import UploadDraft
from grncore.ui.data.dropping import drop_zone
from grncore.ui.data.options import show_option
from grncore.ui.data.roles import TITLES
from grncore.ui.text import literal, show_error
from grncore.ui.waiting import ListedFile
from grncore.ui.widgets import controlled
from grncore.ui.work import has_own_data, is_from_example

MOST_ROWS = 12  # a study may come as hundreds of files, one for each sample


def show_files(draft: UploadDraft) -> None:
    if draft.session.refusal:
        show_error(f"That change was not made. {draft.session.refusal}")
    files = [listed for listed in draft.files if listed.role]
    expression = [listed for listed in files if listed.role == "expression"]
    at_fault = {listed.error.file for listed in expression if listed.error}
    hidden = [listed for listed in expression[MOST_ROWS:] if listed.file.name not in at_fault]
    with st.container(key="files", gap="xsmall"):
        for place, listed in enumerate(files):
            if listed not in hidden:
                with st.container(key=f"file-{place}", gap="xsmall"):
                    _show_file(draft, listed, place)
                    _show_refusal(draft, listed, place, files[:place])
        if hidden:
            st.caption(f"And {len(hidden):,} more of expression.")


def _show_file(draft: UploadDraft, listed: ListedFile, place: int) -> None:
    file = listed.file
    data = (*draft.inputs.expression, *draft.inputs.genes, *draft.inputs.network)
    is_needed = len(data) == 1 and data[0] is file
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        st.markdown(_name(file), width="stretch")
        controlled(
            st.selectbox,
            f"What {literal(file.name)} is taken for",
            listed.role,
            partial(draft.set_role, listed),
            key=f"role-{place}",
            options=list(TITLES),
            format_func=TITLES.get,
            label_visibility="collapsed",
            width=205,
            disabled=not file.is_stored or named_prior(file.source) is not None,
        )
        st.button(
            "Take out",
            key=f"remove-{place}",
            icon=":material/close:",
            type="tertiary",
            disabled=is_needed,
            help="Drop other data to replace it." if is_needed else "Take this file out.",
            on_click=draft.remove,
            args=(listed,),
        )


def _name(file: File) -> str:
    if public := named_prior(file.source):
        return f"{public.title} :gray[(public)]"
    if isinstance(file.source, Prior) and file.source.sources:
        return literal(f"Prior from {', '.join(file.source.sources)}")
    if not file.is_stored:
        return ":gray[From the project]"
    return literal(file.name) + (" :gray[(example)]" if is_from_example(file) else "")


def _show_refusal(
    draft: UploadDraft, listed: ListedFile, place: int, above: list[ListedFile]
) -> None:
    """The error, once for the files that share it, with the control that can put it right."""
    error = listed.error
    if error is None or any(other.error is error for other in above):
        return
    if awaits_data(draft, listed):
        st.caption("Waiting for the expression data that it goes with.")
        return
    if isinstance(error, MisplacedError):  # its last sentence is advice for Python
        show_error(f"{str(error).rpartition('. ')[0]}. Change what it is taken for, just above.")
        return
    show_error(error)
    named = next((other for other in draft.others if other.file.name == error.file), listed)
    if error.option == "aliases":
        show_alias_upload(draft, f"aliases-{place}")
    elif error.option:
        show_option(draft, named, error.option, key=f"mend-{place}")


def awaits_data(draft: UploadDraft, listed: ListedFile) -> bool:
    """Whether it was refused only by an example, which it was never meant for."""
    if listed.error is None or has_own_data(draft.inputs):
        return False
    return listed.role in ("samples", "annotation") or listed.error.option == "aliases"


def show_alias_upload(draft: UploadDraft, key: str) -> None:
    about = "One kind of name in each of two columns. A GEO platform's table works too."
    drop_zone(draft, key, "Drop an alias table here", about, "aliases")
