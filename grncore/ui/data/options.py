"""The controls for how a file is read and how the data are prepared."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from grncore.knowledge.public_priors import named_prior
from grncore.model import InputError
from grncore.prepare import Options
from grncore.prepare.edge_files import EDGE_ROLES
from grncore.prepare.options import CHOICES
from grncore.prepare.saved import LATE_OPTIONS
from grncore.read import File
from grncore.read.log import Log
from grncore.read.source import FILE_CHOICES
from grncore.read.table_reader import first_rows
from grncore.read.vocabulary import COLUMN_ROLES
from grncore.ui.data.draft import UploadDraft
from grncore.ui.option_words import OPTIONS, VALUES
from grncore.ui.waiting import ListedFile
from grncore.ui.widgets import controlled

_AUTOMATIC = "automatic"
_PREVIEW_ROWS, _MOST_COLUMNS, _WIDTH = 5, 2000, 190
_STUDY_OPTIONS = [option for option in OPTIONS if hasattr(Options, option)]
_TEXT_OPTIONS = ("sheet", "layer", "delimiter", "decimal", "header", "skip_columns")
_SAMPLE_COLUMNS = ("sample", "series", "replicate", "time", "experiment", "batch")
_PERTURBATIONS = ("knockout", "knockdown", "overexpression", "perturbed")
_EDGE_OPTIONS = ("orientation", "undirected", "regulator", "target", "score", "sign")
_BY_ROLE = {
    "expression": ("orientation", "gene", "sample", "time"),
    "samples": (*_SAMPLE_COLUMNS, *_PERTURBATIONS),
    "aliases": (),
    **dict.fromkeys(EDGE_ROLES, _EDGE_OPTIONS),
    **dict.fromkeys(("regulators", "known_regulators", "non_regulators"), ("gene",)),
    **dict.fromkeys(("genes", "background"), ("gene",)),
}


def show_options(draft: UploadDraft) -> None:
    if draft.inputs.expression:
        st.subheader("Preparing the expression data", anchor=False)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            for option in _STUDY_OPTIONS:
                _study_option(draft, option, f"option-{option}")
    files = {
        f"{listed.file.name} ({listed.role.replace('_', ' ')})": listed
        for listed in draft.files
        if listed.role in _BY_ROLE and listed.file.is_stored and not named_prior(listed.file.source)
    }
    if not files:
        return
    st.subheader("Reading a file another way", anchor=False)
    chosen = st.selectbox(
        "File", sorted(files), key="read-file", width=400, help="The file to see."
    )
    listed = files[chosen]
    preview = _preview(draft, listed.file)
    if preview is not None:
        st.dataframe(preview.iloc[:, :40], key="preview")
    with st.container(horizontal=True):
        for option in (*_TEXT_OPTIONS, *_BY_ROLE[str(listed.role)]):
            if _applies(option, listed.file, is_table=preview is not None):
                show_option(draft, listed, option, key=f"read-{option}")


def _applies(option: str, file: File, is_table: bool) -> bool:
    if option == "sheet":
        return file.extension.startswith("xls")
    if option == "layer":
        return not is_table
    return is_table or option in ("orientation", "skip_columns") or getattr(file, option, False)


def show_option(draft: UploadDraft, listed: ListedFile, option: str, *, key: str) -> None:
    """The control of one option, of this file or of the study."""
    file = listed.file

    def change(value: Any) -> None:
        draft.change(listed, **{option: None if value == "" else value})

    if option in _STUDY_OPTIONS:
        _study_option(draft, option, key)
    elif option in COLUMN_ROLES:
        label, about = f"{option.capitalize()} column", f"The column with each row's {option}."
        titles = [title for title in _titles(draft, file) if title not in file.skip_columns]
        choices = [None, "none", *titles]
        set_column = partial(_set_column, draft, listed, option)
        _choice(label, about, choices, file.columns.get(option), set_column, key=key)
    elif option == "skip_columns":
        titles = list(dict.fromkeys([*file.skip_columns, *_titles(draft, file)]))
        skip = partial(_skip_columns, draft, listed)
        _control(st.multiselect, option, list(file.skip_columns), skip, key=key, options=titles)
    elif option in FILE_CHOICES or option == "undirected":
        choices = [None, *FILE_CHOICES.get(option, (True, False))]
        _choice(*OPTIONS[option], choices, getattr(file, option), change, key=key)
    elif option == "header":
        details = {"min_value": 0, "placeholder": _AUTOMATIC}
        _control(st.number_input, option, file.header, change, key=key, **details)
    elif option in ("sheet", "layer"):
        value = getattr(file, option) or ""
        _control(st.text_input, option, value, change, key=key, placeholder=_AUTOMATIC)


def _study_option(draft: UploadDraft, option: str, key: str) -> None:
    def change(value: Any) -> None:
        draft.set_options(**{option: value})

    value = getattr(draft.inputs.options, option)
    details: dict[str, Any] = {"key": key, "disabled": is_final(draft, option)}
    if option == "most_variable":
        details |= {"min_value": 2, "step": 500, "placeholder": "all"}
        _control(st.number_input, option, value, change, **details)
    elif getattr(Options, option) is False:
        _control(st.toggle, option, value, change, **details)
    else:
        choices = list(CHOICES.get(option, (None, True, False)))
        _choice(*OPTIONS[option], choices, value, change, **details)


def is_final(draft: UploadDraft, option: str) -> bool:
    return draft.is_project and option not in LATE_OPTIONS


def _control(widget: Any, option: str, value: Any, change: Any, **details: Any) -> None:
    label, about = OPTIONS[option]
    controlled(widget, label, value, change, help=about, width=_WIDTH, **details)


def _choice(
    label: str, about: str, choices: list[Any], value: Any, change: Any, **details: Any
) -> None:
    """Chosen by title, because a selectbox takes None for no choice."""
    by_title = {VALUES.get(choice, choice): choice for choice in [*choices, value]}
    controlled(
        st.selectbox,
        label,
        VALUES.get(value, value),
        lambda title: change(by_title[title]),
        options=list(by_title),
        help=about,
        width=_WIDTH,
        **details,
    )


def _set_column(draft: UploadDraft, listed: ListedFile, use: str, title: str | None) -> None:
    chosen = {**listed.file.columns, use: title}
    draft.change(listed, columns={name: title for name, title in chosen.items() if title})


def _skip_columns(draft: UploadDraft, listed: ListedFile, skipped: list[str]) -> None:
    columns = {use: title for use, title in listed.file.columns.items() if title not in skipped}
    draft.change(listed, skip_columns=tuple(skipped), columns=columns)


def _titles(draft: UploadDraft, file: File) -> list[str]:
    """The file's columns or, where it is no table, those that describe its samples."""
    preview, dataset = _preview(draft, file), draft.study.dataset
    if preview is not None:
        return list(preview.columns)
    return list(map(str, dataset.sample_table)) if dataset else []


def _preview(draft: UploadDraft, file: File) -> pd.DataFrame | None:
    """The first rows as they were split, or None if the file is no table."""

    def read() -> pd.DataFrame | None:
        try:
            table = first_rows(replace(file, skip_columns=()), Log(file.name))
        except InputError:
            return None
        cells = {
            table.title(column): table.text(column)[:_PREVIEW_ROWS].to_pylist()
            for column in range(min(_MOST_COLUMNS, table.width))
        }
        return pd.DataFrame(cells, index=pd.Index(table.lines[:_PREVIEW_ROWS], name="row"))

    return draft.keep(("preview", file.name), read)
