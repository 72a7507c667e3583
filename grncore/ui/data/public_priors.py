"""The public priors that there are for this organism, and which fits these data."""

from dataclasses import replace
from typing import Any

import streamlit as st

from grncore.api.knowledge import compare_priors
from grncore.evaluate.prior_fit import PriorComparison
from grncore.knowledge.download import Download
from grncore.knowledge.organisms import ORGANISMS
from grncore.knowledge.public_priors import PublicPrior, priors_for
from grncore.model import InputError
from grncore.runtime import Run
from grncore.ui.background import in_background
from grncore.ui.data.draft import UploadDraft
from grncore.ui.data.summary import organism_of
from grncore.ui.tables import show_table
from grncore.ui.text import literal, show_error

_IN_USE = "The prior in use"
_COLUMNS = {
    "prior": "Prior",
    "edges": st.column_config.NumberColumn("Usable edges", format="localized"),
    "regulators": "Regulators",
    "targets": "Targets",
    "auroc": st.column_config.NumberColumn("AUROC", format="%.3f"),
    "auroc_sd": st.column_config.NumberColumn("±", format="%.3f"),
    "auroc_shuffled": st.column_config.NumberColumn("With genes shuffled", format="%.3f"),
    "fits": "Fits",
}


def show_public_priors(draft: UploadDraft) -> None:
    organism = organism_of(draft)
    offered = priors_for(organism)
    if not offered:
        st.caption(
            "There is no public prior for this organism. If it was not recognised, choose it "
            "above. Otherwise drop a prior of your own, or build one."
        )
        return
    problem = st.container()
    for column, public in zip(st.columns(max(3, len(offered))), offered, strict=False):
        with column.container(border=True, height="stretch", key=f"public-{public.name}"):
            _card(draft, public, organism, problem)
    if draft.study.dataset is not None:
        _compare(draft, offered)


def _card(draft: UploadDraft, public: PublicPrior, organism: str | None, problem: Any) -> None:
    st.markdown(f"**{public.title}**  \n{literal(public.summary)}")
    if public.organism != organism:
        st.caption(f"It is for {ORGANISMS[public.organism].title}, and serves through orthologues.")
    st.caption(literal(f"{_origin_text(public)}\nCite {public.citation}.\nTerms: {public.terms}"))
    prior = draft.session.prior
    if prior and any(entry.title == public.title for entry in prior.references):
        st.markdown(":material/check: In use")
    elif add_button(draft, public, problem, label=f"Use {public.title}", key=f"use-{public.name}"):
        st.rerun()


def add_button(draft: UploadDraft, public: PublicPrior, problem: Any, **button: Any) -> bool:
    """Whether the prior was just added. A failed download is shown in the container `problem`."""
    about = f"{public.summary} {_origin_text(public)}\n\nCite {public.citation}. {public.terms}"
    icon = None if public.is_on_disk else ":material/download:"
    if not st.button(icon=icon, help=literal(about), **button):
        return False
    with problem:
        try:
            with st.spinner(f"Getting {public.title}"):
                public.fetch()
        except InputError as error:
            show_error(error)
            st.link_button(f"Get {public.title} in the browser", public.page)
            return False
    draft.add([public.name], "prior")
    return True


def _origin_text(public: PublicPrior) -> str:
    if isinstance(public.origin, Download) and not public.is_on_disk:
        return f"It is downloaded once from {public.origin.host}. Nothing of yours is sent."
    return "It is on this machine."


def _compare(draft: UploadDraft, offered: list[PublicPrior]) -> None:
    session = draft.session
    sources: dict[str, Any] = {public.title: public.name for public in offered}
    prior = session.prior
    if prior is not None and (len(prior.sources) > 1 or not prior.references):
        sources[_IN_USE] = prior
    st.subheader("Which prior fits my data?", anchor=False)
    st.caption(
        "Half of each prior is hidden, five times. A prior fits if a regulator's hidden targets "
        "are expressed more like its other targets than other genes are. Chance is 0.5."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        chosen = st.pills(
            "Priors to compare",
            list(sources),
            default=list(sources),
            selection_mode="multi",
            key=f"compared-{session.study_id}-{len(sources)}",
            label_visibility="collapsed",
        )
        missing = [p.title for p in offered if p.title in chosen and not p.is_on_disk]
        key = (session.study_id, session.edits, tuple(chosen))
        label = f"Download {', '.join(missing)} and compare" if missing else "Compare"
        if st.button(label, key="compare-priors", disabled=not chosen):
            st.session_state["priors compared"] = key
            session.jobs.forget("compare priors")
    if st.session_state.get("priors compared") != key:
        return
    study, priors = replace(draft.study, prior=None), {name: sources[name] for name in chosen}

    def work(run: Run) -> PriorComparison:
        return compare_priors(study, priors, progress=run.report)

    if result := in_background("compare priors", key, work):
        st.container(key="prior-verdict").info(literal(result.verdict))
        show_table(
            result.table, key="prior-comparison", columns=_COLUMNS, noun="prior", search_in=()
        )
