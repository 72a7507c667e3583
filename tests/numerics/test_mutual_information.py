import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import mutual_info_score

from grncore.numerics.clr import TIE_BREAK, background, best_columns, mixed_clr
from grncore.numerics.mutual_information import mutual_information
from grncore.numerics.sparse_information import sparse_information


def slow_bins(values):
    return np.digitize(values, np.linspace(values.min(), values.max(), 11)[1:-1])


@pytest.mark.parametrize("samples", [3, 37, 700])
@pytest.mark.parametrize("resample", [False, True])
def test_equals_scikit_learn(samples, resample):
    random = np.random.default_rng(samples)
    predictors = random.normal(size=(70, samples)).astype(np.float32)
    responses = (predictors[:3] ** 2 + random.normal(size=(3, samples))).astype(np.float32)
    predictors[5] = 2
    drawn = random.integers(samples, size=samples) if resample else np.arange(samples)
    checked = [0, 1, 5, 63, 64, 69]
    expected = [
        [mutual_info_score(slow_bins(x[drawn]), slow_bins(y[drawn])) for x in predictors[checked]]
        for y in responses
    ]
    found = mutual_information(predictors, responses, np.bincount(drawn, minlength=samples))
    np.testing.assert_allclose(found[:, checked], expected, atol=1e-5)


def test_sparse_values_give_the_same_information():
    random = np.random.default_rng(0)
    values = (random.random((90, 900)) * (random.random((90, 900)) < 0.15)).astype(np.float32)
    values[[0, 80]], values[1], values[[2, 81]] = 0, 3, 1 + random.random(900)
    counts = np.bincount(random.integers(900, size=900), minlength=900).astype(np.uint8)
    predictors, responses = values[:70], values[60:]
    found = sparse_information(sparse.csc_array(predictors), sparse.csr_array(responses), counts)
    np.testing.assert_allclose(found, mutual_information(predictors, responses, counts), atol=1e-5)
    assert found[0, 60] > 0.5


def test_mixed_clr_follows_its_formula():
    random = np.random.default_rng(0)
    information, static = random.random((9, 6), np.float32), random.random((6, 6), np.float32)
    own = np.array([0, 1, 2, 3, 4, 5, -1, -1, -1])
    found = mixed_clr(information, own, background(information, own), background(static, own[:6]))
    for target, regulator in np.ndindex(information.shape):
        value = information[target, regulator]
        others = information[target, np.arange(6) != own[target]]
        peers = np.delete(static[regulator], regulator)
        z = [max(0, (value - group.mean()) / group.std(ddof=1)) for group in (others, peers)]
        expected = -1 if own[target] == regulator else np.hypot(*z) + TIE_BREAK * value
        assert found[target, regulator] == pytest.approx(expected, abs=1e-5)


def test_best_columns_skips_the_self_pair_and_pads():
    scores = np.array([[0.2, -1, 0.9, 0.0]], np.float32)
    assert best_columns(scores, 5).tolist() == [[2, 0, 3, -1, -1]]
