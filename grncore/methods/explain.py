"""Why an edge is there, in plain words, and which known targets its gene resembles."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from grncore.methods.blas import single_threaded_blas
from grncore.methods.cache import SHARED_CACHE
from grncore.methods.learning.data_features import gene_profiles
from grncore.model import Dataset, Network, Prior
from grncore.model.arrays import Array, positions

RESEMBLED = 3
LEAST_SIMILARITY = 0.3


def _support(share: float) -> str:
    if share < 0.99:
        return f"on its evidence it outranks {share:.0%} of pairs"
    rarity = float(f"{1 / max(1 - share, 1e-6):.1g}")
    return f"about 1 pair in {rarity:,.0f} has evidence as strong"


def _correlation(r: float) -> str:
    if abs(r) < 0.2:
        return f"barely correlated with the regulator (r = {r:.2f})"
    return f"{'rises' if r > 0 else 'falls'} as the regulator rises (r = {r:.2f})"


# Each kind of evidence, from the least value that is worth mentioning.
_PHRASES: dict[str, tuple[float, Callable[[float], str]]] = {
    "support": (0, _support),
    "perturbation": (2, lambda z: f"responds when the regulator is perturbed (z = {z:.1f})"),
    "stability": (0.001, lambda share: f"chosen in {share:.0%} of bootstraps"),
    "bbsr": (0.1, lambda share: f"regression chose it in about {share:.0%} of bootstraps"),
    "trees": (0.02, lambda share: f"explains {share:.0%} of the gene's variance in the forest"),
    "kflr": (0.1, lambda chance: f"the time series give it a probability of {chance:.0%}"),
    "partial": (0.1, lambda r: f"stays linked given all other regulators (partial r = {r:.2f})"),
    "clr": (2, lambda z: f"its mutual information stands out (CLR {z:.1f})"),
    "correlation": (-1, _correlation),
}


def explain(network: Network, dataset: Dataset | None, edges: pd.DataFrame) -> pd.DataFrame:
    """`edges` (any table with regulator and target) with the text columns `why` and `resembles`."""
    rows = positions(edges["regulator"], network.regulators)
    columns = positions(edges["target"], network.genes)
    inside = (rows >= 0) & (columns >= 0)
    reasons = [[origin] for origin in _origins(network.prior, edges)]
    for name, (least, phrase) in _PHRASES.items():
        if name in network.evidence:
            values = network.evidence[name][rows, columns]
            told = np.flatnonzero(inside & (values >= least))
            for edge, value in zip(told.tolist(), values[told].tolist(), strict=True):
                reasons[edge].append(phrase(value))
    resembles = np.full(len(edges), "", dtype=object)
    if network.prior is not None and dataset is not None:
        with single_threaded_blas():
            _name_resembled(network.prior, dataset, edges, resembles)
    return edges.assign(why=["; ".join(parts) + "." for parts in reasons], resembles=resembles)


def _origins(prior: Prior | None, edges: pd.DataFrame) -> list[str]:
    if prior is None:
        return ["Inferred"] * len(edges)
    known = set(zip(prior.pairs["regulator"].tolist(), prior.pairs["target"].tolist(), strict=True))
    pairs = zip(edges["regulator"].tolist(), edges["target"].tolist(), strict=True)
    return ["In the prior" if pair in known else "New" for pair in pairs]


def _name_resembled(prior: Prior, dataset: Dataset, edges: pd.DataFrame, into: Array) -> None:
    """For each edge, the regulator's known targets whose profiles are most like its gene's."""
    profiles = gene_profiles(dataset, SHARED_CACHE)
    least = max(LEAST_SIMILARITY, min(0.95, 3 / np.sqrt(len(dataset.samples))))
    targets, known = (positions(table["target"], dataset.genes) for table in (edges, prior.pairs))
    regulons = prior.pairs.groupby("regulator").indices
    for regulator, members in edges.groupby("regulator").indices.items():
        regulon = known[regulons.get(regulator, [])]
        regulon, members = regulon[regulon >= 0], members[targets[members] >= 0]
        similarity = profiles[targets[members]] @ profiles[regulon].T
        similarity[targets[members, None] == regulon] = 0
        for row in np.flatnonzero((similarity >= least).any(axis=1)):
            nearest = np.argsort(-similarity[row], kind="stable")[:RESEMBLED]
            nearest = nearest[similarity[row, nearest] >= least]
            into[members[row]] = ", ".join(dataset.genes[gene] for gene in regulon[nearest])
