"""A network's provenance is true: running it again gives the same network."""

import pickle
from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest

import grncore
import grncore.pipeline
from grncore.model.pairs import is_listed
from grncore.plots.methods_text import methods_paragraph

SMALL = grncore.load_example("small")


def normal():
    return grncore.infer(SMALL, method="bbsr", use_prior=False, seed=3)


@pytest.mark.parametrize(
    "make",
    [
        normal,
        lambda: grncore.infer(SMALL, method="learned", use_prior=False).top(40),
        lambda: grncore.infer(SMALL, method="bbsr", g=4).top(50).top(300),
        lambda: grncore.refine(normal().top(300), SMALL.prior, weight_indirect=1).top(50),
        lambda: grncore.refine(grncore.infer(SMALL.dataset, method="men").top(99), SMALL.prior),
    ],
)
def test_a_network_is_made_again_from_its_provenance(make):
    network = make()
    again = grncore.run_pipeline(network.provenance, SMALL)
    assert again.provenance == network.provenance
    np.testing.assert_array_equal(again.scores, network.scores)


def test_the_methods_paragraph_tells_the_steps_in_their_order():
    text = methods_paragraph(grncore.refine(normal().top(300), SMALL.prior).top(50), SMALL)
    steps = ("not used during inference", "best 300 edges", "Advanced", "best 50 edges")
    places = [text.index(step) for step in steps]
    assert places == sorted(places)
    assert "No prior was used" in methods_paragraph(normal(), SMALL)


def test_a_normal_network_is_cut_by_fits_that_have_no_prior_either(monkeypatch):
    network = normal()
    infer = grncore.pipeline.infer

    def only_learned(*given, method, **how):
        assert method == "learned", "it alone says how much of the truth the prior holds"
        return infer(*given, method=method, **how)

    monkeypatch.setattr("grncore.pipeline.infer", only_learned)
    assert grncore.precision_cut(SMALL, network, 0.3).new_edges > 0


@pytest.mark.parametrize(
    "change",
    [
        lambda settings: settings.__setitem__("g", 3),
        lambda settings: settings.__delitem__("g"),
        lambda settings: settings.__ior__({"g": 3}),
        lambda settings: settings.update(g=3),
        lambda settings: settings.setdefault("tau", 3),
        lambda settings: settings.pop("g"),
        lambda settings: settings.popitem(),
        lambda settings: settings.clear(),
    ],
)
def test_a_pipeline_and_its_copies_are_equal_keys_that_cannot_change(change):
    given = {"g": 2}
    pipeline = grncore.Pipeline("bbsr", given, "basic", given)
    given["g"] = 5
    for copy in (pipeline, deepcopy(pipeline), pickle.loads(pickle.dumps(pipeline))):
        for settings in (copy.settings, copy.refinement):
            with pytest.raises(TypeError, match="cannot be changed"):
                change(settings)
        assert copy in {grncore.Pipeline("bbsr", {"g": 2}, "basic", {"g": 2})}


def test_a_setting_that_could_change_is_refused():
    with pytest.raises(grncore.InputError, match="g takes a single value"):
        grncore.Pipeline("bbsr", {"g": [2]})


@pytest.mark.parametrize("algorithm", ["basic", "advanced"])
def test_a_forbidden_pair_falls_at_any_weight_and_is_no_new_target(algorithm):
    network = normal().top(300)
    forbidden = network.edges().query("not in_prior").head(5).assign(confidence=0.1)
    prior = SMALL.prior.with_non_edges(forbidden)
    refined = grncore.refine(network, prior, algorithm=algorithm, weight_prior=0.1)
    assert not is_listed(forbidden, refined.pairs()).any()
    assert is_listed(forbidden, refined.removed).all()
    study = replace(SMALL, prior=prior)
    plain = grncore.run_pipeline(network.provenance, study)
    assert is_listed(forbidden, plain.pairs()).all()
    for each in (plain, refined):
        assert not is_listed(forbidden, grncore.new_targets(study, each)).any()
