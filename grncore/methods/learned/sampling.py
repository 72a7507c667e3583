"""All features of a block of genes, and a weighted sample of pairs to train on."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from grncore.methods.learned.classifier import MODELS, Training
from grncore.methods.learned.examples import Examples
from grncore.methods.learned.features import Features
from grncore.methods.learned.likeness import Likeness
from grncore.methods.learned.sequence import Sites
from grncore.methods.learned.shape import Shape
from grncore.methods.method import Problem
from grncore.model.arrays import Array

TRAINING_GENES = 6000
OTHER_GENES = 1500
# Genes without a known regulator are mostly unstudied, not unregulated, so they count for little.
OTHER_WEIGHT = 0.15
MOST_EDGES = 30_000
NON_EDGES = 50_000
SHAPE_EFFORT = 0.25  # of all those numbers, if only the regression on the shape is to be fitted
PAIRS_A_BLOCK = 150_000  # so that a block's features stay in the processor's cache


@dataclass(frozen=True)
class Describer:
    """The features of the prior's shape and, if they are to be used, of the data and of sites."""

    examples: Examples
    shape: Shape
    likeness: Likeness | None
    sites: Sites | None

    def blocks(self, genes: Array) -> list[Array]:
        pairs = len(genes) * len(self.examples.regulators)
        return np.array_split(genes, min(-(-pairs // PAIRS_A_BLOCK), len(genes)))

    def block(self, genes: Array, known: Array) -> Features:
        """Those that are cheap enough for all pairs, as genes × regulators."""
        features = self.shape.block(genes)
        if self.likeness is not None:
            features |= self.likeness.block(genes, known)
        if self.sites is not None:
            features |= self.sites.block(genes, self.examples.regulators)
        return features

    def pairs(self, genes: Array, block: Features, places: Array) -> Features:
        """All features, for these flat indices of a `block`."""
        rows, columns = np.divmod(places, len(self.examples.regulators))
        features = {  # a feature of the gene alone has one column
            name: values.take(places if values.shape[1] > 1 else rows)
            for name, values in block.items()
        }
        if self.likeness is not None:
            features |= self.likeness.data.at(self.examples.regulators[columns], genes[rows])
        return features


class Pairs(NamedTuple):
    """Prior edges and other pairs, each of which `stands_for` so many of its kind.

    `where` indexes all regulators × all genes. In `training`, unstudied genes count for less.
    """

    where: tuple[Array, Array]
    stands_for: Array
    training: Training


def sample_pairs(problem: Problem, describe: Describer) -> Pairs:
    """Pairs that look like edges decide the top of the ranking, so they are sampled the most."""
    examples = describe.examples
    effort = SHAPE_EFFORT if describe.likeness is None else 1
    known = examples.genes[: int(effort * TRAINING_GENES)]
    others = np.flatnonzero(~examples.is_example)
    drawn = np.random.default_rng(problem.seed).permutation(others)[: int(effort * OTHER_GENES)]
    genes, sampled_share = np.union1d(known, drawn), len(known) / len(examples.genes)
    edge_chance = min(effort * MOST_EDGES / (examples.labels.nnz * sampled_share), 1)
    sampler = _Sampler(describe, effort * NON_EDGES / len(genes), edge_chance, problem.seed)
    blocks = problem.run.map(
        "Describing the prior's pairs", _sample, sampler, describe.blocks(genes)
    )
    features = {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}
    gene, column, label, count = map(features.pop, ("gene", "column", "label", "count"))

    is_other = ~examples.is_example[gene]
    count[is_other] *= sampled_share * len(others) / max(len(drawn), 1)
    weight = np.where(is_other, OTHER_WEIGHT * count, count)
    part, own_gene = examples.fold % MODELS, examples.own_gene[column]
    has_reverse = (examples.column_of_gene[gene] >= 0) & (own_gene >= 0)
    reverse_part = part[np.where(has_reverse, own_gene, gene)]
    training = Training(features, label, weight, part[gene], reverse_part)
    return Pairs((examples.regulators[column], gene), count, training)


class _Sampler(NamedTuple):
    describe: Describer
    non_edges_a_gene: float
    edge_chance: float
    seed: int


def _sample(sampler: _Sampler, genes: Array) -> Features:
    """The chosen pairs' features, and beside them their gene, column, label and count."""
    examples = sampler.describe.examples
    known = examples.known(genes)
    block = sampler.describe.block(genes, known)
    interest = _interest(block)
    chance = sampler.non_edges_a_gene * interest / interest.sum(axis=1, keepdims=True)
    chance = np.where(known > 0, np.float32(sampler.edge_chance), np.minimum(chance, 1))
    chance[genes[:, None] == examples.own_gene] = 0
    # A regulator with no target outside the fold must have one in it: that gives the label away.
    chance[(examples.regulon_size == 0)[examples.fold[genes]]] = 0
    draw = np.random.default_rng([sampler.seed, genes[0]]).random(chance.shape, np.float32)
    places = np.flatnonzero(draw < chance)
    strength, (rows, columns) = known.take(places), np.divmod(places, known.shape[1])
    count = np.where(strength > 0, strength, 1) / chance.take(places).astype(np.float64)
    drawn = {"gene": genes[rows], "column": columns, "label": strength > 0, "count": count}
    return sampler.describe.pairs(genes, block, places) | drawn


def _interest(block: Features) -> Array:
    """How much each pair looks like an edge, from 1 up."""
    interest = 1 + 2 * np.sinh(np.abs(block["ridge_broadly"]))
    if "kernel_ridge" in block:
        interest += 5 * np.sinh(np.abs(block["kernel_ridge"]))
        interest += np.exp(np.minimum(block["consensus"], 8)) / 50
    return interest
