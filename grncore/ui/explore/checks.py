"""The slower checks: whether the prior helped, which of its edges the data doubt, and how likely
each new edge is."""

from collections.abc import Hashable
from typing import Any

import streamlit as st

from grncore.api.evaluation import hold_out
from grncore.api.inputs import keywords_of
from grncore.api.variants import NORMAL
from grncore.evaluate import SCOPES, HoldOut, PrecisionEstimate
from grncore.model import InputError
from grncore.model.pairs import PAIR
from grncore.plots.evaluation import hold_out_figure
from grncore.refinement import ALGORITHMS
from grncore.runtime import Run
from grncore.ui.audit.edges import audit_key, current_audit
from grncore.ui.background import in_background
from grncore.ui.explore.tables import show_edges
from grncore.ui.exports import FLATTERS, Checks, unsupported
from grncore.ui.figures import show_figure
from grncore.ui.request import ExploreRequest
from grncore.ui.result import ExploreResult
from grncore.ui.router import page
from grncore.ui.session import Session
from grncore.ui.text import literal

LARGE_GAIN = 1.25
QUIET_SECONDS = 1.5  # while sliders are moving, the cores are theirs


def _keys(request: ExploreRequest) -> dict[str, Hashable]:
    """For each check's job, all that it depends on."""
    variant, view = request.variant_with_prior, request.view
    cut = (request.top, view.by_precision and view.precision) if variant in ALGORITHMS else None
    return {
        "verdict": (request.variant_key(variant, None), cut),
        "audit": audit_key(request),
        "probability": request.variant_key(request.ranking_variant, None),
    }


def stop_outdated_checks(session: Session, request: ExploreRequest) -> None:
    """Before the new network is worked out, so that it has the cores to itself."""
    for name, key in _keys(request).items():
        if (job := session.jobs.get(name)) and job.key != key:
            session.jobs.forget(name)


def finished_checks(session: Session, result: ExploreResult) -> Checks:
    """Those that belong to this very result."""
    found: dict[str, Any] = {
        name: job.result if (job := session.jobs.get(name)) and job.key == key else None
        for name, key in _keys(result.request).items()
    }
    return Checks(found["verdict"], found["audit"], found["probability"])


def _wanted(session: Session, result: ExploreResult, name: str, label: str) -> bool:
    if not result.request.is_large or session.jobs.get(name) is not None:
        return True
    return st.button(label, key=f"start-{name}", size="small")


def show_verdict(session: Session, result: ExploreResult) -> None:
    request = result.request
    prior = request.prior
    if request.key != session.request.key:
        st.badge("This is still the result of the earlier settings.", color="orange")
        return
    if prior is None or prior.pairs.empty:
        st.caption("With a prior, this line says whether it helped to find edges that it lacks.")
        return
    if not _wanted(session, result, "verdict", "Check whether the prior helped"):
        return
    pipeline = request.pipeline_of(request.variant_with_prior, result.top)

    def work(run: Run) -> HoldOut | str:
        try:
            return hold_out(request.edited_study, **keywords_of(pipeline), progress=run.report)
        except InputError as error:
            return f"Whether the prior helped cannot be told. {error}"

    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        sentence, key = st.empty(), _keys(request)["verdict"]
        held = in_background("verdict", key, work, patience=0, delay=QUIET_SECONDS)
        if isinstance(held, HoldOut):
            _show_figures(held)
    if held is None:
        sentence.caption("Did the prior help to find edges that it does not contain?")
    elif isinstance(held, str):
        sentence.markdown(literal(held))
    else:
        rest = literal(
            " ".join(filter(None, [held.counts, _beside_radar(held, result), held.advice]))
        )
        caveat = f" :orange[**{FLATTERS}**]" if request.dropped_doubtful else ""
        sentence.markdown(f"**{literal(held.headline)}**: {rest}{caveat}")


def _beside_radar(held: HoldOut, result: ExploreResult) -> str:
    """Why the radar can show a large gain that the verdict does not credit to the prior."""
    evaluation = result.evaluation
    if evaluation is None or held.outcome not in ("unclear", "at chance", "harmed", "unused"):
        return ""
    with_prior = evaluation.scores[result.request.variant_with_prior]
    if not with_prior.aupr > LARGE_GAIN * evaluation.scores[NORMAL].aupr:
        return ""
    if evaluation.held_out:
        return "The radar's gain is from a single half."
    if evaluation.left_out is None:
        return "The radar's gain counts the prior's own edges."
    return "The radar does show a gain, against the gold standard, which this check does not use."


def _show_figures(held: HoldOut) -> None:
    menu = st.popover("Figures", key="verdict-figures", size="small", on_change="rerun")
    if menu.open:
        with menu, st.container(width=480):
            st.markdown(literal(held.figures))
            show_figure(hold_out_figure(held, SCOPES[0]), "hold-out")
            st.page_link(page("audit"), label="More on the Prior audit page")


def current_estimate(session: Session, result: ExploreResult) -> PrecisionEstimate | None:
    """What gives each new edge its probability, once it is ready."""
    request = result.request
    if request.key != session.request.key or not result.has_probabilities:
        return None
    if not _wanted(session, result, "probability", "Estimate each new edge's probability"):
        return None
    key = _keys(request)["probability"]
    return in_background("probability", key, result.estimate, patience=0, delay=QUIET_SECONDS)


def show_unsupported(session: Session, result: ExploreResult) -> None:
    request = result.request
    if request.prior is None or request.prior.pairs.empty:
        return
    st.subheader("Unsupported priors", anchor=False, help=_ABOUT)
    if session.study.dataset is None:
        st.caption("Testing the prior's edges needs expression data.")
        return
    if not _wanted(session, result, "audit", "Test the prior's edges"):
        return
    audit = current_audit(patience=0, delay=QUIET_SECONDS / 3)
    if audit is None:
        return
    doubted = unsupported(audit)
    listed = "The list has those that are doubtful, or fail the paper's test of dependence."
    st.caption(literal(f"{audit.summary} {listed}" if len(doubted) else audit.summary))
    if len(doubted):
        places = result.edges.filter([*PAIR, "rank", "score", "stability"])
        show_edges(
            session,
            doubted,
            key="unsupported-edges",
            rows=5,
            complete=lambda rows: rows.merge(places, on=PAIR, how="left"),
            wrapped=[
                *PAIR,
                "verdict",
                "support",
                "own_support",
                "paper_test",
                "rank",
                "score",
                "why",
            ],
        )


_ABOUT = (
    "The prior edges that the data doubt, from the Prior audit page. Support does not depend on "
    "the weights; rank and score say where each edge now stands in the network above."
)
