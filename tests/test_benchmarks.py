"""The benchmark harness, and the accuracy promised on the public data."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.contenders import Sampled, extrapolate, sample_targets
from benchmarks.measure import COLUMNS, case_rows, measure
from benchmarks.peers import as_network, grnboost2, inferelator, random_forest
from grncore.evaluate import score
from grncore.model import Study
from tests.toy import linear_data


def run_peer(peer, study, cores):
    targets = np.arange(len(study.dataset.genes))
    return as_network(study, targets, peer(study, cores)(targets))


def toy_study():
    dataset, gold = linear_data(genes=12, regulators=6, timed=6)
    return Study("toy", dataset, gold=gold)


@pytest.mark.parametrize(
    ("package", "peer"),
    [("sklearn", random_forest(20)), ("arboreto", grnboost2), ("inferelator", inferelator())],
)
def test_each_peer_is_driven_so_that_it_finds_an_easy_network(package, peer):
    pytest.importorskip(package, reason="needs the peers extra")
    study = toy_study()
    assert score(run_peer(peer, study, cores=1), study.gold).aupr > 0.9


def test_inferelator_is_given_the_prior():
    pytest.importorskip("inferelator", reason="needs the peers extra")
    study = toy_study()
    noise = np.random.default_rng(0).normal(size=study.dataset.expression.shape)
    study = replace(study, dataset=replace(study.dataset, expression=noise), prior=study.gold)
    found = [run_peer(inferelator(activities=used), study, cores=1) for used in (False, True)]
    without, with_activities = (score(network, study.gold).aupr for network in found)
    assert with_activities > without + 0.2


def test_a_fixed_cost_is_not_multiplied():
    assert extrapolate((2, 5.2), (50, 10.0), 1000) == pytest.approx(105)


def test_a_sampled_peer_ranks_its_sample_alone_and_says_so():
    study = toy_study()
    targets = sample_targets(study, 4, cores=1)
    attempt = Sampled(random_forest(3), bootstraps=(2, 20))(study, 1, targets)
    assert np.flatnonzero(attempt.network.scores.any(axis=0)).tolist() == targets.tolist()
    assert attempt.note == "estimated from 4 of 12 genes and 2 bootstraps"
    assert len(sample_targets(study, np.inf, cores=5)) == 12


@pytest.mark.parametrize(
    ("case", "method", "least"),
    [
        ("dream4", "kflr", 0.25),
        ("dream4", "consensus", 0.29),
        ("dream4-knockouts", "consensus", 0.48),
        ("dream5-1", "consensus", 0.475),
        ("dream5-3", "consensus", 0.134),
    ],
)
def test_accuracy_on_public_data(public_data, case, method, least):
    """Each floor is about 3% below what was measured."""
    assert measure(case, method, cores=2, sample=np.inf).aupr >= least


def test_a_case_runs_in_its_own_process_and_fills_a_row(public_data):
    row = dict(zip(COLUMNS, next(case_rows("irma-on", 1, 1)), strict=True))
    assert (row["Data"], row["Tool"], row["Ratio"]) == ("IRMA, switch-on", "consensus", "1")
    assert float(row["AUPR"]) == pytest.approx(measure("irma-on", "consensus", 1, 1).aupr, abs=1e-3)
