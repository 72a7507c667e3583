"""How likely each new edge is to be right, and where to cut, for any method.

A prior edge that is judged without itself ranks as a true edge that the prior lacks would. So where
such edges lie thick among the new pairs, the missing true edges do too. `calibration.py` turns that
into probabilities. Genes with a known regulator and genes without are treated apart, since a prior
may be complete for the first and still miss everything about the second.

How many edges are missing is a fact about the prior, not about a method. It is read from `learned`,
whose best pairs are the most surely true.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from grncore.evaluate.calibration import (
    MOST_PROBABLE,
    WEAK_POWER,
    DepthCurve,
    fit_curve,
    missing_edges,
)
from grncore.evaluate.depths import depths_among, depths_by_kind, kinds_of_genes, rescored
from grncore.evaluate.splits import KnownEdges, assign_folds
from grncore.methods.learned.weight import BOTH
from grncore.model import Dataset, InputError, Network, Pipeline, Prior
from grncore.model.arrays import Array
from grncore.model.binding import CURATED
from grncore.model.messages import counted
from grncore.model.pairs import flat_indices_of
from grncore.model.pipeline import OUTSIDE
from grncore.pipeline import run_pipeline, starting_point, uses_prior, with_method
from grncore.runtime import Run

FOLDS = 4
ENOUGH_LEFT_OUT = 800  # edges over all fits, so that a large prior needs one fold alone
DEPTH_PER_PRIOR_EDGE = 50  # no cut goes deeper
MOST_EDGES = 2_000_000
LEAST_GAIN = 1.15  # of data and prior together over the prior's pattern, in average precision
LEAST_LEAD = 1.05  # or else of the data alone over it
CHANCE_Z = 2.0
LOOKS_COMPLETE = 0.85
MARGIN = 0.84  # standard errors, so that a cut reaches its precision four times in five
FROM_SEQUENCE = (
    "The prior lists motif matches or peaks. Finding more of those says nothing of how likely "
    "regulation is."
)
NO_SIGNAL = "These data cannot support new edges."
UNRELATED = "The data find the prior's own edges no better than by chance, so it is no yardstick."
DATA_ADD_NOTHING = (
    "The data add little to what the prior's own pattern foretells, so a number would mostly say "
    "which genes are well studied."
)


@dataclass(frozen=True)
class Cut:
    """Where to cut a network, so that its new edges reach an estimated precision.

    Attributes
    ----------
    top : int
        How many edges to keep. Give it to `Network.top` or `Network.edges`.
    new_edges : int
        How many of those are not in the prior.
    precision : float
        The precision that was asked for.
    text : str
        The result and its limits, in words.

    Examples
    --------
    >>> study = grncore.load_example("small")
    >>> grncore.precision_cut(study, grncore.infer(study, method="clr"), 0.3).precision
    0.3
    """

    top: int
    new_edges: int
    precision: float
    text: str

    def __repr__(self) -> str:
        return f"<Cut at {self.precision:.0%}: top={self.top}, new_edges={self.new_edges}>"


@dataclass(frozen=True, eq=False)
class PrecisionEstimate:
    """`curves` has one for each kind of gene, and the prior holds this `share` of the true edges.

    Where no probability can be believed, there are no curves, and `withheld` says why.
    """

    prior: Prior
    curves: Sequence[DepthCurve] = ()
    share: float = math.nan
    share_error: float = 0.0  # of its log odds
    is_rough: bool = False
    withheld: str = ""

    @property
    def basis(self) -> str:
        """What the probabilities rest on, or why there are none."""
        if self.withheld:
            return f"No probabilities are given. {self.withheld}"
        if self.is_rough:
            return (
                "These data are too weak to show how many true edges the prior lacks. So trust the "
                "order: the probabilities may be out by a factor of two."
            )
        if self.share > LOOKS_COMPLETE:
            return (
                "The prior already lists nearly all genes that behave like its known targets, and "
                "cannot show how many others it lacks, such as whole operons. So trust the order, "
                "and take low probabilities as too low."
            )
        return (
            f"Probabilities take the prior as right, and as holding about {self.share:.0%} of the "
            "true edges that are like its own. They are too high if even the best pairs are often "
            "false."
        )

    def probability(self, network: Network, flat_indices: Array) -> Array:
        """For pairs outside the prior, in the network that was made from the whole prior."""
        return self._probability_and_variance(network, flat_indices)[0]

    def _probability_and_variance(self, network: Network, flat_indices: Array) -> Array:
        result = np.full((2, len(flat_indices)), np.nan)
        for genes, curve in zip(kinds_of_genes(network, self.prior), self.curves, strict=False):
            chosen = genes[flat_indices % len(genes)]
            scores = network.matrix.at(flat_indices[chosen])
            probability = curve.probability(depths_among(network, self.prior, genes, scores))
            result[:, chosen] = probability, probability * curve.per_edge
        return result

    def cut(self, network: Network, precision: float = 0.5) -> Cut:
        """Where to cut the network that was made from the whole prior."""
        check_precision(precision)
        known = self.prior.numbered.flat_indices(network)[0]
        best = network.matrix.best(min(DEPTH_PER_PRIOR_EDGE * len(known), MOST_EDGES))
        places = np.flatnonzero(~np.isin(best, known))
        probability, variance = self._probability_and_variance(network, best[places])
        right = probability.cumsum()
        by_share = np.cumsum(probability * (probability < MOST_PROBABLE))
        error = np.sqrt(variance.cumsum() + (self.share_error * by_share) ** 2)
        reached = (right - MARGIN * error) / np.arange(1, len(places) + 1)
        new = int(np.flatnonzero(reached >= precision).max(initial=-1)) + 1
        top = int(np.append(places, len(best))[new])
        if self.withheld:
            text = "No new edge reaches a precision that can be believed."
        elif new:
            text = (
                f"{top:,} edges are kept. Of the {counted(new, 'new edge')} among them, an "
                f"estimated {precision:.0%} or more are right."
            )
        else:
            text = (
                f"No new edge reaches an estimated precision of {precision:.0%}; the best reach "
                f"{reached.max(initial=0):.0%}."
            )
        return Cut(top, new, precision, f"{text} {self.basis}")


def check_precision(precision: float) -> None:
    if not 0 < precision < 1:
        raise InputError(f"The precision must be above 0 and below 1, not {precision:g}.")


def estimate_precision(
    data: Dataset | Network,
    prior: Prior,
    pipeline: Pipeline | None = None,
    *,
    ranking: Network | None = None,
    run: Run | None = None,
) -> PrecisionEstimate:
    """`ranking` is the pipeline's uncut network from the whole prior, if that is at hand."""
    pipeline, run = with_method(pipeline or Pipeline(), data, prior).uncut, run or Run()
    known = KnownEdges.of(data, prior, FOLDS)
    if set(prior.source_kinds.values()) - {CURATED}:
        return PrecisionEstimate(prior, withheld=FROM_SEQUENCE)
    is_learned = pipeline.method == "learned" and pipeline.use_prior and not pipeline.algorithm
    if is_learned and ranking is not None and "from_data" not in ranking.evidence:
        ranking = None  # its scores alone have the prior's edges lifted
    if is_learned or not uses_prior(pipeline):
        ranking = ranking or run_pipeline(pipeline, data, prior, run)
    is_sharp = is_learned and ranking is not None and ranking.provenance.settings["weight"] >= BOTH
    # Under a low weight, learned's best pairs are no surer than the consensus's.
    if ranking is not None and is_sharp:
        yardstick = ranking
    else:
        method = "learned" if isinstance(data, Dataset) else OUTSIDE
        settings = {**pipeline.settings, "weight": None} if is_learned else {}
        yardstick = run_pipeline(Pipeline(method, settings, seed=pipeline.seed), data, prior, run)

    edges = flat_indices_of(known.pairs, data)
    has_others = np.bincount(known.columns)[known.columns] > 1
    by_data = depths_by_kind(rescored(yardstick, "support"), prior, edges)
    if withheld := _why_withheld(yardstick, prior, edges, by_data.sum(axis=0)):
        return PrecisionEstimate(prior, withheld=withheld)
    missing = missing_edges(by_data, has_others)
    if isinstance(data, Network):
        # Another tool's best pairs may be far from all true, which would pass for a small share.
        most = max(missing.singly + missing.with_gene, 1)
        missing = missing._replace(singly=missing.singly / most, with_gene=missing.with_gene / most)

    if ranking is None or (uses_prior(pipeline) and not is_learned):
        depths, left_out = _by_refitting(known, pipeline, run)
        has_others = has_others[left_out]
    else:
        depths = depths_by_kind(rescored(ranking, "from_data", "from_prior"), prior, edges)
    # An edge that is missing with all of its gene's ranks with no help from those.
    unaided = by_data[0] if is_learned else depths[0]
    scale, pairs = len(edges) / len(has_others), len(data.regulators) * len(data.genes)
    singly = np.full(len(has_others), scale * missing.singly)
    with_gene = np.full(len(unaided), scale * missing.with_gene)
    kinds = (
        (np.append(depths[0, ~has_others], unaided), np.append(singly[~has_others], with_gene)),
        (depths[1, has_others], singly[has_others]),
    )
    is_rough = missing.power < WEAK_POWER
    curves = [fit_curve(*kind, pairs, missing.power, is_sharp) for kind in kinds]
    return PrecisionEstimate(prior, curves, missing.listed_share, missing.error, is_rough)


def _why_withheld(yardstick: Network, prior: Prior, edges: Array, by_data: Array) -> str:
    """`by_data` has the depths of the prior's `edges` by the data alone."""
    if "from_sequence" in yardstick.evidence:
        return FROM_SEQUENCE
    if yardstick.no_signal:
        return NO_SIGNAL
    new_pairs = len(yardstick.regulators) * len(yardstick.genes) - len(edges)
    # An outside network may list only its best edges, and then the others tie for last.
    is_miss = by_data > new_pairs
    depths = np.where(is_miss, (min(yardstick.edge_count, new_pairs) + new_pairs) / 2, by_data)
    if (0.5 - depths.mean() / max(new_pairs, 1)) * np.sqrt(12 * len(edges)) < CHANCE_Z:
        return UNRELATED
    if "support" not in yardstick.evidence:
        return ""
    by_pattern, by_both = (
        _average_precision(depths_by_kind(rescored(yardstick, *parts), prior, edges).sum(axis=0))
        for parts in (["from_prior"], ["from_prior", "from_data"])
    )
    data_lead = _average_precision(by_data) >= LEAST_LEAD * by_pattern
    return "" if data_lead or by_both >= LEAST_GAIN * by_pattern else DATA_ADD_NOTHING


def _average_precision(depths: Array) -> float:
    found = np.searchsorted(np.sort(depths), depths, "right")
    return float(np.mean(found / (found + depths)))


def can_estimate(data: Dataset | Network, prior: Prior | None) -> bool:
    return prior is not None and prior.usable(data)["target"].nunique() >= FOLDS


def runs_automatically(data: Dataset | Network, network: Network) -> bool:
    """Whether any table of this network's edges gets probabilities.

    The papers' methods would take several times as long, so theirs have to be asked for.
    """
    made = network.provenance
    is_cheap = made.method == "learned" or not uses_prior(made)
    is_ranking = made.method != OUTSIDE and made.algorithm is None
    return is_cheap and is_ranking and can_estimate(data, network.prior)


def _by_refitting(known: KnownEdges, pipeline: Pipeline, run: Run) -> tuple[Array, Array]:
    """The `depths_by_kind` of edges in networks that were made without them, and which edges."""
    source = starting_point(pipeline, known.data, run)
    folds = assign_folds(known.links, FOLDS, np.random.default_rng(pipeline.seed))
    fits = min(math.ceil(FOLDS * ENOUGH_LEFT_OUT / len(folds)), folds.max() + 1)
    parts = [np.flatnonzero(folds == fold) for fold in range(fits)]

    def depths_of(left_out: Array, own: Run) -> Array:
        hidden = np.isin(np.arange(len(folds)), left_out)
        network = run_pipeline(pipeline, source, known.without(hidden), own)
        return depths_by_kind(network, known.prior, flat_indices_of(known.pairs[hidden], network))

    pairs = len(known.data.regulators) * len(known.data.genes)
    by_fit = run.map_fits("Estimating precision", depths_of, parts, pairs=pairs)
    return np.hstack(by_fit), np.concatenate(parts)


def estimate_for(
    data: Dataset | Network, network: Network, run: Run | None = None
) -> PrecisionEstimate:
    """The estimate for a network that was made from `data` and its own prior."""
    if network.prior is None:
        raise InputError("Precision is estimated on hidden prior edges, so it needs a prior.")
    made = network.provenance
    # learned's evidence holds its whole ranking, wherever it was cut.
    is_whole = made == made.uncut or ("from_data" in network.evidence and not made.algorithm)
    ranking = network if is_whole else None
    return estimate_precision(data, network.prior, made, ranking=ranking, run=run)


def precision_cut(
    data: Dataset | Network, network: Network, precision: float = 0.5, *, run: Run | None = None
) -> Cut:
    check_precision(precision)
    return estimate_for(data, network, run).cut(network, precision)
