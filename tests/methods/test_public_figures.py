"""Accuracy on the public data, at the default settings."""

from functools import cache

import pytest

from benchmarks import datasets, eukaryotes
from benchmarks.learned_eukaryotes import RANKINGS, hidden_areas
from grncore.evaluate import hold_out, score
from grncore.methods import infer

bsubtilis = cache(datasets.bsubtilis)
pytestmark = pytest.mark.usefixtures("public_data")


@pytest.mark.parametrize(
    ("load", "reference"),
    [
        (
            datasets.dream4_greenfield,
            {None: 0.17, 1: 0.30, 1.26: 0.54, 2.8: 0.78, 13: 0.89, 100: 0.96},
        ),
        (bsubtilis, {None: 0.10, 1: 0.17, 1.6: 0.45, 2.8: 0.58, 13: 0.79, 100: 0.91}),
    ],
    ids=["dream4", "bsubtilis"],
)
def test_bbsr_hands_back_more_of_the_prior_as_g_rises(load, reference):
    study = load()
    for g, expected in reference.items():
        network = infer(study.dataset, g and study.gold, method="bbsr", settings={"g": g or 1})
        assert score(network, study.gold).aupr > expected - 0.05


def test_men_hands_back_more_of_the_prior_as_theta_falls():
    study = bsubtilis()
    networks = (
        infer(study.dataset, study.gold, method="men", settings={"theta": theta, "bootstraps": 5})
        for theta in (1, 0.5, 0.1)
    )
    low, middle, high = (score(network, study.gold).aupr for network in networks)
    assert low < middle < high


def test_learned_finds_the_regulators_of_hidden_genes():
    study = bsubtilis()
    result = hold_out(study.dataset, study.gold, split="gene", repeats=2)
    aupr = result.summary.query("scope == 'annotated'").set_index("ranking")["aupr"]
    assert result.outcome == "helped"
    assert aupr["with the prior"] > 0.83
    assert aupr["shuffled prior"] < 0.2


@pytest.mark.parametrize(
    ("load", "split", "least"),
    [
        (lambda: eukaryotes.human_lcl("STRING"), "edge", 0.545),
        (eukaryotes.yeast_knockouts, "gene", 0.77),
    ],
    ids=["undirected", "unmeasured regulators"],
)
def test_learned_is_above_every_ranking_that_reads_no_expression(load, split, least):
    areas = dict(zip(RANKINGS, hidden_areas(load(), split, repeats=1)[0, :, 0], strict=True))
    ours = areas.pop("learned")
    assert ours > least and ours > max(areas.values())


def test_no_regulator_takes_over_the_best_edges_of_a_motif_prior():
    study = eukaryotes.arabidopsis_motifs()
    assert infer(study.dataset, study.prior).edges(1000)["regulator"].value_counts().max() < 250


def test_kflr_reaches_the_papers_auroc_on_dream4():
    studies = map(datasets.dream4, datasets.DREAM4_NETWORKS)
    areas = [score(infer(study.dataset, method="kflr"), study.gold).auroc for study in studies]
    assert sum(areas) / len(areas) > 0.805
