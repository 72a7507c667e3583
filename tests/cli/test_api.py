import logging
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import grncore
from grncore.evaluate.experiments import EXPERIMENTS
from grncore.methods import METHODS
from grncore.model.settings import describe_settings
from grncore.prepare.inputs import KEYWORDS


def test_the_package_offers_what_it_lists():
    assert all(callable(getattr(grncore, name)) for name in dir(grncore) if name != "plot")
    assert not hasattr(grncore, "nothing")


def test_files_frames_and_graphs_give_the_same_network(folder):
    study = grncore.load(
        "expression.tsv", samples="samples.tsv", regulators="regulators.txt", prior="prior.tsv"
    )
    frames = {
        name: pd.read_csv(f"{name}.tsv", sep="\t") for name in ("expression", "samples", "prior")
    }
    graph = nx.from_pandas_edgelist(frames["prior"], "regulator", "target", "sign", nx.DiGraph)
    stages = []
    with ThreadPoolExecutor(2) as executor:
        network = grncore.infer(
            frames["expression"].set_index("gene").T,
            graph,
            samples=frames["samples"],
            regulators=list(study.dataset.regulators),
            method="bbsr",
            g=4,
            seed=11,
            executor=executor,
            progress=stages.append,
        )
    assert stages
    np.testing.assert_array_equal(
        network.scores, grncore.infer(study, method="bbsr", g=4, seed=11, threads=1).scores
    )


def test_a_network_is_scored_as_a_value_a_table_or_a_file(folder):
    study = grncore.load_example("tiny")
    network = grncore.infer(study, method="correlation")
    grncore.save(network, "n.csv")
    expected = grncore.score(network, study.gold, exclude=study.prior)
    assert grncore.score(network.edges(), "gold.tsv", exclude="prior.tsv") == expected
    assert grncore.score("n.csv", "gold.tsv", exclude="prior.tsv") == expected


def test_the_analyses_take_settings_as_keywords():
    study = grncore.load_example("small")
    network = grncore.infer(study, method="correlation")
    assert 0 < grncore.precision_cut(study, network, 0.2).top < network.edge_count
    held = grncore.hold_out(
        study, method="clr", algorithm="basic", top=200, weight_prior=0.5, repeats=2
    )
    assert "CLR with Basic" in held.figures
    assert grncore.suggest_weight(study, bootstraps=2, repeats=2).setting == "g"
    assert "aupr" in next(
        iter(grncore.experiment("prior-share", study, methods=["clr"], repeats=2).tables.values())
    )


def test_no_setting_is_named_as_a_source_or_a_reading_option():
    declared = [entry.settings for entry in (*METHODS.values(), *EXPERIMENTS.values())]
    assert not {s.name for settings in declared for s in describe_settings(settings)} & set(
        KEYWORDS
    )


def test_warnings_about_files_are_logged(folder, caplog):
    with caplog.at_level(logging.WARNING, "grncore"):
        grncore.infer("expression.tsv", regulators=["tfA", "x", "y"], method="correlation")
    assert "1 of its 3 genes are in the data" in caplog.text


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda study: grncore.infer(study, method="clr", gee=2), "no setting 'gee'"),
        (lambda study: grncore.load(study, priors="x"), "not 'priors'"),
        (lambda study: grncore.infer(np.ones((3, 3))), "An array names no genes"),
        (lambda study: grncore.audit(study.dataset), "needs a prior"),
        (lambda study: grncore.save(study, "x.tsv"), "must be one of .grncore"),
        (lambda study: grncore.save(study.prior, "x.tsv"), "Only a prior from build_prior"),
    ],
)
def test_a_mistake_is_an_input_error(call, cause):
    with pytest.raises(grncore.InputError, match=cause):
        call(grncore.load_example("tiny"))
