"""Why an edge is there, in one sentence, and which known targets its gene resembles.

A sentence is built from the edge's own columns, so it cannot contradict them. It has up to four
parts: the kind of edge, its best evidence, its correlation, and where its sign came from.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from grncore.knowledge.annotation import gene_labels
from grncore.methods.learned.data_features import gene_profiles
from grncore.methods.signs import least_correlation
from grncore.model import Dataset, Network, Prior
from grncore.model.arrays import Array, positions
from grncore.model.binding import CURATED
from grncore.model.pairs import is_listed, locate
from grncore.runtime.blas import single_threaded_blas
from grncore.runtime.runner import Run

RESEMBLED = 3
LEAST_SIMILARITY = 0.3
GOOD_SUPPORT = 0.9
STRONG_CORRELATION = 0.5
CLEAR_CORRELATION = 0.3  # where the number of samples is not known
NO_SIGNAL = "These data cannot support new edges."
FORBIDDEN = "A known non-edge, but this network did not use the prior."


class _Phrase(NamedTuple):
    """From the `least` value that is worth mentioning. Values alike to `digits` share a text."""

    least: float
    digits: int
    words: Callable[[float], str]


def _ranked_above(share: float) -> str:
    return f"the data rank it above {min(share, 0.99):.0%} of pairs"


_PERTURBED = _Phrase(3, 1, "responds when the regulator is perturbed (z = {:.1f})".format)
# The first that applies is told.
_PHRASES = {
    "from_sequence": _Phrase(2, 1, "genes like it have the regulator's sites (z = {:.1f})".format),
    "support": _Phrase(GOOD_SUPPORT, 2, _ranked_above),
    "stability": _Phrase(0.005, 2, "chosen in {:.0%} of bootstraps".format),
    "kflr": _Phrase(0.5, 0, "follows the regulator in the time series".format),
    "trees": _Phrase(0.05, 2, "the regulator explains {:.0%} of its variance".format),
    "partial": _Phrase(0.1, 2, "stays linked given all other regulators".format),
    "within_types": _Phrase(2, 0, "is linked to the regulator within cell types".format),
    "module": _Phrase(0.05, 2, "moves with the regulator's other best genes".format),
    "clr": _Phrase(2, 1, "its mutual information stands out (CLR {:.1f})".format),
}


class _Rows(NamedTuple):
    """The columns of some edges. Evidence that a network lacks, or lacks for an edge, is NaN."""

    evidence: Mapping[str, Array]
    sign: Array
    in_prior: Array
    is_site: Array
    has_prior_sign: Array
    least_correlation: float

    def column(self, name: str) -> Array:
        return self.evidence.get(name, np.full(len(self.sign), np.nan))

    @property
    def correlation_sign(self) -> Array:
        r = self.column("correlation")
        return np.where(np.abs(r) >= self.least_correlation, np.sign(r), 0)

    @property
    def sign_is_correlations(self) -> Array:
        agrees = self.sign * self.correlation_sign > 0
        return agrees & (self.column("sign_disagrees") != 1)

    @property
    def is_weak(self) -> Array:
        strong = max(STRONG_CORRELATION, self.least_correlation)
        is_plain = np.abs(self.column("correlation")) >= strong
        is_plain |= self.column("perturbation") >= _PERTURBED.least
        return (self.column("support") < GOOD_SUPPORT) & ~is_plain


def explain(network: Network, dataset: Dataset | None, edges: pd.DataFrame) -> pd.DataFrame:
    """`edges` (any table with regulator and target) with the text columns `why` and `resembles`."""
    rows, prior = _gather(network, dataset, edges), network.prior
    alike = np.full((2, RESEMBLED, len(edges)), None, dtype=object)
    if prior is not None and dataset is not None:
        with single_threaded_blas():
            _name_resembled(_curated(prior), dataset.in_fixed_order, edges, alike)
    names, opposite = ([pa.array(place, pa.string()) for place in side] for side in alike)
    likeness = pc.coalesce(_listed("behaves like", *names), _listed("moves opposite to", *opposite))
    findings = _join("; ", _findings(rows, likeness), _sign_origin(rows))
    why = _join("", _join(": ", _kind(rows, network), findings), ".")
    if network.no_signal:
        why = pc.if_else(rows.in_prior, "In the prior.", NO_SIGNAL)
    if prior is not None and len(prior.non_pairs):
        why = pc.if_else(is_listed(edges, prior.non_pairs), FORBIDDEN, why)
    resembles = _join(", ", *names).fill_null("")
    return edges.assign(why=why.to_pandas().array, resembles=resembles.to_pandas().array)


def _gather(network: Network, dataset: Dataset | None, edges: pd.DataFrame) -> _Rows:
    where = locate(edges, network)
    inside = np.minimum(*where) >= 0
    evidence = {
        name: np.where(inside, values[where], np.nan) for name, values in network.evidence.items()
    }
    in_prior = is_site = has_prior_sign = np.zeros(len(edges), bool)
    if network.prior is not None:
        known, made = network.prior.pairs, network.provenance
        in_prior = is_listed(edges, known)
        if (curated := _curated(network.prior)) is not network.prior:
            is_site = in_prior & ~is_listed(edges, curated.pairs)
        if made.use_prior or made.algorithm:
            has_prior_sign = is_listed(edges, known[known["sign"] != 0])
    least = CLEAR_CORRELATION if dataset is None else least_correlation(len(dataset.samples))
    return _Rows(evidence, network.signs[where] * inside, in_prior, is_site, has_prior_sign, least)


def _curated(prior: Prior) -> Prior:
    """A gene with a binding site is not thereby a known target."""
    return prior if set(prior.source_kinds.values()) <= {CURATED} else prior.of_kind(CURATED)


def _kind(rows: _Rows, network: Network) -> pa.Array:
    """Only `learned` can find an edge by the prior's pattern, such as a hub's many targets."""
    by_pattern = rows.column("from_prior") > rows.column("from_data")
    if network.provenance.settings.get("weight") != 1:
        by_pattern &= rows.is_weak
    new = "Inferred" if network.prior is None else "New"
    kinds = pc.if_else(by_pattern, "New, by the prior's pattern", new)
    listed = pc.if_else(rows.is_site, "In the prior, by a binding site", "In the prior")
    return pc.if_else(rows.in_prior, listed, kinds)


def _findings(rows: _Rows, likeness: pa.Array) -> pa.Array:
    """The best evidence, and the correlation if it goes the way of the sign."""
    if "correlation" not in rows.evidence:
        return likeness
    own = [_told(phrase, rows.column(name)) for name, phrase in _PHRASES.items()]
    # Only a method that learns from the known targets can have ranked an edge by them.
    ranked_by = [likeness, *own] if "support" in rows.evidence else own
    best = pc.coalesce(_told(_PERTURBED, rows.column("perturbation")), *ranked_by)
    r = rows.column("correlation")
    correlation = _worded(_correlation, r, 2, rows.sign_is_correlations)
    text = "is not clearly correlated with the regulator (r = {:z.2f})"
    unclear = _worded(text.format, r, 2, (rows.correlation_sign == 0) & ~np.isnan(r))
    unmeasured = _where(np.isnan(r), "the regulator's own RNA is not measured")
    found = pc.coalesce(_join(", and ", best, correlation), unclear, unmeasured)
    return pc.if_else(rows.is_weak, "these data give it little support", found)


def _correlation(r: float) -> str:
    return f"{'rises' if r > 0 else 'falls'} as the regulator rises (r = {r:.2f})"


def _sign_origin(rows: _Rows) -> pa.Array:
    """Null where there is no sign, or the correlation accounts for it."""
    origin = pc.coalesce(
        _where(rows.has_prior_sign, "the prior"),
        _where(rows.column("sign_from_targets") == 1, "the known targets"),
        "the method's fit",
    )
    is_opposed = rows.sign * rows.correlation_sign < 0
    text = "against the correlation (r = {:.2f})"
    against = pc.coalesce(
        _worded(text.format, rows.column("correlation"), 2, is_opposed),
        _where(rows.column("sign_disagrees") == 1, "against the data"),
    )
    is_told = (rows.sign != 0) & ~rows.sign_is_correlations & ("correlation" in rows.evidence)
    return _where(is_told, _join(", ", _join(" ", "the sign comes from", origin), against))


def _told(phrase: _Phrase, values: Array) -> pa.Array:
    return _worded(phrase.words, values, phrase.digits, values >= phrase.least)


def _worded(words: Callable[[float], str], values: Array, digits: int, told: Array) -> pa.Array:
    """Each value in words where it is `told`, and null elsewhere."""
    codes, distinct = pd.factorize(np.where(told, values.astype(float).round(digits), np.nan))
    texts = pa.array(map(words, distinct.tolist()), pa.string())
    return texts.take(pa.array(codes, mask=~told))


def _where(condition: Array, text: str | pa.Array) -> pa.Array:
    return pc.if_else(pa.array(condition, pa.bool_()), text, pa.scalar(None, pa.string()))


def _join(separator: str, first: str | pa.Array, *others: str | pa.Array) -> pa.Array:
    """The parts that are not null, or null if all are."""
    for part in others:
        first = pc.coalesce(pc.binary_join_element_wise(first, part, separator), first, part)
    return first


def _listed(verb: str, first: pa.Array, second: pa.Array, third: pa.Array) -> pa.Array:
    """Such as "behaves like known targets sulA and recN"; null where there is no first."""
    join = pc.binary_join_element_wise
    three, two = join(first, ", ", second, " and ", third, ""), join(first, second, " and ")
    several = join(verb, "known targets", pc.coalesce(three, two), " ")
    return pc.coalesce(several, join(verb, "known target", first, " "))


def _name_resembled(prior: Prior, dataset: Dataset, edges: pd.DataFrame, into: Array) -> None:
    """For each edge, the regulator's known targets whose profiles are most like its gene's.

    Where there is none, `into[1]` gets those that are most nearly its opposite.
    """
    profiles, labels = gene_profiles(dataset, Run()), gene_labels(dataset)
    names = np.array([labels.get(gene, gene) for gene in dataset.genes], object)
    least = max(LEAST_SIMILARITY, min(0.95, 3 / np.sqrt(len(dataset.samples))))
    targets, known = (positions(table["target"], dataset.genes) for table in (edges, prior.pairs))
    regulons = prior.pairs.groupby("regulator").indices
    for regulator, members in edges.groupby("regulator").indices.items():
        regulon = known[regulons.get(regulator, [])]
        regulon, members = regulon[regulon >= 0], members[targets[members] >= 0]
        similarity = profiles[targets[members]] @ profiles[regulon].T
        similarity[targets[members, None] == regulon] = 0
        for side in into:
            for place in range(min(RESEMBLED, len(regulon))):
                nearest = np.arange(len(members)), similarity.argmax(axis=1)
                alike = similarity[nearest] >= least
                side[place, members[alike]] = names[regulon[nearest[1][alike]]]
                similarity[nearest] = 0
            unnamed = pd.isna(side[0, members])
            members, similarity = members[unnamed], -similarity[unnamed]
