"""All regulators: the answer, the ranked table beside its volcano, and the heatmap."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st
from streamlit.column_config import Column, NumberColumn

from grncore.analysis.activities.answer import FDR
from grncore.analysis.activities.result import Activities
from grncore.plots.activities import activity_heatmap, activity_volcano
from grncore.ui.figures import show_figure
from grncore.ui.regulators.choices import choose, kept
from grncore.ui.regulators.result import chosen_comparison
from grncore.ui.session import Session
from grncore.ui.tables import show_table
from grncore.ui.text import literal

ONE_REGULATOR = "One regulator"
_COLUMNS: dict[str, Any] = {
    "regulator": Column("Regulator"),
    "finding": Column("Finding", help=f"Marked where the FDR is at most {FDR}."),
    "effect": NumberColumn("Effect", format="%+.2f", help="The change in mean activity."),
    "activity": NumberColumn("Activity", format="%+.2f"),
    "spread": NumberColumn("Spread", format="%.2f", help="The standard deviation over samples."),
    "fdr": NumberColumn("FDR", format="%.2g", help="The false discovery rate."),
    "targets": NumberColumn("Targets", help="How many measured targets it is judged by."),
    "drivers": Column("Driven by", help="The targets that add most to the effect."),
    "explained_by": Column("Explained by", help="A stronger regulator with the same targets."),
    "p": NumberColumn("p", format="%.2g"),
    "highest": Column("Highest in"),
    "lowest": Column("Lowest in"),
}


def open_regulator(session: Session, regulator: str) -> None:
    kept(session).update(regulator=regulator, view=ONE_REGULATOR)


def show_answer(session: Session, found: Activities) -> None:
    """The leading regulators of the chosen comparison, and the choice if there is one."""
    with st.container(key="answer", horizontal=True, vertical_alignment="center", wrap=False):
        if len(found.comparisons) > 1:
            shown: dict[str, Any] = {"width": 300, "label_visibility": "collapsed"}
            choose(session, "group", "Comparison", found.comparisons, **shown)
        name = chosen_comparison(session, found)
        text = found.answer if name is None else found.leaders(name)
        if name is not None and found.design is not None and found.design.interaction is not None:
            text = f"{name}: {text}"  # it says whose response is set against whose
        st.markdown(f"**{literal(text)}**", width="stretch")


def show_ranking(session: Session, found: Activities) -> None:
    name = chosen_comparison(session, found)
    table = found.ranking() if name is None else found.comparison(name)
    settings = dict.fromkeys(table.columns.difference(list(_COLUMNS)))  # saved, but not shown
    order = list(_COLUMNS)
    if "regulator_symbol" in table:
        order = ["regulator_symbol", *order[1:], "regulator"]
        settings |= {"regulator_symbol": Column("Regulator"), "regulator": Column("Id")}
    if name is not None:
        arrows = np.where(table["effect"] > 0, "▲ ", "▼ ")
        finding = np.where(table["fdr"] <= FDR, arrows + found.directions(table), "")
        table = table.assign(finding=np.where(table["p"].isna(), "not tested", finding))
    table = table[[*table.filter(order), *table.columns.difference(order, sort=False)]]
    with st.container(key="ranking", horizontal=True):
        with st.container(key="ranking-table"):
            show_table(
                table,
                key="regulators",
                columns=_COLUMNS | settings,
                noun="regulator",
                rows=10,
                most=len(table),
                on_open=lambda row: open_regulator(session, row["regulator"]),
            )
        if name is not None and table["p"].notna().any():
            with st.container(key="ranking-volcano"):
                figure = activity_volcano(found, name)
                show_figure(figure, "volcano", on_click=partial(open_regulator, session))


def show_heatmap(session: Session, found: Activities) -> None:
    about = "Those that stand out in each column."
    if found.effects is not None:
        about += f" A dot marks an FDR of at most {FDR}."
    with st.container(horizontal=True, vertical_alignment="bottom"):
        top = choose(session, "rows", "Regulators shown", (10, 20, 30, 50, 100), 20, width=140)
        st.caption(about)
    figure = activity_heatmap(found, None, top)
    show_figure(figure, "heatmap", on_click=partial(open_regulator, session))
