"""The first screen: the network, its scores, the pie and the radar."""

from typing import NoReturn

import pandas as pd
import streamlit as st

from grncore.api.variants import Evaluation
from grncore.evaluate.wording import worded
from grncore.model.messages import counted
from grncore.model.pairs import PAIR
from grncore.plots.graph import graph_view, with_genes
from grncore.plots.scores import relatives_pie
from grncore.refinement import RelativePath
from grncore.runtime import Run
from grncore.ui.background import in_background
from grncore.ui.explore.drawing import GRAPH_HEIGHT, show_network
from grncore.ui.explore.tables import show_edges
from grncore.ui.figures import show_figure, show_graph
from grncore.ui.request import ExploreRequest
from grncore.ui.result import ExploreResult
from grncore.ui.router import page
from grncore.ui.session import Session
from grncore.ui.stages import fit, make_result
from grncore.ui.text import literal

PIE_HEIGHT, RADAR_HEIGHT = 150, 255
PATIENCE = 2.0


def latest_result(session: Session, request: ExploreRequest) -> ExploreResult | None:
    """The result to this request or, while that is being worked out, the one before."""
    latest, patience = session.latest, PATIENCE if session.result else 0.5
    with st.container(key="work"):
        # Fitting is a job of its own, so that moving a later weight does not interrupt it.
        fits = in_background(
            "fit", request.fit_key, lambda run: fit(latest, request, run), patience=patience
        )
        if fits is not None:

            def work(run: Run) -> ExploreResult:
                return make_result(latest, request, fits, run)

            result = in_background("result", request.key, work, patience=patience)
            session.result = result or session.result
    return session.result


def show_no_network() -> NoReturn:
    st.info(
        "A table of differential expression has no samples to infer a network from. With a prior, "
        "the Regulators page ranks the regulators by it."
    )
    st.page_link(page("data"), label="Add expression data on the Data page")
    st.stop()


def show_waiting(session: Session, request: ExploreRequest) -> None:
    if request.prior is not None and len(pairs := request.prior.pairs):
        st.caption(
            "This is the prior as it was given. The inferred network takes its place when ready."
        )
        view = graph_view(pairs.assign(kind="prior"), scene=request.study_id)
        view = with_genes(view, names=session.labels)
        show_graph(view, "prior", height=GRAPH_HEIGHT - 30)
    else:
        st.caption(
            "The network appears here when it is ready. The other pages work in the meantime."
        )


def show_overview(session: Session, result: ExploreResult, regulator: str | None) -> None:
    left, right = st.container(key="overview").columns([13, 7])
    evaluation = result.evaluation
    picked = [] if evaluation is None else _picked(session, evaluation)[PAIR].to_numpy().tolist()
    with left:
        show_network(session, result, picked, regulator)
    with right, st.container(key="evaluation", gap=None):
        if evaluation is None:
            st.info(f"{result.basis} So do the pie and the radar. Add either on the Data page.")
        else:
            _show_evaluation(session, result, evaluation)


def _show_evaluation(session: Session, result: ExploreResult, evaluation: Evaluation) -> None:
    request, has_gold = result.request, not evaluation.held_out
    _title(worded("Wrong edges, by relative", has_gold), worded(_PIE_HELP, has_gold))
    if len(wrong := evaluation.wrong):
        pie = relatives_pie(wrong, picked=session.relative, has_gold=has_gold, height=PIE_HEIGHT)
        show_figure(pie, "wrong-edges-by-relative", on_click=session.pick)
    else:
        text = worded("No edge is wrong.", has_gold)
        if not evaluation.scores[request.variant].tp:
            text = "There is no new edge to score. Raise Edges kept, to make room beside the prior."
        st.container(height=PIE_HEIGHT, border=False).caption(text)
    if session.relative:
        _show_slice(session, evaluation)
    elif (radar := result.radar(height=RADAR_HEIGHT)) is not None:
        featured = literal(request.label(request.variant_with_prior))
        _title(f"No prior (Normal) → {featured}", worded(_RADAR_HELP, has_gold))
        show_figure(radar, "radar")
    st.caption(literal(result.basis))


def _picked(session: Session, evaluation: Evaluation) -> pd.DataFrame:
    return evaluation.wrong[evaluation.wrong["relative"] == session.relative]


def _show_slice(session: Session, evaluation: Evaluation) -> None:
    wrong = _picked(session, evaluation)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(f"**{counted(len(wrong), f'{session.relative} edge')}**", width="stretch")
        st.button("Close", key="close-slice", size="small", on_click=session.pick, args=(None,))
    if len(wrong) and (best := wrong.iloc[0])["witness"]:
        path = RelativePath.of(best)
        path = path._replace(genes=tuple(map(session.label, path.genes)))
        edge = " → ".join(map(session.label, best[PAIR]))
        st.caption(literal(f"Take {edge}. {path.in_words}"))
    show_edges(session, wrong[[*PAIR, "witness"]], key="slice", rows=5, search=False)
    if evaluation.held_out:
        st.caption("They are from half of the prior, so the network shown may lack some.")


def _title(text: str, about: str) -> None:
    st.markdown(f"**{text}**", help=about)


_PIE_HELP = (
    "What each wrong edge's regulator really is to its target. Siblings, for one, share a "
    "regulator and so move together; a stranger has no short path. Click a slice for its edges."
)
_RADAR_HELP = (
    "The grey ring is the network made with no prior. Outward is better, which for wrong edges "
    "means fewer. All spokes have one scale: the rings mark half, twice and five times as good. "
    "Precision is the share of edges that are right, and recall the share of known edges found. "
    "AUPR and AUROC judge the order of the edges, and are 1 at best."
)
