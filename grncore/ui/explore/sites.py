"""In an edge's panel: the motif or the peaks that put the edge in the prior."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from grncore.model import Prior, name_some
from grncore.model.binding import MOTIFS
from grncore.plots.sites import motif_logo, sites_plot
from grncore.ui.figures import show_figure
from grncore.ui.text import literal


def show_sites(prior: Prior, regulator: str, target: str, label: Callable[[str], str]) -> None:
    """`label` gives a gene's name for people. Nothing is shown for an edge that has no site."""
    sites = prior.sites
    sites = sites[sites["regulator"] == regulator]
    sites = sites[(sites["target"] == target) & sites["site_distance"].notna()]
    for number, (_, edge) in enumerate(sites.iterrows()):
        st.markdown(literal(_sentence(edge)))
        if edge["motif"] in prior.motifs:
            show_figure(motif_logo(prior.motifs[edge["motif"]], edge["motif"]), f"logo-{number}")
        show_figure(sites_plot(edge, label(target)), f"sites-{number}")
    if (sites["evidence"] == MOTIFS).any() and (alike := prior.alike.get(regulator)):
        others = name_some(map(label, alike))
        st.caption(literal(f"Much the same sites match the motifs of {others}."))


def _sentence(edge: pd.Series) -> str:
    distance = edge["site_distance"]
    where = f"{abs(distance):,.0f} bases {'before' if distance < 0 else 'after'} the gene's start"
    what = f"site, {edge['site_sequence']}," if edge["evidence"] == MOTIFS else "peak"
    return f"The best {what} is {where}, at {edge['site']}. Its grade is {edge['confidence']:.2f}."
