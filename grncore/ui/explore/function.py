"""The Function view: the terms that are enriched in a regulon, its new targets, or a module."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from grncore.api.enrichment import modules
from grncore.knowledge import with_gene_names
from grncore.knowledge.gene_sets import GeneSets
from grncore.model import InputError
from grncore.model.messages import counted
from grncore.plots.graph import graph_view, with_genes
from grncore.ui.enrichment import chosen_sets, enriched, pick_sets, show_terms
from grncore.ui.figures import show_graph
from grncore.ui.result import ExploreResult
from grncore.ui.session import Session
from grncore.ui.tables import show_table
from grncore.ui.text import show_error
from grncore.ui.widgets import controlled

_REGULON, _NEW, _MODULE = "Its targets", "Its new targets", "A module"
COLOURED_MODULES, EDGES_A_GENE = 10, 3


def show_function(session: Session, result: ExploreResult, regulator: str) -> None:
    edges = result.edges[result.edges["kind"] != "removed"]
    row = st.container(horizontal=True, vertical_alignment="bottom")
    kinds = [_REGULON, _MODULE] if result.network.prior is None else [_REGULON, _NEW, _MODULE]
    with row:
        kind = _choose(session, "Genes", "genes", {kind: kind for kind in kinds})
    if kind == _NEW:
        edges = edges[edges["kind"] == "new"]
    if kind != _MODULE:
        edges = edges[edges["regulator"] == regulator]
    if edges.empty:
        st.caption("The network shown has no such edges. Raise Edges kept for more.")
    elif kind == _MODULE:
        _show_modules(session, result, _best_edges(result), row)
    else:
        _show_regulon(session, regulator, edges, len(result.network.genes), row)


def _show_regulon(
    session: Session, regulator: str, edges: pd.DataFrame, genes: int, row: Any
) -> None:
    with row:
        most = st.number_input(
            "Its best targets",
            min_value=1,
            value=max(20, min(200, genes // 10)),
            step=10,
            key=f"function-most-{genes}",
            width=150,
            help="At most this many. A list with a large part of all genes shows nothing.",
        )
        pick_sets(session)
    if sets := chosen_sets(session):
        show_terms(session, regulator, edges["target"].head(most).tolist(), sets)


def node_modules(session: Session, result: ExploreResult) -> pd.Series:
    """For the genes of the largest modules, the module's number and hub: "1 lexA"."""
    try:
        found = _modules(session, result)
    except InputError:
        return pd.Series(dtype=object)
    return found[found["module"] <= COLOURED_MODULES].set_index("gene")["title"]


def _best_edges(result: ExploreResult) -> pd.DataFrame:
    """In a dense network everything is linked to everything, and no module stands out."""
    edges = result.edges[result.edges["kind"] != "removed"]
    return edges.head(EDGES_A_GENE * len(result.network.genes))


def _modules(session: Session, result: ExploreResult) -> pd.DataFrame:
    def find() -> pd.DataFrame:
        found = modules(result.network, top=EDGES_A_GENE * len(result.network.genes))
        titles = [
            f"{m} {session.label(h)}" for m, h in zip(found["module"], found["hub"], strict=True)
        ]
        return found.assign(title=titles)

    return session.latest.get("modules", result.request.key, find)


def _show_modules(session: Session, result: ExploreResult, edges: pd.DataFrame, row: Any) -> None:
    try:
        found = _modules(session, result)
    except InputError as error:
        show_error(error)
        return
    members = found.groupby("title", sort=False)["gene"].agg(list).to_dict()
    with row:
        options = {title: f"{title} ({len(genes):,})" for title, genes in members.items()}
        title = _choose(session, "Module", "module", options)
        pick_sets(session)
    st.caption(f"Modules are found among the best {counted(len(edges), 'edge')}.")
    if sets := chosen_sets(session):
        show_terms(session, title, members[title], sets)
    inside = edges[edges["regulator"].isin(members[title]) & edges["target"].isin(members[title])]
    left, right = st.columns([3, 2], gap="medium")
    with left:
        view = graph_view(inside, scene=f"{session.study_id} module {title}")
        show_graph(
            with_genes(view, names=session.labels), "module", height=420, on_click=session.select
        )
    with right:
        _list_modules(session, found, members, sets)


def _list_modules(
    session: Session, found: pd.DataFrame, members: dict[str, list[str]], sets: GeneSets | None
) -> None:
    table = pd.DataFrame({"module": list(members), "genes": list(map(len, members.values()))})
    if sets is not None:
        best = enriched(session, members, sets, "module").drop_duplicates("module")
        table["best term"] = table["module"].map(best.set_index("module")["name"])
    show_table(table, key="modules", noun="module", rows=11, search_in=())
    with st.expander("Each gene's module"):
        genes = with_gene_names(found.drop(columns="title"), session.study.dataset)
        show_table(genes, key="module-genes", noun="gene", rows=6)


def _choose(session: Session, label: str, name: str, options: dict[str, str]) -> str:
    settings = session.pages.setdefault("enrichment", {})
    value = settings.get(name) if settings.get(name) in list(options) else next(iter(options))
    controlled(
        st.selectbox,
        label,
        value,
        partial(settings.__setitem__, name),
        key=f"function-{name}",
        options=list(options),
        format_func=options.get,
        width=190,
    )
    return value
