"""No edge informs its own score. The prior is trusted by force, so that the classifiers run."""

import numpy as np
import pandas as pd
import pytest

from grncore.evaluate import hold_out
from grncore.evaluate.prior_audit import audit
from grncore.methods import consensus, infer
from grncore.methods.learned import parts
from grncore.methods.learned.data_features import data_features
from grncore.methods.learned.examples import Examples
from grncore.methods.learned.likeness import Likeness
from grncore.methods.learned.sampling import Describer, sample_pairs
from grncore.methods.learned.shape import Shape
from grncore.methods.learned.trust import Trust
from grncore.methods.method import Problem
from grncore.model import Dataset, Pipeline, Prior, Samples
from grncore.model.pairs import PAIR, locate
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
    for seed in range(8):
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


def problem_and_data(dataset, prior):
    problem = Problem(dataset, prior.matrix(dataset.regulators, dataset.genes), 0, Run())
    settings = consensus.ConsensusSettings()
    return problem, data_features(problem, consensus.fit(problem, settings), settings)


def describer(dataset, prior):
    problem, data = problem_and_data(dataset, prior)
    examples = Examples.of(problem, problem.prior.strength)
    return problem, Describer(examples, Shape(examples), Likeness(problem, data, examples), None)


@pytest.mark.parametrize("target", ["g0050", "g0002"])
def test_no_link_informs_its_own_features(target):
    dataset, prior = linear_data(400, 20)
    regulator = prior.edges.query("target == 'g0050'")["regulator"].iloc[0]
    among = [(regulator, "g0002"), ("g0002", regulator), ("g0003", "g0002"), ("g0004", regulator)]
    edges = prior.with_edges(among).edges.query("regulator != 'g0019'")
    twin = edges[edges["regulator"] == regulator].assign(regulator="g0019")
    prior = Prior(pd.concat([edges, twin]))
    link = [(regulator, target), (target, regulator), ("g0019", target)]
    genes = np.array([dataset.genes.index(target), 51])
    places = np.array([0, 20]) + dataset.regulators.index(regulator)

    def features(given):
        describe = describer(dataset, given)[1]
        block = describe.block(genes, describe.examples.known(genes))
        return pd.DataFrame(describe.pairs(genes, block, places)).T

    change = (features(prior) - features(prior.without(link))).abs()
    assert change[0].max() < 0.02 < change[1].max(), change


def test_a_classifier_sees_neither_the_pairs_that_it_judges_nor_their_reverses():
    dataset = noise(100)
    pairs = sample_pairs(*describer(dataset, undirected(dataset, 0)))
    links = np.array([frozenset(pair) for pair in zip(*pairs.where, strict=True)])
    for part in range(3):
        judged, seen = links[pairs.training.part == part], links[pairs.training.seen_by(part)]
        assert len(seen) > len(judged) > 1000 and set(judged).isdisjoint(seen)


def undirected(dataset, seed):
    edges = Prior(list(np.random.default_rng(seed).choice(dataset.regulators, (500, 2)))).edges[
        PAIR
    ]
    return Prior(pd.concat([edges, edges.set_axis(PAIR[::-1], axis="columns")]))


def complexes(dataset, seed):
    """Each of 20 complexes has three members, and each member a few targets of its own."""
    shared = random_prior(noise(20), 700, seed).edges
    members = [
        shared.assign(
            regulator=shared["regulator"].map(dict(zip(GENES, GENES[step:], strict=False)))
        )
        for step in (0, 20, 40)
    ]
    return Prior(pd.concat([*members, random_prior(dataset, 200, seed + 1).edges]))


def overlapping_sources(dataset, seed):
    edges = random_prior(dataset, 1500, seed).edges
    return Prior(pd.concat([edges[:1000].assign(source="a"), edges[500:].assign(source="b")]))


def with_non_edges(dataset, seed):
    prior = random_prior(dataset, 1200, seed)
    return Prior(prior.edges, random_prior(dataset, 60_000, seed + 1).without(prior.pairs).pairs)


def motifs(dataset, seed):
    """Pairs of regulators share a motif."""
    matches = random_prior(noise(30), 3000, seed).pairs
    matches["confidence"] = np.random.default_rng(seed).uniform(0.05, 1, len(matches))
    others = matches["regulator"].map(dict(zip(GENES, GENES[30:], strict=False)))
    return Prior(pd.concat([matches, matches.assign(regulator=others)]).assign(evidence="motifs"))


@pytest.mark.parametrize("forced", [False, True], ids=["default", "trusted by force"])
@pytest.mark.parametrize(
    "make", [undirected, complexes, overlapping_sources, with_non_edges, motifs]
)
def test_noise_scores_chance_with_every_kind_of_prior(make, forced, monkeypatch):
    if forced:
        monkeypatch.setattr(Trust, "fits_data", True)
    dataset = noise(60)
    if make is undirected:
        dataset = Dataset(GENES[:150], dataset.expression[:150], dataset.samples)
    pipeline = Pipeline("learned", {"weight": 0.5} if forced else {})
    result = hold_out(dataset, make(dataset, 0), pipeline, repeats=2, run=cold())
    areas = result.summary.query("scope == 'annotated'").set_index("ranking")["aupr"]
    assert result.outcome != "helped"
    assert areas["with the prior"] < 1.3 * max(areas["chance"], areas["out-degree alone"])


def test_a_regulon_of_one_does_not_vouch_for_its_only_edge(monkeypatch):
    monkeypatch.setattr(Trust, "fits_data", True)
    dataset = noise(100)
    hubs = random_prior(noise(10), 400, 0)
    lone = Prior(list(zip(GENES[10:100], GENES[200:290], strict=True)))
    prior = Prior.combine([hubs, lone])
    learnt = parts.learn(*problem_and_data(dataset, prior))
    assert learnt.kind == "taught"
    assert learnt.support[locate(lone.pairs, dataset)].mean() < 0.55
