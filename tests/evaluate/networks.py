"""Small networks written out by name, and seeded data whose right answer is known."""

import numpy as np

from grncore.evaluate.controls import false_edges
from grncore.model import Dataset, Network, Prior, Samples, ScoreMatrix


def network_of(edges):
    regulators = tuple(sorted({regulator for regulator, _ in edges}))
    genes = tuple(sorted({gene for pair in edges for gene in pair}))
    scores = np.zeros((len(regulators), len(genes)))
    for (regulator, target), value in edges.items():
        scores[regulators.index(regulator), genes.index(target)] = value
    return Network(regulators, genes, ScoreMatrix.whole(scores), np.zeros(scores.shape))


def scores_of(network):
    return {(row.regulator, row.target): row.score for row in network.edges().itertuples()}


def _dataset(values, regulators):
    names = tuple(f"g{index:04}" for index in range(len(values)))
    samples = Samples.build([f"s{index}" for index in range(values.shape[1])])
    return Dataset(names, values, samples, names[:regulators])


def noise_and_random_prior(genes=250, regulators=15, edges=500, seed=0):
    random = np.random.default_rng(seed)
    dataset = _dataset(random.normal(size=(genes, 40)), regulators)
    return dataset, Prior(false_edges(dataset, Prior(), min(edges, 2 * genes), random))


def hidden_activity(genes=200, regulators=12, seed=0):
    """Each target follows one regulator's activity, of which its expression says nothing."""
    random = np.random.default_rng(seed)
    values, activity = random.normal(size=(genes, 50)), random.normal(size=(regulators, 50))
    parents = random.integers(regulators, size=genes - regulators)
    values[regulators:] += activity[parents]
    dataset = _dataset(values, regulators)
    targets = dataset.genes[regulators:]
    return dataset, Prior([(dataset.genes[p], t) for p, t in zip(parents, targets, strict=True)])
