"""All regulators: the answer, the ranked table beside its volcano, and the heatmap."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from grncore.analysis.activities.answer import FDR
from grncore.analysis.activities.result import Activities
from grncore.plots.activities import activity_heatmap, activity_volcano
from grncore.plots.report import ABOUT_ACTIVITY
from grncore.ui.figures import show_figure
from grncore.ui.regulators.choices import choose, kept
from grncore.ui.regulators.result import chosen_comparison
from grncore.ui.session import Session
from grncore.ui.tables import show_table
from grncore.ui.text import literal
from grncore.ui.wrapped_table import Wrapped

ONE_REGULATOR = "One regulator"
_COLUMNS = {
    "regulator": Wrapped("Regulator"),
    "finding": Wrapped("Finding", f"Of its activity, where the FDR is at most {FDR}."),
    "effect": Wrapped("Effect", "The change in mean activity.", "+.2f"),
    "activity": Wrapped("Activity", form="+.2f"),
    "spread": Wrapped("Spread", "The standard deviation over samples.", ".2f"),
    "fdr": Wrapped("FDR", "The false discovery rate.", ".2g"),
    "targets": Wrapped("Targets", "How many measured targets it is judged by.", ",.0f"),
    "drivers": Wrapped("Driven by", "The targets that add most to the effect."),
    "highest": Wrapped("Highest in"),
    "lowest": Wrapped("Lowest in"),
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
        st.markdown(f"**{literal(text)}**", width="stretch", help=ABOUT_ACTIVITY)


def show_ranking(session: Session, found: Activities) -> None:
    name = chosen_comparison(session, found)
    table = found.ranking() if name is None else found.comparison(name)
    with st.container(key="ranking", horizontal=True):
        with st.container(key="ranking-table"):
            show_table(
                table,
                key="regulators",
                readable=partial(_readable, found),
                wrapped=_COLUMNS,
                noun="regulator",
                rows=8,
                most=len(table),
                on_open=lambda row: open_regulator(session, row["regulator"]),
            )
        if name is not None and table["p"].notna().any():
            with st.container(key="ranking-volcano"):
                figure = activity_volcano(found, name)
                show_figure(figure, "volcano", on_click=partial(open_regulator, session))


def _readable(found: Activities, table: pd.DataFrame) -> pd.DataFrame:
    """Symbols stand in for ids, which are still searched and saved."""
    if "effect" in table:
        arrows = np.where(table["effect"] > 0, "▲ ", "▼ ")
        finding = pd.Series(arrows + found.directions(table), table.index)
        rival = table.get("explained_by", pd.Series("", table.index)).fillna("").astype(str)
        finding = finding.where(
            table["fdr"] <= FDR, rival.mask(rival != "", "explained by " + rival)
        )
        table = table.assign(finding=finding.mask(table["p"].isna(), "not tested"))
    labels = table["regulator"].map(found.label)
    return table.drop(columns="regulator_symbol", errors="ignore").assign(regulator=labels)


def show_heatmap(session: Session, found: Activities) -> None:
    about = "Those that stand out in each column."
    if found.effects is not None:
        about += f" A dot marks an FDR of at most {FDR}."
    with st.container(horizontal=True, vertical_alignment="bottom"):
        top = choose(session, "rows", "Regulators shown", (10, 20, 30, 50, 100), 20, width=140)
        st.caption(about)
    figure = activity_heatmap(found, None, top)
    show_figure(figure, "heatmap", on_click=partial(open_regulator, session))
