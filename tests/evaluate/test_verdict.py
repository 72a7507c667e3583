"""The verdict credits the prior and the data each with what it adds, and names what decided."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import grncore
from grncore.evaluate import hold_out
from grncore.evaluate.controls import false_edges, rename_genes, swap_profiles
from grncore.evaluate.verdict import Comparison
from grncore.methods import infer
from grncore.model import Pipeline, Prior
from tests.evaluate.networks import hidden_activity
from tests.toy import linear_data

LOW = dict.fromkeys(["no prior", "shuffled prior", "shuffled expression", "degrees alone"], 0.1)


def compared(spread=0, **areas):
    areas = LOW | {"out-degree alone": 0.1, "chance": 0.05} | areas
    rows = [
        {"repeat": repeat, "ranking": name, "aupr": area, "aupr_by_regulator": area}
        for repeat in range(5)
        for name, area in areas.items()
    ]
    runs = pd.DataFrame(rows)
    runs.loc[runs["ranking"] == "with the prior", "aupr"] += spread
    return Comparison(runs.assign(best=100, right_of_best=100 * runs["aupr"]))


@pytest.mark.parametrize(
    ("areas", "outcome", "control", "words"),
    [
        ({}, "helped", "no prior", "Yes"),
        ({"no prior": 0.9}, "harmed", "no prior", "harm"),
        ({"no prior": 0.7}, "unclear", "no prior", "No clear gain"),
        ({"no prior": 0.7, "chance": 0.7}, "at chance", "chance", "hardly better than chance"),
        ({"shuffled prior": 0.69}, "degree only", "shuffled prior", "a shuffled prior would"),
        ({"out-degree alone": 0.7}, "degree only", "out-degree alone", "counting each regulator"),
        ({"shuffled expression": 0.7}, "prior only", "shuffled expression", "data add nothing"),
        ({"degrees alone": 0.8}, "prior only", "degrees alone", "data add nothing"),
    ],
)
def test_the_verdict_names_the_control_that_decided(areas, outcome, control, words):
    comparison = compared(**{"with the prior": 0.7}, **areas)
    finding = comparison.finding(prior_is_used=True)
    assert (finding.outcome, finding.decided_by) == (outcome, control)
    assert words in finding.headline
    assert f"{comparison.mean[control]:.3f}" in comparison.figures(finding, "it")
    counts = comparison.counts(finding)
    assert "70 of the best 100 new edges" in counts
    assert f" {100 * comparison.mean[control]:.0f} " in counts.partition("against")[2]
    assert bool(finding.advice) == (outcome != "helped")


def test_no_clear_gain_beside_a_doubled_count_says_why():
    comparison = compared(np.array([-0.15, 0.15, -0.1, 0.1, 0]), **{"with the prior": 0.2})
    finding = comparison.finding(prior_is_used=True)
    assert finding.headline.startswith("No clear gain")
    counts = comparison.counts(finding)
    assert "20 of the best 100 new edges, against 10 with no prior and 5 by chance" in counts
    assert "but the gain varied too much" in counts


def test_a_real_and_a_random_prior_get_different_verdicts():
    study = grncore.load_example("small")
    random = Prior(false_edges(study.dataset, study.gold, 120, np.random.default_rng(0)))
    real, false = (hold_out(study.dataset, p, Pipeline("bbsr")) for p in (study.prior, random))
    assert false.outcome == "at chance" != real.outcome


def test_renaming_the_prior_is_shuffling_the_expression():
    dataset, prior = linear_data()
    swapped = swap_profiles(dataset, np.random.default_rng(0))
    rows = [dataset.genes.index(swapped[gene]) for gene in dataset.genes]
    assert rows != sorted(rows)
    shuffled = replace(dataset, expression=dataset.expression[rows])
    pipeline = Pipeline("correlation", algorithm="basic")
    expected = grncore.run_pipeline(pipeline, shuffled, prior).to_frame()
    renamed = grncore.run_pipeline(pipeline, dataset, rename_genes(prior, swapped)).to_frame()
    back = renamed.loc[expected.index.map(swapped), expected.columns.map(swapped)]
    np.testing.assert_allclose(back, expected, atol=1e-5)


def test_data_that_show_the_regulons_get_the_credit():
    result = hold_out(*hidden_activity(), Pipeline("learned"), split="gene", repeats=3)
    assert result.outcome == "helped"
    assert min(result.data_add, result.prior_adds) > 0.3
    assert "by regulator" in result.figures and "AUPR" not in result.verdict


def test_data_without_signal_say_so_first(monkeypatch):
    def silent(*arguments, **options):
        return replace(infer(*arguments, **options), no_signal=True)

    monkeypatch.setattr("grncore.methods.inference.infer", silent)
    verdict = hold_out(*linear_data(), Pipeline("bbsr"), repeats=2).verdict
    assert verdict.startswith("These data cannot support new edges")
