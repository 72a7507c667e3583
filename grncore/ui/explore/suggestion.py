"""Suggest a weight: g or θ, chosen on hidden prior edges."""

import streamlit as st

from grncore.api.evaluation import suggest_weight
from grncore.api.inputs import keywords_of
from grncore.model import Dataset
from grncore.plots.evaluation import weight_figure
from grncore.ui.background import in_background
from grncore.ui.figures import show_figure
from grncore.ui.request import ExploreRequest
from grncore.ui.session import Session
from grncore.ui.text import literal


def show_suggestion(session: Session, request: ExploreRequest) -> None:
    dataset, prior, weight = request.data, request.prior, request.weight
    if not (weight and prior and isinstance(dataset, Dataset)):
        st.caption("This needs a prior, and a method that has a weight for it.")
        return
    study, keywords = request.edited_study, keywords_of(request.pipeline)
    curve = in_background(
        "suggestion",
        (request.normal_key, prior.fingerprint),
        lambda run: suggest_weight(study, **keywords, progress=run.report),
        patience=0,
    )
    if curve is not None:
        st.markdown(literal(curve.text))
        show_figure(weight_figure(curve), "weight-curve")
        st.button(
            f"Use {request.weight_label} = {curve.best:g}",
            key="use-weight",
            type="primary",
            on_click=session.choices.settings_of(request.method).update,
            args=({weight: curve.best},),
        )
