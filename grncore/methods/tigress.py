"""TIGRESS: how often, and how early, LARS picks a regulator in random halves of the samples."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from grncore.methods.correlation import design_correlation
from grncore.methods.design import Design, TimeSettings, build_design
from grncore.methods.method import Method, Problem, Ranking
from grncore.methods.shared.delay import useful_timing
from grncore.methods.signs import data_signs
from grncore.model.arrays import Array
from grncore.model.settings import setting
from grncore.numerics.standardise import standardise
from grncore.runtime.kernel import inlined, kernel
from grncore.runtime.runner import in_round

_VALUES_AT_ONCE = 20_000_000  # of the halves' predictors and Gram matrices
_COLLINEAR = 1e-5  # the share of a predictor's variance that the earlier ones must leave


@dataclass(frozen=True)
class TigressSettings(TimeSettings):
    splits: int = setting(
        250,
        label="Splits",
        help="How many times the samples are split into two halves. More give a steadier ranking.",
        bounds=(1, 100_000),
        usual=(10, 2000),
        scale="log",
    )
    steps: int = setting(
        5,
        label="LARS steps",
        help="How many regulators are picked for a gene in each half.",
        bounds=(1, 20),
    )
    alpha: float = setting(
        0.2,
        label="α",
        gist="how little chance counts",
        help="Each regulator is scaled by a random factor between α and 1, so that one which is "
        "nearly as good as another is picked too.",
        bounds=(0.01, 1),
    )


class _Half(NamedTuple):
    """Half of the observations, the predictors in them, centred and scaled, and their products."""

    columns: Array
    predictors: Array
    gram: Array


def fit(problem: Problem, settings: TigressSettings) -> Ranking:
    timing, notices = useful_timing(problem, settings)
    design = build_design(problem, timing)
    key = ("tigress", design.key, settings)
    area = problem.cached(key, lambda: _mean_area(problem, design, settings))
    correlation = design_correlation(problem, design)
    # Pairs that were never picked follow the others, in the order of their correlation.
    least_area = 1 / (2 * settings.splits * settings.steps)
    scores = area + np.abs(correlation) * np.float32(least_area / 2)
    signs = data_signs(None, correlation, design.predictors.shape[1])
    return Ranking(scores, signs, notices=notices)


def _mean_area(problem: Problem, design: Design, settings: TigressSettings) -> Array:
    """The mean over l = 1…steps of the share of halves that pick a pair in their first l steps."""
    predictors = standardise(design.predictors)
    (regulators, observations), genes = predictors.shape, len(design.responses)
    random = np.random.default_rng(problem.seed)
    per_round = max(1, _VALUES_AT_ONCE // (regulators * (observations + 2 * regulators)))
    rounds = np.array_split(np.arange(settings.splits), -(-settings.splits // per_round))
    total = np.zeros((genes, regulators), np.float32)
    for done, splits in enumerate(rounds):
        halves = [half for _ in splits for half in _split(predictors, settings.alpha, random)]
        total += problem.run.map_targets(
            in_round("Picking regulators", done, len(rounds)),
            _pick_block,
            (halves, design.responses, design.own_row, settings.steps),
            genes,
            operations=len(halves) * regulators * (observations / 16 + settings.steps**2),
        )
    return np.ascontiguousarray(total.T) / np.float32(2 * settings.splits * settings.steps)


def _split(predictors: Array, alpha: float, random: np.random.Generator) -> list[_Half]:
    weights = random.uniform(alpha, 1, (len(predictors), 1)).astype(np.float32)
    halves = []
    for columns in np.array_split(random.permutation(predictors.shape[1]), 2):
        scaled = predictors[:, columns] * weights
        scaled -= scaled.mean(axis=1, keepdims=True)
        halves.append(_Half(columns, scaled, scaled @ scaled.T))
    return halves


def _pick_block(shared: tuple[list[_Half], Array, Array, int], targets: Array) -> Array:
    halves, responses, own_row, steps = shared
    by_sample = np.ascontiguousarray(standardise(responses[targets]).T)
    area = np.zeros((len(targets), len(halves[0].gram)), np.float32)
    for half in halves:
        covariances = by_sample[half.columns].T @ half.predictors.T
        add_picks(half.gram, covariances, own_row[targets], steps, area)
    return area


@kernel
def add_picks(gram: Array, covariances: Array, own_row: Array, steps: int, area: Array) -> None:
    """For each response, add steps − l to the predictor that LARS picks at step l = 0, 1, ….

    MEN's kernel sweeps the whole Gram matrix at each step, which is too slow for all regulators.
    Here `basis` has every predictor's products with the orthonormalised picked ones, and `rate`
    says how fast its covariance with the residual falls as the picked ones' common `level` does.
    """
    count, one = len(gram), np.float32(1)
    basis, rate = np.empty((steps, count), np.float32), np.empty(count, np.float32)
    is_free, ratios = np.empty(count, np.float32), np.empty(count, np.float32)
    for target in range(len(covariances)):
        covariance = covariances[target]
        for j in range(count):
            rate[j], is_free[j] = 0, j != own_row[target]
            ratios[j] = abs(covariance[j]) * is_free[j]
        pick = _largest(ratios)
        level = ratios[pick]
        for step in range(steps):
            left = gram[pick, pick]
            for earlier in range(step):
                left -= basis[earlier, pick] ** 2
            if level <= 0 or left <= _COLLINEAR * gram[pick, pick]:
                break
            area[target, pick] += steps - step
            if step == steps - 1:
                break
            is_free[pick], scale = 0, one / np.sqrt(left)
            for j in range(count):
                basis[step, j] = gram[pick, j] * scale
            for earlier in range(step):
                shared = basis[earlier, pick] * scale
                for j in range(count):
                    basis[step, j] -= shared * basis[earlier, j]
            turn = (np.sign(covariance[pick]) - rate[pick]) * scale
            # The next pick is the predictor that meets the falling level first, at ratios[j].
            for j in range(count):
                rate[j] += turn * basis[step, j]
                at_zero = covariance[j] - level * rate[j]
                closing = one - rate[j] if at_zero > 0 else one + rate[j]
                meeting = abs(at_zero) / closing if closing > _COLLINEAR else np.float32(0)
                ratios[j] = meeting * is_free[j]
            pick = _largest(ratios)
            fall, level = level - ratios[pick], ratios[pick]
            for j in range(count):
                covariance[j] -= fall * rate[j]


@inlined
def _largest(values: Array) -> int:
    """The first place of the largest. Floats of 0 or more order as their bits, which vectorise."""
    bits, top = values.view(np.int32), np.int32(0)
    for j in range(len(bits)):
        top = max(top, bits[j])
    place = 0
    while bits[place] != top:
        place += 1
    return place


TIGRESS = Method(
    name="tigress",
    title="TIGRESS",
    summary="Ranks a regulator by how often a stepwise regression picks it in random halves.",
    citation="Haury et al. (2012), BMC Systems Biology 6:145",
    settings=TigressSettings,
    fit=fit,
)
