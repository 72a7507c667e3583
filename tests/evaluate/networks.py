"""Small networks written out by name."""

import numpy as np

from grncore.model import Network


def network_of(edges):
    regulators = tuple(sorted({regulator for regulator, _ in edges}))
    genes = tuple(sorted({gene for pair in edges for gene in pair}))
    scores = np.zeros((len(regulators), len(genes)))
    for (regulator, target), value in edges.items():
        scores[regulators.index(regulator), genes.index(target)] = value
    return Network(regulators, genes, scores, np.zeros(scores.shape))


def scores_of(network):
    return {(row.regulator, row.target): row.score for row in network.edges().itertuples()}
