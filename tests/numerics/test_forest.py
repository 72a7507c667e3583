import numba
import numpy as np
import pytest
from scipy.stats import zscore
from sklearn.ensemble import RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor

from grncore.numerics.forest import TREE_BATCH, Forest, forest_importance, quantile_bins
from grncore.numerics.simd import LANES
from grncore.numerics.splits import FEW, PADDING, sort_rows


def importance(values, response, forest, own=-1, seed=1):
    seeds = np.array([seed], np.uint64)
    allowed = np.arange(len(values))[None] != own
    rows = response[None].astype(np.float32)
    return forest_importance(quantile_bins(values), rows, allowed, seeds, forest)[0]


def resamples(seed, samples, draws, trees=1):
    """How often each tree of the kernel's first tree_batch draws each sample."""
    drawn = []
    for _ in range(trees * draws):
        seed = (seed * 6364136223846793005 + 1442695040888963407) % 2**64
        drawn.append((seed >> 32) * samples >> 32)
    return [np.bincount(each, minlength=samples) for each in np.reshape(drawn, (trees, draws))]


def explained(tree):
    return tree.tree_.compute_feature_importances(normalize=False)


@pytest.mark.parametrize(
    ("predictors", "samples", "draws", "smallest"),
    [
        (3, 30, 30, 12),
        (20, 70, 70, 25),
        (16, 400, 400, 60),
        (37, 900, 500, 60),
        (5, 50_000, 50_000, 5000),
    ],
)
@pytest.mark.parametrize("seed", [1, 2])
def test_a_tree_that_tries_every_predictor_is_scikit_learns(
    predictors, samples, draws, smallest, seed
):
    random = np.random.default_rng(seed)
    values = random.normal(size=(predictors, samples))
    response = values[0] * values[1] + np.sin(2 * values[-1]) + 0.3 * random.normal(size=samples)
    (counts,) = resamples(seed, samples, draws)
    drawn = counts > 0
    peer = DecisionTreeRegressor(min_samples_split=smallest, random_state=0)
    peer.fit(quantile_bins(values).T[drawn], zscore(response)[drawn], counts[drawn])
    found = importance(values, response, Forest(1, draws, predictors, smallest), seed=seed)
    np.testing.assert_allclose(found, explained(peer), atol=1e-3)


@pytest.mark.parametrize("smallest", [3, 4, 6, 10, 20])
@pytest.mark.parametrize(("predictors", "distinct"), [(1, 1000), (7, 4), (14, 1000), (35, 10)])
def test_a_tree_batch_explains_as_much_as_scikit_learns_trees_at_any_depth(
    predictors, distinct, smallest
):
    """Predictors tie in small nodes, so only the sum over them can be compared."""
    random = np.random.default_rng(0)
    values, response = random.integers(distinct, size=(predictors, 150)), random.normal(size=150)
    columns, expected = quantile_bins(values).T, 0
    for counts in resamples(1, 150, 150, TREE_BATCH):
        drawn = counts > 0
        peer = DecisionTreeRegressor(min_samples_split=smallest, random_state=0)
        peer.fit(columns[drawn], zscore(response)[drawn], counts[drawn])
        expected += explained(peer).sum() / TREE_BATCH
    found = importance(values, response, Forest(TREE_BATCH, 150, predictors, smallest))
    assert found.sum() == pytest.approx(expected, abs=2e-4)


def test_a_forest_does_not_depend_on_the_others_in_its_block():
    random = np.random.default_rng(0)
    bins, responses = quantile_bins(random.normal(size=(50, 90))), random.normal(size=(4, 90))
    allowed = random.random((4, 50)) < np.array([[1], [0.1], [0], [0.5]])
    seeds, forest = np.arange(4, dtype=np.uint64), Forest(2 * TREE_BATCH + 1, 90, 18)
    together = forest_importance(bins, responses, allowed, seeds, forest)
    assert ((together > 0) == allowed).all()
    for one in np.arange(4)[:, None]:
        alone = forest_importance(bins, responses[one], allowed[one], seeds[one], forest)
        np.testing.assert_array_equal(alone, together[one])


def test_the_networks_sort_any_number_of_rows():
    sort = numba.njit(lambda table, count: sort_rows(table, count))
    random = np.random.default_rng(0)
    for count in np.repeat(np.arange(1, FEW + 1), 20):
        table = np.full((FEW, LANES), PADDING, np.int32)
        table[:count] = random.integers(100, size=(count, LANES))
        expected = np.sort(table, axis=0)
        sort(table, count)
        np.testing.assert_array_equal(table, expected)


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
    variance = np.cov(zscore(response), fweights=resamples(1, 300, 300)[0], ddof=0)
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
