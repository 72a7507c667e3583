"""The panel that opens on a click: an edge, a gene, or a slice of the pie."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from grncore.model.prior import PAIR
from grncore.plots.expression import expression_plot
from grncore.refinement import explain_path
from grncore.ui.answer import Answer, Judgement
from grncore.ui.edits import standing
from grncore.ui.explore.editing import edit_buttons
from grncore.ui.explore.perturb import can_perturb, show_response
from grncore.ui.explore.tables import SIGNS, show_edges
from grncore.ui.figures import show_figure
from grncore.ui.session import Session
from grncore.ui.text import literal

_BADGES = {"prior": ":blue-badge[Prior edge]", "new": ":orange-badge[New edge]"}
_EVIDENCE = {"correlation": "Correlation", "coefficient": "Coefficient", "clr": "CLR"}


def show_details(session: Session, answer: Answer) -> None:
    selected, judgement = session.selected, answer.judgement
    place = st.container(key="details")
    if selected:
        with place:
            _heading(" → ".join(selected), lambda: session.select(None))
            (_edge if len(selected) == 2 else _gene)(session, answer, *selected)
    elif session.relative and judgement is not None:
        with place:
            _heading(f"Wrong edges from a {session.relative}", lambda: session.pick(None))
            _slice(session, judgement)


def _heading(title: str, close: Callable[[], None]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.subheader(literal(title), anchor=False)
        st.button("Close", key="close", icon=":material/close:", type="tertiary", on_click=close)


def _edge(session: Session, answer: Answer, regulator: str, target: str) -> None:
    network, question = answer.network, answer.question
    rows = _rows(answer.edges, regulator, target)
    edge = answer.with_reasons(rows).iloc[0] if len(rows) else None
    said = standing(question.prior, regulator, target)
    badges = [":gray-badge[Not in this network]"]
    if edge is not None and edge["kind"] == "removed":
        badges = [":violet-badge[Removed]"]
    elif edge is not None:
        place = f"Rank {edge['rank']:,.0f} of {network.edge_count:,}"
        badges = [_BADGES[edge["kind"]], f":gray-badge[{place}]"]
        badges += [f":gray-badge[{SIGNS[edge['sign']].capitalize()}]"] * bool(edge["sign"])
    if said == "non-edge":
        badges.append(":red-badge[Forbidden]")
    if (gold := question.study.gold) is not None:
        is_true = standing(gold, regulator, target) == "edge"
        badges.append(
            ":green-badge[In the gold standard]"
            if is_true
            else ":gray-badge[Not in the gold standard]"
        )
    st.markdown(" ".join(badges))
    if edge is not None:
        st.markdown(literal(edge["why"]))
        if edge["kind"] == "removed" and edge["witness"]:
            st.text(f"Path: {edge['witness']}")
        elif edge["resembles"]:
            st.caption(literal(f"It resembles the known targets {edge['resembles']}."))
    if regulator in network.regulators and target in network.genes:
        _evidence(answer, network.regulators.index(regulator), network.genes.index(target))
        edit_buttons(session, regulator, target, key="edge")
    dataset = question.study.dataset
    if dataset is not None and {regulator, target} <= set(dataset.genes):
        show_figure(expression_plot(dataset, regulator, target), "expression")


def _evidence(answer: Answer, row: int, column: int) -> None:
    values = {name: float(array[row, column]) for name, array in answer.network.evidence.items()}
    if "stability" in values:
        share, draws = values["stability"], answer.network.provenance.settings.get("bootstraps")
        st.markdown(f"Stability: chosen in **{share:.0%}** of {draws or 'the'} bootstraps")
    facts = [
        f"{label} **{values[name]:.2f}**" for name, label in _EVIDENCE.items() if name in values
    ]
    st.markdown(" · ".join(facts))


def _gene(session: Session, answer: Answer, gene: str) -> None:
    edges = answer.edges
    stands = edges["kind"] != "removed"
    acts, is_acted_on = edges["regulator"] == gene, edges["target"] == gene
    st.caption(
        f"Targets: {(acts & stands).sum():,}. Regulators: {(is_acted_on & stands).sum():,}. "
        "Double-click the gene to see only its neighbourhood."
    )
    show_edges(session, edges.loc[acts | is_acted_on, [*PAIR, "kind", "sign"]], key="gene", rows=6)
    if can_perturb(answer) and gene in answer.network.regulators:
        show_response(answer, gene, key="gene")


def _slice(session: Session, judgement: Judgement) -> None:
    wrong = judgement.wrong[judgement.wrong["relative"] == session.relative]
    text = f"{len(wrong):,} of {len(judgement.wrong):,} wrong edges."
    if len(wrong) and (best := wrong.iloc[0])["witness"]:
        path = explain_path(best["relative"], best["witness"])
        text += f" Take {best['regulator']} → {best['target']}. {path}"
    if judgement.held_out:
        text += " They are from the fit on half of the prior; the network shown may lack some."
    st.markdown(literal(text))
    show_edges(session, wrong[[*PAIR, "witness"]], key="slice", rows=12)


def _rows(edges: pd.DataFrame, regulator: str, target: str) -> pd.DataFrame:
    return edges[(edges["regulator"] == regulator) & (edges["target"] == target)]
