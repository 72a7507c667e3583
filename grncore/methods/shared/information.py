"""Mutual information and mixed CLR over a design, on the data as they are or on resamples."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from grncore.methods.design import Design
from grncore.methods.method import Problem
from grncore.model.arrays import Array
from grncore.numerics.clr import background, best_columns, mixed_clr
from grncore.numerics.mutual_information import mutual_information
from grncore.numerics.sparse_information import sparse_information
from grncore.runtime.runner import BLOCK_OPERATIONS, in_round

CANDIDATES = 10
SPARSE_SHARE = 0.2  # with fewer values above 0, it is quicker to count those alone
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
        stored = _sparse_predictors(design)
        operations = _operations(design) * (1 if stored is None else SPARSE_SHARE)
        # On large data a block takes fewer draws at a time, and not fewer targets.
        at_once = max(1, int(BLOCK_OPERATIONS / (BLOCK_TARGETS * operations)))
        rounds = np.array_split(counts, -(-len(counts) // at_once))
        candidates, clr = [], np.zeros((len(design.predictors), len(design.responses)), np.float32)
        for done, draws in enumerate(rounds):
            stage = partial(in_round, done=done, rounds=len(rounds))
            over = partial(problem.run.map_targets, operations=operations * len(draws))
            static = over(
                stage("Information among regulators"),
                _static_block,
                (design, stored, draws),
                len(clr),
            )
            best, total = over(
                stage("Mutual information"),
                _screen_block,
                (design, stored, draws, static),
                clr.shape[1],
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


def _sparse_predictors(design: Design) -> sparse.csc_array | None:
    """The predictors by sample, if they are mostly zeros and no value is below that."""
    if np.count_nonzero(design.predictors) > SPARSE_SHARE * design.predictors.size:
        return None
    if min(design.predictors.min(), design.responses.min()) < 0:
        return None
    return sparse.csc_array(design.predictors)


def _information_with(
    design: Design, stored: sparse.csc_array | None, responses: Array
) -> Callable[[Array], Array]:
    """From a draw's counts to the information of these responses with each predictor."""
    if stored is None:
        return partial(mutual_information, design.predictors, responses)
    return partial(sparse_information, stored, sparse.csr_array(responses))


def _static_block(shared: tuple[Any, ...], regulators: Array) -> Array:
    design, stored, draws = shared
    information_in = _information_with(design, stored, design.predictors[regulators])
    return np.stack([background(information_in(counts), regulators) for counts in draws], axis=1)


def _screen_block(shared: tuple[Any, ...], targets: Array) -> tuple[Array, Array]:
    design, stored, draws, static = shared
    information_in = _information_with(design, stored, design.responses[targets])
    own = design.own_row[targets]
    candidates = np.empty((len(targets), len(draws), CANDIDATES), np.int16)
    total = np.zeros((len(targets), len(design.predictors)), np.float32)
    for draw, counts in enumerate(draws):
        information = information_in(counts)
        clr = mixed_clr(information, own, background(information, own), static[:, draw].copy())
        candidates[:, draw] = best_columns(clr, CANDIDATES)
        total += clr
    return candidates, np.maximum(total, 0)
