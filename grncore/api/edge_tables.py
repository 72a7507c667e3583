"""Says of any rows of a network's edge table why each edge is there, or why it was removed."""

import numpy as np
import pandas as pd

from grncore.analysis.reasons import explain
from grncore.evaluate import PrecisionEstimate
from grncore.model import Dataset, Network, Prior
from grncore.model.pairs import PAIR, flat_indices_of, is_listed
from grncore.refinement import RelativePath


def sources_of(prior: Prior, pairs: pd.DataFrame) -> list[str]:
    """For each pair, the sources in use that list it."""
    unused = [name for name, weight in prior.source_weights.items() if not weight]
    rows = prior.edges[is_listed(prior.edges, pairs) & ~prior.edges["source"].isin(unused)]
    listing: dict[tuple[str, str], dict[str, None]] = {}
    for regulator, target, source in rows[[*PAIR, "source"]].to_numpy():
        listing.setdefault((regulator, target), {})[source] = None
    return [", ".join(listing.get(tuple(pair), ())) for pair in pairs[PAIR].to_numpy()]


def described(
    edges: pd.DataFrame,
    network: Network,
    ranking: Network,
    dataset: Dataset | None,
    estimate: PrecisionEstimate | None,
) -> pd.DataFrame:
    """`edges` with `why` each is there or was removed, and the targets that it `resembles`.

    `network` was cut from `ranking`. A prior edge gains its `source` and, given an estimate, a new
    one its `probability`.
    """
    if (prior := network.prior) is not None:
        edges = edges.assign(source=sources_of(prior, edges))
    if estimate is not None:
        is_new = (~edges["in_prior"] & (edges.get("kind") != "removed")).to_numpy()
        probability = np.full(len(edges), np.nan)
        new = flat_indices_of(edges[is_new], ranking)
        probability[is_new] = estimate.probability(ranking, new).round(4)
        edges = edges.assign(probability=probability)
    edges = explain(network, dataset, edges)
    if "reason" in edges and (removed := edges["kind"] == "removed").any():
        edges.loc[removed, "why"] = [
            f"Removed: {edge['reason']}. {RelativePath.of(edge).in_words}".strip()
            for edge in edges[removed].to_dict("records")
        ]
    return edges
