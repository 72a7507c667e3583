"""A network as the browser draws it. What is shown, and where, is decided in assets/graph.js."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd

from grncore.model import Network
from grncore.model.arrays import digest
from grncore.model.pairs import locate
from grncore.plots.look import GREY, NEW, PRIOR, REMOVED

MOST_EDGES = 100_000
# Light enough for black text, on a light or a dark page.
_DOWN_TO_UP = ("#4f9fd8", "#a9cfec", "#e4e4e4", "#f5b98e", "#ea7b3c")
_GROUPS = (
    "#8ecaf0",
    "#f3c15a",
    "#66c9ad",
    "#e3aecb",
    "#ee9a66",
    "#e8df7d",
    "#b7a5e3",
    "#b9d98c",
    "#c9ab8a",
    "#b5bcc4",
)
KINDS: dict[str, dict[str, Any]] = {
    "prior": {"label": "Prior", "colour": PRIOR, "help": "Edges that are in the prior."},
    "new": {"label": "New", "colour": NEW, "help": "Edges that the data alone suggest."},
    "removed": {
        "label": "Removed",
        "colour": REMOVED,
        "dashes": [2, 4],
        "help": "Edges taken out as indirect, or as against the prior.",
    },
    "lost": {
        "label": "Lost",
        "colour": GREY,
        "dashes": [7, 6],
        "help": "Edges that were there before the last change.",
    },
}


def edges_by_kind(network: Network, top: int | None = None) -> pd.DataFrame:
    """The edge table with the column `kind`: prior or new, and then the removed edges."""
    edges = network.edges(top)
    edges["kind"] = np.where(edges.get("in_prior", False), "prior", "new") if len(edges) else "new"
    if network.removed is None or network.removed.empty:
        return edges
    removed = network.removed
    where = locate(removed, network)
    evidence = {name: values[where] for name, values in network.evidence.items()}
    removed = removed.assign(sign=network.signs[where], in_prior=False, kind="removed", **evidence)
    return pd.concat([edges, removed], ignore_index=True)


def graph_view(
    edges: pd.DataFrame,
    *,
    scene: str = "",
    total: int | None = None,
    kinds: Mapping[str, Mapping[str, Any]] | None = None,
) -> dict[str, Any]:
    """`edges` has regulator, target, sign, kind and maybe score; best first, out of `total`.

    A view with the same `scene` as the one before it keeps the genes' places, and marks the edges
    gained and lost. `kinds` adds to KINDS, or replaces some.
    """
    total = int((edges["kind"] != "removed").sum()) if total is None else total
    edges = edges.head(MOST_EDGES)
    codes, genes = pd.factorize(pd.concat([edges["regulator"], edges["target"]]))
    columns = {
        "regulator": codes[: len(edges)].tolist(),
        "target": codes[len(edges) :].tolist(),
        "sign": edges["sign"].astype(int).tolist(),
        "kind": edges["kind"].tolist(),
        "strength": _strengths(edges),
    }
    return {
        "scene": scene,
        "version": digest(genes.tolist(), columns),
        "genes": genes.tolist(),
        "edges": columns,
        "total": total,
        "kinds": {**KINDS, **(kinds or {})},
        "focus": None,
        "picked": [],
        "selected": None,
        "path": [],
        "about": [],
        "fills": [],
    }


def _strengths(edges: pd.DataFrame) -> list[int]:
    """From 0 to 100, half by score and half by rank: Advanced's scores span orders of magnitude."""
    by_rank = by_score = np.linspace(1, 0, len(edges))
    if "score" in edges and len(edges):
        by_score = edges["score"].to_numpy(float) / edges["score"].max()
    return (50 * (by_rank + by_score)).round().astype(int).tolist()


def marked(
    view: Mapping[str, Any],
    picked: Sequence[Sequence[str]],
    selected: Sequence[str] | None = None,
    path: Sequence[Sequence[str]] = (),
) -> dict[str, Any]:
    """The view with only the `selected` gene or pair and its `path` lit, or else the `picked`."""
    return {**view, "picked": picked, "selected": selected, "path": path}


def with_genes(
    view: Mapping[str, Any],
    *,
    names: Mapping[str, str] | None = None,
    notes: Mapping[str, str] | None = None,
    colour_by: pd.Series | None = None,
) -> dict[str, Any]:
    """The view with `names` shown in place of ids, `notes` in the tooltips, and genes coloured.

    `colour_by` gives genes a signed number or a group's name.
    """
    fills, legend = ({}, []) if colour_by is None else _fills(colour_by.dropna())
    parts = {"name": names or {}, "note": notes or {}, "fill": fills}
    described = set().union(*parts.values())
    about = [
        (gene, {part: values[gene] for part, values in parts.items() if gene in values})
        for gene in view["genes"]
        if gene in described
    ]
    return {**view, "about": about, "fills": legend}


def _fills(values: pd.Series) -> tuple[dict[str, str], list[tuple[str, str]]]:
    """Each gene's colour, and the legend."""
    if not pd.api.types.is_numeric_dtype(values):
        colours = dict(zip(values.unique(), cycle(_GROUPS)))
        return values.map(colours).to_dict(), list(colours.items())
    reach = float(values.abs().max()) if values.any() else 1.0
    steps = (2 + 2 * values / reach).round().astype(int)
    legend = [(f"{(step - 2) * reach / 2:+.2g}", colour) for step, colour in enumerate(_DOWN_TO_UP)]
    return steps.map(_DOWN_TO_UP.__getitem__).to_dict(), legend
