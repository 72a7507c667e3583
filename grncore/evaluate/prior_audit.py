"""Every prior edge, and what the data say about it.

`support` is the share of pairs outside the prior that an edge outscores, judged by a `learned`
model that never saw it. That credits a regulator for having many targets, which would shelter a
hub's false edges. So `own_support` counts only the same regulator's pairs, and the verdict goes
by the lower of the two. Below 0.5 an edge does worse than a random pair.

The model can overlook an edge that is unlike the regulator's others, so one that the two genes'
own values plainly back is never doubtful. Nor is a highly graded edge doubted as readily.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from grncore.evaluate.controls import false_edges
from grncore.evaluate.paper_test import UNSUPPORTED, three_stage_test
from grncore.methods import infer
from grncore.methods.signs import least_correlation
from grncore.model import Dataset, InputError, Network, Notice, Prior
from grncore.model.arrays import Array, positions
from grncore.model.pairs import PAIR, is_listed, locate
from grncore.runtime import Run

DOUBTFUL, UNCERTAIN, SUPPORTED = VERDICTS = ("doubtful", "uncertain", "supported")
DOUBTFUL_BELOW, SUPPORTED_FROM = 0.5, 0.9
CONTROL_PAIRS = 2000
NOT_MEASURED = "regulator not measured"
PLAIN_SIGNIFICANCE = 0.001
PLAIN_CORRELATION, PLAIN_SHARE = 0.6, 0.95  # either |r|, or its rank among the regulator's pairs
PLAIN_RESPONSE = 3.0
INCONCLUSIVE = Notice(
    "These data cannot show which prior edges are wrong. Either the samples or cells are too few "
    "or too shallow, or little of the prior is at work in them. Many true edges are then doubtful "
    "too, so do not drop edges on this evidence.",
    warning=True,
)


@dataclass(frozen=True, eq=False)
class Audit:
    """What the data say about each edge of a prior.

    Attributes
    ----------
    edges : DataFrame
        A row for each usable prior edge, the most doubtful first, with ``why`` it got its verdict
        and, if the prior is graded, its ``grade``. ``sign_agrees`` is missing
        where the prior gives no sign, or the correlation is too weak to have one.
    untestable : DataFrame
        The other prior edges, each with the reason.
    by_regulator, by_source : DataFrame
        The support of each regulator's edges, and of each source's.
    random_pass_rate : float
        The share of random pairs that pass Nair and Chetty's test.
    is_conclusive : bool
        False for data with no signal, and for single cells that support fewer edges than they
        doubt. Such data doubt a true prior too, so no edge should be dropped on their word.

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
    made_by: str = ""  # which data and settings, for the file that it is saved in

    def __repr__(self) -> str:
        return f"<Audit: {self.summary}>"

    @property
    def doubtful(self) -> pd.DataFrame:
        """The edges that do worse than a random pair, and that nothing plainly backs."""
        return self.edges[self.edges["verdict"] == DOUBTFUL]

    @property
    def summary(self) -> str:
        """How many edges got each verdict, in words."""
        count = self.edges["verdict"].value_counts().reindex(VERDICTS, fill_value=0)
        text = (
            f"Of {len(self.edges):,} prior edges, {count[SUPPORTED]:,} are supported, "
            f"{count[UNCERTAIN]:,} uncertain and {count[DOUBTFUL]:,} doubtful"
        )
        if len(self.untestable):
            text += f"; {len(self.untestable):,} more could not be tested"
        if not self.is_conclusive:
            text += ". These data cannot tell which are wrong"
        return f"{text}."


def audit(dataset: Dataset, prior: Prior, *, seed: int = 0, run: Run | None = None) -> Audit:
    pairs = prior.usable(dataset)
    if pairs.empty:
        raise InputError(
            "No prior edge runs from a candidate regulator to another measured gene, so there is "
            "nothing to audit."
        )
    network = infer(dataset, prior, method="learned", seed=seed, run=run)
    edges = _judge(network, dataset, pairs)
    control = false_edges(dataset.measured, prior, CONTROL_PAIRS, np.random.default_rng(seed))
    tested = pd.concat([pairs[PAIR], control])
    regulators, targets = (positions(tested[end], dataset.genes) for end in PAIR)
    stages, measured = np.full(len(tested), NOT_MEASURED, object), regulators >= 0
    stages[measured] = three_stage_test(dataset, regulators[measured], targets[measured], run)
    stage, control_stage = np.split(stages, [len(pairs)])
    edges.insert(edges.columns.get_loc("why") + 1, "paper_test", stage)
    edges = edges.sort_values(["level", "margin"], kind="stable").drop(columns=["level", "margin"])

    supported, doubtful = ((edges["verdict"] == each).sum() for each in (SUPPORTED, DOUBTFUL))
    too_shallow = bool(dataset.mostly_zeros and supported < doubtful)
    is_conclusive = not (too_shallow or network.no_signal)
    # The network's own warnings would only say the same again.
    warnings = tuple(notice for notice in network.notices if notice.warning)
    listed = prior.edges[[*PAIR, "source"]].drop_duplicates()
    sources = _join_sources(listed)
    untestable = sources[~is_listed(sources, pairs)]
    return Audit(
        edges.merge(sources, how="left"),
        untestable.assign(reason=_why_untestable(untestable, dataset)).reset_index(drop=True),
        _summarise(edges, "regulator"),
        _summarise(edges.merge(listed), "source"),
        float(np.mean(control_stage != UNSUPPORTED)) if len(control) else np.nan,
        warnings if is_conclusive else (INCONCLUSIVE,),
        is_conclusive,
    )


def _judge(network: Network, dataset: Dataset, pairs: pd.DataFrame) -> pd.DataFrame:
    """Each edge's verdict and evidence. `level` and then `margin` order them, worst first."""
    where, evidence, selves = locate(pairs, network), network.evidence, dataset.regulator_rows
    support, r = (evidence[name][where].astype(float) for name in ("support", "correlation"))
    own_support = _among_own_pairs(evidence["support"], *where, selves)
    lower = np.fmin(support, own_support)

    stands_out = _among_own_pairs(np.abs(evidence["correlation"]), *where, selves) >= PLAIN_SHARE
    follows = np.abs(r) >= least_correlation(len(dataset.samples), PLAIN_SIGNIFICANCE)
    follows &= stands_out | (np.abs(r) >= PLAIN_CORRELATION)
    responds = np.zeros(len(pairs), bool)
    if "perturbation" in evidence:
        responds = evidence["perturbation"][where] >= PLAIN_RESPONSE

    # The best graded edge must do twice as badly as one of the lower half.
    graded_below = (pairs["strength"].rank().to_numpy() - 0.5) / len(pairs)
    margin = lower / (DOUBTFUL_BELOW * np.minimum(1.5 - graded_below, 1))
    level = np.where(lower >= SUPPORTED_FROM, 2, (margin >= 1) | follows | responds)
    is_low = lower < DOUBTFUL_BELOW
    with_r = pd.Series(r).map(" (r = {:z.2f})".format)
    comments: list[tuple[Array, str | pd.Series]] = [
        (is_low & responds, ", but responds when the regulator is perturbed"),
        (is_low & follows, ", but plainly moves with the regulator" + with_r),
        (is_low & (margin >= 1), ", but the prior grades it highly"),
        (is_low & np.isnan(r), ", by its likeness to the known targets alone"),
        (is_low, ", and its correlation does not stand out" + with_r),
    ]
    comment = np.select([when for when, _ in comments], [text for _, text in comments], "")
    edges = pairs[PAIR].assign(
        support=support,
        own_support=own_support,
        verdict=np.array(VERDICTS)[level],
        why=_ranking_in_words(lower, own_support < support) + comment + ".",
        sign=pairs["sign"],
        correlation=r,
        sign_agrees=_agreement(pairs["sign"].to_numpy(), r, len(dataset.samples)),
    )
    if pairs["strength"].nunique() > 1:
        edges["grade"] = pairs["strength"]
    return edges.assign(level=level, margin=margin)


def _ranking_in_words(support: Array, is_own: Array) -> pd.Series:
    is_low = support < DOUBTFUL_BELOW
    percent = np.minimum(100 * np.where(is_low, 1 - support, support), 99).astype(int)
    rivals = np.where(is_own, "its regulator's pairs", "all pairs")
    side = np.where(is_low, "Ranks below ", "Ranks above ")
    return side + pd.Series(percent).astype(str) + "% of " + rivals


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
    """A correlation that cannot be told from none has no sign to agree with."""
    unknown = (sign == 0) | ~(np.abs(correlation) >= least_correlation(samples))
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
