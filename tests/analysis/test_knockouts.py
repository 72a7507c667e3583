from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import grncore
from benchmarks import knockouts
from grncore.analysis.knockouts import predict_response
from grncore.methods import METHODS, infer
from grncore.model import InputError, Perturbation
from tests.toy import linear_data

SMALL = grncore.load_example("small")


def test_the_size_of_a_response_matches_the_true_coefficients():
    dataset, gold = linear_data(samples=400, noise=0.1)
    network = infer(dataset, method="bbsr").top(len(gold.pairs))
    effects = gold.edges.assign(effect=[1, -0.8] * 26).query("regulator == 'g0002'")
    for kind, extreme in (("knockout", np.min), ("overexpression", np.max)):
        shift = extreme(dataset.expression[2]) - dataset.expression[2].mean()
        response = predict_response(network, dataset, "g0002", kind).table.set_index("gene")
        assert set(response.query("direct").index) == set(effects["target"])
        assert response.query("not direct")["change"].abs().max() < 0.2 * abs(shift)
        found = response.loc[effects["target"]]
        np.testing.assert_allclose(found["change"], effects["effect"] * shift, rtol=0.2)
        assert found["direct"].all()


@pytest.mark.parametrize("method", [name for name in METHODS if name != "genie3"])
def test_direct_targets_are_the_edges_shown_and_move_as_their_signs_say(method):
    ranking = grncore.infer(SMALL, method=method)
    prior = SMALL.prior.with_non_edges(ranking.edges(400).query("not in_prior").head(10))
    network = grncore.refine(ranking.top(200), prior)
    for regulator, edges in network.edges().groupby("regulator"):
        response = grncore.predict_response(SMALL, network, regulator).set_index("gene")
        direct = np.sign(response.loc[response["direct"], "change"]).fillna(0)
        assert direct.to_dict() == (-edges.set_index("target")["sign"]).to_dict()


def test_a_change_is_followed_through_other_regulators():
    network = grncore.infer(SMALL, method="bbsr").top(150)
    edges = network.edges().query("sign != 0")
    chain = edges.merge(edges, left_on="target", right_on="regulator").iloc[0]
    response = grncore.predict_response(SMALL, network, chain["regulator_x"])
    assert response["steps"].max() > 1
    assert chain["regulator_x"] not in set(response["gene"])


@pytest.mark.parametrize(
    ("regulator", "kind", "cause"),
    [("G050", "knockout", "not one of the network's regulators"), ("TF01", "up", "kind must")],
)
def test_a_mistake_is_named(regulator, kind, cause):
    with pytest.raises(InputError, match=cause):
        grncore.predict_response(SMALL, grncore.infer(SMALL, method="clr"), regulator, kind=kind)


def with_deletions(shift):
    """Four other regulators are deleted, and so is g0002. Each raises the last gene by `shift`."""
    dataset, gold = linear_data(samples=100)
    deleted = tuple(Perturbation(sample, f"g000{sample}", "knockout") for sample in range(5))
    values = dataset.expression.copy()
    values[-1, :5] += shift
    samples = replace(dataset.samples, perturbations=deleted)
    return replace(dataset, expression=values, samples=samples), gold


def test_other_deletions_are_used_and_the_regulators_own_only_checks():
    dataset, gold = with_deletions(shift=10)
    network = infer(dataset, method="correlation").top(len(gold.pairs))
    table, trust = predict_response(network, dataset, "g0002")
    assert table.set_index("gene")["change"][dataset.genes[-1]] > 4
    assert "your 4 other perturbed genes" in trust and "With your own knockout" in trust
    values = dataset.expression.copy()
    values[:, 2] = np.random.default_rng(0).normal(size=len(values)) * 20
    other, other_trust = predict_response(network, replace(dataset, expression=values), "g0002")
    pd.testing.assert_frame_equal(other, table, atol=1e-4)
    assert other_trust != trust
    raised = predict_response(network, dataset, "g0002", "overexpression")
    assert "other perturbed" not in raised.trust


def test_real_deletions_are_predicted_better_than_by_the_priors_signs():
    (case,) = knockouts.CASES["precise"]()
    means = knockouts.compare(case, knockouts.network_of(case)).mean()
    assert means["Alone"] > 0.17 > means["Prior's signs"]
    assert means["With others"] > 0.30 > means["Mean of others"]
