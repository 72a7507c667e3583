import itertools
import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from grncore.evaluate import SPLITS, hold_out, holdout, score, split_prior, suggest_weight
from grncore.evaluate.controls import false_edges, shuffle_targets
from grncore.evaluate.experiments.experiment import Setup
from grncore.evaluate.hidden_half import SCOPES, halves
from grncore.evaluate.repeats import clearly_above
from grncore.evaluate.splits import KnownEdges
from grncore.methods import infer
from grncore.model import Dataset, InputError, Pipeline, Prior, Samples
from grncore.runtime import Cache, Cancelled, Rounds, Run
from tests.evaluate.networks import hidden_activity, noise_and_random_prior
from tests.toy import linear_data


def pairs_of(table):
    return set(zip(table["regulator"], table["target"], strict=True))


def aupr_by_ranking(result, scope="annotated", measure="aupr"):
    return result.summary.set_index(["scope", "ranking"]).loc[scope, measure]


def test_a_split_parts_the_usable_edges_and_survives_an_edit():
    dataset, prior = linear_data()
    prior = prior.with_edges([("absent", "g0020"), ("g0001", "g0001")])
    shown, hidden = split_prior(prior, dataset)
    assert pairs_of(shown.pairs) | pairs_of(hidden.pairs) == pairs_of(prior.pairs)
    assert pairs_of(shown.pairs).isdisjoint(pairs_of(hidden.pairs))
    assert {("absent", "g0020"), ("g0001", "g0001")} <= pairs_of(shown.pairs)
    assert 15 < len(hidden.pairs) < 37
    edited = split_prior(prior.without(hidden.pairs.head(1)), dataset)[1]
    assert pairs_of(edited.pairs) == pairs_of(hidden.pairs[1:])
    assert pairs_of(split_prior(prior, dataset, seed=1)[1].pairs) != pairs_of(hidden.pairs)


def test_a_full_list_of_non_edges_does_not_give_hidden_edges_away():
    dataset, prior = noise_and_random_prior(genes=80)
    others = set(itertools.product(dataset.regulators, dataset.genes)) - pairs_of(prior.pairs)
    full = Prior(prior.edges, sorted(others))
    pipeline = Pipeline("correlation", algorithm="basic")
    pd.testing.assert_frame_equal(*(hold_out(dataset, p, pipeline).runs for p in (full, prior)))


@pytest.mark.parametrize("split", SPLITS)
def test_what_is_hidden_is_neither_shown_nor_half_shown(split):
    dataset, prior = hidden_activity()
    known = KnownEdges.of(dataset, prior, 4)
    groups = known.groups(split, 0, Run())
    for half in halves(known, split, 3, 0, Run()):
        hidden = known.pairs[half.hidden]
        assert pairs_of(half.shown.pairs) == pairs_of(prior.pairs) - pairs_of(hidden)
        assert set(groups[half.hidden]).isdisjoint(groups[~half.hidden])
        assert split == "edge" or set(hidden["target"]).isdisjoint(half.shown.pairs["target"])


@pytest.mark.parametrize("split", SPLITS)
def test_an_edge_and_its_reverse_are_hidden_together(split):
    dataset, prior = noise_and_random_prior(genes=60, regulators=30)
    prior = prior.with_edges([pair[::-1] for pair in sorted(pairs_of(prior.pairs))[::2]])
    known = KnownEdges.of(dataset, prior, 4)
    half = halves(known, split, 1, 0, Run())[0]
    drawn = Setup(dataset, prior, frozenset(), Pipeline(), (), (), Rounds(None, ""))
    part = drawn.draw_prior(0.5, 0)
    for shown, hidden in (
        (half.shown, known.pairs[half.hidden]),
        (part, prior.without(part.pairs).usable(dataset)),
        (split_prior(prior, dataset)[0], split_prior(prior, dataset)[1].pairs),
    ):
        assert len(hidden) > 30
        assert pairs_of(shown.pairs).isdisjoint(pair[::-1] for pair in pairs_of(hidden))
    rows, columns = np.nonzero(half.scored_mask("all genes"))
    regulators = np.unique(known.pairs["regulator"])
    scored = zip(np.array(dataset.genes)[columns], regulators[rows], strict=True)
    assert pairs_of(half.shown.pairs).isdisjoint(scored)


def test_the_best_new_edges_are_counted():
    dataset, prior = linear_data(genes=200, noise=3)
    half = halves(KnownEdges.of(dataset, prior, 4), "edge", 1, 0, Run())[0]
    new = infer(dataset, half.shown, method="correlation").edges().query("not in_prior")
    best = new[new["target"].isin(prior.pairs["target"])].head(100)
    runs = hold_out(dataset, prior, Pipeline("correlation"), repeats=2).runs
    first = runs.query("scope == 'annotated' and repeat == 1").set_index("ranking")
    assert (first["best"] == 100).all()
    assert first.loc["no prior", "right_of_best"] == len(pairs_of(best) & pairs_of(prior.pairs))
    assert first.loc["chance", "right_of_best"] == pytest.approx(100 * 186 / (13 * 186), rel=0.01)


def test_clusters_keep_genes_with_one_profile_together():
    random = np.random.default_rng(0)
    family = np.arange(80) % 4
    values = random.normal(size=(4, 30))[family] + 0.05 * random.normal(size=(80, 30))
    names = tuple(f"g{index:02}" for index in range(80))
    dataset = Dataset(names, values, Samples.build([f"s{index}" for index in range(30)]))
    known = KnownEdges.of(dataset, Prior([(names[0], name) for name in names[1:]]), 4)
    assert len(set(zip(known.groups("cluster", 0, Run()), family[1:], strict=True))) == 4


def test_the_pooled_area_is_that_of_score():
    dataset, prior = linear_data(noise=2)
    half = halves(KnownEdges.of(dataset, prior, 4), "edge", 1, 0, Run())[0]
    expected = score(infer(dataset, half.shown, method="bbsr"), prior, exclude=half.shown)
    first = hold_out(dataset, prior, Pipeline("bbsr"), repeats=2).runs.iloc[0]
    assert (first.aupr, first.auroc) == pytest.approx((expected.aupr, expected.auroc))


def test_a_shuffled_prior_keeps_every_degree():
    _, prior = linear_data()
    targets = np.array(sorted(set(prior.pairs["target"])), dtype=object)
    shuffled = shuffle_targets(prior, targets, np.random.default_rng(0)).pairs
    assert shuffled["regulator"].tolist() == prior.pairs["regulator"].tolist()
    assert len(pairs_of(shuffled) & pairs_of(prior.pairs)) < len(shuffled) / 2


def test_false_edges_are_false_distinct_and_run_out():
    dataset, prior = linear_data()
    every = false_edges(dataset, prior, 10**6, np.random.default_rng(0))
    assert len(every) == len(pairs_of(every) - pairs_of(prior.pairs)) == 14 * 39 - 52
    assert len(false_edges(dataset, prior, 100, np.random.default_rng(0))) == 100


@pytest.mark.parametrize("split", SPLITS)
@pytest.mark.parametrize(
    "pipeline",
    [
        Pipeline("learned"),
        Pipeline("bbsr", {"activities": True, "bootstraps": 3}, "advanced", top=2000),
    ],
    ids=["learned", "bbsr with advanced"],
)
def test_no_leak_noise_and_a_random_prior_score_chance(pipeline, split):
    result = hold_out(*noise_and_random_prior(), pipeline, split=split, repeats=3)
    assert result.outcome != "helped"
    for scope in SCOPES:
        areas = aupr_by_ranking(result, scope)
        assert areas["with the prior"] == pytest.approx(areas["chance"], rel=0.25)
        auroc = aupr_by_ranking(result, scope, "auroc")["with the prior"]
        assert auroc == pytest.approx(0.5, abs=0.05)


def test_a_prior_that_reveals_hidden_activities_helps():
    result = hold_out(*hidden_activity(), Pipeline("learned"), split="gene", repeats=3)
    areas = aupr_by_ranking(result)
    assert result.outcome == "helped"
    assert result.verdict.startswith("Yes") and f"{areas['with the prior']:.3f}" in result.figures
    assert areas["with the prior"] > 3 * areas.drop("with the prior").max()


def test_a_gain_from_hubs_alone_is_not_called_help():
    dataset, prior = noise_and_random_prior(edges=30)
    hubs = prior.with_edges([(dataset.regulators[0], gene) for gene in dataset.genes[20::2]])
    result = hold_out(dataset, hubs, Pipeline("correlation", algorithm="advanced"), split="gene")
    assert result.outcome == "degree only"


def test_a_prior_that_buries_true_edges_is_called_harm():
    dataset, prior = linear_data(genes=200)
    weights = {"weight_direct": 0, "weight_infer": 9, "weight_indirect": 9}
    chained = prior.with_edges(list(itertools.permutations(dataset.regulators, 2))[::3])
    pipeline = Pipeline("correlation", algorithm="advanced", refinement=weights)
    assert hold_out(dataset, chained, pipeline).outcome == "harmed"


def test_a_method_that_ignores_the_prior_says_so():
    result = hold_out(*linear_data(), Pipeline("clr"))
    areas = aupr_by_ranking(result)
    assert result.outcome == "unused"
    assert areas["with the prior"] == areas["no prior"] == areas["shuffled prior"]


def test_an_outside_network_can_be_refined_and_held_out():
    dataset, prior = linear_data()
    inferred = infer(dataset, method="correlation").top(100)
    outside = replace(inferred, provenance=type(inferred.provenance)("outside"), evidence={})
    wider = prior.with_edges([("elsewhere", "g0020")])
    areas = aupr_by_ranking(hold_out(outside, wider, Pipeline(algorithm="advanced")))
    assert areas["with the prior"] > 3 * areas["chance"]
    with pytest.raises(InputError, match="need expression"):
        hold_out(outside, prior, split="cluster")


def test_a_gain_must_outweigh_its_spread_and_be_worth_having():
    base = np.full(5, 0.3)
    assert clearly_above(base + np.array([0.10, 0.11, 0.09, 0.10, 0.12]), base)
    assert not clearly_above(base + np.array([0.3, -0.1, 0.2, 0.0, 0.1]), base)
    assert not clearly_above(base + 0.001, base)


def test_progress_counts_repeats_and_cancel_stops(monkeypatch):
    seen, cancel, turn = [], threading.Event(), threading.Semaphore(0)
    one_repeat = holdout._one_repeat

    def in_turn(*arguments):  # or quick repeats would end between two reports
        return one_repeat(*arguments) if turn.acquire(timeout=10) else None

    def note(progress):
        if progress.stage == "Hiding half of the prior" and progress.done not in dict(seen):
            seen.append((progress.done, progress.total))
            cancel.set() if progress.done == 2 else turn.release()

    monkeypatch.setattr(holdout, "_one_repeat", in_turn)

    with pytest.raises(Cancelled):
        hold_out(*linear_data(), Pipeline("bbsr"), run=Run(progress=note, cancel=cancel))
    turn.release(5)
    assert seen == [(done, 5) for done in range(3)]


def test_repeats_side_by_side_give_what_they_give_in_turn():
    each = [hold_out(*linear_data(), repeats=3, run=Run(n, cache=Cache())).runs for n in (1, 3)]
    assert each[0].equals(each[1])


@pytest.mark.parametrize(
    ("method", "setting", "default"), [("bbsr", "g", 1.6), ("men", "theta", 0.5)]
)
def test_the_suggested_weight_is_the_top_of_its_curve(method, setting, default):
    dataset, prior = linear_data(noise=2)
    pipeline = Pipeline(method, {"bootstraps": 3})
    result = suggest_weight(dataset, prior, pipeline)
    curve = result.curve.set_index("weight")["aupr"]
    assert (result.setting, len(curve)) == (setting, 7)
    assert curve[result.best] == curve.max() > curve.min()
    held_out = aupr_by_ranking(hold_out(dataset, prior, pipeline, repeats=3))
    assert (curve[default], result.no_prior) == pytest.approx(held_out[:2].tolist())


def test_a_method_without_a_weight_is_refused():
    with pytest.raises(InputError, match="clr has no prior weight"):
        suggest_weight(*linear_data(), Pipeline("clr"))


def test_too_small_a_prior_is_refused():
    with pytest.raises(InputError, match="at least 4 measured genes; the prior has them into 1"):
        hold_out(linear_data()[0], Prior([("g0001", "g0020"), ("g0001", "absent")]))


def test_an_unknown_split_is_refused():
    with pytest.raises(InputError, match="no split 'operon'"):
        hold_out(*linear_data(), Pipeline("clr"), split="operon")


def test_one_repeat_is_refused():
    with pytest.raises(InputError, match="at least 2 repeats"):
        hold_out(*linear_data(), Pipeline("clr"), repeats=1)
