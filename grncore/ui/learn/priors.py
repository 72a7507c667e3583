"""Two lessons on trusting a prior: its weight, and its errors."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from grncore.api.evaluation import score
from grncore.api.inferring import infer
from grncore.evaluate.weight import weight_setting
from grncore.methods import METHODS
from grncore.model import Network
from grncore.model.messages import counted
from grncore.plots.lines import add_level, line_figure
from grncore.runtime import Run
from grncore.ui.figures import show_figure
from grncore.ui.learn.lesson_data import lesson_data
from grncore.ui.learn.page import (
    KINDS,
    compute,
    show_conclusion,
    show_network,
    slider,
    start_lesson,
    with_marker,
)
from grncore.ui.widgets import label_of, log_steps

LOW_G, HIGH_G = 1.6, 100.0
MAJORITY = 0.5  # an edge is drawn when more than this share of the bootstraps chose it


def _weight_steps(method: str) -> list[float]:
    """The range in which the weight changes this small network."""
    return log_steps(1, 10) if method == "bbsr" else log_steps(0.01, 1)[::2]


def edges_by_weight(method: str, true: int, false: int, run: Run) -> dict[float, pd.DataFrame]:
    """At each step of the method's weight, the labelled edges that most bootstraps choose."""
    data, name = lesson_data(), weight_setting(METHODS[method]).name
    prior, chosen = data.prior(true, false), {}
    for weight in _weight_steps(method):
        settings: dict[str, Any] = {name: weight}
        network = infer(data.dataset, prior, method=method, progress=run.report, **settings)
        edges = data.labelled_edges(network)
        chosen[weight] = edges[edges["stability"] > MAJORITY]
    return chosen


def what_the_weights_do() -> None:
    true, false = len(lesson_data().true) // 2, len(lesson_data().true) // 3
    controls, conclusion = start_lesson(
        "BBSR and MEN pick each gene's regulators by regression, and every regulator picked has a "
        "price. A high **g**, or a low **θ**, makes prior edges cheaper than the others. This "
        f"prior holds {true} true edges and {false} false ones. **Trust it more: which get in?**"
    )
    method = controls.radio(
        "Method",
        ["bbsr", "men"],
        format_func=lambda name: METHODS[name].title,
        key="learn-method",
        persist_state="session",
        help="BBSR's weight is g, and MEN's is θ.",
    )
    setting = weight_setting(METHODS[method])
    weight = controls.select_slider(
        label_of(setting),
        _weight_steps(method),
        1.0,
        format_func="{:g}".format,
        key=f"learn-{setting.name}",
        persist_state="session",
        help=setting.help,
    )
    chosen = compute(("weights", method), partial(edges_by_weight, method, true, false))
    kinds = chosen[weight]["kind"].value_counts().reindex(list(KINDS), fill_value=0)
    show_conclusion(
        conclusion,
        f"At {setting.label} = {weight:g}, most bootstraps choose {kinds['prior']} of the prior's "
        f"{true} true edges and {kinds['misled']} of its {false} false ones, and "
        f"{kinds['right'] + kinds['wrong']} that it does not hold. The weight cannot tell a true "
        "prior edge from a false one; only the data can.",
    )
    counts = pd.DataFrame(
        [
            (value, KINDS[kind]["label"], (edges["kind"] == kind).sum())
            for value, edges in chosen.items()
            for kind in KINDS
        ],
        columns=["weight", "kind", "edges"],
    )
    left, right = st.columns(2, gap="medium")
    with left:
        show_network(chosen[weight], f"weights-{method}")
    with right:
        colours = {kind["label"]: kind["colour"] for kind in KINDS.values()}
        axes = ("weight", setting.label), ("edges", "Edges chosen")
        figure = line_figure(counts, *axes, "kind", colours=colours, log=True)
        show_figure(with_marker(figure, weight), "weights")


def fits_with_false_edges(true: int, run: Run) -> tuple[dict[tuple[float, int], Network], Network]:
    """BBSR for each g and number of false prior edges, and with no prior."""
    data = lesson_data()
    cases = [(g, false) for g in (LOW_G, HIGH_G) for false in range(len(data.false) + 1)]
    fits = {(g, false): data.bbsr(data.prior(true, false), g, run) for g, false in cases}
    return fits, data.bbsr(None, 1, run)


def what_a_wrong_prior_does() -> None:
    data = lesson_data()
    true, most = len(data.true) // 2, len(data.false)
    controls, conclusion = start_lesson(
        f"Real priors hold false edges. This one starts with {true} true edges. BBSR is run twice, "
        f"with a low weight (g = {LOW_G:g}) and a high one (g = {HIGH_G:g}), and the high one's "
        "best edges are drawn. **Add false edges, and see which weight does worse.**"
    )
    with controls:
        about = "Random pairs that are not edges, added to the prior."
        false = slider("False edges in the prior", 0, most, most // 2, key="false", help=about)
    fits, normal = compute("wrong prior", partial(fits_with_false_edges, true))
    aupr = {case: score(network, data.gold).aupr for case, network in fits.items()}
    without = score(normal, data.gold).aupr
    show_conclusion(
        conclusion,
        f"With {counted(false, 'false edge')}, the AUPR on all true edges is "
        f"{aupr[LOW_G, false]:.2f} at the low weight and {aupr[HIGH_G, false]:.2f} at the high "
        f"one, which also shuts out what the prior lacks. With no prior it is {without:.2f}. When "
        "in doubt, keep the weight low.",
    )
    table = pd.DataFrame(
        [(f"g = {g:g}", count, area) for (g, count), area in aupr.items()],
        columns=["weight", "false", "aupr"],
    )
    left, right = st.columns(2, gap="medium")
    with left:
        show_network(data.labelled_edges(fits[HIGH_G, false].top(len(data.true))), "wrong-prior")
    with right:
        figure = line_figure(table, ("false", "False edges"), ("aupr", "AUPR"), "weight")
        show_figure(with_marker(add_level(figure, without, "No prior"), false), "wrong-prior")
