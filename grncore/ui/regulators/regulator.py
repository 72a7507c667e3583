"""One regulator: its response, where it is active, its regulon, and its new targets."""

from typing import Any

import streamlit as st
from streamlit.column_config import Column, NumberColumn

from grncore.analysis.activities.result import Activities
from grncore.model import Dataset
from grncore.plots.activities import activity_curves
from grncore.plots.regulator import (
    activity_against_rna,
    activity_embedding,
    embedding_names,
    embedding_points,
    regulon_figure,
)
from grncore.plots.regulator_response import activity_by_design, target_changes
from grncore.ui.edits import SIGNS
from grncore.ui.enrichment import regulon_enrichment
from grncore.ui.explore.overview import latest_result
from grncore.ui.explore.targets import show_new_targets
from grncore.ui.figures import show_figure
from grncore.ui.regulators.choices import NETWORK, NONE, Choices, as_column, as_option, choose
from grncore.ui.regulators.result import chosen_comparison, current_result
from grncore.ui.session import Session
from grncore.ui.tables import show_table
from grncore.ui.text import literal

_REGULON: dict[str, Any] = {
    "target_symbol": Column("Symbol"),
    "target": Column("Target"),
    "change": NumberColumn("Change", format="%+.2f", help="Of its RNA, in this comparison."),
    "comparison": None,
    "weight": NumberColumn("Weight", format="%+.2f", help="Below zero, the target is repressed."),
    "prior_sign": Column("Given as"),
    "correlation": NumberColumn(
        "Correlation", format="%+.2f", help="With the activity that the other targets give."
    ),
}
_NEW_TARGETS = 25


def show_regulator(session: Session, found: Activities) -> None:
    comparison = chosen_comparison(session, found)
    ranked = found.ranking() if comparison is None else found.comparison(comparison)
    with st.container(key="regulator-effect", horizontal=True, vertical_alignment="center"):
        name = choose(
            session,
            "regulator",
            "Regulator",
            ranked["regulator"].tolist(),
            format_func=found.label,
            width=200,
            label_visibility="collapsed",
        )
        if comparison is not None:
            st.markdown(literal(found.describe(name, comparison)), width="stretch")
    _show_response(found, name, comparison)

    st.subheader("Its regulon", anchor=False)
    regulon = found.regulon(name)
    table = regulon.assign(prior_sign=regulon["prior_sign"].map(SIGNS)).drop(columns="regulator")
    if found.changes is not None:
        table.insert(1, "change", table["target"].map(found.changes[comparison]))
        table["comparison"] = comparison
    with st.container(key="regulon-parts", horizontal=True):
        with st.container():
            show_table(found.named(table), key="regulon", columns=_REGULON, noun="target", rows=8)
        with st.container():
            show_figure(regulon_figure(found, name, 20), "regulon")
    with st.expander("What its targets do", key="regulon-function", on_change="rerun") as part:
        if part.open:
            regulon_enrichment(session, name, regulon["target"].tolist())
    if found.dataset is not None:
        st.subheader("In each sample", anchor=False)
        _show_samples(session, found, found.dataset, name)
        st.subheader("Its new targets", anchor=False)
        _show_new_targets(session, name, Choices.of(session).source == NETWORK)


def show_activity(session: Session, name: str) -> None:
    """For other pages: a regulator's clearest response, or else its activity in each sample."""
    found = current_result(session, session.result)
    if found is None:
        return
    if name not in found.scores.index:
        st.caption(f"{literal(found.label(name))} has too few known targets for an activity.")
    elif found.effects is not None:
        own = found.effects[found.effects["regulator"] == name]
        comparison = own.sort_values("p", kind="stable")["comparison"].iloc[0]
        lead = "Its clearest change is in " if len(own) > 1 else ""
        st.markdown(literal(lead + found.describe(name, comparison)))
        _show_response(found, name, comparison)
    elif found.dataset is not None:
        _show_samples(session, found, found.dataset, name)


def _show_response(found: Activities, name: str, comparison: str | None) -> None:
    if comparison is None:
        return
    with st.container(key="regulator-response", horizontal=True):
        if found.design is not None:
            with st.container():
                show_figure(activity_by_design(found, name), "by-group")
        with st.container():
            show_figure(target_changes(found, name, comparison, 20), "target-changes")


def _show_samples(session: Session, found: Activities, dataset: Dataset, name: str) -> None:
    groups = None if found.design is None else found.design.groups
    has_series = not dataset.samples.steady.all()
    numbers = dataset.sample_table.select_dtypes("number")
    columns = [str(column) for column in numbers if numbers[column].nunique() > 1]
    named = next((column for column in columns if "time" in column.lower()), None)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        embedding = choose(session, "embedding", "Embedding", embedding_names(dataset), width=150)
        time = NONE
        if columns:
            time = choose(
                session,
                "time",
                "Time",
                [NONE, *map(as_option, columns)],
                NONE if has_series else as_option(named),
                format_func=lambda o: as_column(o) or ("The time series" if has_series else "None"),
                width=180,
                help="Any column of numbers, such as a pseudotime, gives a curve.",
            )
    points = session.latest.get(
        "embedding", (session.study_id, embedding), lambda: embedding_points(dataset, embedding)
    )
    with st.container(key="regulator-figures", horizontal=True):
        with st.container():
            show_figure(activity_embedding(found, name, embedding, points, groups), "embedding")
        with st.container():
            if name in dataset.genes:
                show_figure(activity_against_rna(found, name, groups), "activity-and-rna")
            else:
                st.info(f"The RNA of {literal(found.label(name))} is not measured.")
    if has_series or time != NONE:
        by = None if groups == as_column(time) else groups
        show_figure(activity_curves(found, name, as_column(time), by), "curves")


def _show_new_targets(session: Session, name: str, has_network: bool) -> None:
    request = session.request
    if name not in request.data.regulators:
        st.caption("It is not among the candidate regulators, which the Data page sets.")
        return
    about = "They need the network, which takes a while on data this large."
    shown = session.result if has_network else None
    is_wanted = not request.is_large or session.jobs.get("fit") is not None
    if not has_network and (is_wanted or st.button("Find its new targets", help=about)):
        shown = latest_result(session, request)
    if shown is not None:
        show_new_targets(session, shown, [name], _NEW_TARGETS, can_open=False)
