import numpy as np
import pytest
from scipy.stats import zscore
from sklearn.ensemble import RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor

from grncore.numerics.forest import Forest, forest_importance, quantile_bins


def importance(values, response, forest, own=-1, seed=1):
    seeds = np.array([seed], np.uint64)
    allowed = np.arange(len(values))[None] != own
    rows = response[None].astype(np.float32)
    return forest_importance(quantile_bins(values), rows, allowed, seeds, forest)[0]


def first_resample(seed, samples, draws):
    """How often the kernel's first tree draws each sample."""
    drawn = []
    for _ in range(draws):
        seed = (seed * 6364136223846793005 + 1442695040888963407) % 2**64
        drawn.append((seed >> 32) * samples >> 32)
    return np.bincount(drawn, minlength=samples)


def explained(tree):
    return tree.tree_.compute_feature_importances(normalize=False)


@pytest.mark.parametrize(
    ("predictors", "samples", "draws", "smallest"),
    [(3, 30, 30, 12), (16, 400, 400, 60), (37, 900, 500, 60), (5, 50_000, 50_000, 5000)],
)
@pytest.mark.parametrize("seed", [1, 2])
def test_a_tree_that_tries_every_predictor_is_scikit_learns(
    predictors, samples, draws, smallest, seed
):
    random = np.random.default_rng(seed)
    values = random.normal(size=(predictors, samples))
    response = values[0] * values[1] + np.sin(2 * values[-1]) + 0.3 * random.normal(size=samples)
    counts = first_resample(seed, samples, draws)
    drawn = counts > 0
    peer = DecisionTreeRegressor(min_samples_split=smallest, random_state=0)
    peer.fit(quantile_bins(values).T[drawn], zscore(response)[drawn], counts[drawn])
    found = importance(values, response, Forest(1, draws, predictors, smallest), seed=seed)
    np.testing.assert_allclose(found, explained(peer), atol=1e-3)


def test_a_forest_agrees_with_scikit_learns_up_to_chance():
    random = np.random.default_rng(0)
    values = random.normal(size=(25, 60))
    values[5] = values[0] + 0.5 * random.normal(size=60)
    response = values[0] + np.abs(values[1]) + 0.3 * random.normal(size=60)
    peer = RandomForestRegressor(1000, max_features=5, random_state=0)
    expected = np.mean([explained(tree) for tree in peer.fit(values.T, zscore(response))], axis=0)
    found = importance(values, response, Forest(20_000, 60, 5))
    np.testing.assert_allclose(found, expected, rtol=0.1, atol=0.004)


def test_a_full_tree_explains_all_of_its_resamples_variance():
    random = np.random.default_rng(0)
    values, response = random.normal(size=(40, 300)), random.exponential(size=300)
    variance = np.cov(zscore(response), fweights=first_resample(1, 300, 300), ddof=0)
    assert importance(values, response, Forest(1, 300, 6)).sum() == pytest.approx(variance, 1e-4)


@pytest.mark.parametrize("tried", [2, 6, 19])
def test_copies_of_a_predictor_share_its_importance_equally(tried):
    random = np.random.default_rng(0)
    values = np.tile(random.normal(size=80), (20, 1))
    found = importance(values, values[0] + random.normal(size=80), Forest(4000, 80, tried))
    np.testing.assert_allclose(found, found.mean(), rtol=0.15)


def test_own_and_constant_predictors_explain_nothing():
    values = np.random.default_rng(0).normal(size=(6, 100))
    values[4] = 3
    found = importance(values, values[2], Forest(50, 100, 3), own=2)
    assert (found > 0).tolist() == [True, True, False, True, False, True]
    assert not importance(values[:1], values[0], Forest(5, 100, 1), own=0).any()
    assert not importance(values, values[4], Forest(5, 100, 3)).any()


@pytest.mark.parametrize("samples", [3, 63, 64, 65, 640])
def test_bins_keep_the_order_and_are_equally_full(samples):
    values = np.random.default_rng(0).normal(size=(1, samples))
    bins = quantile_bins(values)[0]
    _, counts = np.unique(bins, return_counts=True)
    assert (np.diff(bins[np.argsort(values[0])].astype(int)) >= 0).all()
    assert len(counts) == min(samples, 64) and bins.max() < 64
    assert counts.max() - counts.min() <= 1
