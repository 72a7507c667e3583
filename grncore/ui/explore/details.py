"""The panel that opens on a click: an edge, a gene, or one of the sidebar's tools."""

import streamlit as st

from grncore.model.pairs import PAIR
from grncore.plots.expression import expression_plot
from grncore.ui.answer import Answer
from grncore.ui.edits import standing
from grncore.ui.explore.controls import TOOLS
from grncore.ui.explore.editing import edit_buttons
from grncore.ui.explore.perturb import can_perturb, show_response
from grncore.ui.explore.tables import SIGNS, show_edges
from grncore.ui.figures import show_figure
from grncore.ui.question import Question
from grncore.ui.session import Session
from grncore.ui.text import literal

_BADGES = {"prior": ":blue-badge[Prior edge]", "new": ":orange-badge[New edge]"}
_EVIDENCE = {
    "stability": ("Stability", ".0%"),
    "support": ("Support", ".2f"),
    "correlation": ("Correlation", ".2f"),
    "coefficient": ("Coefficient", ".2f"),
}
_EVIDENCE_HELP = (
    "Stability is the share of bootstraps that chose the edge. Support is the share of pairs "
    "outside the prior that it outranks. A coefficient is in standard deviations."
)


def show_panel(session: Session, question: Question, answer: Answer | None) -> None:
    with st.container(key="details"):
        if session.tool:
            title, _, show = TOOLS[session.tool]
            _heading(session, title)
            show(session, question)
        elif session.selected and answer is not None:
            _heading(session, " → ".join(session.selected))
            if len(session.selected) == 2:
                _edge(session, answer, *session.selected)
            else:
                _gene(session, answer, *session.selected)


def _heading(session: Session, title: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.subheader(literal(title), anchor=False)
        st.button(
            "Close",
            key="close",
            icon=":material/close:",
            type="tertiary",
            on_click=session.select,
            args=(None,),
        )


def _edge(session: Session, answer: Answer, regulator: str, target: str) -> None:
    network, question = answer.network, answer.question
    rows = answer.rows(regulator, target)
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
    facts = [
        f"{label} **{values[name]:{form}}**"
        for name, (label, form) in _EVIDENCE.items()
        if name in values
    ]
    st.markdown(" · ".join(facts), help=_EVIDENCE_HELP)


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
