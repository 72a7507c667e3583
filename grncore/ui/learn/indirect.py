"""Two lessons on indirect edges: where they come from, and how Advanced removes them."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from grncore.api.evaluation import wrong_edges
from grncore.api.inferring import infer, refine
from grncore.model import Network, ScoreMatrix
from grncore.model.messages import counted
from grncore.plots.family import family_figure
from grncore.refinement import STRANGER, RelativePath
from grncore.refinement.algorithms import INDIRECT, REVERSED
from grncore.runtime import Run
from grncore.ui.figures import show_figure
from grncore.ui.learn.lesson_data import lesson_data
from grncore.ui.learn.page import compute, show_conclusion, show_network, slider, start_lesson

EDGES_REFINED = 20
WEIGHT_STEP, MOST_WEIGHT = 0.1, 0.9


def correlation_network(kept: int, run: Run) -> Network:
    return infer(lesson_data().dataset, method="correlation", progress=run.report).top(kept)


def why_they_arise() -> None:
    data = lesson_data()
    true = len(data.true)
    controls, conclusion = start_lesson(
        "Two genes with a common regulator rise and fall together, and so do the two ends of a "
        "chain. Expression alone cannot tell that from regulation. Below, pairs are ranked by "
        f"correlation. The true network has {true} edges: **keep more, and watch what comes in.**"
    )
    with controls:
        about = "How many of the most correlated pairs are drawn as edges."
        kept = slider("Edges kept", 1, 3 * true, true + true // 2, key="kept", help=about)
    network = compute(("arise", kept), partial(correlation_network, kept))
    wrong = wrong_edges(network, data.gold)
    related = int((wrong["relative"] != STRANGER).sum())
    source = f"Those that come from a relative of the target, and not from noise: {related}."
    show_conclusion(
        conclusion,
        f"Wrong edges: {len(wrong)} of {network.edge_count}. "
        + (source if len(wrong) else "The very strongest correlations are real edges here."),
    )
    left, right = st.columns(2, gap="medium")
    with left:
        show_network(data.labelled_edges(network), "arise")
    with right:
        st.markdown("**A target's 13 relatives**, with their wrong edges")
        show_figure(family_figure(wrong["relative"].value_counts().to_dict(), height=380), "family")
    _show_paths(wrong)


def refined_edges(given: int, weight: float, run: Run) -> pd.DataFrame:
    """The labelled edges after Advanced, with the `reason` for each that it removed."""
    data, network = lesson_data(), correlation_network(EDGES_REFINED, run)
    # These correlations are all high, so only the top of the weight's range would outweigh any.
    by_rank = np.linspace(1, 0, EDGES_REFINED, endpoint=False)
    scores = ScoreMatrix.of_pairs(network.matrix.shape, network.matrix.best(), by_rank)
    # Without the bonus for known regulators, so that one thing is shown at a time.
    settings: dict[str, Any] = {"weight_indirect": weight, "weight_direct": 0}
    refined = refine(replace(network, matrix=scores), data.prior(given), **settings)
    edges = data.labelled_edges(refined)
    return edges.assign(reason=edges.get("reason", ""))


def removal_conclusion(edges: pd.DataFrame) -> str:
    indirect, backwards = (edges["reason"] == INDIRECT), (edges["reason"] == REVERSED).sum()
    true_lost = (edges["is_true"] & (edges["kind"] == "removed")).sum()
    text = f"weightIndirect removes {counted(indirect.sum(), 'edge')}. "
    if backwards:
        text += f"Reversals of a prior edge go at any weight: {backwards} here. "
    left = counted((edges["kind"] == "wrong").sum(), "wrong edge")
    return f"{text}That leaves {left}, and costs {counted(true_lost, 'true edge')}."


def how_a_prior_removes_them() -> None:
    true = len(lesson_data().true)
    controls, conclusion = start_lesson(
        "If the prior says that two genes share a regulator, an edge between them is suspect. "
        "Advanced takes **weightIndirect** from an edge for each such path, and removes it when "
        "nothing is left. It can only do so near what is known. **Give it more prior, or weight.**"
    )
    with controls:
        about = "How many of the true edges the prior holds."
        given = slider("Prior edges", 0, true, true - 1, key="given", help=about)
        about = (
            f"What an edge between relatives loses. Here the {EDGES_REFINED} most correlated pairs "
            f"score by rank, from 1 down to {1 / EDGES_REFINED:g}."
        )
        options = {"help": about, "step": WEIGHT_STEP, "disabled": given == 0}
        weight = slider("weightIndirect", 0.0, MOST_WEIGHT, 0.5, key="indirect", **options)
    edges = compute(("remove", given, weight), partial(refined_edges, given, weight))
    show_conclusion(conclusion, removal_conclusion(edges))
    show_network(edges, "remove")
    removed = edges[edges["kind"] == "removed"]
    _show_paths(removed, {"Removed as": removed["reason"]})


def _show_paths(edges: pd.DataFrame, more: dict[str, pd.Series] | None = None) -> None:
    if edges.empty:
        return
    paths = [RelativePath.of(edge).in_words for edge in edges.to_dict("records")]
    table = {
        "Edge": edges["regulator"] + " → " + edges["target"],
        **(more or {}),
        "Relative": edges["relative"],
        "Why the two move together": paths,
    }
    st.dataframe(pd.DataFrame(table), hide_index=True, row_height=30)
