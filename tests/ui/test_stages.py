import gc
import itertools
import tracemalloc

import numpy as np
import pytest

from grncore import pipeline
from grncore.evaluate import hold_out, score
from grncore.evaluate.controls import false_edges
from grncore.examples import load_example
from grncore.methods import default_method, infer, infer_normal
from grncore.model import Prior
from grncore.model.pairs import PAIR
from grncore.refinement import refine
from grncore.runtime import Cache, Run
from grncore.ui.edits import Edit
from grncore.ui.opening import FIRST_EXAMPLE
from grncore.ui.pins import Pin, score_pins
from tests.evaluate.networks import noise_and_random_prior
from tests.ui.asking import edit, explore, on_example, opened, take

SMALL = load_example("small")


def pairs(table):
    return set(map(tuple, table[PAIR].to_numpy()))


def test_every_variant_equals_a_cold_computation_after_other_settings_were_tried():
    session = on_example()
    for g, weight, top in ((1.6, 2.0, 150), (8.0, 2.0, 150), (8.0, 0.3, 150), (8.0, 0.3, 200)):
        session.choices.settings_of("bbsr")["g"] = g
        session.choices.refinement["weight_prior"] = weight
        session.choices.view["top"] = top
        explore(session)
    cold = {"method": "bbsr", "settings": {"g": 8}, "run": Run(cache=Cache())}
    fitted = infer(SMALL.dataset, SMALL.prior, **cold).top(200)
    expected = {"normal": infer_normal(SMALL.dataset, **cold).top(200), "fitted": fitted}
    for name in ("basic", "advanced"):
        expected[name] = refine(fitted, SMALL.prior, algorithm=name, settings={"weight_prior": 0.3})
    for variant, network in expected.items():
        session.choices.variant = variant
        shown = explore(session)
        assert np.array_equal(shown.network.scores, network.scores)
        assert shown.evaluation.scores[variant] == score(network, SMALL.gold, exclude=SMALL.prior)
        assert len(shown.evaluation.wrong) == shown.evaluation.scores[variant].fp


def test_a_change_redoes_only_the_stages_after_it(monkeypatch):
    session, calls = on_example(), []
    explore(session)

    def spy(name):
        real = getattr(pipeline, name)

        def noted(*arguments, **options):
            calls.append(options.get("algorithm", name))
            return real(*arguments, **options)

        monkeypatch.setattr(pipeline, name, noted)

    for name in ("infer", "infer_normal", "refine"):
        spy(name)

    def redone(values, **change):
        calls.clear()
        values.update(change)
        explore(session)
        return sorted(calls)

    choices = session.choices
    assert redone(choices.view) == []
    assert redone(choices.refinement, weight_indirect=1.0) == ["advanced"]
    assert redone(choices.refinement, weight_prior=1.0) == ["advanced", "basic"]
    assert redone(choices.view, top=100) == ["advanced", "basic"]
    assert redone(choices.settings_of("bbsr"), g=5.0) == ["advanced", "basic", "infer"]
    assert "infer_normal" in redone(choices.view, seed=1)


def test_without_a_gold_standard_the_scored_fit_never_saw_what_it_is_scored_on():
    session = opened(gold=None)
    session.choices.settings_of("bbsr")["g"] = 100.0
    shown = explore(session)
    evaluation = shown.evaluation
    hidden, seen = pairs(evaluation.reference.pairs), pairs(evaluation.network.prior.pairs)
    assert hidden and not hidden & seen
    assert hidden | seen == pairs(SMALL.prior.pairs)
    assert hidden <= pairs(shown.network.edges())  # the network shown uses the whole prior
    assert evaluation.scores["advanced"].recall < 0.8
    assert "held-out" in shown.basis


def test_counting_the_prior_credits_its_true_edges():
    session = on_example()
    left_out = explore(session).evaluation.scores["advanced"]
    session.choices.view["count_prior"] = True
    counted = explore(session).evaluation.scores["advanced"]
    assert counted.tp - left_out.tp == len(pairs(SMALL.prior.pairs) & pairs(SMALL.gold.pairs))


def test_with_neither_prior_nor_gold_there_is_a_network_and_no_scores():
    shown = explore(opened(prior=None, gold=None))
    assert (shown.request.variants, shown.evaluation) == (("normal",), None)
    assert shown.edges["kind"].tolist() == ["new"] * 150


def test_the_users_own_data_open_on_the_default_method():
    session = on_example()
    take(session, study := load_example("tiny"))
    assert session.request.method == default_method(study.dataset, study.prior) != "bbsr"


def test_an_outside_network_is_taken_whole():
    outside = explore(opened(prior=None)).network
    session = opened(dataset=None, outside=outside)
    session.choices.view["top"], session.choices.variant = 10, "normal"
    assert explore(session).network.edge_count == outside.edge_count


def test_a_removed_edges_path_is_made_of_edges_that_the_network_has():
    session = on_example()
    session.choices.view["top"] = 400
    session.choices.refinement |= {"weight_indirect": 2.0, "weight_direct": 0.0}
    shown = explore(session)
    removed = shown.network.removed.query("reason == 'indirect'")
    assert len(removed) > 10
    for regulator, target in removed[PAIR].to_numpy():
        path = shown.path(regulator, target)
        assert set(path) <= pairs(shown.edges)
        assert target in path[0] and regulator in path[-1]


def test_fifty_moves_leave_memory_where_the_cache_bounds_it():
    session, run = on_example(), Run(cache=Cache(3_000_000))

    def after_moving(values):
        for g in values:
            session.choices.settings_of("bbsr")["g"] = float(g)
            explore(session, run)
        gc.collect()
        return tracemalloc.get_traced_memory()[0] - run.cache.used_bytes

    after_moving([1.1])
    tracemalloc.start()
    try:
        before, after = after_moving([1.2, 1.3]), after_moving(range(2, 52))
    finally:
        tracemalloc.stop()
    assert run.cache.used_bytes <= run.cache.max_bytes
    assert after - before < 1_000_000  # keeping each result would take several times that


@pytest.mark.parametrize("gold", [SMALL.gold, None])
def test_pins_are_compared_on_pairs_that_none_of_their_priors_held(gold):
    session = opened(gold=gold)
    full = explore(session)
    session.edit_prior(Edit.drop_doubtful(SMALL.prior, SMALL.prior.edges.iloc[1::2]))
    half = explore(session)
    pins = {"half": Pin.of(half), "full": Pin.of(full)}
    rated = score_pins(pins, half.evaluation).scores
    assert rated["full"] == score(
        full.evaluation.network, half.evaluation.reference, exclude=full.evaluation.left_out
    )
    assert rated["half"].pairs == rated["full"].pairs


def test_a_forbidden_edge_goes_and_undo_brings_it_back():
    session = on_example()
    before = explore(session)
    pair = tuple(before.edges.query("kind == 'new'")[PAIR].iloc[0])
    edit(session, "forbid", *pair)
    assert explore(session).rows(*pair).empty
    session.undo()
    assert explore(session).edges.equals(before.edges)


def test_held_out_scores_gain_nothing_from_non_edges_that_the_method_was_shown():
    dataset, prior = noise_and_random_prior(genes=80)
    others = set(itertools.product(dataset.regulators, dataset.genes)) - pairs(prior.pairs)
    scores = []
    for given in (prior, Prior(prior.edges, sorted(others))):
        session = opened(dataset=dataset, prior=given, gold=None)
        session.choices.method, session.choices.view["top"] = "correlation", 10_000
        scores.append(explore(session).evaluation.scores["basic"])
    assert scores[0] == scores[1]
    assert scores[1].auroc == pytest.approx(0.5, abs=0.08)


def test_on_the_first_example_a_real_prior_helps_a_random_one_does_not_and_every_weight_tells():
    session = on_example(FIRST_EXAMPLE)
    request, edges = session.request, pairs(explore(session).network.pairs())
    pipeline = request.pipeline_of(request.variant, request.top)
    assert hold_out(request.data, request.prior, pipeline).outcome == "helped"
    drawn = false_edges(request.data, Prior(), len(request.prior.pairs), np.random.default_rng(0))
    assert hold_out(request.data, Prior(drawn), pipeline).outcome == "at chance"
    moves = [(session.choices.refinement, name, 0.0) for name in request.pipeline.refinement]
    for values, name, value in [*moves, (session.choices.settings_of("bbsr"), "g", 3.0)]:
        before, values[name] = dict(values), value
        assert pairs(explore(session).network.pairs()) != edges, name
        values.update(before)
