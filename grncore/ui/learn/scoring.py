"""A lesson on scoring a network against the prior that it was given."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from grncore.api.evaluation import score
from grncore.model import ScoreMatrix
from grncore.plots.lines import line_figure
from grncore.plots.look import RED
from grncore.runtime import Run
from grncore.ui.figures import show_figure
from grncore.ui.learn.lesson_data import lesson_data
from grncore.ui.learn.page import compute, show_conclusion, slider, start_lesson, with_marker
from grncore.ui.learn.priors import LOW_G

PERCENTS = range(0, 91, 10)
METHOD, CHEAT = "BBSR", "The cheat"


def scores_both_ways(run: Run) -> pd.DataFrame:
    """For each ranking and share given: the AUPR with the prior's edges counted, and left out."""
    data, rows = lesson_data("small"), []  # BBSR finds all of the 10-gene network unaided
    for percent in PERCENTS:
        prior = data.prior(len(data.true) * percent // 100)
        network = data.bbsr(prior, LOW_G, run)
        listed = prior.matrix(network.regulators, network.genes).strength.toarray()
        cheat = replace(network, matrix=ScoreMatrix.whole(listed))
        for name, ranking in {METHOD: network, CHEAT: cheat}.items():
            areas = (score(ranking, data.gold, exclude=left).aupr for left in (None, prior))
            rows.append((name, percent, *areas))
    return pd.DataFrame(rows, columns=["ranking", "percent", "counted", "left_out"])


def why_it_flatters() -> None:
    controls, conclusion = start_lesson(
        "A method that is given true edges hands them back. If those count as hits, the score "
        "measures the prior and not the method, so this app leaves them out. Here, on 100 genes, "
        "BBSR meets a cheat that only lists the prior. **Give both more of the answers.**"
    )
    label = "True edges in the prior (%)"
    with controls:
        about = "The share of the true edges that is given. The rest are left to be found."
        given = slider(label, 0, PERCENTS[-1], 70, key="answers", help=about, step=PERCENTS.step)
    table = compute("flatters", scores_both_ways)
    method, cheat = table[table["percent"] == given].itertuples()
    show_conclusion(
        conclusion,
        f"Given {given}% of the edges, the cheat scores {cheat.counted:.2f} without looking at any "
        f"data, and BBSR {method.counted:.2f}. On the edges that they were not given, the cheat "
        f"has {cheat.left_out:.2f}, which is chance, and BBSR {method.left_out:.2f}.",
    )
    titles = {"counted": "Counting the prior's edges", "left_out": "Leaving them out"}
    for column, (way, title) in zip(st.columns(2, gap="medium"), titles.items(), strict=True):
        axes = ("percent", label), (way, "AUPR")
        figure = line_figure(table, *axes, "ranking", colours={CHEAT: RED})
        figure.update_yaxes(range=[0, 1.05]).update_layout(height=300)
        with column:
            st.markdown(f"**{title}**")
            show_figure(with_marker(figure, given), way.replace("_", "-"))
