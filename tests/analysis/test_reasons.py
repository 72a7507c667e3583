"""No reason contradicts its row. The sentences are read back as text, as a user reads them."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import grncore
from grncore.analysis.edge_lists import describe_edges
from grncore.examples import EXAMPLES
from grncore.methods import METHODS, why_unavailable
from grncore.model import Prior
from grncore.model.dataset import changed
from grncore.model.settings import describe_settings
from tests.evaluate.networks import noise_and_random_prior

MOST_GENES, MOST_REGULATORS = 150, 12


@cache
def example(name):
    """The busiest regulators and some of their targets. The busiest is not measured."""
    study = grncore.load_example(name)
    dataset, prior = study.dataset, study.prior
    if prior is None:
        prior = Prior(grncore.infer(study, method="correlation").top(300).pairs()[::2])
    known = prior.usable(dataset)
    hidden, *regulators = known["regulator"].value_counts().index[:MOST_REGULATORS]
    targets = known["target"][known["regulator"].isin([hidden, *regulators])]
    genes = sorted({*regulators, *targets.sample(frac=1, random_state=0)[:MOST_GENES]} - {hidden})
    dataset = changed(
        dataset,
        genes=tuple(genes),
        expression=dataset.to_frame().loc[genes].to_numpy(),
        gene_table=None,
        regulator_list=tuple(regulators),
        unmeasured_regulators=(hidden,),
    )
    return replace(study, dataset=dataset, prior=prior)


def check(row, prior_signs, unmeasured):
    why, r = row["why"], row["correlation"]

    def number(pattern):
        return float(re.search(pattern, why)[1])

    assert why.endswith(".") and ". " not in why and len(why) < 200
    assert why.startswith("In the prior") == row["in_prior"]
    assert np.isnan(r) == (row["regulator"] in unmeasured)
    if "r = " in why:
        assert number(r"r = (-?\d\.\d+)") == pytest.approx(r, abs=0.0051)
    if "not measured" in why:
        assert row["regulator"] in unmeasured
    if "as the regulator rises" in why:
        assert row["sign"] == np.sign(r) == (-1 if "falls as" in why else 1)
        assert not row.get("sign_disagrees")
    if "sign comes from" in why:
        assert row["sign"] != 0
        is_priors = prior_signs.get((row["regulator"], row["target"]), 0) == row["sign"]
        assert ("comes from the prior" in why) == is_priors
    elif row["sign"] and why not in ("In the prior.", "These data cannot support new edges."):
        assert row["sign"] == np.sign(r)
    if "against the correlation" in why:
        assert row["sign"] == -np.sign(r)
    if "against the data" in why:
        assert row["sign_disagrees"]
    if "little support" in why:
        assert row["support"] < 0.9
        assert not re.search("behaves like|rank it above|responds|regulator rises", why)
    if "not clearly correlated" in why:
        assert abs(r) < 0.31
    if "rank it above" in why:
        assert number(r"above (\d+)%") <= 100 * row["support"] + 0.51
    if "of bootstraps" in why:
        assert number(r"in (\d+)%") == pytest.approx(100 * row["stability"], abs=0.51)
    if "perturbed" in why:
        assert number(r"z = ([\d.]+)\)") == pytest.approx(row["perturbation"], abs=0.051)
    if "prior's pattern" in why:
        assert row["from_prior"] > row["from_data"]
    if "behaves like" in why:
        assert all(name in why for name in row["resembles"].split(", ")) and row["resembles"]
    if "opposite to" in why:
        assert not row["resembles"]


@pytest.mark.parametrize("name", EXAMPLES)
def test_no_reason_contradicts_its_row(name):
    study = example(name)
    dataset, prior = study.dataset, study.prior
    signs = prior.pairs.set_index(["regulator", "target"])["sign"].to_dict()
    for method in METHODS:
        if why_unavailable(method, dataset, prior):
            continue
        accepted = {entry.name for entry in describe_settings(METHODS[method].settings)}
        quick = {key: 4 for key in ("trees", "bootstraps") if key in accepted}
        network = grncore.infer(study, method=method, **quick)
        for each in (network, grncore.refine(network.top(200), prior)):
            for row in describe_edges(each, each.matrix.best(), dataset).to_dict("records"):
                check(row, signs, dataset.unmeasured_regulators)


def test_a_sign_against_the_correlation_says_where_it_came_from():
    study = grncore.load_example("small")
    edge = grncore.infer(study.dataset, method="correlation").edges(1)
    prior = study.prior.with_edges(edge.assign(sign=-edge["sign"]))
    network = grncore.infer(replace(study, prior=prior), method="correlation")
    (why,) = describe_edges(network, network.matrix.best(1), study.dataset)["why"]
    r = edge["correlation"][0]
    assert (
        why
        == f"In the prior: the sign comes from the prior, against the correlation (r = {r:.2f})."
    )


def test_noise_is_given_no_evidence():
    dataset, _ = noise_and_random_prior()
    network = grncore.infer(dataset, method="clr")
    reasons = describe_edges(network, network.matrix.best(20), dataset)["why"]
    assert set(reasons) == {"These data cannot support new edges."}
