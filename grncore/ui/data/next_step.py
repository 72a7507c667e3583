"""One line that says what is missing, or what these data can answer, with a button for it."""

from typing import Literal

import streamlit as st

from grncore.knowledge.public_priors import priors_for
from grncore.methods.inference import why_too_large
from grncore.model.design import are_cells
from grncore.model.limits import FEW_SAMPLES
from grncore.model.messages import counted
from grncore.ui.data.details import BUILDER, open_part
from grncore.ui.data.draft import UploadDraft
from grncore.ui.data.files import awaits_data
from grncore.ui.data.public_priors import add_button
from grncore.ui.data.summary import organism_of
from grncore.ui.regulators.design import current_design
from grncore.ui.router import page
from grncore.ui.session import Session
from grncore.ui.text import literal, show_error
from grncore.ui.work import is_from_example

FEW_GROUPS, MANY_SAMPLES = 6, 100  # more of either are a compendium rather than one experiment
FEW_EDGES = 5  # too few for even one regulon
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
    if lack := draft.keep("lack of a prior", lambda: what_the_prior_lacks(session)):
        _ask_for_prior(draft, lack, pages)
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
    comparison, is_one_experiment = _comparison(session)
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


def what_the_prior_lacks(session: Session) -> str | None:
    prior, dataset = session.prior, session.study.dataset
    if prior is None or not len(prior.pairs):
        return "No prior yet."
    if dataset is not None and (usable := len(prior.usable(dataset))) < FEW_EDGES:
        return f"These data can use only {counted(usable, 'edge')} of the prior."
    return None


def _comparison(session: Session) -> tuple[str | None, bool]:
    """The design in words, if there is one, and whether it sets a few groups against a control."""
    designed = current_design(session)
    if designed.design is None or designed.dataset is None:
        return None, False
    groups = designed.dataset.sample_table[designed.design.tested].nunique()
    has_control = designed.design.reference is not None
    return designed.proposal.sentence, has_control and groups <= FEW_GROUPS


def _ask_for_prior(draft: UploadDraft, lack: str, pages: list[str]) -> None:
    can_build = draft.can_build_prior
    offered = [] if can_build else priors_for(organism_of(draft))
    if can_build:
        ways = "Build one from your files, below."
    elif offered:
        ways = "Take a public one, or drop your own."
    else:
        ways = "Drop a list of known edges, or build one from a genome or peaks."
    st.markdown(f"**{lack}** A prior lists each regulator's known targets. {ways}")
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
            _lead_to("explore", "Explore all the same", "secondary")


def _lead_to(name: str, label: str, kind: Literal["primary", "secondary"]) -> None:
    if st.button(label, key=f"go-{name}", type=kind):
        st.switch_page(page(name))
