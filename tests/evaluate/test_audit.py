from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

from grncore.evaluate import audit
from grncore.evaluate.controls import false_edges
from grncore.evaluate.paper_test import three_stage_test
from grncore.evaluate.prior_audit import INCONCLUSIVE, VERDICTS
from grncore.examples.simulator import simulate
from grncore.methods import infer
from grncore.model import Dataset, InputError, Prior, Samples
from grncore.model.pairs import is_listed, locate
from grncore.numerics import dependence
from tests.evaluate.networks import hidden_activity, noise_and_random_prior
from tests.toy import linear_data


@pytest.mark.parametrize("samples", [30, 99, 150])
@pytest.mark.parametrize("quantile", [0.9, 0.999])
def test_the_g_test_is_scipys(samples, quantile, monkeypatch):
    monkeypatch.setattr(dependence, "VALUES_AT_ONCE", 500)
    random = np.random.default_rng(samples)
    values = (
        random.normal(size=(12, samples)) + random.normal(size=samples) * random.random((12, 1)) * 2
    )
    values[0] = np.maximum(values[0], np.quantile(values[0], 0.8))  # mostly zeros, as in one cell
    first, second = np.triu_indices(12, 1)
    thirds = [(pd.Series(row).rank(method="min") - 1) * 3 // samples for row in values]
    expected = [
        chi2_contingency(pd.crosstab(thirds[a], thirds[b]), False, "log-likelihood").pvalue
        < 1 - quantile
        for a, b in zip(first, second, strict=True)
    ]
    found = dependence.dependent(values, np.arange(samples), first, second, quantile)
    assert found.tolist() == expected
    assert 0 < found.sum() < len(found)


def test_each_stage_finds_what_the_earlier_ones_miss():
    ramp = np.arange(30.0)
    cycle = np.tile([0, 15, 30], 10) + ramp / 100  # its thirds are independent of the ramp's
    rolled = [np.roll(ramp, 10 * turn) for turn in range(3)]  # these cancel out when pooled
    rows = {
        "a": [ramp] * 4,
        "all": [ramp, ramp, ramp, cycle],
        "constant": [ramp * 0] * 4,
        "experiment": [*rolled, cycle],
        "none": [cycle] * 4,
        "series": [cycle, cycle, cycle, ramp],
    }
    samples = Samples.build(
        [f"s{index}" for index in range(120)],
        experiment=np.repeat(list("wxyz"), 30).tolist(),
        time=np.r_[np.full(90, np.nan), ramp],
    )
    dataset = Dataset(tuple(rows), np.array([np.concatenate(r) for r in rows.values()]), samples)
    assert three_stage_test(dataset, np.zeros(5, int), np.arange(1, 6)).tolist() == [
        "all steady states",
        "unsupported",
        "one experiment",
        "unsupported",
        "one time series",
    ]


def test_planted_false_edges_are_the_doubtful_ones():
    dataset, true = hidden_activity()
    planted = false_edges(dataset, true, 100, np.random.default_rng(0)).assign(source="planted")
    result = audit(dataset, Prior.combine([true, Prior(planted)]))
    sources = result.by_source.set_index("source")
    assert result.edges["verdict"].map(VERDICTS.index).is_monotonic_increasing
    assert result.doubtful[["support", "own_support"]].min(axis=1).is_monotonic_increasing
    assert result.doubtful["why"].str.match(r"Ranks below \d\d% of .* does not stand out").all()
    assert sources["edges"].to_dict() == {"planted": 100, "prior": 188}
    assert sources.loc["planted", "doubtful"] >= 30
    assert sources.loc["prior", "doubtful"] <= 5
    assert sources.loc["prior", "supported"] >= 170
    assert result.by_regulator["doubtful"].sum() == len(result.doubtful)
    assert f"{len(result.doubtful)} doubtful." in result.summary


def test_a_hub_does_not_shelter_its_false_edges():
    dataset, true = hidden_activity(genes=400, regulators=4)
    hub, edges = dataset.regulators[0], true.edges
    others = edges[edges["regulator"] != hub]
    planted = others[1::10].assign(regulator=hub, source="planted")
    prior = Prior(pd.concat([edges[edges["regulator"] == hub], others[::10], planted]))
    found = audit(dataset, prior).edges.query("source == 'planted'")
    assert found["own_support"].mean() == pytest.approx(0.5, abs=0.15)
    assert (found["verdict"] == "doubtful").sum() > 2 * (found["support"] < 0.5).sum()


def test_no_leak_a_random_prior_on_noise_has_the_support_of_random_pairs():
    result = audit(*noise_and_random_prior())
    assert result.edges["support"].mean() == pytest.approx(0.5, abs=0.05)
    assert (result.edges["verdict"] == "supported").mean() < 0.15
    assert result.edges["own_support"].mean() == pytest.approx(0.5, abs=0.05)
    assert result.random_pass_rate == pytest.approx(0.12, abs=0.05)


def test_signs_are_checked_only_where_both_sides_have_one():
    dataset, prior = linear_data()  # a target's first regulator activates, its second represses
    edges = prior.edges.assign(sign=np.resize([1, -1, 1, 1, 0, 0], len(prior.edges)))
    merged = edges.merge(audit(dataset, Prior(edges)).edges, on=["regulator", "target"])
    assert merged["sign_agrees"][:6].tolist() == [True, True, True, False, pd.NA, pd.NA]


def test_untestable_edges_are_listed_apart_with_their_reason():
    dataset, prior = linear_data()
    odd = {
        ("absent", "g0020"): "regulator not measured",
        ("g0001", "absent"): "target not measured",
        ("g0001", "g0001"): "regulates itself",
        ("g0030", "g0031"): "not in the regulator list",
    }
    again = prior.edges.head(1).assign(source="second")
    muted = pd.DataFrame({"regulator": ["g0001"], "target": "g0002", "source": "muted"})
    parts = [
        prior,
        Prior(list(odd)),
        Prior(again),
        replace(Prior(muted), source_weights={"muted": 0}),
    ]
    result = audit(dataset, Prior.combine(parts))
    reasons = result.untestable.set_index(["regulator", "target"])["reason"].to_dict()
    assert reasons == odd | {("g0001", "g0002"): "its sources have weight 0"}
    assert result.edges["source"].value_counts().to_dict() == {"prior": 51, "prior; second": 1}
    assert "5 more could not be tested" in result.summary


def test_a_prior_of_one_edge_can_be_audited():
    dataset, prior = linear_data()
    assert audit(dataset, Prior(prior.edges.head(1))).edges["verdict"].tolist() == ["supported"]


def test_a_prior_with_no_usable_edge_is_refused():
    with pytest.raises(InputError, match="nothing to audit"):
        audit(linear_data()[0], Prior([("absent", "g0020")]))


def test_a_regulators_support_does_not_follow_the_size_of_its_regulon():
    study = simulate(400, 30, 100, noise=1.5, prior_share=1, false_share=0)
    table = audit(study.dataset, study.prior).by_regulator
    assert table["edges"].max() > 10 * table["edges"].min()
    assert table["edges"].corr(table["median_support"], method="spearman") < 0.5


def test_an_edge_that_the_data_plainly_back_is_not_doubtful_though_the_model_misses_it(monkeypatch):
    dataset, true = linear_data()
    planted = false_edges(dataset, true, 20, np.random.default_rng(0))
    prior = Prior.combine([true, Prior(planted)])
    network = infer(dataset, prior)
    support = network.evidence["support"].copy()
    support[locate(prior.pairs, network)] = 0.01
    blind = replace(network, evidence={**network.evidence, "support": support})
    monkeypatch.setattr("grncore.evaluate.prior_audit.infer", lambda *_, **__: blind)
    result = audit(dataset, prior)
    backed = result.edges[result.edges["correlation"].abs() > 0.6]
    assert len(backed) > 20 and (backed["verdict"] == "uncertain").all()
    assert backed["why"].str.contains("but plainly moves with the regulator").all()
    assert is_listed(planted, result.doubtful).mean() >= 0.9
    assert result.edges["verdict"][0] == "doubtful"


def test_grades_spare_true_edges_and_no_false_ones():
    study, random = simulate(400, 30, 60, noise=0.8, false_share=0.5), np.random.default_rng(0)
    edges = study.prior.edges
    is_true = is_listed(edges, study.gold.pairs)
    grades = np.clip(0.3 + 0.4 * is_true + random.normal(0, 0.1, len(edges)), 0.01, 1)
    plain, graded = (
        audit(study.dataset, Prior(edges.assign(confidence=each))) for each in (1.0, grades)
    )
    assert "grade" in graded.edges and "grade" not in plain.edges
    before, after = (is_listed(each.doubtful, study.gold.pairs) for each in (plain, graded))
    assert after.sum() < 0.7 * before.sum()
    assert (~after).sum() > 0.9 * (~before).sum()
    assert graded.edges["why"].str.contains("grades it highly").any()


def test_data_without_signal_get_one_warning_and_no_conclusion():
    result = audit(*noise_and_random_prior())
    assert result.notices == (INCONCLUSIVE,) and not result.is_conclusive
