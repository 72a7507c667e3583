"""The list for the bench: the best new targets of a regulator, wherever the cut is."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from grncore.api.targets import new_targets
from grncore.model.pairs import PAIR
from grncore.runtime import Run
from grncore.ui.background import in_background
from grncore.ui.explore.tables import show_edges
from grncore.ui.made_by import made_by
from grncore.ui.result import ExploreResult
from grncore.ui.session import Session
from grncore.ui.text import literal
from grncore.ui.widgets import controlled

_LENGTHS = (10, 25, 100, 500)
_COLUMNS = [*PAIR, "probability", "sign", "why", "site", "site_sequence", "target_description"]
_ABOUT = (
    "Edges that are not yet known, from the method's whole ranking. Those that Basic or Advanced "
    "removed are left out."
)


def show_targets(session: Session, result: ExploreResult, regulator: str | None) -> None:
    kept = session.pages.setdefault("targets", {})
    top = kept["top"] if kept.get("top") in _LENGTHS else _LENGTHS[0]

    def choose_length() -> None:
        controlled(
            st.segmented_control,
            "How many",
            top,
            partial(kept.__setitem__, "top"),
            key="target-count",
            options=_LENGTHS,
            format_func="Best {}".format,
            required=True,
            size="small",
            label_visibility="collapsed",
        )

    show_new_targets(session, result, [regulator] if regulator else [], top, controls=choose_length)


def show_new_targets(
    session: Session,
    result: ExploreResult,
    chosen: list[str],
    top: int,
    *,
    can_open: bool = True,
    controls: Callable[[], None] | None = None,
) -> None:
    def work(run: Run) -> tuple[pd.DataFrame, str]:
        study = result.request.study
        table = new_targets(study, result.network, chosen, top=top, progress=run.report)
        ranked = table.merge(result.edges.filter([*PAIR, "rank"]), on=PAIR, how="left")
        return ranked.filter([*_COLUMNS, "rank"]), table.attrs.get("note", "")

    found = in_background("targets", (result, tuple(chosen), top), work, patience=1)
    if found is None:
        return
    table, note = found
    with made_by(result.made_by):
        show_edges(
            session,
            table,
            key="new-targets",
            search=False,
            can_open=can_open,
            wrapped=_COLUMNS[1:] if len(chosen) == 1 else _COLUMNS,
            controls=controls,
        )
    st.caption(literal(f"{note} {_ABOUT}"))
