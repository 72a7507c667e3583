"""Pinned results beside one another. Nothing here draws."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from grncore.evaluate import Scores, curves, score
from grncore.model import Prior
from grncore.model.pairs import is_listed
from grncore.ui.answer import Judgement
from grncore.ui.pins import Pin


def overlaps(pins: Mapping[str, Pin]) -> pd.DataFrame:
    """How many edges each result shares with the first."""
    first = next(iter(pins.values())).network.pairs
    table = pd.DataFrame(
        [
            (name, len(pin.network.pairs), is_listed(pin.network.pairs, first).sum())
            for name, pin in pins.items()
        ],
        columns=["result", "edges", "shared"],
    )
    either = table["edges"] + len(first) - table["shared"]
    return table.assign(overlap=(table["shared"] / either.clip(lower=1)).round(3))


def differences(**networks: pd.DataFrame) -> pd.DataFrame:
    """The edges that are `only_in` one of two named rankings, best ranked first."""
    tables = [
        pairs.assign(only_in=name, rank=np.arange(1, len(pairs) + 1))
        for name, pairs in networks.items()
    ]
    own = [ours[~is_listed(ours, theirs)] for ours, theirs in (tables, tables[::-1])]
    return pd.concat(own).sort_values("rank", kind="stable", ignore_index=True)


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
