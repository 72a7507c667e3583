"""A weighted sample of the pairs, small enough to train on."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from grncore.methods.learned.examples import Examples
from grncore.methods.learned.features import Features, of_pairs
from grncore.methods.method import Problem
from grncore.model.arrays import Array

TRAINING_GENES = 6000
OTHER_GENES = 1500
# Genes without a known regulator are mostly unstudied, not unregulated, so they count for little.
OTHER_WEIGHT = 0.15
MOST_EDGES = 30_000
NON_EDGES = 50_000

# From genes and their labels to features of genes × regulators, and how like an edge each pair is.
Describe = Callable[[Array, Array], tuple[Features, Array]]


class Pairs(NamedTuple):
    """Prior edges and other pairs, each of which `stands_for` so many of its kind.

    `weight` is what it counts for in training, where unstudied genes count for less.
    `regulator` is a place in `Examples.regulators`.
    """

    gene: Array
    regulator: Array
    label: Array
    stands_for: Array
    weight: Array
    features: Features


def sample_pairs(
    problem: Problem, examples: Examples, describe: Describe, operations: float
) -> Pairs:
    """Pairs that look like edges decide the top of the ranking, so they are sampled the most."""
    known, others = examples.genes[:TRAINING_GENES], np.flatnonzero(examples.place < 0)
    drawn = np.random.default_rng(problem.seed).permutation(others)[:OTHER_GENES]
    genes = np.concatenate([known, drawn])
    sampled_share = len(known) / len(examples.genes)
    sampler = _Sampler(
        examples,
        describe,
        problem.dataset.regulator_rows[examples.regulators],
        NON_EDGES / len(genes),
        min(MOST_EDGES / (examples.labels.nnz * sampled_share), 1),
        sampled_share * len(others) / max(len(drawn), 1),
        problem.seed,
    )
    stage = "Describing the prior's pairs"
    *columns, table = problem.run.map_targets(stage, _sample, sampler, genes, operations=operations)
    return Pairs._make([*columns, {name: table[name].copy() for name in table.dtype.names}])


class _Sampler(NamedTuple):
    examples: Examples
    describe: Describe
    regulator_rows: Array
    non_edges_a_gene: float
    edge_chance: float
    others_per_drawn: float
    seed: int


def _sample(sampler: _Sampler, genes: Array) -> tuple[Array, ...]:
    examples = sampler.examples
    known = examples.known(genes)
    values, interest = sampler.describe(genes, known)
    chance = sampler.non_edges_a_gene * interest / interest.sum(axis=1, keepdims=True)
    chance = np.where(known > 0, sampler.edge_chance, np.minimum(chance, 1))
    chance[genes[:, None] == sampler.regulator_rows] = 0
    # A regulator with no target outside the fold must have one in it: that gives the label away.
    chance[examples.degree[examples.fold[genes]] == 0] = 0
    draw = np.random.default_rng([sampler.seed, genes[0]]).random(chance.shape)
    rows, regulators = np.nonzero(draw < chance)
    strength = known[rows, regulators]
    count = np.where(strength > 0, strength, 1) / chance[rows, regulators].astype(np.float64)
    is_other = examples.place[genes[rows]] < 0
    count[is_other] *= sampler.others_per_drawn
    weight = np.where(is_other, OTHER_WEIGHT * count, count)
    features = of_pairs(values, (rows, regulators))
    table = np.rec.fromarrays(list(features.values()), names=list(features))
    return genes[rows], regulators, strength > 0, count, weight, table
