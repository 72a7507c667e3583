"""What a regulon, its new targets or a module do: enrichment in GO or in the user's own sets."""

from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from grncore.analysis.enrichment import MAX_FDR
from grncore.api.enrichment import enriched_terms
from grncore.knowledge.gene_sets import ASPECTS, GeneSets
from grncore.model import InputError, Notice
from grncore.model.messages import counted
from grncore.prepare.gene_sets import choose_sets
from grncore.read import File, Upload
from grncore.read.gene_sets import gene_set_text
from grncore.read.log import Log
from grncore.ui.session import Session
from grncore.ui.tables import show_table
from grncore.ui.text import literal, show_error, show_notices
from grncore.ui.widgets import controlled
from grncore.ui.wrapped_table import Wrapped

_OWN, _SAVED = "own", "gene sets"
_SOURCES = {aspect: f"GO {aspect}" for aspect in ASPECTS} | {_OWN: "My GMT file"}
_COLUMNS = {
    "name": Wrapped("Term"),
    "overlap": Wrapped("Genes in it", "Of the list's genes.", ","),
    "term_size": Wrapped("Term size", "Among the measured genes.", ","),
    "fold": Wrapped("Fold", "Times what chance gives.", ".1f"),
    "fdr": Wrapped("FDR", "The false discovery rate.", ".2g"),
    "genes": Wrapped("Genes"),
}


def regulon_enrichment(session: Session, regulator: str, targets: Collection[str]) -> None:
    """The choice of gene sets, and the terms that are enriched in these targets."""
    pick_sets(session)
    if sets := chosen_sets(session):
        show_terms(session, regulator, targets, sets)


def pick_sets(session: Session) -> None:
    settings = session.pages.setdefault("enrichment", {})
    controlled(
        st.selectbox,
        "Gene sets",
        _source(session),
        partial(settings.__setitem__, "sets"),
        key="gene-sets",
        options=list(_SOURCES),
        format_func=_SOURCES.get,
        width=170,
    )


def chosen_sets(session: Session) -> GeneSets | None:
    """The gene sets, with what is to be said about them; or None, with what is missing."""
    source, upload = _source(session), None
    if source == _OWN and (upload := _own_file(session)) is None:
        return None
    aspect = ASPECTS[0] if upload else source

    def load() -> tuple[GeneSets, list[Notice]]:
        return choose_sets(session.study, session.work.inputs, upload, aspect)

    try:
        sets, notices = session.latest.get("gene sets", (session.study_id, upload, aspect), load)
    except InputError as error:
        st.info(literal(error))
        return None
    show_notices(notices)
    return sets


def enriched(
    session: Session, lists: Mapping[Any, Collection[str]], sets: GeneSets, by: str
) -> pd.DataFrame:
    return enriched_terms(lists, sets, session.study, by)


def show_terms(session: Session, name: str, genes: Collection[str], sets: GeneSets) -> None:
    table = enriched(session, {name: genes}, sets, "list")
    measured = len(set(sets.genes).intersection(genes))
    tested = f"{counted(measured, 'gene')}, against a background of {len(sets.genes):,}"
    if table.empty:
        st.caption(f"No term is enriched at an FDR of {MAX_FDR:g} in {tested}.")
        return
    st.caption(f"Enriched at an FDR of {MAX_FDR:g} in {tested}:")
    show_table(table.drop(columns="list"), key="enrichment", wrapped=_COLUMNS, noun="term", rows=8)


def _source(session: Session) -> str:
    chosen = session.pages.get("enrichment", {}).get("sets")
    return chosen if chosen in list(_SOURCES) else ASPECTS[0]


def _own_file(session: Session) -> Upload | None:
    """The GMT file is kept as text in the session, and so in its undo steps and its project."""
    saved, key = session.annotations.get(_SAVED), "gmt-upload"

    def uploaded() -> None:
        if file := st.session_state[key]:
            upload = File(Upload(file.name, file.getvalue()))
            try:
                text = gene_set_text(upload, Log(file.name))
            except InputError as error:
                st.session_state["gmt problem"] = error
            else:
                session.annotate(f"Added {file.name}", _SAVED, {"name": file.name, "text": text})

    about = "A line for each set: its name, a description, and its genes, with tabs between."
    st.file_uploader("GMT file", key=key, on_change=uploaded, help=about, width=420)
    if problem := st.session_state.pop("gmt problem", None):
        show_error(problem)
    if not isinstance(saved, dict):
        return None
    return Upload(str(saved.get("name")), str(saved.get("text")).encode())
