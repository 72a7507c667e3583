"""Suggest a weight: g or θ, chosen on hidden prior edges."""

import streamlit as st

from grncore.evaluate import suggest_weight
from grncore.model import Dataset
from grncore.plots.evaluation import weight_figure
from grncore.ui.background import in_background
from grncore.ui.figures import show_figure
from grncore.ui.question import Question
from grncore.ui.session import Session
from grncore.ui.text import literal


def show_suggestion(session: Session, question: Question) -> None:
    dataset, prior, weight = question.data, question.prior, question.weight
    if not (weight and prior and isinstance(dataset, Dataset)):
        return
    about = "Hides part of the prior, and looks for the weight that finds it again best."
    popover = st.popover(
        "Suggest a weight", key="suggest", on_change="rerun", size="small", help=about
    )
    if not popover.open:
        return
    recipe, seed = question.recipe(), question.view.seed
    with popover, st.container(width=420):
        curve = in_background(
            "suggestion",
            (question.normal_key, prior.fingerprint),
            lambda run: suggest_weight(dataset, prior, recipe, seed=seed, run=run),
            patience=0,
        )
        if curve is None:
            return
        st.markdown(literal(curve.text))
        show_figure(weight_figure(curve), "weight-curve")

        def adopt() -> None:
            session.choices.settings_of(question.method)[weight] = curve.best
            st.session_state["suggest"] = False

        label = f"Use {question.weight_label} = {curve.best:g}"
        st.button(label, key="use-weight", type="primary", on_click=adopt)
