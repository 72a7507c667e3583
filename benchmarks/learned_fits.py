"""The trees and regressions of `learned` beside scikit-learn's, on the pairs that it trains on."""

import time
from dataclasses import replace
from unittest import mock

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

from benchmarks import markdown
from benchmarks.datasets import bsubtilis
from benchmarks.peers import dataset_of
from grncore.methods import infer
from grncore.methods.learned import classifier
from grncore.methods.learned.models import DATA
from grncore.numerics import logistic
from grncore.numerics.boosting import BINS, DEPTH, RATE, RIDGE, TRIED_SHARE, boost
from grncore.runtime import Run


def fits(repeats: int) -> None:
    """CPU seconds on one thread, to train one classifier and to judge every pair of B. subtilis."""
    study = bsubtilis()
    dataset = dataset_of(study)
    assert study.gold is not None
    half = replace(study.gold, edges=study.gold.edges.sample(frac=0.5, random_state=0))
    with mock.patch.object(classifier, "boost", wraps=boost) as watched:
        infer(dataset, half, run=Run(threads=1))
    features, labels, weights, start, trees, seed = watched.call_args_list[0].args
    pairs = len(dataset.regulators) * len(dataset.genes)
    judged = features.take(np.arange(pairs) % len(labels), axis=1)
    peer = HistGradientBoostingClassifier(
        learning_rate=RATE,
        max_iter=trees,
        max_depth=DEPTH,
        l2_regularization=RIDGE,
        max_features=TRIED_SHARE,
        max_bins=BINS,
        early_stopping=False,
    )
    ours, starts = boost(features, labels, weights, start, trees, seed), np.resize(start, pairs)
    by_example, by_pair = np.vstack([start, features]).T, np.vstack([starts, judged]).T.copy()
    linear = features[: len(DATA)]
    regression = LogisticRegression(C=1 / logistic.RIDGE, solver="newton-cholesky")
    steps = {
        "Logistic regression": (
            lambda: logistic.fit_logistic(linear, labels, weights),
            lambda: regression.fit(scale(linear.T.astype(float)), labels, sample_weight=weights),
        ),
        "Train the trees": (
            lambda: boost(features, labels, weights, start, trees, seed),
            lambda: peer.fit(by_example, labels, sample_weight=weights),
        ),
        "Judge by the trees": (
            lambda: ours.correction(judged, starts, np.arange(pairs)),
            lambda: peer.decision_function(by_pair),
        ),
    }
    rows = []
    with threadpool_limits(1):
        for name, works in steps.items():
            seconds = np.zeros((repeats, 2))
            for repeat, index in np.ndindex(seconds.shape):
                began = time.process_time()
                works[index]()
                seconds[repeat, index] = time.process_time() - began
            own, theirs = seconds.min(axis=0)
            rows.append([name, f"{own:.3f}", f"{theirs:.3f}", f"{theirs / own:.1f}"])
    markdown.print_table(["", "grncore", "scikit-learn", "Times as fast"], rows)
