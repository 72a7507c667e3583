"""The ways to bring data: files dropped in one place, a path, pasted genes, or an example."""

import io
import zipfile

import streamlit as st

from grncore.examples import EXAMPLES
from grncore.read import Upload
from grncore.read.source import local_path
from grncore.ui.data.draft import UploadDraft
from grncore.ui.data.roles import HELP
from grncore.ui.downloads import download_button
from grncore.ui.hosts import is_shared


def show_drop_zone(draft: UploadDraft) -> None:
    label = "Drop all your files here: expression, samples, a prior, a gene list or a project"
    drop_zone(draft, "drop-zone", label, HELP)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if not is_shared():
            _path_box(draft)
        _paste_box(draft)
        about = "The 10-gene example's five files, to fill with your own data."
        download_button("Templates", _templates, "grncore-templates.zip", about)


def drop_zone(draft: UploadDraft, key: str, label: str, help: str, role: str | None = None) -> None:
    """An uploader forgets its files on a page change, so they are taken and it starts afresh."""
    turn = st.session_state.setdefault("drops", 0)
    own_key = f"{key}--{turn}"

    def received() -> None:
        if dropped := st.session_state[own_key]:
            draft.add([Upload(file.name, file.getvalue()) for file in dropped], role)
            st.session_state["drops"] = turn + 1

    st.file_uploader(label, key=own_key, help=help, accept_multiple_files=True, on_change=received)


def _path_box(draft: UploadDraft) -> None:
    def entered() -> None:
        if path := st.session_state["path"].strip().strip("\"'"):  # as file managers copy it
            draft.add([local_path(path).absolute()])
        st.session_state["path"] = ""

    st.text_input(
        "Path of a large file",
        key="path",
        placeholder="Or a large file's path",
        label_visibility="collapsed",
        on_change=entered,
    )


def _paste_box(draft: UploadDraft) -> None:
    def pasted() -> None:
        draft.paste_genes(st.session_state["pasted-genes"])
        st.session_state["paste"] = False

    with st.popover("Paste genes", key="paste", on_change="rerun"), st.form("genes", border=False):
        st.text_area(
            "Genes that changed in your experiment",
            key="pasted-genes",
            placeholder="FKBP5\nTSC22D3\nPER1",
            help="One a line, or with commas or spaces between them.",
        )
        st.form_submit_button("Use these genes", type="primary", on_click=pasted)


def _templates() -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in EXAMPLES["tiny"].files.values():
            archive.writestr(path.name, path.read_bytes())
    return content.getvalue()


def show_examples(draft: UploadDraft) -> None:
    with st.container(
        horizontal=True, vertical_alignment="center", key="examples", width="content"
    ):
        st.caption("Examples:", width="content")
        for example in EXAMPLES.values():
            st.button(
                example.title,
                key=f"example-{example.name}",
                help=example.description,
                type="tertiary",
                on_click=draft.session.open_example,
                args=(example.name,),
            )
