import numpy as np
import pytest
from sklearn.linear_model import lars_path

import grncore
from benchmarks.datasets import dream5
from grncore.methods.tigress import add_picks


@pytest.mark.parametrize("seed", range(3))
def test_regulators_are_picked_in_the_order_of_scikit_learn_s_lars(seed):
    random = np.random.default_rng(seed)
    mixing = np.eye(30) + 0.15 * random.normal(size=(30, 30))
    predictors = random.normal(size=(80, 30)) @ mixing * random.uniform(0.2, 1, 30)
    responses = predictors @ random.normal(size=(30, 20)) + random.normal(size=(80, 20))
    own_row = np.where(np.arange(20) % 2, np.arange(20), -1)
    gram, covariances = predictors.T @ predictors, responses.T @ predictors
    area = np.zeros((20, 30), "f")
    add_picks(gram.astype("f"), covariances.astype("f"), own_row, 5, area)
    for target, own in enumerate(own_row):
        others = np.flatnonzero(np.arange(30) != own)
        _, order, _ = lars_path(predictors[:, others], responses[:, target], max_iter=10)
        expected = np.zeros(30)
        expected[others[order[:5]]] = [5, 4, 3, 2, 1]
        assert area[target].tolist() == expected.tolist()


def test_it_reaches_its_dream5_entry(public_data):
    study = dream5(1)
    network = grncore.infer(study, method="tigress", splits=50)
    assert grncore.score(network, study.gold).aupr > 0.32
