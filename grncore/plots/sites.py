"""A motif's logo, and an edge's sites along the DNA before its target."""

import re

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from grncore.model.arrays import Array
from grncore.plots.look import BLUE, GREEN, GREY, ORANGE, RED, new_figure, plain

Outline = list[tuple[float, float]]


def _arc(first: float, last: float) -> Outline:
    """Part of a ring in the unit square, between two angles in degrees."""
    angles = np.radians(np.linspace(first, last, 24))
    outer = [(0.5 + 0.5 * np.cos(a), 0.5 + 0.5 * np.sin(a)) for a in angles]
    return outer + [(0.5 + 0.3 * np.cos(a), 0.5 + 0.34 * np.sin(a)) for a in angles[::-1]]


def _bar(left: float, bottom: float, right: float, top: float) -> Outline:
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


# A font's letters cannot be stretched in plotly, so these are outlines in the unit square.
_LEGS: Outline = [(0, 0), (0.4, 1), (0.6, 1), (1, 0), (0.79, 0), (0.5, 0.77), (0.21, 0)]
_LETTERS = {
    "A": (GREEN, [_LEGS, _bar(0.25, 0.25, 0.75, 0.4)]),
    "C": (BLUE, [_arc(40, 320)]),
    "G": (ORANGE, [_arc(40, 360), _bar(0.55, 0.38, 0.97, 0.52)]),
    "T": (RED, [_bar(0, 0.84, 1, 1), _bar(0.39, 0, 0.61, 0.9)]),
}


def letter_heights(chances: Array) -> Array:
    """Positions × ACGT, in bits: each base's share of its position's information."""
    chances = (chances + 1e-9) / (chances + 1e-9).sum(axis=1, keepdims=True)
    return chances * (2 + (chances * np.log2(chances)).sum(axis=1, keepdims=True))


def motif_logo(chances: Array, name: str) -> go.Figure:
    shapes = []
    for position, heights in enumerate(letter_heights(chances)):
        bottom = 0.0
        for base in np.argsort(heights):
            colour, outlines = _LETTERS["ACGT"[base]]
            for outline in outlines if heights[base] > 0.01 else ():
                points = np.array(outline) * (0.92, heights[base]) + (position + 0.54, bottom)
                path = "M" + "L".join(f"{x:.3f},{y:.3f}" for x, y in points) + "Z"
                shapes.append({"type": "path", "path": path, "fillcolor": colour, "line_width": 0})
            bottom += heights[base]
    fixed = {"showgrid": False, "fixedrange": True}
    return new_figure(
        go.Scatter(x=[], y=[]),
        shapes=shapes,
        title=plain(f"Motif {name}"),
        height=140,
        xaxis={"range": [0.5, len(chances) + 0.5], "visible": False, **fixed},
        yaxis={"range": [0, 2], "title": "Bits", "dtick": 1, **fixed},
    )


def site_distances(edge: pd.Series) -> list[float]:
    """The best site's distance from the target's start, and then the others'."""
    others = re.findall(r"-?\d+", edge["other_sites"]) if pd.notna(edge["other_sites"]) else []
    return [float(edge["site_distance"]), *map(float, others)]


def sites_plot(edge: pd.Series, target: str) -> go.Figure:
    """`edge` is a row of `Prior.sites`."""
    distances = site_distances(edge)
    others = len(distances) - 1
    sites = go.Scatter(
        x=distances,
        y=[0] * len(distances),
        mode="markers+text",
        text=["Best", *[""] * others],
        textposition="top center",
        marker={"size": [16, *[10] * others], "color": [BLUE, *[GREY] * others], "opacity": 1},
        hovertemplate="%{x:+,} bases<extra></extra>",
    )
    reach = max(300, *map(abs, distances))
    start = go.Scatter(
        x=[0],
        y=[0],
        mode="markers",
        marker={"symbol": "triangle-right", "size": 18, "color": ORANGE},
        hovertemplate=f"The start of {plain(target)}<extra></extra>",
    )
    return new_figure(
        start,
        sites,
        height=130,
        showlegend=False,
        xaxis={
            "range": [
                min(-0.2 * reach, *distances) - 0.15 * reach,
                max(0, *distances) + 0.15 * reach,
            ],
            "title": f"Bases from the start of {plain(target)}",
            "showgrid": False,
        },
        yaxis={"range": [-0.6, 1], "showticklabels": False, "showgrid": False, "zerolinewidth": 4},
    )
