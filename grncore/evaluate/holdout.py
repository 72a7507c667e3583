"""Did the prior help to find edges that it did not contain, and did the data?"""

from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pandas as pd

from grncore.evaluate.controls import rename_genes, shuffle_targets, swap_profiles
from grncore.evaluate.hidden_half import SCOPES, Split, halves
from grncore.evaluate.repeats import check_repeats, mean_and_spread
from grncore.evaluate.splits import SPLITS, KnownEdges
from grncore.evaluate.verdict import (
    CHANCE,
    DEGREES,
    NO_PRIOR,
    OUT_DEGREE,
    PRIOR_ALONE,
    SHUFFLED_EXPRESSION,
    SHUFFLED_PRIOR,
    WITH_PRIOR,
    WITHOUT_DATA,
    Comparison,
)
from grncore.model import Dataset, Network, Pipeline, Prior
from grncore.model.arrays import Array
from grncore.numerics.ranking_metrics import Hits
from grncore.pipeline import (
    infers_with_prior,
    method_of,
    normal_ranking,
    run_pipeline,
    title,
    uses_prior,
    with_method,
)
from grncore.runtime import Run

MEASURES = {"aupr": "AUPR", "aupr_by_regulator": "AUPR by regulator", "auroc": "AUROC"}
LEAST_TARGETS = 4
BEST_EDGES = 100  # about as many as a lab would look through
NO_SIGNAL = "These data cannot support new edges"


@dataclass(frozen=True, eq=False)
class HoldOut:
    """How well hidden prior edges are found again, beside controls.

    Attributes
    ----------
    split : str
        What was hidden: "edge", "gene" or "cluster".
    runs : DataFrame
        A row for each scope, ranking and repeat, with aupr, aupr_by_regulator and auroc. Of the
        ``best`` new edges (100, or as many as were hidden), ``right_of_best`` are hidden ones.
    outcome : str
        "helped", "prior only", "degree only", "unclear", "at chance", "harmed" or "unused".
    decided_by : str
        The control, a ranking in ``runs``, that settled the outcome.
    headline, counts, advice : str
        The parts of the verdict: the answer, the edges behind it, and after a "no" what to try.
    figures : str
        The AUPRs that decided it, in words.
    prior_adds : float
        The AUPR less that with no prior.
    data_add : float
        The AUPR less that of the best control that reads no expression.

    Examples
    --------
    >>> grncore.hold_out(grncore.load_example("small"), method="clr", repeats=2)
    <HoldOut by edge: No, the prior is not used>
    """

    split: str
    runs: pd.DataFrame
    outcome: str
    decided_by: str
    headline: str
    counts: str
    advice: str
    figures: str
    prior_adds: float
    data_add: float
    made_by: str = ""  # which data and settings, for the file that it is saved in

    def __repr__(self) -> str:
        return f"<HoldOut by {self.split}: {self.headline}>"

    @property
    def verdict(self) -> str:
        """Whether the prior helped, in a sentence, and after a "no" what to try."""
        return f"{self.headline}: {self.counts} {self.advice}".strip()

    @property
    def summary(self) -> pd.DataFrame:
        """Each measure's mean over the repeats, with its standard deviation."""
        return mean_and_spread(self.runs, ["scope", "ranking"])


def hold_out(
    data: Dataset | Network,
    prior: Prior,
    pipeline: Pipeline | None = None,
    *,
    split: str = "edge",
    repeats: int = 5,
    run: Run | None = None,
) -> HoldOut:
    """Hide half of the prior's edges, target genes or clusters, and look for what was hidden."""
    check_repeats(repeats)
    run = run or Run()
    known = KnownEdges.of(data, prior, LEAST_TARGETS)
    pipeline = with_method(pipeline or Pipeline(), data, prior).uncut
    splits = halves(known, split, repeats, pipeline.seed, run)
    normal = normal_ranking(pipeline, data, run)
    rows = run.map_fits(
        "Hiding half of the prior",
        lambda repeat, own: _one_repeat(splits[repeat], repeat, pipeline, normal, own),
        range(repeats),
        pairs=len(data.regulators) * len(data.genes),
    )
    runs = pd.DataFrame(chain.from_iterable(rows))
    compared = Comparison(runs[runs["scope"] == SCOPES[0]])
    finding = compared.finding(uses_prior(pipeline))
    what = f"With half of the prior's {SPLITS[split]} hidden, {title(pipeline)}"
    headline = finding.headline
    if normal.no_signal and finding.outcome != "helped":
        headline = f"{NO_SIGNAL}. {headline}"
    return HoldOut(
        split,
        runs,
        finding.outcome,
        finding.decided_by,
        headline,
        compared.counts(finding, of_sites=not prior.sites.empty),
        finding.advice,
        compared.figures(finding, what),
        compared.gain_over(NO_PRIOR),
        compared.gain_over(*WITHOUT_DATA),
    )


def _one_repeat(
    half: Split, repeat: int, pipeline: Pipeline, normal: Network, run: Run
) -> list[dict[str, object]]:
    data, random = half.known.data, np.random.default_rng([pipeline.seed, repeat, 1])

    def made_with(prior: Prior, **settings: object) -> Network:
        changed = replace(pipeline, settings={**pipeline.settings, **settings})
        return run_pipeline(changed, data if infers_with_prior(pipeline) else normal, prior, run)

    targets = half.known.pairs["target"][half.is_shown].unique().astype(object)
    shuffled = shuffle_targets(half.shown, targets, random)
    network, method = made_with(half.shown), method_of(pipeline)
    rankings = {
        WITH_PRIOR: half.scores_of(network),
        NO_PRIOR: half.scores_of(normal.top(pipeline.top)),
        SHUFFLED_PRIOR: half.scores_of(made_with(shuffled)),
    }
    if isinstance(data, Dataset):
        swapped = swap_profiles(data, random)
        # A method that chose its own weight keeps it, or it would take this prior for a false one.
        network = made_with(rename_genes(half.shown, swapped), **network.provenance.settings)
        rankings[SHUFFLED_EXPRESSION] = half.scores_of(network, swapped)
    if method is not None and method.weight and method.prior_alone is not None:
        alone = made_with(half.shown, **{method.weight: method.prior_alone})
        rankings[PRIOR_ALONE] = half.scores_of(alone)
    rankings |= {DEGREES: half.degrees(), OUT_DEGREE: half.out_degree(), CHANCE: half.constant()}
    rows = []
    for scope in SCOPES:
        scored = dict.fromkeys(rankings, half.scored_mask(scope))
        if uses_prior(pipeline):
            # A shuffled edge tops the ranking for being given, not found, so it is left out too.
            scored[SHUFFLED_PRIOR] = half.scored_mask(scope, shuffled)
        for name, scores in rankings.items():
            measures = _measure(half, scores, scored[name])
            rows.append({"scope": scope, "ranking": name, "repeat": repeat + 1, **measures})
    return rows


def best_count(hits: Hits) -> int:
    """How many of a ranking's best edges a finding speaks of."""
    return min(BEST_EDGES, hits.positives)


def right_of_best(hits: Hits) -> float:
    return float(np.interp(best_count(hits), *hits.knots()))


def _measure(half: Split, scores: Array, scored: Array) -> dict[str, float]:
    hits = half.pooled(scores, scored)
    values = (hits.aupr, half.by_regulator(scores, scored), hits.auroc)
    counts = {"best": best_count(hits), "right_of_best": right_of_best(hits)}
    return dict(zip(MEASURES, values, strict=True)) | counts
