"""The best that can be done without a prior: several rankings, combined as Fisher's p-values are.

With s(·) = −ln(share of pairs that rank as high), and φ the share of observations that are time
steps (0 where those show no delays):

    mean  = [s(trees) + s(bbsr) + s(clr) + 2φ·s(kflr) + 3(1 − φ)·s(partial)] / (6 − φ)
    score = mean × (strength of the regulator's best edges)^(φ/2) + s(perturbation)
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from grncore.methods import bbsr, kflr
from grncore.methods.correlation import design_correlation
from grncore.methods.delay import delayed_share
from grncore.methods.design import TimeSettings, build_design
from grncore.methods.genie3 import design_importance
from grncore.methods.method import Method, Problem, Ranking
from grncore.methods.partial import partial_correlation
from grncore.methods.perturbation import perturbation_effects
from grncore.model import Notice, Prior
from grncore.model.arrays import Array
from grncore.model.settings import setting
from grncore.numerics.forest import Forest
from grncore.numerics.lanes import LANES
from grncore.numerics.surprise import surprise

TIMELESS = TimeSettings(max_gap=0.0)  # every step breaks its series
LEAST_DELAYED_SHARE = 0.2
BEST_EDGES = 0.05  # the share of a regulator's edges that its strength is the mean of

# Effort is 1 at this many regulators × genes × samples, and falls with the square root of that.
USUAL_SIZE = 3e8
USUAL_TREES, USUAL_BOOTSTRAPS = 25, 20
MOST_DRAWS = 2000


@dataclass(frozen=True)
class ConsensusSettings(TimeSettings):
    trees: int | None = setting(
        None,
        kind=int,
        label="Trees",
        help="How many trees are grown for each gene. Left unset, it runs from 300 on small "
        "data down to 10 on the largest.",
        bounds=(1, 100_000),
        usual=(10, 1000),
        scale="log",
    )
    bootstraps: int | None = setting(
        None,
        kind=int,
        label="Bootstraps",
        help="How many resamples of the data BBSR fits. Left unset, it runs from 20 down to 1 on "
        "the largest data.",
        bounds=(1, 1000),
        usual=(1, 100),
    )


def fit(problem: Problem, settings: ConsensusSettings) -> Ranking:
    """The evidence holds the ingredients. Nothing depends on the prior, and all is cached."""
    dataset = problem.dataset
    blind = replace(problem, prior=Prior().matrix(dataset.regulators, dataset.genes))
    key = ("consensus", settings.timing, settings.trees, settings.bootstraps)
    return problem.cached(key, lambda: _consensus(blind, settings))


def _consensus(problem: Problem, settings: ConsensusSettings) -> Ranking:
    timed, notices = _timed_share(problem, settings)
    evidence, signs = _ingredients(problem, settings, timed)
    weights = {"trees": 1, "bbsr": 1, "clr": 1, "kflr": 2 * timed, "partial": 3 * (1 - timed)}
    scores = np.zeros(signs.shape, np.float32)
    for name, values in evidence.items():
        values[np.arange(len(values)), problem.dataset.regulator_rows] = 0
        scores += np.float32(weights[name] / sum(weights.values())) * surprise(values)

    # Without time's direction, a regulator with many strong edges may only share their cause.
    best = math.ceil(BEST_EDGES * len(problem.dataset.genes))
    strength = np.partition(scores, -best, axis=1)[:, -best:].mean(axis=1, keepdims=True)
    scores *= (strength / strength.mean()) ** (timed / 2)

    if problem.dataset.samples.perturbations:
        effects = np.abs(perturbation_effects(problem.dataset))
        if (tested := effects.any(axis=1)).any():
            evidence["perturbation"] = effects
            scores[tested] += surprise(effects[tested])
            scores[~tested] += 1  # the mean surprise of a pair that nothing is known about
    return Ranking(scores, signs, evidence, notices)


def _timed_share(problem: Problem, settings: TimeSettings) -> tuple[float, tuple[Notice, ...]]:
    """φ, and a notice if there are time steps that go unused."""
    design = build_design(problem, settings)
    lagged = design.earlier != design.later
    if not lagged.any():
        return 0.0, ()
    if lagged.sum() < kflr.MIN_STEPS:
        reason = f"There are fewer than {kflr.MIN_STEPS} time steps"
    elif (share := delayed_share(problem, design)) < LEAST_DELAYED_SHARE:
        reason = f"Only {share:.0%} of the genes follow a regulator by a time step's delay"
    else:
        return float(lagged.mean()), ()
    return 0.0, (Notice(f"{reason}, so the consensus took every sample as a steady state."),)


def _ingredients(
    problem: Problem, settings: ConsensusSettings, timed: float
) -> tuple[dict[str, Array], Array]:
    """Each ranking from expression, in an array of its own, and the edges' signs."""
    timing = settings.timing if timed else TIMELESS
    design = build_design(problem, timing)
    regulators, observations = design.predictors.shape
    effort = math.sqrt(USUAL_SIZE / (design.responses.size * regulators))
    trees = settings.trees or np.clip(USUAL_TREES * effort, 10, 300)
    bootstraps = settings.bootstraps or np.clip(USUAL_BOOTSTRAPS * effort, 1, USUAL_BOOTSTRAPS)

    # For its cost, a forest ranks better with twice GENIE3's tries at a node, and no small nodes.
    draws, tried = min(observations, MOST_DRAWS), round(2 * math.sqrt(regulators))
    tried = tried if tried < LANES else LANES * round(tried / LANES)
    forest = Forest(round(trees), draws, tried, smallest=min(20, max(2, draws // 10)))
    regression = bbsr.fit(problem, bbsr.BbsrSettings(**vars(timing), bootstraps=round(bootstraps)))
    evidence = {
        "trees": design_importance(problem, design, forest).copy(),
        "bbsr": regression.scores.astype(np.float32),
        "clr": regression.evidence["clr"].copy(),
    }
    signs = np.sign(design_correlation(problem, design)).astype(np.int8)
    coefficient = regression.evidence["coefficient"]
    np.copyto(signs, np.sign(coefficient), where=coefficient != 0, casting="unsafe")
    del regression, coefficient
    if timed:
        evidence["kflr"] = kflr.fit(problem, kflr.KflrSettings(**vars(timing))).scores.astype("f4")
    evidence["partial"] = partial_correlation(problem, build_design(problem, TIMELESS))
    return evidence, signs


CONSENSUS = Method(
    name="consensus",
    title="Consensus",
    summary="Combines forests, regressions, mutual information, time series and knockouts.",
    citation="After Marbach et al. (2012), Nat Methods 9:796",
    settings=ConsensusSettings,
    fit=fit,
)
