"""No edge informs its own score. The prior is trusted by force, so that the classifiers run."""

import numpy as np
import pytest

from grncore.evaluate.prior_audit import audit
from grncore.methods import infer
from grncore.methods.consensus import ConsensusSettings
from grncore.methods.learned import parts
from grncore.methods.learned.data_features import data_features
from grncore.methods.learned.examples import Examples
from grncore.methods.learned.likeness import Likeness, fit_kernel_ridge
from grncore.methods.learned.models import Describer
from grncore.methods.learned.shape import Shape
from grncore.methods.learned.trust import Trust
from grncore.methods.method import Problem
from grncore.model import Dataset, Prior, Samples
from grncore.model.pairs import locate
from grncore.numerics.left_out_ridge import ProfileRidge
from grncore.runtime import Run
from tests.toy import cold, linear_data

GENES = tuple(f"g{index:03}" for index in range(600))


def noise(regulators):
    values = np.random.default_rng(0).normal(size=(len(GENES), 40))
    return Dataset(GENES, values, Samples.build(GENES[:40]), GENES[:regulators])


def random_prior(dataset, count, seed):
    random = np.random.default_rng(seed)
    ends = (random.choice(names, count) for names in (dataset.regulators, GENES))
    return Prior(list(zip(*ends, strict=True)))


@pytest.mark.parametrize(("regulators", "edges"), [(20, 600), (100, 300)])
def test_random_edges_get_chance_support_from_the_classifiers(regulators, edges, monkeypatch):
    monkeypatch.setattr(Trust, "fits_data", True)
    dataset, run, found = noise(regulators), cold(), []
    for seed in range(3):
        prior = random_prior(dataset, edges, seed)
        network = infer(dataset, prior, settings={"weight": 0.5}, run=run)
        normal = infer(dataset, run=run).scores
        is_new = np.ones(normal.shape, bool)
        is_new[locate(prior.usable(dataset), dataset)] = is_new[dataset.self_pairs] = False
        support = network.evidence["support"]
        assert np.corrcoef(support[is_new], normal[is_new])[0, 1] < 0.5, "it is only the consensus"
        audited = audit(dataset, prior, run=run).edges
        found.append([audited["support"].mean(), audited["own_support"].mean()])
    assert np.mean(found) == pytest.approx(0.5, abs=0.025)
    assert np.mean(found, axis=0).max() < 0.53


def test_no_edge_informs_its_own_features():
    dataset, prior = linear_data(400, 20)
    prior = prior.with_edges([("g0001", "g0002"), ("g0002", "g0001"), ("g0003", "g0002")])

    def features(given, gene):
        problem = Problem(dataset, given.matrix(dataset.regulators, dataset.genes), 0, Run())
        data = data_features(problem, ConsensusSettings())
        examples, genes = Examples.of(problem.prior.strength, 0), np.array([gene, 51])
        linear = ProfileRidge.fit(data.whitened[examples.genes], examples.labels)
        likeness = Likeness(data, examples, fit_kernel_ridge(problem, data, examples), linear)
        describe = Describer(examples, Shape(examples, data.regulator_rows), likeness)
        return np.array(list(describe(genes, examples.known(genes))[0].values()), float)

    for target in ("g0050", "g0002"):
        edge = prior.edges[prior.edges["target"] == target][:1]
        row, gene = (int(each[0]) for each in locate(edge, dataset))
        before, after = (features(each, gene)[..., row] for each in (prior, prior.without(edge)))
        np.testing.assert_allclose(before[:, 0], after[:, 0], atol=0.01)
        assert np.abs(before[:, 1] - after[:, 1]).max() > 0.02


def test_a_regulon_of_one_does_not_vouch_for_its_only_edge(monkeypatch):
    monkeypatch.setattr(Trust, "fits_data", True)
    dataset = noise(100)
    hubs = random_prior(noise(10), 400, 0)
    lone = Prior(list(zip(GENES[10:100], GENES[200:290], strict=True)))
    prior = Prior.combine([hubs, lone])
    problem = Problem(dataset, prior.matrix(dataset.regulators, dataset.genes), 0, Run())
    learnt = parts.learn(problem, data_features(problem, ConsensusSettings()))
    assert learnt.kind == "taught"
    assert learnt.support[locate(lone.pairs, dataset)].mean() < 0.55
