"""Every prior edge, and what the data say about it.

`support` is the share of pairs outside the prior that an edge outscores, judged by a `learned`
model that never saw it. That credits a regulator for having many targets, which would shelter a
hub's false edges. So `own_support` counts only the same regulator's pairs, and the verdict goes
by the lower of the two. Below 0.5 an edge does worse than a random pair.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from grncore.evaluate.controls import false_edges
from grncore.evaluate.paper_test import UNSUPPORTED, three_stage_test
from grncore.methods import infer
from grncore.model import Dataset, InputError, Notice, Prior
from grncore.model.arrays import Array, positions
from grncore.model.pairs import PAIR, is_listed, locate
from grncore.runtime import Run

DOUBTFUL, UNCERTAIN, SUPPORTED = VERDICTS = ("doubtful", "uncertain", "supported")
DOUBTFUL_BELOW, SUPPORTED_FROM = 0.5, 0.9
CONTROL_PAIRS = 2000
NOT_MEASURED = "regulator not measured"
TOO_SHALLOW = Notice(
    "These cells support fewer of the prior's edges than they doubt. Either they are too few or "
    "too shallow to show its edges, or little of the prior is at work in them. Many true edges are "
    "then doubtful too, so do not drop edges on this evidence.",
    warning=True,
)


@dataclass(frozen=True, eq=False)
class Audit:
    """What the data say about each edge of a prior.

    Attributes
    ----------
    edges : DataFrame
        A row for each usable prior edge, the least supported first. ``sign_agrees`` is missing
        where the prior gives no sign, or the correlation is too weak to have one.
    untestable : DataFrame
        The other prior edges, each with the reason.
    by_regulator, by_source : DataFrame
        The support of each regulator's edges, and of each source's.
    random_pass_rate : float
        The share of random pairs that pass Nair and Chetty's test.
    is_conclusive : bool
        False for single cells that support fewer edges than they doubt. Cells that are too few or
        too shallow do that to a true prior, so no edge should be dropped on their word.

    Examples
    --------
    >>> grncore.audit(grncore.load_example("small"))
    <Audit: Of 120 prior edges, ...>
    """

    edges: pd.DataFrame
    untestable: pd.DataFrame
    by_regulator: pd.DataFrame
    by_source: pd.DataFrame
    random_pass_rate: float
    notices: tuple[Notice, ...] = ()
    is_conclusive: bool = True

    def __repr__(self) -> str:
        return f"<Audit: {self.summary}>"

    @property
    def doubtful(self) -> pd.DataFrame:
        """The edges that do worse than a random pair."""
        return self.edges[self.edges["verdict"] == DOUBTFUL]

    @property
    def summary(self) -> str:
        """How many edges got each verdict, in words."""
        count = self.edges["verdict"].value_counts().reindex(VERDICTS, fill_value=0)
        untested = f"; {len(self.untestable):,} more could not be tested" * bool(
            len(self.untestable)
        )
        return (
            f"Of {len(self.edges):,} prior edges, {count[SUPPORTED]:,} are supported, "
            f"{count[UNCERTAIN]:,} uncertain and {count[DOUBTFUL]:,} doubtful{untested}."
        ) + " These cells cannot tell which are wrong." * (not self.is_conclusive)


def audit(dataset: Dataset, prior: Prior, *, seed: int = 0, run: Run | None = None) -> Audit:
    pairs = prior.usable(dataset)
    if pairs.empty:
        raise InputError(
            "No prior edge runs from a candidate regulator to another measured gene, so there is "
            "nothing to audit."
        )
    network = infer(dataset, prior, method="learned", seed=seed, run=run)
    where = locate(pairs, network)
    support, correlation = (network.evidence[name][where] for name in ("support", "correlation"))
    own_support = _among_own_pairs(network.evidence["support"], *where, dataset.regulator_rows)
    lower = np.fmin(support, own_support)
    control = false_edges(dataset.measured, prior, CONTROL_PAIRS, np.random.default_rng(seed))
    tested = pd.concat([pairs[PAIR], control])
    regulators, targets = (positions(tested[end], dataset.genes) for end in PAIR)
    stages, measured = np.full(len(tested), NOT_MEASURED, object), regulators >= 0
    stages[measured] = three_stage_test(dataset, regulators[measured], targets[measured], run)
    stage, control_stage = np.split(stages, [len(pairs)])

    listed = prior.edges[[*PAIR, "source"]].drop_duplicates()
    edges = pairs[PAIR].assign(
        support=support.astype(float),
        own_support=own_support,
        verdict=np.array(VERDICTS)[np.digitize(lower, [DOUBTFUL_BELOW, SUPPORTED_FROM])],
        paper_test=stage,
        sign=pairs["sign"],
        correlation=correlation.astype(float),
        sign_agrees=_agreement(pairs["sign"].to_numpy(), correlation, len(dataset.samples)),
    )
    supported, doubtful = ((edges["verdict"] == each).sum() for each in (SUPPORTED, DOUBTFUL))
    is_conclusive = not dataset.mostly_zeros or bool(supported >= doubtful)
    sources = _join_sources(listed)
    untestable = sources[~is_listed(sources, pairs)]
    return Audit(
        edges.iloc[np.argsort(lower, kind="stable")].merge(sources, how="left"),
        untestable.assign(reason=_why_untestable(untestable, dataset)).reset_index(drop=True),
        _summarise(edges, "regulator"),
        _summarise(edges.merge(listed), "source"),
        float(np.mean(control_stage != UNSUPPORTED)) if len(control) else np.nan,
        network.notices + (TOO_SHALLOW,) * (not is_conclusive),
        is_conclusive,
    )


def _among_own_pairs(support: Array, rows: Array, columns: Array, selves: Array) -> Array:
    """Each edge's mid-rank among its regulator's pairs outside the prior; NaN if it has none."""
    shares = np.full(len(rows), np.nan)
    for row in np.unique(rows):
        edges = np.flatnonzero(rows == row)
        left_out = np.append(columns[edges], selves[row])
        others = np.sort(np.delete(support[row], left_out[left_out >= 0]))
        if len(others):
            values = support[row, columns[edges]]
            ranks = np.searchsorted(others, values) + np.searchsorted(others, values, "right")
            shares[edges] = ranks / (2 * len(others))
    return shares


def _join_sources(listed: pd.DataFrame) -> pd.DataFrame:
    """A row for each pair, naming all of its sources."""
    joined = listed.assign(source=listed["source"].astype(object) + "; ").groupby(PAIR).sum()
    return joined["source"].str.removesuffix("; ").reset_index()


def _agreement(sign: Array, correlation: Array, samples: int) -> pd.api.extensions.ExtensionArray:
    """A correlation within two standard errors of 0 has no sign to agree with."""
    unknown = (sign == 0) | ~(np.abs(correlation) >= 2 / np.sqrt(samples))
    return pd.arrays.BooleanArray(sign * correlation > 0, unknown)


def _why_untestable(pairs: pd.DataFrame, dataset: Dataset) -> Array:
    known = (*dataset.genes, *dataset.unmeasured_regulators)
    reasons = {
        NOT_MEASURED: positions(pairs["regulator"], known) < 0,
        "target not measured": positions(pairs["target"], dataset.genes) < 0,
        "regulates itself": (pairs["regulator"] == pairs["target"]).to_numpy(),
        "not in the regulator list": positions(pairs["regulator"], dataset.regulators) < 0,
    }
    return np.select(list(reasons.values()), list(reasons), "its sources have weight 0")


def _summarise(edges: pd.DataFrame, by: str) -> pd.DataFrame:
    """Best supported first. It goes by own support, so that having many targets earns nothing."""
    marked = edges.assign(
        supported=edges["verdict"] == SUPPORTED,
        doubtful=edges["verdict"] == DOUBTFUL,
        failed=edges["paper_test"] == UNSUPPORTED,
        disagrees=~edges["sign_agrees"].fillna(True),
    )
    table = marked.groupby(by, as_index=False).agg(
        edges=("support", "size"),
        median_support=("own_support", "median"),
        supported=("supported", "sum"),
        doubtful=("doubtful", "sum"),
        fail_paper_test=("failed", "sum"),
        sign_disagrees=("disagrees", "sum"),
    )
    return table.sort_values("median_support", ascending=False, kind="stable", ignore_index=True)
