"""How `learned` uses motif matches and peaks."""

import numpy as np
import pandas as pd

from grncore.methods import infer
from grncore.model import Dataset, Prior
from grncore.model.pairs import name_pairs
from grncore.numerics.ranking_metrics import area_under_roc, average_precision
from tests.evaluate.networks import hidden_activity
from tests.toy import linear_data

DATASET, GOLD = hidden_activity(genes=600, regulators=20)


def dense(prior, dataset=DATASET):
    return prior.matrix(dataset.regulators, dataset.genes).strength.toarray()


TRUE = dense(GOLD) > 0


def matches(grades, dataset=DATASET, **columns):
    listed = np.flatnonzero(grades > 0.05)
    edges = name_pairs(dataset, listed).assign(confidence=grades.take(listed).clip(max=1))
    return Prior(edges.assign(**{"evidence": "motifs", "source": "motifs"} | columns))


def graded(true, seed=0):
    return 0.1 * (np.random.default_rng(seed).normal(size=true.shape) + 1.5 * true)


def aupr(prior, scored=...):
    return average_precision(infer(DATASET, prior).scores[scored], TRUE[scored])


def test_grades_and_expression_together_beat_either():
    grades = graded(TRUE)
    together = aupr(matches(grades))
    assert together > 2 * average_precision(grades, TRUE)
    assert together > 0.05 + aupr(matches(0.15 * (grades > 0.05)))
    assert aupr(matches(np.roll(grades, 7, axis=1))) < 1.5 * TRUE.mean()


def test_regulators_that_share_a_motif_are_told_apart_by_their_expression():
    dataset, gold = linear_data(400, 20)
    true = dense(gold, dataset) > 0
    family = true[0::2] | true[1::2]
    grades = graded(family).repeat(2, axis=0)
    scores = infer(dataset, matches(grades, dataset)).scores
    of_family = family.repeat(2, axis=0)
    assert area_under_roc(grades[of_family], true[of_family]) < 0.55
    assert area_under_roc(scores[of_family], true[of_family]) > 0.8


def test_sites_add_to_curated_edges_and_useless_ones_take_nothing_away():
    known = GOLD.edges[GOLD.edges["regulator"] < "g0010"].sample(frac=0.3, random_state=0)
    curated = Prior(known)
    scored = dense(curated) == 0
    real, useless = graded(TRUE), graded(np.zeros_like(TRUE))
    alone = aupr(curated, scored)
    assert aupr(Prior.combine([curated, matches(real)]), scored) > 1.2 * alone
    assert aupr(Prior.combine([curated, matches(useless)]), scored) > 0.95 * alone


def test_a_match_that_nearly_every_gene_has_does_not_fill_the_best_edges():
    random = np.random.default_rng(0)
    everywhere = name_pairs(DATASET, np.flatnonzero(random.random(len(DATASET.genes)) < 0.96))
    loose = name_pairs(DATASET, np.flatnonzero(TRUE | (random.random(TRUE.shape) < 0.5)))
    for others in (GOLD.pairs, loose):
        prior = Prior(pd.concat([everywhere, others[["regulator", "target"]]]))
        best = infer(DATASET, prior).edges(200)
        assert (best["regulator"] == DATASET.regulators[0]).mean() < 0.15


def test_a_dense_network_of_associations_is_not_taken_for_motifs():
    dataset = Dataset(DATASET.genes[:200], DATASET.expression[:200], DATASET.samples)
    teams = np.arange(200) % 3
    upper = np.triu((teams[:, None] == teams) & (np.random.default_rng(0).random((200, 200)) < 0.6))
    listed = upper | upper.T
    network = infer(dataset, Prior(name_pairs(dataset, np.flatnonzero(listed))))
    new = ~listed & ~np.eye(200, dtype=bool)
    assert "from_sequence" not in network.evidence
    assert average_precision(network.scores[new], (teams[:, None] == teams)[new]) > 0.9
