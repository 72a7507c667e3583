"""What the study in use holds, in a few counts, with its organism and what needs a look."""

from dataclasses import replace

import streamlit as st

from grncore.knowledge.organisms import NONE, ORGANISMS, choose_organism
from grncore.model import Notice, Prior, Study, name_some
from grncore.model.design import are_cells
from grncore.model.messages import counted
from grncore.ui.data.draft import UploadDraft
from grncore.ui.data.files import show_alias_upload
from grncore.ui.edit_list import show_edits
from grncore.ui.text import literal, show_notices
from grncore.ui.widgets import controlled
from grncore.ui.work import genes_of

MOST_WARNINGS = 2
_ORGANISM_HELP = (
    "Recognised from the gene names. It lets symbols, old symbols and ids match across your "
    "files, supplies the regulators if you give no list, and offers public priors and GO terms. "
    "“Other or none” turns all of that off."
)


def show_summary(draft: UploadDraft) -> None:
    study, session = draft.study, draft.session
    with st.container(horizontal=True, key="loaded"):
        for label, count in study_counts(study, session.prior).items():
            st.metric(label, "none" if count is None else f"{count:,}", width="content")
    _choose_organism(draft)
    for reference in session.prior.references if session.prior else ():
        st.caption(literal(f"The prior includes {reference}. {reference.terms}"))
    if session.edits:
        with st.expander(f"{counted(len(session.edits), 'edit')} to the prior", key="edits"):
            show_edits(session)
    warnings = [notice for notice in dict.fromkeys(study.notices) if notice.warning]
    show_notices(map(_without_names, warnings[:MOST_WARNINGS]))
    if len(warnings) > MOST_WARNINGS:
        st.caption(f"{counted(len(warnings) - MOST_WARNINGS, 'more warning')} under Notices.")
    if any(map(_is_about_unmatched_names, warnings)):
        with st.expander("Are the unmatched names other names for your genes?", key="unmatched"):
            show_alias_upload(draft, "aliases")


def _without_names(notice: Notice) -> Notice:
    """A long list of what was left out is under Notices."""
    if notice.dropped is None or not notice.dropped.names[5:]:
        return notice
    return replace(notice, text=notice.text.replace(f": {name_some(notice.dropped.names)}", "."))


def _is_about_unmatched_names(notice: Notice) -> bool:
    return notice.dropped is not None and notice.dropped[:2] == ("gene", "not found in the data")


def study_counts(study: Study, prior: Prior | None) -> dict[str, int | None]:
    """`prior` is the one with the edits."""
    counts: dict[str, int | None] = {"Genes": len(genes_of(study))}
    if study.dataset is not None:
        counts["Cells" if are_cells(study.dataset) else "Samples"] = len(study.dataset.samples)
    if study.contrasts is not None and not study.contrasts.is_list:
        counts["Contrasts"] = len(study.contrasts.names)
    elif data := study.dataset or study.outside:
        counts["Regulators"] = len(data.regulators)
    counts["Prior edges"] = None if prior is None else len(prior.pairs)
    if study.gold is not None:
        counts["Gold edges"] = len(study.gold.pairs)
    if study.outside is not None:
        counts["Network's edges"] = study.outside.edge_count
    return counts


def organism_of(draft: UploadDraft) -> str | None:
    study = draft.study
    if data := study.dataset or study.contrasts:
        return data.organism
    chosen = draft.session.work.inputs.options.organism
    found = draft.keep("organism", lambda: choose_organism(chosen, genes_of(study)))
    return found.name if found else None


def _choose_organism(draft: UploadDraft) -> None:
    titles = {name: entry.title[0].upper() + entry.title[1:] for name, entry in ORGANISMS.items()}
    titles[NONE] = "Other or none"
    organism = organism_of(draft)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Organism", width="content", help=_ORGANISM_HELP)
        controlled(
            st.selectbox,
            "Organism",
            organism if organism in titles else NONE,
            lambda name: draft.set_options(organism=name),
            key="organism",
            options=list(titles),
            format_func=titles.get,
            width=200,
            label_visibility="collapsed",
        )
