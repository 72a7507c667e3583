"""Hiding part of a prior, and spoiling one on purpose."""

import pandas as pd

from grncore.model import Dataset, Network, Prior
from grncore.model.arrays import positions
from grncore.model.prior import PAIR


def usable_pairs(prior: Prior, within: Dataset | Network | None) -> pd.DataFrame:
    """The prior's distinct edges from a candidate regulator to another measured gene."""
    pairs = prior.pairs
    usable = (pairs["regulator"] != pairs["target"]).to_numpy()
    if within is not None:
        usable = usable & (positions(pairs["regulator"], within.regulators) >= 0)
        usable &= positions(pairs["target"], within.genes) >= 0
    return pairs[usable].reset_index(drop=True)


def split_prior(
    prior: Prior,
    within: Dataset | Network | None = None,
    *,
    share: float = 0.5,
    seed: int = 0,
) -> tuple[Prior, Prior]:
    """The prior without a random `share` of its edges, and those edges as a gold standard.

    Only edges that a network over `within` could hold are hidden. The part shown keeps everything
    else. A pair's fate depends on its names and the seed alone, so editing the prior leaves the
    rest of the split as it was.
    """
    pairs = usable_pairs(prior, within)
    draw = pd.util.hash_pandas_object(pairs[PAIR], index=False, hash_key=f"{seed:016d}")
    hidden = pairs[draw.to_numpy() / 2.0**64 < share]
    return prior.without(hidden), Prior(hidden)
