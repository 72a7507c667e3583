"""Knocking out or overexpressing a regulator, in the network shown."""

import pandas as pd
import streamlit as st
from streamlit.column_config import CheckboxColumn, Column, NumberColumn

from grncore.api.targets import predict_response
from grncore.model.messages import counted
from grncore.plots.response import response_bars
from grncore.ui.figures import show_figure
from grncore.ui.result import ExploreResult
from grncore.ui.session import Session
from grncore.ui.tables import show_table
from grncore.ui.text import literal

_KINDS = {"knockout": "Knock out", "overexpression": "Overexpress"}
_COLUMNS = {
    "gene": Column("Gene"),
    "change": NumberColumn("Change", format="%+.2f", help="In the data's own units."),
    "change_in_sd": NumberColumn("In standard deviations", format="%+.2f"),
    "direct": CheckboxColumn("Direct target"),
    "steps": Column("Steps", help="Edges from the regulator to this gene; 0 if none lead to it."),
}


def show_response(
    session: Session, result: ExploreResult, regulator: str, *, key: str, with_table: bool = False
) -> None:
    kind = st.segmented_control(
        "Predicted response",
        list(_KINDS),
        default="knockout",
        required=True,
        format_func=_KINDS.__getitem__,
        size="small",
        key=f"{key}-perturbation",
        help="Each gene's change from its mean level. Direct targets move as the edges shown say, "
        "and genes that vary together with them follow.",
    )

    def predict() -> pd.DataFrame:
        response = predict_response(result.request.study, result.network, regulator, kind=kind)
        return response.assign(gene=response["gene"].map(session.label))

    response = session.latest.get(f"{key} response", (result, regulator, kind), predict)
    direct = response[response["direct"]]
    if direct.empty:
        st.caption("This regulator has no target in the network shown.")
        return
    falling, rising = (direct["change"] < 0).sum(), (direct["change"] > 0).sum()
    answer = f"Of its {counted(len(direct), 'target')}, {falling:,} would fall and {rising:,} rise."
    if unknown := len(direct) - falling - rising:
        answer += f" For {unknown:,}, no sign is known."
    st.markdown(answer)
    st.caption(literal(response.attrs["note"]))
    show_figure(response_bars(response), f"{key}-response")
    if with_table:
        show_table(response, key="response", columns=_COLUMNS, noun="gene", rows=6)
