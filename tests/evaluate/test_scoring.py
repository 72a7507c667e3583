import itertools
import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from grncore.evaluate import (
    count_relatives,
    curves,
    radar_values,
    score,
    wrong_by_relative,
    wrong_edges,
)
from grncore.model import Prior
from grncore.numerics.ranking_metrics import (
    area_under_roc,
    average_precision,
    average_precision_by_row,
)
from tests.evaluate.networks import network_of


@pytest.mark.parametrize("seed", range(8))
def test_aupr_is_the_mean_over_every_order_of_the_ties(seed):
    random = np.random.default_rng(seed)
    scores, truth = random.integers(-1, 2, 6), random.permutation(6) < random.integers(1, 6)
    areas = []
    for order in itertools.permutations(range(6)):
        hits = truth[np.lexsort((order, -scores))]
        areas.append(np.mean((np.cumsum(hits) / np.arange(1, 7))[hits]))
    assert average_precision(scores, truth) == pytest.approx(np.mean(areas))
    assert area_under_roc(scores, truth) == pytest.approx(roc_auc_score(truth, scores))


def test_aupr_by_row_is_that_of_each_row_on_its_own():
    random = np.random.default_rng(0)
    scores = random.integers(-3, 9, (40, 30)).astype(float)
    truth, scored = random.random(scores.shape) < 0.1, random.random(scores.shape) < 0.7
    rows = np.flatnonzero((truth & scored).any(axis=1))
    expected = [average_precision(scores[r, scored[r]], truth[r, scored[r]]) for r in rows]
    assert 20 < len(rows) < 40
    np.testing.assert_allclose(average_precision_by_row(scores, truth, scored), expected)


def test_aupr_without_ties_is_scikit_learns():
    random = np.random.default_rng(0)
    truth = random.random(3000) < 0.05
    scores = random.normal(size=3000) + truth
    assert average_precision(scores, truth) == pytest.approx(average_precision_score(truth, scores))


@pytest.mark.parametrize("lists_non_edges", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_scores_agree_with_sets_of_names(seed, lists_non_edges):
    """The network, the gold standard and the prior each name genes that the others lack."""
    random = np.random.default_rng(seed)

    def some(first, last, share):
        pairs = itertools.product(range(first, first + 6), range(first, last))
        return {(f"g{a}", f"g{b}") for a, b in pairs if random.random() < share}

    def distinct(pairs):
        return {(a, b) for a, b in pairs if a != b}

    inferred = {pair: float(random.integers(1, 5)) for pair in sorted(some(0, 12, 0.5))}
    true, given = some(2, 15, 0.25), some(1, 17, 0.15)
    false = some(1, 14, 0.6) - true if lists_non_edges else set()
    network, gold, prior = network_of(inferred), Prior(true, false), Prior(given)
    result = score(network, gold, exclude=prior)

    true = distinct(true)
    annotated = {(a, b) for a, _ in true for _, b in true}
    ranked = sorted(distinct(true | false if lists_non_edges else annotated) - given)
    values = np.array([inferred.get(pair, 0) for pair in ranked])
    truth = np.array([pair in true for pair in ranked])
    predicted = distinct(inferred) - given
    assert (result.pairs, result.positives) == (len(ranked), truth.sum())
    assert (result.tp, result.fp) == (len(predicted & true), len(predicted - true))
    assert result.aupr == pytest.approx(average_precision(values, truth))
    assert result.auroc == pytest.approx(roc_auc_score(truth, values))
    table = wrong_edges(network, gold, prior)
    assert set(zip(table["regulator"], table["target"], strict=True)) == predicted - true
    assert table["score"].is_monotonic_decreasing


NETWORK = network_of({("a", "b"): 3, ("b", "c"): 2, ("a", "c"): 1, ("c", "d"): 1})
GOLD = Prior([("a", "b"), ("a", "c"), ("a", "d")], [("b", "c"), ("c", "d"), ("d", "a")])


def test_ratios_by_hand():
    result = score(NETWORK, GOLD)
    expected = (2 / 4, 2 / 3, 4 / 7, 7 / 9, 3 / 6)
    ratios = (result.precision, result.recall, result.f1, result.specificity, result.chance)
    assert ratios == pytest.approx(expected)


def test_with_nothing_left_to_find_the_areas_are_undefined():
    result = score(NETWORK, GOLD, exclude=GOLD)
    assert (result.tp, result.fp) == (0, 2)
    assert math.isnan(result.aupr) and math.isnan(result.auroc)
    assert curves(NETWORK, GOLD, exclude=GOLD).empty
    assert math.isnan(score(NETWORK, Prior()).aupr)


def test_the_roc_curve_encloses_the_auroc():
    points = curves(NETWORK, GOLD)
    area = np.trapezoid([0, *points["recall"]], [0, *points["false_positive_rate"]])
    assert area == pytest.approx(score(NETWORK, GOLD).auroc)
    assert points["precision"].iloc[[0, -1]].tolist() == [1, 0.5]


def test_relatives_are_counted_alike_in_one_piece_or_many(monkeypatch):
    whole = count_relatives(NETWORK, GOLD)
    monkeypatch.setattr(wrong_by_relative, "EDGES_AT_ONCE", 1)
    assert count_relatives(NETWORK, GOLD) == whole
    assert (whole["sibling"], sum(whole.values()), len(whole)) == (2, 2, 14)


def test_the_radar_has_one_scale_and_fewer_wrong_edges_point_outward():
    normal = replace(score(NETWORK, GOLD), tp=10, fp=269, recall=0.0)
    results = [
        replace(normal, tp=20, fp=268, aupr=normal.aupr + 1e-15),
        replace(normal, tp=5, fp=538, auroc=math.nan),
        replace(normal, tp=0, fp=0),
    ]
    table = pd.concat([each.to_frame() for each in results])
    values = radar_values(table, normal.to_frame().iloc[0])
    assert values["tp"].tolist() == pytest.approx([1 / 3, -1 / 3, -1])
    assert values["fp"].tolist() == pytest.approx([1 / 537, -1 / 3, 1])
    assert values[["aupr", "auroc", "recall"]].abs().max(axis=None) < 1e-12
    assert radar_values(table.head(1), normal.to_frame().iloc[0]).equals(values.head(1))
