"""Tables of edges, each row with a button that opens it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
from streamlit.column_config import Column, NumberColumn

from grncore.model.pairs import PAIR
from grncore.ui.edits import SIGNS
from grncore.ui.session import Session
from grncore.ui.tables import MOST_ROWS, show_table, with_symbols
from grncore.ui.wrapped_table import Wrapped

MOST_WITH_REASONS = 100  # each takes time to word
COLUMNS: dict[str, Any] = {
    "rank": NumberColumn("Rank", format="%d", help="Its place in the network shown."),
    "regulator": Column("Regulator"),
    "target": Column("Target"),
    "kind": Column("Kind", help="In the prior, new, or removed by Basic or Advanced."),
    "sign": Column("Effect"),
    "witness": Column("Path", help="The known edges that lead from the target to the regulator."),
}
WITH_REASONS = {
    "rank": Wrapped("Rank", "Its place in the network shown.", ",.0f"),
    "regulator": Wrapped("Regulator"),
    "target": Wrapped("Target"),
    "kind": Wrapped("Kind", "In the prior, new, or removed by Basic or Advanced."),
    "sign": Wrapped("Effect"),
    "probability": Wrapped("Probability", "That this new edge is real.", ".0%"),
    "score": Wrapped("Score", "It orders the network's edges; it is no probability.", ".3f"),
    "support": Wrapped("Support", "The share of pairs outside the prior that it outscores.", ".2f"),
    "own_support": Wrapped("Own", "Support among its own regulator's pairs alone.", ".2f"),
    "verdict": Wrapped("Verdict", "The lower of Support and Own decides it."),
    "paper_test": Wrapped("Paper's test", "Where Nair and Chetty's test finds a dependence."),
    "why": Wrapped("Why"),
    "site": Wrapped("Site", "Where the regulator's motif or peak lies."),
    "site_sequence": Wrapped("Its sequence"),
    "target_description": Wrapped("The target"),
}


def show_edges(
    session: Session,
    edges: pd.DataFrame,
    *,
    key: str,
    rows: int = 10,
    search: bool = True,
    can_open: bool = True,
    columns: Mapping[str, Any] | None = None,
    complete: Callable[[pd.DataFrame], pd.DataFrame] = lambda edges: edges,
    wrapped: Sequence[str] = (),
    controls: Callable[[], None] | None = None,
) -> None:
    """`complete` adds columns to the rows that are shown or saved.

    Edges with reasons show only their `wrapped` columns, which makes room to read them.
    """

    def in_words(edges: pd.DataFrame) -> pd.DataFrame:
        edges = complete(edges)
        return edges.assign(sign=edges["sign"].map(SIGNS)) if "sign" in edges else edges

    edges = with_symbols(edges, session.labels)
    show_table(
        edges,
        key=key,
        columns={**COLUMNS, **(columns or {})},
        noun="edge",
        rows=rows,
        most=MOST_WITH_REASONS if wrapped else MOST_ROWS,
        search_in=list(edges.filter(regex="^(regulator|target)(_symbol)?$")) if search else (),
        complete=in_words,
        wrapped={name: WITH_REASONS[name] for name in wrapped} or None,
        controls=controls,
        on_open=(lambda edge: session.select(edge[PAIR].tolist())) if can_open else None,
    )
