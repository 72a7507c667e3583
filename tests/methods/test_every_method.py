"""What every registered method promises."""

from dataclasses import replace

import numpy as np
import pytest

from grncore.examples import load_example
from grncore.methods import METHODS, infer, infer_normal, why_unavailable
from grncore.model import InputError, Prior, Samples
from grncore.model.dataset import some_cells
from grncore.model.pairs import is_listed
from grncore.model.settings import describe_settings
from tests.toy import cold, linear_data, same_network

every_method = pytest.mark.parametrize("method", METHODS)


def quick(method):
    names = {entry.name for entry in describe_settings(METHODS[method].settings)}
    return {name: value for name, value in {"trees": 30, "bootstraps": 5}.items() if name in names}


def run(method, dataset, prior, seed=0, **options):
    return infer(
        dataset, prior, method=method, settings=quick(method), seed=seed, run=cold(**options)
    )


def assert_complete(network):
    self_pairs = np.equal.outer(network.regulators, network.genes)
    assert np.isfinite(network.scores).all()
    assert ((network.scores > 0) != self_pairs).all()
    assert all(np.isfinite(values).all() for values in network.evidence.values())


@every_method
def test_same_network_at_any_thread_count_and_gene_order(method):
    dataset, prior = linear_data(genes=90, timed=20)
    order = np.random.default_rng(0).permutation(90)
    shuffled = replace(
        dataset,
        genes=tuple(dataset.genes[row] for row in order),
        expression=dataset.expression[order],
        regulator_list=dataset.regulators[::-1],
    )
    first = run(method, dataset, prior, threads=1)
    same_network(first, run(method, shuffled, Prior(prior.edges[::-1]), threads=5))
    assert_complete(first)


@every_method
def test_same_network_in_any_order_of_the_samples(method):
    study = load_example("small")  # it has steady states, time series and knockouts
    dataset, order = study.dataset, np.random.default_rng(0).permutation(120)
    samples = replace(dataset.samples.take(order), names=tuple(map(str, range(120))), table=None)
    shuffled = replace(dataset, expression=dataset.expression[:, order], samples=samples)
    same_network(run(method, dataset, study.prior), run(method, shuffled, study.prior))


@every_method
def test_a_forbidden_pair_is_no_edge(method):
    dataset, gold = linear_data(timed=20)
    forbidden = gold.pairs.head(5)
    network = run(method, dataset, gold.with_non_edges(forbidden))
    assert not is_listed(forbidden, network.pairs()).any()


@every_method
def test_survives_constant_genes_and_duplicated_regulators(method):
    dataset, prior = linear_data(timed=20)
    values = dataset.expression.copy()
    values[[0, 20]] = 0.1
    values[[1, 21]] = np.arange(60) == 30  # constant in about a third of the bootstraps
    values[3], values[4], values[22] = values[2], -2 * values[2], values[2]
    network = run(method, replace(dataset, expression=values), prior)
    assert_complete(network)
    new = network.edges(30).query("not in_prior")
    assert not {"g0000", "g0020"} & {*new["regulator"], *new["target"]}


@every_method
@pytest.mark.parametrize(("genes", "regulators", "samples"), [(50, 40, 5), (3, 2, 4), (20, 15, 3)])
def test_survives_more_candidates_than_samples(method, genes, regulators, samples):
    dataset, prior = linear_data(genes, regulators, samples, timed=samples)
    prior = prior.with_edges([(name, dataset.genes[-1]) for name in dataset.regulators])
    if reason := why_unavailable(method, dataset, prior):
        assert method == "kflr"
        with pytest.raises(InputError, match=reason[:20]):
            run(method, dataset, prior)
    else:
        assert_complete(run(method, dataset, prior))


@every_method
def test_one_regulator_still_ranks_its_targets(method):
    dataset, gold = linear_data(regulators=4, samples=200, timed=8)
    dataset = replace(dataset, regulator_list=("g0000",))
    targets = set(gold.edges.query("regulator == 'g0000'")["target"])
    network = run(method, dataset, Prior([("g0000", min(targets))]))
    assert_complete(network)
    if method not in ("kflr", "genie3"):  # one sees only the series, the other has no rival to rank
        assert len(targets & set(network.edges(5)["target"])) >= 4


@every_method
def test_normal_is_made_without_the_prior(method):
    dataset, _ = linear_data(timed=20)
    normal = infer_normal(dataset, method=method, settings=quick(method))
    assert normal.prior is None
    assert_complete(normal)


@every_method
def test_is_declared_in_full(method):
    declared = METHODS[method]
    settings = describe_settings(declared.settings)
    assert declared.summary.endswith(".") and declared.citation
    assert all(
        entry.help.endswith(".") and entry.parse(entry.default) == entry.default
        for entry in settings
    )
    assert declared.weight in [None, *(entry.name for entry in settings)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "magic"}, "no method 'magic'"),
        ({"settings": {"theta": 1}}, "bbsr has no setting 'theta'"),
        ({"settings": {"g": "lots"}}, "g must be a number from 1"),
        ({"settings": {"g": "nan"}}, "g must be a number from 1"),
        ({"settings": {"bootstraps": 2.5}}, "bootstraps must be a whole number"),
        ({"settings": {"activities": "maybe"}}, "true or false"),
        ({"settings": {"min_gap": 9, "max_gap": 1}}, "min_gap .* is above max_gap"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        infer(linear_data()[0], **{"method": "bbsr", **options})


def test_replicates_of_a_series_pair_up_by_name_in_any_order():
    names, time = np.array([f"s{index}" for index in range(12)]), np.arange(4).repeat(3)
    order = np.random.default_rng(0).permutation(12)
    given, shuffled = (
        Samples.build(names[rows].tolist(), time=time[rows]).to_frame()["previous"].to_dict()
        for rows in (np.arange(12), order)
    )
    assert given == shuffled and given["s11"] == "s8"


def test_the_same_cells_are_drawn_in_any_order():
    dataset, _ = linear_data(samples=200)
    order = np.random.default_rng(0).permutation(200)
    shuffled = replace(
        dataset, expression=dataset.expression[:, order], samples=dataset.samples.take(order)
    )
    first, second = (some_cells(each, 50).to_frame() for each in (dataset, shuffled))
    assert first.shape[1] == 50 and first.equals(second)
