"""The panel that opens on a click: an edge, a gene, or one of the sidebar's tools."""

import pandas as pd
import streamlit as st

from grncore.api.edge_tables import sources_of
from grncore.knowledge import gene_names
from grncore.model.pairs import PAIR
from grncore.plots.expression import expression_plot
from grncore.ui.edits import SIGNS, listed_as
from grncore.ui.explore.checks import finished_checks
from grncore.ui.explore.chosen import go_to_targets
from grncore.ui.explore.controls import TOOLS
from grncore.ui.explore.editing import edit_buttons
from grncore.ui.explore.perturb import show_response
from grncore.ui.explore.sites import show_sites
from grncore.ui.explore.tables import show_edges
from grncore.ui.figures import show_figure
from grncore.ui.request import ExploreRequest
from grncore.ui.result import ExploreResult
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


def show_panel(session: Session, request: ExploreRequest, result: ExploreResult | None) -> None:
    with st.container(key="details"):
        if session.tool:
            title, _, show = TOOLS[session.tool]
            _heading(session, title)
            show(session, request)
        elif session.selected and result is not None:
            _heading(session, " → ".join(map(session.label, session.selected)))
            if len(session.selected) == 2:
                _edge(session, result, *session.selected)
            else:
                _gene(session, result, *session.selected)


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


def _edge(session: Session, result: ExploreResult, regulator: str, target: str) -> None:
    network, request = result.network, result.request
    rows = result.rows(regulator, target)
    edge = (
        result.described(rows, finished_checks(session, result).estimate).iloc[0]
        if len(rows)
        else None
    )
    said = listed_as(request.prior, regulator, target)
    badges = [":gray-badge[Not in this network]"]
    if edge is not None and edge["kind"] == "removed":
        badges = [":violet-badge[Removed]"]
    elif edge is not None:
        place = f"Rank {edge['rank']:,.0f} of {network.edge_count:,}"
        badges = [_BADGES[edge["kind"]], f":gray-badge[{place}]"]
        if edge["sign"]:
            badges.append(f":gray-badge[{SIGNS[edge['sign']].capitalize()}]")
        if edge.get("sign_disagrees"):
            badges.append(":red-badge[The data show the opposite sign]")
        if pd.notna(probability := edge.get("probability")):
            badges.append(f":orange-badge[{probability:.0%} likely]")
    if said == "non-edge":
        badges.append(":red-badge[Forbidden]")
    if (gold := request.study.gold) is not None:
        is_true = listed_as(gold, regulator, target) == "edge"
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
    if said == "edge" and request.prior is not None:
        (sources,) = sources_of(request.prior, pd.DataFrame([(regulator, target)], columns=PAIR))
        st.caption(literal(f"Source: {sources}."))
        show_sites(request.prior, regulator, target, session.label)
    if regulator in network.regulators and target in network.genes:
        _evidence(result, network.regulators.index(regulator), network.genes.index(target))
        edit_buttons(
            session, regulator, target, key="edge", sign=0 if edge is None else int(edge["sign"])
        )
    dataset = request.study.dataset
    if dataset is not None and {regulator, target} <= set(dataset.genes):
        show_figure(expression_plot(dataset, regulator, target), "expression")


def _evidence(result: ExploreResult, row: int, column: int) -> None:
    values = {name: float(array[row, column]) for name, array in result.network.evidence.items()}
    facts = [
        f"{label} **{values[name]:{form}}**"
        for name, (label, form) in _EVIDENCE.items()
        if pd.notna(values.get(name))
    ]
    st.markdown(" · ".join(facts), help=_EVIDENCE_HELP)


def _gene(session: Session, result: ExploreResult, gene: str) -> None:
    edges = result.edges
    if (dataset := session.study.dataset) is not None and gene in dataset.genes:
        description = gene_names(dataset).loc[gene, "description"]
        facts = [description] if gene == session.label(gene) else [gene, description]
        if any(facts):
            st.caption(literal(": ".join(filter(None, facts))))
    if gene in result.request.data.regulators:
        st.button(
            "Its new targets",
            key="its-targets",
            size="small",
            on_click=go_to_targets,
            args=(session, gene),
        )
    stands = edges["kind"] != "removed"
    acts, is_acted_on = edges["regulator"] == gene, edges["target"] == gene
    st.caption(
        f"Targets: {(acts & stands).sum():,}. Regulators: {(is_acted_on & stands).sum():,}. "
        "Double-click the gene to see only its neighbourhood."
    )
    show_edges(
        session,
        edges.loc[acts | is_acted_on, [*PAIR, "kind", "sign"]],
        key="gene",
        rows=6,
        search=False,
    )
    if session.study.dataset is not None and gene in result.network.regulators:
        show_response(session, result, gene, key="gene")
