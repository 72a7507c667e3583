"""Pinned results beside one another. Nothing here draws."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from grncore.evaluate import Scores, curves, score
from grncore.model import Prior
from grncore.model.prior import PAIR
from grncore.ui.answer import Judgement
from grncore.ui.pins import Pin


def overlaps(pins: Mapping[str, Pin]) -> pd.DataFrame:
    """How many edges each result shares with the first."""
    first = next(iter(pins.values())).network.pairs
    table = pd.DataFrame(
        [
            (name, len(pin.network.pairs), len(pin.network.pairs.merge(first)))
            for name, pin in pins.items()
        ],
        columns=["result", "edges", "shared"],
    )
    either = table["edges"] + len(first) - table["shared"]
    return table.assign(overlap=(table["shared"] / either.clip(lower=1)).round(3))


def differences(current: Pin, pinned: Pin) -> pd.DataFrame:
    """The edges that only one of two results has, best ranked first."""
    ours, theirs = (
        pin.network.pairs.assign(rank=np.arange(1, len(pin.network.pairs) + 1))
        for pin in (current, pinned)
    )
    both = ours.merge(theirs, on=PAIR, how="outer", suffixes=("", "_pinned"), indicator="side")
    differing = both[both["side"] != "both"]
    return (
        differing[PAIR]
        .assign(
            only_in=np.where(differing["side"] == "left_only", "current", "pinned"),
            rank=differing["rank"].fillna(differing["rank_pinned"]),
        )
        .sort_values("rank", kind="stable")
    )


def rate(pins: Mapping[str, Pin], judgement: Judgement) -> dict[str, tuple[Scores, pd.DataFrame]]:
    """Each result's scores and curves on the same pairs: an edge of any one's prior is left out."""
    packed = {
        name: pin.held_out if judgement.held_out else pin.network for name, pin in pins.items()
    }
    usable = {name: network for name, network in packed.items() if network is not None}
    left_out = None
    if judgement.left_out is not None:
        priors = [network.frame.prior for network in usable.values() if network.frame.prior]
        left_out = Prior(pd.concat([prior.edges for prior in (judgement.left_out, *priors)]))
    rated = {}
    for name, packed_network in usable.items():
        network = packed_network.unpack()
        rated[name] = (
            score(network, judgement.reference, exclude=left_out),
            curves(network, judgement.reference, exclude=left_out),
        )
    return rated
