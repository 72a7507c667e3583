"""Mutual information and mixed CLR over a design, on the data as they are or on resamples."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from grncore.methods.design import Design
from grncore.methods.method import Problem
from grncore.model.arrays import Array
from grncore.numerics.clr import background, best_columns, mixed_clr
from grncore.numerics.mutual_information import mutual_information
from grncore.runtime.runner import BLOCK_OPERATIONS, in_round

CANDIDATES = 10
BLOCK_TARGETS = 256  # a block first bins all regulators, which costs as much as 50 targets


@dataclass(frozen=True)
class Screening:
    """`counts`: draws × observations. `candidates`: genes × draws × each one's best regulators
    (-1 where there are too few). `clr`: regulators × genes, the mean over draws."""

    counts: Array
    candidates: Array
    clr: Array


def design_information(problem: Problem, design: Design) -> Array:
    """Mutual information of each regulator with each gene's response, as regulators × genes."""

    def compute() -> Array:
        by_target = problem.run.map_targets(
            "Mutual information",
            _information_block,
            design,
            len(design.responses),
            operations=_operations(design),
        )
        return np.ascontiguousarray(by_target.T)

    return problem.cached(("information", design.key), compute)


def screen_regulators(problem: Problem, design: Design, bootstraps: int) -> Screening:
    """Mixed CLR in each bootstrap, or once on the data as they are if `bootstraps` is 0."""

    def compute() -> Screening:
        counts = draw_counts(design.predictors.shape[1], bootstraps, problem.seed)
        # On large data a block takes fewer draws at a time, and not fewer targets.
        at_once = max(1, int(BLOCK_OPERATIONS / (BLOCK_TARGETS * _operations(design))))
        rounds = np.array_split(counts, -(-len(counts) // at_once))
        candidates, clr = [], np.zeros((len(design.predictors), len(design.responses)), np.float32)
        for done, draws in enumerate(rounds):
            stage = partial(in_round, done=done, rounds=len(rounds))
            over = partial(problem.run.map_targets, operations=_operations(design) * len(draws))
            static = over(
                stage("Information among regulators"), _static_block, (design, draws), len(clr)
            )
            best, total = over(
                stage("Mutual information"), _screen_block, (design, draws, static), clr.shape[1]
            )
            candidates.append(best)
            clr += total.T / np.float32(len(counts))
        return Screening(counts, np.concatenate(candidates, axis=1), clr)

    return problem.cached(("screening", design.key, bootstraps), compute)


def _operations(design: Design) -> float:
    """For one target in one draw. A vector addition counts many predictors at once."""
    regulators, observations = design.predictors.shape
    return regulators * (observations + 400) / 40


def draw_counts(observations: int, bootstraps: int, seed: int) -> Array:
    """Bootstraps × observations: how often each is drawn. With no bootstraps, it is once."""
    if bootstraps == 0:
        return np.ones((1, observations), np.uint8)
    draws = np.random.default_rng(seed).integers(observations, size=(bootstraps, observations))
    return np.array([np.bincount(draw, minlength=observations) for draw in draws], np.uint8)


def _information_block(design: Design, targets: Array) -> Array:
    return mutual_information(design.predictors, design.responses[targets])


def _static_block(shared: tuple[Design, Array], regulators: Array) -> Array:
    design, draws = shared
    rows = design.predictors[regulators]
    each = [background(mutual_information(design.predictors, rows, c), regulators) for c in draws]
    return np.stack(each, axis=1)


def _screen_block(shared: tuple[Design, Array, Array], targets: Array) -> tuple[Array, Array]:
    design, draws, static = shared
    responses, own = design.responses[targets], design.own_row[targets]
    candidates = np.empty((len(targets), len(draws), CANDIDATES), np.int16)
    total = np.zeros((len(targets), len(design.predictors)), np.float32)
    for draw, counts in enumerate(draws):
        information = mutual_information(design.predictors, responses, counts)
        clr = mixed_clr(information, own, background(information, own), static[:, draw].copy())
        candidates[:, draw] = best_columns(clr, CANDIDATES)
        total += clr
    return candidates, np.maximum(total, 0)
