"""One line that says what is missing, or what these data can answer, with a button for it."""

from typing import Literal

import streamlit as st

from grncore.api import propose_design
from grncore.knowledge.public_priors import priors_for
from grncore.methods.inference import why_too_large
from grncore.model import Dataset, Study
from grncore.model.design import are_cells
from grncore.model.limits import FEW_SAMPLES
from grncore.model.messages import counted
from grncore.ui.data.details import BUILDER, open_part
from grncore.ui.data.draft import UploadDraft
from grncore.ui.data.files import awaits_data
from grncore.ui.data.public_priors import add_button
from grncore.ui.data.roles import SEQUENCE_ROLES
from grncore.ui.data.summary import organism_of
from grncore.ui.router import page
from grncore.ui.session import Session
from grncore.ui.text import literal, show_error
from grncore.ui.work import is_from_example

FEW_GROUPS, MANY_SAMPLES = 6, 100  # more of either are a compendium rather than one experiment
_BUTTONS = {"regulators": "Find the regulators", "explore": "Explore the network"}


def show_next_step(draft: UploadDraft) -> None:
    session, study = draft.session, draft.study
    is_example = any(map(is_from_example, session.work.inputs.expression))
    st.caption(f"{'Example in use' if is_example else 'In use'}: {literal(study.name)}")
    if any(awaits_data(draft, listed) for listed in draft.others):
        st.markdown("**Your expression data are missing.** Drop them, and the example makes way.")
        return
    sentence, pages = draft.keep("next step", lambda: what_can_be_answered(session))
    st.markdown(literal(sentence))
    if session.prior is None or not len(session.prior.pairs):
        _ask_for_prior(draft, pages)
    else:
        with st.container(horizontal=True, gap="xsmall"):
            for name in pages:
                _lead_to(name, _BUTTONS[name], "primary" if name == pages[0] else "secondary")
    reason = study.dataset and why_too_large(study.dataset, session.prior)
    if reason and pages[0] == "explore":
        show_error(reason)


def what_can_be_answered(session: Session) -> tuple[str, list[str]]:
    """A sentence, and the pages that can answer, the best first."""
    study, dataset = session.study, session.study.dataset
    if study.contrasts is not None:
        return "These genes can show which regulators responded.", ["regulators"]
    if dataset is None:
        return "This network can be refined with a prior.", ["explore"]
    count = len(dataset.samples)
    samples = counted(count, "cell" if are_cells(dataset) else "sample")
    comparison, is_one_experiment = _comparison(session, study, dataset)
    if count < FEW_SAMPLES and comparison is None:
        return (
            f"{samples} are few for a network. Drop a sample table that says which were treated, "
            "or put them in groups under Regulators, to see which regulators respond.",
            ["regulators", "explore"],
        )
    is_one_experiment &= count <= MANY_SAMPLES or are_cells(dataset)
    if count < FEW_SAMPLES or is_one_experiment:
        sentence = f"These data can show which regulators respond. {comparison}"
        return sentence, ["regulators", "explore"]
    sentence = f"These {samples} can give a network, and show whether a prior improves it."
    return sentence, ["explore", "regulators"] if comparison is not None else ["explore"]


def _comparison(session: Session, study: Study, dataset: Dataset) -> tuple[str | None, bool]:
    """The design in words, if there is one, and whether it sets a few groups against a control."""
    if session.annotations.keys() & {"design", "groups"}:
        return "The design is the one that you set under Regulators.", True
    proposal = propose_design(study)
    if (design := proposal.design) is None:
        return None, False
    groups = dataset.sample_table[design.tested].nunique()
    return proposal.sentence, design.reference is not None and groups <= FEW_GROUPS


def _ask_for_prior(draft: UploadDraft, pages: list[str]) -> None:
    can_build = any(listed.role in SEQUENCE_ROLES for listed in draft.others)
    offered = [] if can_build else priors_for(organism_of(draft))
    if can_build:
        ways = "Build one from your files, below."
    elif offered:
        ways = "Take a public one, or drop your own."
    else:
        ways = "Drop a list of known edges, or build one from a genome or peaks."
    st.markdown(f"**No prior yet.** It lists each regulator's known targets. {ways}")
    row, problem = st.container(horizontal=True, gap="xsmall"), st.container()
    with row:
        for public in offered:
            kind = "primary" if public is offered[0] else "secondary"
            key = f"quick-{public.name}"
            if add_button(draft, public, problem, label=public.title, key=key, type=kind):
                st.switch_page(page(pages[0]))
        if not offered and not can_build:
            st.button("See how to build one", key="go-build", on_click=open_part, args=(BUILDER,))
        if pages[0] == "explore":
            _lead_to("explore", "Explore without a prior", "secondary")


def _lead_to(name: str, label: str, kind: Literal["primary", "secondary"]) -> None:
    if st.button(label, key=f"go-{name}", type=kind):
        st.switch_page(page(name))
