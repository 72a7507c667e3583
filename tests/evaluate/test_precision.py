from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import grncore
from benchmarks.probabilities import SHARES, part_of, stated_and_right, worst_gap
from grncore.evaluate import estimate_precision, precision_cut, score
from grncore.evaluate.calibration import fit_curve
from grncore.evaluate.controls import false_edges
from grncore.examples import load_example
from grncore.examples.simulator import simulate
from grncore.methods import infer
from grncore.model import InputError, Network, Pipeline, Prior, ScoreMatrix
from grncore.model.pairs import PAIR, name_pairs
from grncore.pipeline import run_pipeline
from tests.evaluate.networks import noise_and_random_prior
from tests.toy import linear_data

LARGER = simulate(800, 50, 150)


def half_of_the_genes(gold):
    return Prior(gold.edges[gold.edges["target"].isin(gold.edges["target"].unique()[::2])])


@pytest.mark.parametrize(
    "pipeline",
    [
        Pipeline("clr"),
        Pipeline("bbsr"),
        Pipeline("learned"),
        Pipeline("clr", algorithm="advanced", top=3000),
    ],
    ids=lambda pipeline: pipeline.algorithm or pipeline.method,
)
def test_new_edges_kept_at_fifty_percent_are_right_that_often(pipeline):
    study = simulate(500, 30, 120)
    prior = half_of_the_genes(study.gold)
    network = run_pipeline(pipeline, study.dataset, prior)
    cut = precision_cut(study.dataset, network, 0.5)
    kept = score(network.top(cut.top), study.gold, exclude=prior)
    assert kept.tp + kept.fp == cut.new_edges >= 50
    assert kept.precision >= 0.45
    assert "of the true edges" in cut.text


def test_a_lower_precision_keeps_more():
    dataset, gold = linear_data(genes=200, noise=2)
    prior = part_of(gold, 0.5, "edge", seed=0)
    estimate = estimate_precision(dataset, prior, Pipeline("correlation"))
    network = infer(dataset, prior, method="correlation")
    tops = [estimate.cut(network, precision).top for precision in (0.8, 0.5, 0.1)]
    assert tops == sorted(set(tops))


@pytest.mark.parametrize("seed", range(5))
def test_noise_earns_no_new_edge(seed):
    dataset, prior = noise_and_random_prior(seed=seed)
    cut = precision_cut(dataset, infer(dataset, prior, method="correlation"))
    assert cut.new_edges == 0
    assert cut.text.startswith("No new edge reaches")


def test_a_cut_without_a_prior_is_refused():
    dataset, _ = linear_data()
    with pytest.raises(InputError, match="needs a prior"):
        precision_cut(dataset, infer(dataset, method="correlation"))


def test_a_percentage_in_place_of_a_share_is_refused():
    dataset, prior = linear_data()
    with pytest.raises(InputError, match="below 1, not 50"):
        precision_cut(dataset, infer(dataset, prior, method="correlation"), 50)


@pytest.mark.parametrize("method", ["bbsr", "learned"])
def test_the_cut_keeps_a_steady_and_useful_number_across_seeds(method):
    study, counts = load_example("small"), []
    for seed in range(3):
        network = infer(study.dataset, study.prior, method=method, seed=seed)
        cut = precision_cut(study.dataset, network, 0.5)
        assert score(network.top(cut.top), study.gold, exclude=study.prior).precision >= 0.45
        counts.append(cut.new_edges)
    # 120 edges fix the prior's share to about a sixth, and the cut moves with it.
    assert 40 < min(counts) <= max(counts) < 2 * min(counts)


@pytest.mark.parametrize("share", SHARES)
@pytest.mark.parametrize("by", ["edge", "gene"])
def test_the_share_of_the_truth_that_a_prior_holds_is_estimated(share, by):
    prior = part_of(LARGER.gold, share, by, seed=0)
    assert estimate_precision(LARGER.dataset, prior).share == pytest.approx(share, abs=0.06)


@pytest.mark.parametrize("share", SHARES)
@pytest.mark.parametrize("method", ["learned", "clr"])
def test_probabilities_are_borne_out_bin_by_bin(share, method):
    priors = [part_of(LARGER.gold, share, "edge", seed) for seed in range(2)]
    table = pd.concat(stated_and_right(LARGER, prior, method) for prior in priors)
    bins = table.groupby(np.digitize(table["stated"], [0.1, 0.8])).mean()
    assert len(bins) == 3
    assert worst_gap(bins) < 0.1


def test_a_network_that_has_lost_its_evidence_gets_the_same_probabilities():
    network = grncore.infer(LARGER)
    whole, bare = (
        grncore.new_targets(LARGER, each, top=900)["probability"]
        for each in (network, replace(network, evidence={}))
    )
    pd.testing.assert_series_equal(whole, bare)


def test_weak_data_are_not_taken_for_a_small_prior():
    study = simulate(800, 50, 60, noise=1.2, seed=60)
    table = stated_and_right(study, study.prior, "learned").head(400)
    assert table["stated"].mean() == pytest.approx(table["right"].mean(), abs=0.15)


def test_another_tools_random_network_gets_no_probabilities():
    scores = np.random.default_rng(0).random((50, 800))
    dataset, matrix = LARGER.dataset, ScoreMatrix.whole(scores).top(5000)
    outside = Network(dataset.regulators, dataset.genes, matrix, np.zeros(scores.shape))
    assert "by chance" in estimate_precision(outside, LARGER.prior).withheld
    inferred = replace(outside, matrix=infer(dataset, method="correlation").matrix.top(5000))
    assert estimate_precision(inferred, LARGER.prior).share >= 0.5


def test_the_fitted_curve_recovers_a_known_one():
    random, depths = np.random.default_rng(0), np.arange(1, 50_001)
    true = 1 / (1 + (depths / 2000) ** 2)
    found = np.repeat(depths, random.poisson(true / 0.5))
    curve = fit_curve(found, np.full(len(found), 0.5), len(depths) + 1)
    assert np.abs(curve.probability(depths) - true.clip(max=0.95)).max() < 0.05


def by_fame(dataset, random):
    """Studied genes and studied regulators meet, whatever the data say."""
    rows, columns = (random.pareto(1.2, len(axis)) for axis in (dataset.regulators, dataset.genes))
    listed = np.flatnonzero(random.random((len(rows), len(columns))) < np.outer(rows, columns) / 20)
    return name_pairs(dataset, listed)


def test_no_number_is_given_where_it_would_mislead():
    dataset, random = LARGER.dataset, np.random.default_rng(0)
    motifs = LARGER.prior.edges.assign(evidence="motifs", motif="M1", site="1:1-8(+)")
    cases = {
        "motif matches": Prior(motifs),
        "no better than by chance": Prior(false_edges(dataset, LARGER.gold, 500, random)),
        "well studied": Prior(pd.concat([by_fame(dataset, random), LARGER.gold.pairs[::40]])[PAIR]),
    }
    for cause, prior in cases.items():
        study = replace(LARGER, prior=prior)
        listed = grncore.new_targets(study, grncore.infer(study), top=50)
        assert listed["probability"].isna().all()
        assert cause in listed.attrs["note"]
        assert listed["score"].is_monotonic_decreasing
