from dataclasses import replace

import numpy as np
import pytest

from grncore.analysis.reasons import explain
from grncore.methods import default_method, infer
from grncore.methods.learned import shape
from grncore.model import InputError, Prior
from grncore.numerics.ranking_metrics import area_under_roc, average_precision
from tests.toy import cold, linear_data, same_network

GENES, REGULATORS = 400, 20


@pytest.fixture(scope="module")
def veiled():
    """Regulators whose own expression says little of their activity; half of the genes known."""
    dataset, gold = linear_data(GENES, REGULATORS)
    values = dataset.expression.copy()
    values[:REGULATORS] += 2 * np.random.default_rng(1).normal(size=values[:REGULATORS].shape)
    return replace(dataset, expression=values), Prior(gold.edges[: len(gold.edges) // 2]), gold


def dense(prior, dataset):
    return prior.matrix(dataset.regulators, dataset.genes).strength.toarray() > 0


def random_prior(dataset, count, seed=0, hubs=None):
    random = np.random.default_rng(seed)
    regulators = random.choice(dataset.regulators[:hubs], count)
    return Prior(list(zip(regulators, random.choice(dataset.genes, count), strict=True)))


def held_out_aupr(dataset, prior, gold, method):
    hidden = ~dense(prior, dataset)
    scores = infer(dataset, prior, method=method, run=cold()).scores
    return average_precision(scores[hidden], dense(gold, dataset)[hidden])


@pytest.mark.parametrize("in_ridge", [2000, 5])
def test_finds_hidden_edges_that_the_consensus_misses(veiled, in_ridge, monkeypatch):
    monkeypatch.setattr(shape, "MOST_RIDGE_REGULATORS", in_ridge)
    assert held_out_aupr(*veiled, "learned") > 0.85 > 0.6 > held_out_aupr(*veiled, "consensus")


def test_is_the_default_with_a_prior_and_needs_one(veiled):
    dataset, prior, _ = veiled
    assert (default_method(dataset, prior), default_method(dataset, None)) == (
        "learned",
        "consensus",
    )
    with pytest.raises(InputError, match="needs a prior"):
        infer(dataset, Prior([("unmeasured", "g0001")]), method="learned")


@pytest.mark.parametrize("hubs", [None, 2])
def test_a_false_prior_leaves_the_consensus_and_says_so(veiled, hubs):
    dataset, _, gold = veiled
    false = random_prior(dataset, 400, hubs=hubs).without(gold.edges)
    ours, plain = (held_out_aupr(dataset, false, gold, name) for name in ("learned", "consensus"))
    assert ours == pytest.approx(plain, rel=1e-3)
    assert any("consensus alone" in notice.text for notice in infer(dataset, false).notices)


def test_support_and_score_tell_true_prior_edges_from_false(veiled):
    dataset, prior, gold = veiled
    mixed = Prior.combine([prior, random_prior(dataset, 380)])
    network, listed = infer(dataset, mixed), dense(mixed, dataset)
    for values in (network.evidence["support"], network.scores):
        assert area_under_roc(values[listed], dense(gold, dataset)[listed]) > 0.93


def test_regulators_without_known_targets_are_still_ranked():
    dataset, gold = linear_data(GENES, REGULATORS)
    network = infer(dataset, Prior(gold.edges.query("regulator != 'g0000'")))
    targets = set(gold.edges.query("regulator == 'g0000'")["target"])
    new = network.edges().query("not in_prior")[: len(targets)]
    assert len(targets & set(new.query("regulator == 'g0000'")["target"])) > 0.7 * len(targets)


def test_signs_follow_the_prior_where_a_regulators_expression_misleads():
    dataset, gold = linear_data(GENES, REGULATORS)
    opposite = gold.edges.assign(sign=[-1, 1] * (GENES - REGULATORS))
    edges = (
        infer(dataset, Prior(opposite[:380])).edges().merge(opposite, on=["regulator", "target"])
    )
    agrees = (edges["sign_x"] == edges["sign_y"]).groupby(edges["in_prior"]).mean()
    assert agrees[True] == 1
    assert agrees[False] > 0.9


def test_an_edit_redoes_only_what_depends_on_the_prior(veiled):
    dataset, prior, gold = veiled
    stages = set()
    warm = cold(progress=lambda progress: stages.add(progress.stage))
    infer(dataset, method="consensus", run=warm)
    independent = set(stages)
    stages.clear()
    edited = prior.with_non_edges(gold.edges[-1:])
    network = infer(dataset, edited, run=warm)
    assert stages and not stages & independent
    same_network(network, infer(dataset, edited, run=cold()))


def test_each_edge_says_why_and_what_it_resembles(veiled):
    dataset, prior, _ = veiled
    network = infer(dataset, prior)
    edges = explain(network, dataset, network.edges(500))
    assert (edges["why"].str.startswith("In the prior") == edges["in_prior"]).all()
    assert edges["why"].str.contains("known target").sum() >= 400
    known = set(zip(prior.edges["regulator"], prior.edges["target"], strict=True))
    named = edges.query("resembles != ''")
    assert len(named) >= 400
    for edge in named.itertuples():
        others = edge.resembles.split(", ")
        assert edge.target not in others
        assert {(edge.regulator, other) for other in others} <= known
