from dataclasses import replace

import pytest

import grncore
from grncore.analysis.edge_lists import (
    best_edges,
    best_new_edges,
    describe_edges,
    only,
    with_room_for_new,
)
from grncore.model import Prior
from grncore.model.pairs import is_listed

STUDY = grncore.simulate(300, 20, 120)


@pytest.fixture(scope="module")
def network():
    return grncore.infer(STUDY)


def test_new_targets_are_the_most_probable_new_edges_wherever_the_network_was_cut(
    network,
):
    listed = grncore.new_targets(STUDY, network.top(10), ["TF02", "TF05"], top=30)
    every = grncore.new_targets(STUDY, network, top=None)
    assert len(every) == (~network.edges()["in_prior"]).sum()
    assert every["probability"].is_monotonic_decreasing
    expected = every.query("regulator in ('TF02', 'TF05')").head(30)
    assert listed["target"].tolist() == expected["target"].tolist()
    assert listed["probability"].between(0, 1).all()
    assert listed["why"].head(5).str.contains(r"behaves like \w+").sum() >= 3


def test_a_motif_match_is_still_a_candidate_and_comes_with_its_site():
    motifs = STUDY.prior.edges.assign(evidence="motifs", motif="M1", site="1:1-8(+)")
    study = replace(STUDY, prior=Prior(motifs))
    listed = grncore.new_targets(study, grncore.infer(study), top=200)
    assert listed["in_prior"].any()
    assert (listed["why"].str.contains("by a binding site") == listed["in_prior"]).all()
    assert not listed["why"].str.contains("known target").any()
    assert ((listed["site"] == "1:1-8(+)").fillna(False) == listed["in_prior"]).all()


def test_edges_that_refinement_removed_are_not_offered():
    refined = grncore.refine(grncore.infer(STUDY, method="clr").top(900), STUDY.prior)
    assert len(refined.removed)
    assert not is_listed(grncore.new_targets(STUDY, refined, top=900), refined.removed).any()


def test_without_a_prior_there_is_no_probability():
    network = grncore.infer(STUDY.dataset, method="clr")
    assert "probability" not in grncore.new_targets(STUDY, network, "TF01")


def test_an_unknown_regulator_is_named(network):
    with pytest.raises(grncore.InputError, match="Not among the network's regulators: nope"):
        grncore.new_targets(STUDY, network, "nope")


def test_a_prior_that_would_fill_a_list_leaves_a_quarter_of_it_to_new_edges():
    network = grncore.refine(grncore.infer(STUDY, method="clr"), STUDY.prior, algorithm="basic")
    plain = best_edges(network, 100)
    assert only(network, plain).edges()["in_prior"].all()
    edges = only(network, with_room_for_new(network, plain)).edges()
    best_new = network.edges().query("not in_prior").head(25)
    assert edges["in_prior"].tolist() == [True] * 75 + [False] * 25
    assert edges["target"][75:].tolist() == best_new["target"].tolist()
    roomy = best_edges(network, 2000)
    assert with_room_for_new(network, roomy) is roomy


@pytest.mark.parametrize("weight", [0, 1])
def test_a_reason_says_whether_the_edge_rests_on_the_priors_pattern(weight):
    network = grncore.infer(STUDY, weight=weight)
    reasons = describe_edges(network, best_new_edges(network, 20), None)["why"]
    assert (reasons.str.contains("the prior's pattern") == weight).all()
