"""HTML pages that are one file and work offline.

pyvis's own template calls a CDN and can put a gene's name into the page as markup, so these pages
take only its copy of vis-network.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any, TypeAlias

import jinja2
import pandas as pd
import plotly.graph_objects as go

from grncore.analysis.provenance import provenance_text
from grncore.model import Network
from grncore.plots.graph import MOST_EDGES, edges_by_kind, graph_view, with_genes
from grncore.plots.look import figure_json
from grncore.plots.scripts import ASSETS, SCRIPTS

Content: TypeAlias = Network | go.Figure | pd.DataFrame | Iterable[str]
Section: TypeAlias = tuple[str, Content]
_LIBRARIES = {"graph": "vis-network.js", "figure": "plotly.js"}


class Folded(list[str]):
    """Paragraphs that are shown only when their heading is clicked."""


@dataclass(frozen=True, repr=False)
class NetworkPage:
    """A page of HTML that a notebook shows in place."""

    html: str

    def _repr_html_(self) -> str:
        return f'<iframe srcdoc="{escape(self.html)}" width="100%" height="720"></iframe>'


def network_page(
    network: Network,
    title: str = "Gene regulatory network",
    names: Mapping[str, str] | None = None,
    about: str = "",
) -> bytes:
    """The interactive network alone."""
    sections: list[Section] = [("", network)]
    if network.no_signal:
        sections.insert(0, ("Read this first", [network.notices[0].text]))
    return html_page(title, sections, names, about or provenance_text(None, network.provenance))


def html_page(
    title: str,
    sections: Iterable[Section],
    names: Mapping[str, str] | None = None,
    about: str = "",
) -> bytes:
    """Under each heading a network, a figure, a table, or paragraphs of plain text.

    A network shows `names` in place of its genes' ids. `about` says what made the page.
    """
    laid_out = [(heading, *_lay_out(heading, content, names)) for heading, content in sections]
    kinds = {kind for _, kind, _ in laid_out}
    modules = "\n".join(_read(path) for path in sorted(ASSETS.glob("*.js")))
    page = jinja2.Template(_read(ASSETS / "page.html"), autoescape=True).render(
        title=title,
        about=about,
        sections=laid_out,
        styles=_read(ASSETS / "views.css"),
        libraries=[_read(SCRIPTS[name]) for kind, name in _LIBRARIES.items() if kind in kinds],
        modules=re.sub(r"(?m)^import [^;]*;", "", modules),
    )
    return page.encode()


def _lay_out(heading: str, content: Content, names: Mapping[str, str] | None) -> tuple[str, Any]:
    if isinstance(content, Network):
        view = graph_view(edges_by_kind(content, MOST_EDGES), total=content.edge_count)
        return "graph", with_genes(view, names=names)
    if isinstance(content, go.Figure):
        return "figure", {"figure": figure_json(content), "name": heading}
    if isinstance(content, pd.DataFrame):
        options = {"index": False, "border": 0, "na_rep": "", "escape": True}
        return "table", content.to_html(float_format="{:.3g}".format, **options)
    if isinstance(content, Folded):
        return "folded", content
    return "text", [content] if isinstance(content, str) else list(content)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
