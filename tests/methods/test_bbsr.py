import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import digamma
from scipy.stats import rankdata, zscore

import grncore
from grncore.methods import infer
from grncore.methods.bbsr import BbsrSettings, fit
from grncore.methods.method import Problem
from grncore.methods.shared.regression import Selections, _rank_gains, prepare
from grncore.model import Prior
from tests.toy import cold, linear_data, same_network


def least_squares(x, y, subset):
    b = np.linalg.lstsq(x[:, list(subset)], y)[0]
    return b, np.sum((y - x[:, list(subset)] @ b) ** 2)


def slow_bbsr(x, y, weights):
    """Coefficients and scores, straight from the paper's equations."""
    n, count = x.shape

    def bic(subset):
        if not subset:
            return n * np.log(y.var(ddof=1))
        b, ssr = least_squares(x, y, subset)
        shrunk = x[:, list(subset)] @ (b / np.sqrt(1 + weights[list(subset)]))
        return n * (np.log((ssr + shrunk @ shrunk) / 2) - digamma(n / 2)) + len(subset) * np.log(n)

    small = {s: bic(s) for k in (1, 2) for s in itertools.combinations(range(count), k)}
    sums = [sum(value for subset, value in small.items() if j in subset) for j in range(count)]
    shortlist = np.argsort(sums)[:10]
    best = min((s for k in range(11) for s in itertools.combinations(shortlist, k)), key=bic)
    coefficients, scores = np.zeros(count), np.zeros(count)
    coefficients[list(best)], ssr = least_squares(x, y, best)
    for j in best:
        scores[j] = 1 - ssr / least_squares(x, y, set(best) - {j})[1]
    return coefficients, scores


def inferelator_bbsr(x, y, weights):
    peer = pytest.importorskip("inferelator.regression.bayes_stats", reason="needs the peers extra")
    result = peer.bbsr(x, y, np.ones(x.shape[1], bool), weights, 10)
    coefficients, scores = np.zeros((2, x.shape[1]))
    coefficients[result["pp"]], scores[result["pp"]] = result["betas"], result["betas_resc"]
    return coefficients, scores


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("oracle", [slow_bbsr, inferelator_bbsr])
@pytest.mark.parametrize("g", [None, 1.6, 13])
def test_picks_the_oracles_models_and_scores(oracle, g, monkeypatch):
    dataset, gold = linear_data(genes=26, regulators=18, samples=150, noise=0.8)
    random = np.random.default_rng(1)
    false = [
        (dataset.genes[r], dataset.genes[t]) for r, t in random.integers([0, 20], [18, 24], (20, 2))
    ]
    edges = Prior([*gold.pairs[["regulator", "target"]].to_numpy()[::2], *false]).edges
    prior = Prior(edges.assign(confidence=random.choice([0.7, 1], len(edges))) if g else [])
    captured = []
    monkeypatch.setattr("grncore.methods.bbsr.combine", lambda *args: captured.append(args[3]))
    settings = BbsrSettings(g=g or 5, bootstraps=1)
    problem = Problem(dataset, prior.matrix(dataset.regulators, dataset.genes), 3, cold())
    fit(problem, settings)
    found, screening = captured[0], prepare(problem, settings).screening

    drawn = np.repeat(np.arange(150), screening.counts[0])
    values = zscore(dataset.expression[:, drawn].astype(float), axis=1, ddof=1)
    strength = problem.prior.strength.toarray()
    for target in range(16, 26):
        members = np.union1d(screening.candidates[target, 0], np.flatnonzero(strength[:, target]))
        weights = np.maximum(g * strength[members, target], 1 / g) if g else np.ones(len(members))
        expected = oracle(values[members].T, values[target], weights)
        ours = np.zeros((2, 18))
        rows = found.target == target
        ours[:, found.regulator[rows]] = found.coefficient[rows], found.score[rows]
        np.testing.assert_allclose(ours[:, members], expected, atol=1e-5)
    assert len(found.target) >= 8


def test_bootstraps_are_combined_by_rank():
    random = np.random.default_rng(0)
    scores = (random.integers(0, 4, (3, 12)) / 4).astype(np.float32)
    bootstrap, cell = np.nonzero(scores)
    found = Selections(cell, bootstrap, cell, scores[bootstrap, cell], cell)
    ranks = rankdata(scores, axis=1)
    unchosen = ranks.min(axis=1, keepdims=True)
    expected = (ranks - unchosen) / (12 - unchosen)
    np.testing.assert_allclose(_rank_gains(found, 3, 12), expected[bootstrap, cell])


def test_signs_follow_the_fitted_coefficients():
    dataset, gold = linear_data()
    edges = infer(dataset, method="bbsr").edges().set_index(["regulator", "target"])
    signs = edges.loc[list(zip(gold.edges["regulator"], gold.edges["target"], strict=True)), "sign"]
    assert signs.tolist() == [1, -1] * 26


@pytest.mark.parametrize(("method", "weight"), [("bbsr", "g"), ("men", "theta")])
def test_a_new_weight_or_edge_redoes_little_and_equals_a_cold_fit(method, weight):
    dataset, gold = linear_data()
    prior, stages = Prior(gold.edges[:20]), {}
    warm = cold(progress=lambda progress: stages.update({progress.stage: progress.total}))
    infer(dataset, prior, method=method, run=warm)
    for edited in (prior, prior.with_edges([("g0001", "g0039")])):
        stages.clear()
        again = infer(dataset, edited, method=method, settings={weight: 1}, run=warm)
        assert len(stages) == 1
        same_network(again, infer(dataset, edited, method=method, settings={weight: 1}, run=cold()))
    assert list(stages.values()) == [1]


def test_a_sources_weight_scales_g():
    dataset, gold = linear_data(noise=3)

    def prior_stability(weight):
        prior = Prior(gold.edges, source_weights={"prior": weight})
        edges = infer(dataset, prior, method="bbsr").edges()
        return edges.loc[edges["in_prior"], "stability"].mean()

    assert prior_stability(0.4) < prior_stability(1) < prior_stability(10)


def test_activities_find_a_regulator_whose_own_expression_says_nothing():
    dataset, gold = linear_data(genes=120, regulators=6)
    values = dataset.expression.copy()
    values[:6] = np.random.default_rng(5).normal(size=values[:6].shape)
    dataset = replace(dataset, expression=values)
    prior = Prior(gold.edges.assign(sign=[1, -1] * 114)[:120])
    hidden = gold.without(prior.edges).matrix(dataset.regulators, dataset.genes).strength.nonzero()

    def stability(activities):
        network = infer(dataset, prior, method="bbsr", settings={"activities": activities})
        return network.evidence["stability"][hidden].mean()

    assert stability(False) < 0.2 < 0.8 < stability(True)


def test_too_many_regulators_to_share_their_correlations_give_the_same_models(monkeypatch):
    study = grncore.load_example("small")
    shared = infer(study.dataset, study.prior, method="bbsr")
    monkeypatch.setattr("grncore.methods.bbsr.MOST_SHARED_PRODUCTS", 0)
    apart = infer(study.dataset, study.prior, method="bbsr", run=cold())
    np.testing.assert_allclose(
        apart.evidence["coefficient"], shared.evidence["coefficient"], atol=1e-5
    )
