import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import log_loss

from grncore.numerics import logistic, neighbours, profiles
from grncore.numerics.boosting import boost
from grncore.numerics.left_out_ridge import PROFILE_RIDGE, ColumnRidge, ProfileRidge
from grncore.numerics.links import first_twins
from grncore.numerics.ranks import neg_log_rank


def test_boosting_matches_scikit_learns_on_new_data():
    random = np.random.default_rng(0)
    x = random.normal(size=(8, 16_000)).astype(np.float32)
    y = random.random(16_000) < expit(2 * x[0] + 2 * x[1] * x[2] - 3)
    weights = np.where(y, 1.0, 3.0)
    start = np.full(8000, -3.0)
    ours = boost(np.ascontiguousarray(x[:, :8000]), y[:8000], weights[:8000], start, 150, 0)
    peer = HistGradientBoostingClassifier(max_depth=4, max_iter=100, random_state=0)
    peer.fit(x[:, :8000].T, y[:8000], sample_weight=weights[:8000])
    added = ours.correction(x, start, np.arange(8000, 16_000))
    losses = [
        log_loss(y[8000:], expit(log_odds), sample_weight=weights[8000:])
        for log_odds in (start + added, peer.decision_function(x[:, 8000:].T))
    ]
    assert losses[0] < 1.03 * losses[1]


def test_trees_add_the_leaves_that_their_questions_lead_to():
    random = np.random.default_rng(1)
    x, start = random.normal(size=(5, 999)).astype("f"), random.normal(size=999).astype("f")
    trees = boost(x, random.random(999) < expit(x[0] * x[1] - start), np.ones(999), start, 20, 0)
    above = np.vstack([start, x])[trees.features] > trees.thresholds[..., None]
    leaf = np.einsum("tde,d->te", above, 2 ** np.arange(above.shape[1]))
    expected, some = np.take_along_axis(trees.leaves, leaf, 1).sum(0), random.permutation(999)[:70]
    assert 0 in trees.features and leaf.max() > 15
    np.testing.assert_allclose(trees.correction(x, start[some], some), expected[some], atol=1e-5)


def test_nearest_genes_equal_a_full_sort():
    x = profiles.unit_rows(np.random.default_rng(0).normal(size=(70, 9)).astype(np.float32))
    similarity = x @ x.T - np.eye(70)
    found = neighbours.nearest_genes(x, np.arange(5, 70), 12)
    np.testing.assert_array_equal(found.genes, np.argsort(-np.abs(similarity))[5:, :12])
    expected = np.take_along_axis(similarity[5:], found.genes, axis=1)
    np.testing.assert_allclose(found.similarity, expected, atol=1e-6)


def test_the_local_ridge_is_kernel_ridge_on_the_nearest_examples():
    random = np.random.default_rng(0)
    x = profiles.unit_rows(random.normal(size=(40, 8)).astype(np.float32))
    is_example, labels = random.random(40) < 0.4, random.random((40, 3))
    pool = neighbours.nearest_genes(x, np.arange(40), 15)
    nearest = neighbours.nearest_among(pool, is_example, 6)
    ours = nearest.matrix(neighbours.ridge_weights(x, nearest), 40) @ labels
    gram = neighbours.to_kernel(x @ x.T)
    assert (nearest.similarity == 0).any(), "some genes have fewer than six examples near them"
    for gene, others in enumerate(pool.genes):
        used = others[is_example[others]][:6]
        peer = KernelRidge(alpha=neighbours.RIDGE, kernel="precomputed")
        expected = peer.fit(gram[np.ix_(used, used)], labels[used]).predict(gram[[gene]][:, used])
        np.testing.assert_allclose(ours[gene], expected[0], atol=1e-4)


def test_twins_have_nearly_the_same_targets():
    regulons = [range(10), range(1, 11), range(8, 30), range(20, 100), [50], [50]]
    edges = np.array([(row, 6 + gene) for row, each in enumerate(regulons) for gene in each])
    assert first_twins(*edges.T)[:7].tolist() == [0, 0, 2, 3, 4, 4, 6]
    assert first_twins(*np.vstack([edges, edges[:, ::-1]]).T).tolist() == list(range(106))


@pytest.mark.parametrize("samples", [60, 400])
def test_shrinking_uncovers_modules_beneath_a_global_pattern(samples, monkeypatch):
    monkeypatch.setattr(profiles, "MOST_DIMENSIONS", 100)
    random = np.random.default_rng(0)
    modules = np.repeat(random.normal(size=(10, samples)), 20, axis=0)
    values = 5 * random.normal(size=samples) + modules + 0.3 * random.normal(size=modules.shape)
    shrunk = profiles.shrunk_profiles(values.astype(np.float32))
    similarity, together = shrunk @ shrunk.T, np.kron(np.eye(10), np.ones((20, 20))) > 0
    assert np.corrcoef(values)[~together].mean() > 0.9
    assert similarity[~together].mean() < 0.35 < 0.8 < similarity[together].mean()


def test_surprise_counts_only_the_scores_it_is_told_to():
    scores = np.array([1.0, 2, 3, 4, 9])
    shares = np.exp(-neg_log_rank(scores, among=np.array([True, False, True, True, False])))
    np.testing.assert_allclose(shares, np.array([2.5, 2, 1.5, 0.5, 0.25]) / 3, rtol=1e-6)


def test_logistic_regression_equals_scikit_learns():
    random = np.random.default_rng(0)
    x = random.normal(3, [[1], [5], [0.1]], size=(3, 4000)).astype(np.float32)
    y, weights = random.random(4000) < expit(2 * x[0] - 10), random.uniform(0.5, 3, 4000)
    scaled = ((x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)).T
    peer = LogisticRegression(C=1 / logistic.RIDGE, tol=1e-8).fit(scaled, y, sample_weight=weights)
    ours = logistic.fit_logistic(x, y, weights).log_odds(x)
    np.testing.assert_allclose(ours, peer.decision_function(scaled), atol=0.01)


def test_profile_ridge_left_out_equals_refitting_without_the_example():
    random = np.random.default_rng(0)
    x = profiles.whitened_profiles(random.normal(size=(25, 8)).astype(np.float32))
    labels = (random.random((25, 3)) < 0.3).astype(np.float32)
    ridge = ProfileRidge.fit(x, np.ones(25, bool))
    ours = ridge.predict(ridge.coefficients(x, sparse.csr_array(labels)), x, np.arange(25), labels)
    x, y = x - x.mean(axis=0), labels - labels.mean(axis=0)
    for out in range(25):
        rest = np.arange(25) != out
        peer = Ridge(PROFILE_RIDGE * 25 / 8, fit_intercept=False).fit(x[rest], y[rest])
        np.testing.assert_allclose(ours[out], peer.predict(x[out : out + 1])[0], atol=1e-5)


def test_column_ridge_equals_refitting_without_the_row_and_the_column():
    random = np.random.default_rng(0)
    matrix = ((random.random((20, 4)) < 0.4) * random.uniform(0.5, 1, (20, 4))).astype(np.float32)
    ours = ColumnRidge.fit(matrix.T @ matrix, 2.0).predict(sparse.csr_array(matrix))
    for row, column in np.ndindex(matrix.shape):
        x, y = np.delete(matrix, column, axis=1), matrix[:, column]
        peer = Ridge(2.0, fit_intercept=False).fit(np.delete(x, row, axis=0), np.delete(y, row))
        assert ours[row, column] == pytest.approx(peer.predict(x[row : row + 1])[0], abs=2e-4)
