import io
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.io import savemat

from grncore.evaluate import score
from grncore.evaluate.experiments import EXPERIMENTS, run_experiment
from grncore.evaluate.experiments.experiment import Setup
from grncore.evaluate.experiments.pirgazi import add_noise
from grncore.evaluate.significance import approximate_null, overall_score, read_null
from grncore.methods import infer
from grncore.model import InputError, Pipeline, Study
from grncore.numerics.ranking_metrics import area_under_roc, average_precision
from grncore.plots.experiments import experiment_figures, experiment_page
from grncore.runtime import Rounds
from tests.toy import linear_data

DATASET, GOLD = linear_data(noise=3, timed=20)
STUDY = Study("toy", DATASET, gold=GOLD)
QUICK = Pipeline("bbsr", {"bootstraps": 3})


@cache
def result_of(name):
    experiment = EXPERIMENTS[name]
    settings = {"repeats": 2} if hasattr(experiment.settings, "repeats") else {}
    settings |= {"top": 60} if hasattr(experiment.settings, "top") else {}
    methods = ["bbsr"] * bool(experiment.methods) + ["correlation"] * (name == "methods")
    return run_experiment(name, STUDY, pipeline=QUICK, methods=methods, settings=settings)


def main_table(name, *index):
    return next(iter(result_of(name).tables.values())).set_index(list(index))


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_every_experiment_has_a_finding_and_figures_with_data(name):
    result = result_of(name)
    assert result.text.endswith(".") and "nan" not in result.text
    assert "AUPR" not in result.text
    figures = experiment_figures(result)
    assert figures and all(figure.data for figure in figures.values())


def test_the_page_of_a_result_holds_its_finding_and_table():
    result = result_of("relatives")
    page = experiment_page(result).decode()
    assert result.text in page and "<td>great-grandparent</td>" in page


def test_shares_run_from_normal_to_every_edge():
    table = main_table("prior-share", "algorithm", "prior_percent")
    normal = score(infer(DATASET, method="bbsr", settings=QUICK.settings).top(60), GOLD)
    assert table.loc[(slice(None), 0), "aupr"].tolist() == pytest.approx([normal.aupr] * 3)
    assert table.loc["Basic", "tp"].is_monotonic_increasing
    assert table.loc[("Basic", 100), ["tp", "fp", "aupr"]].tolist() == [52, normal.fp, 1]
    assert list(experiment_figures(result_of("prior-share")))[:3] == [
        "Basic",
        "Advanced",
        "Basic and Advanced",
    ]


def test_non_edges_remove_the_wrong_edges_among_the_scored_pairs():
    basic = main_table("non-edges", "algorithm", "prior_percent").loc["Basic"]
    edges = infer(DATASET, method="bbsr", settings=QUICK.settings).edges(60)
    scored = edges["regulator"].isin(GOLD.edges["regulator"]) & edges["target"].isin(
        GOLD.edges["target"]
    )
    assert set(basic["fp"]) == {(~scored).sum()}
    assert (
        basic["tp"].tolist() == main_table("prior-share", "algorithm").loc["Basic", "tp"].tolist()
    )


def test_interactions_touch_the_priors_edges_and_no_wrong_one():
    table = main_table("components", "component", "prior_percent")
    assert table.loc["interactions", "right_touched"].tolist() == [0, 5, 13, 26, 39, 52]
    assert not table.loc["interactions", "wrong_touched"].any()
    assert table.loc[("regulators", 100), "wrong_touched"] > 0


def test_a_high_g_gives_the_answers_back():
    table = main_table("weight", "weight")
    assert table.loc[100, "aupr"] > 2 * max(table.loc[1, "aupr"], table["aupr_left_out"].max())


def test_high_ranked_prior_edges_have_more_signal():
    table = main_table("signal", "ranked")
    assert table["edges"].tolist() == [26, 26]
    assert table["median_absolute_correlation"].idxmax() == "high"


def test_the_leave_out_set_never_holds_a_prior_edge():
    table = main_table("leave-out", "prior_percent")
    assert table.index.tolist() == [20, 40, 60, 80]
    setup = Setup(DATASET, GOLD, frozenset(), QUICK, (), (), Rounds(None, ""))
    prior = setup.draw_prior(0.6, 0)
    true, given = (
        each.matrix(DATASET.regulators, DATASET.genes).strength.toarray() > 0
        for each in (GOLD, prior)
    )
    scored = true.any(axis=1)[:, None] & true.any(axis=0) & ~given
    expected = average_precision(setup.infer("bbsr", prior).scores[scored], true[scored])
    run = result_of("leave-out").tables["Runs"].query("prior_percent == 60 and repeat == 1")
    assert run["aupr_with_prior"].item() == pytest.approx(expected)


def test_the_finding_counts_the_right_edges_among_the_best():
    gold = set(GOLD.pairs[["regulator", "target"]].itertuples(index=False, name=None))
    edges = infer(DATASET, method="correlation").edges()
    edges = edges[edges["regulator"].isin(GOLD.pairs["regulator"])]
    best = edges[edges["target"].isin(GOLD.pairs["target"])].head(len(gold))
    right = sum(pair in gold for pair in zip(best["regulator"], best["target"], strict=True))
    result = run_experiment("methods", STUDY, methods=["correlation"])
    assert f"Correlation gets {right} of its best {len(gold)} edges right" in result.text


def test_false_edges_sink_the_naive_ranking_below_the_method():
    areas = main_table("false-priors", "ranking", "false_per_true")["aupr"]
    naive = areas["Naive: the prior first"]
    assert naive.index.tolist() == [0, 2, 5] and naive.is_monotonic_decreasing
    assert naive[0] > 0.5 and areas["BBSR, g = 1.6", 5] > naive[5]


def test_methods_are_scored_with_and_without_noise():
    table = main_table("methods", "method", "data")
    clean, noisy = (table.loc["Correlation", data] for data in ("as given", "with noise"))
    assert clean.aupr == score(infer(DATASET, method="correlation"), GOLD).aupr != noisy.aupr
    assert clean.overall_score == pytest.approx(-np.log10(clean.p_aupr * clean.p_auroc) / 2)
    added = add_noise(DATASET, 0.1, 0).expression - DATASET.expression
    assert (added.std(axis=1) / DATASET.expression.std(axis=1)).mean() == pytest.approx(
        0.1, rel=0.05
    )


def test_the_prior_stands_in_for_a_missing_gold_standard():
    study = Study("toy", DATASET, prior=GOLD.with_non_edges([("g0001", "g0002")]))
    result = run_experiment("signal", study, pipeline=QUICK, methods=["bbsr"])
    assert result.text == result_of("signal").text
    assert "prior stands in" in result.notices[0].text


def test_the_pipelines_cut_serves_when_the_experiment_sets_none():
    result = run_experiment("relatives", STUDY, pipeline=replace(QUICK, top=60))
    assert result.text == result_of("relatives").text


def test_an_outside_network_is_taken_whole():
    outside = replace(
        infer(DATASET, method="clr").top(90), provenance=Pipeline("outside"), evidence={}
    )
    study = Study("toy", outside=outside, gold=GOLD.with_edges([("new", "newer")]))
    table = run_experiment("prior-share", study, settings={"repeats": 1}).tables["Scores"]
    assert (table["tp"] + table["fp"]).iloc[0] == 90
    assert table["tp"].iloc[-1] == 53


def test_approximate_p_values_match_random_rankings():
    random, truth = np.random.default_rng(1), np.arange(900) < 40
    null = approximate_null(40, 900)
    draws = random.random((2000, 900))
    p_values = np.array(
        [null.p_values(average_precision(d, truth), area_under_roc(d, truth)) for d in draws]
    )
    assert (p_values < 0.05).mean(axis=0) == pytest.approx([0.05, 0.05], abs=0.02)


def test_dreams_own_densities_are_read(public_data):
    def files(*names):
        return [(name, (public_data / name).read_bytes()) for name in names]

    dream4 = read_null(files("dream4/null/pdf_size100_1.mat"), 176 / 9900)
    assert dream4.p_values(0.018, 0.5) == pytest.approx((0.5, 0.5), abs=0.15)
    names = (f"dream5/null/Network1_{metric}.mat" for metric in ("AUPR", "AUROC"))
    dream5 = read_null(files(*names), 4012 / 278392)
    assert dream5.p_values(0.014, 0.5) == pytest.approx((1, 1))
    assert 50 < overall_score(*dream5.p_values(0.291, 0.815)) < 300


def density(**arrays):
    file = io.BytesIO()
    savemat(file, arrays)
    return file.getvalue()


AREAS = np.linspace(0, 1, 101)
PEAK = np.exp(-(((AREAS - 0.5) / 0.05) ** 2))


def test_a_damaged_density_file_is_refused():
    with pytest.raises(InputError, match=r"null\.mat is not one of DREAM's"):
        read_null([("null.mat", density(X=AREAS)[:140])], 0.5)


def test_half_of_the_densities_are_refused():
    with pytest.raises(InputError, match="no density for AUROC"):
        read_null([("Network1_AUPR.mat", density(X=AREAS, Y=PEAK))], 0.5)


def test_another_networks_densities_are_refused():
    content = density(aupr_X=AREAS, aupr_Y=PEAK, auroc_X=AREAS, auroc_Y=PEAK)
    with pytest.raises(InputError, match="for another network"):
        run_experiment("methods", STUDY, densities=[("null.mat", content)])


@pytest.mark.parametrize(
    ("name", "study", "options", "message"),
    [
        ("best", STUDY, {}, "no experiment 'best'"),
        ("weight", replace(STUDY, gold=None), {}, "needs a gold standard"),
        ("weight", replace(STUDY, dataset=None), {}, "needs expression"),
        ("weight", STUDY, {"methods": ["clr"]}, "does not take clr"),
        ("relatives", STUDY, {"methods": ["clr", "men"]}, "takes one method"),
        ("leave-out", STUDY, {"settings": {"repeats": 0}}, "repeats must be"),
    ],
    ids=["name", "no reference", "no expression", "method", "two methods", "setting"],
)
def test_a_bad_request_is_refused(name, study, options, message):
    with pytest.raises(InputError, match=message):
        run_experiment(name, study, **options)


def test_false_priors_try_a_method_that_the_paper_lacks_at_two_weights():
    result = run_experiment("false-priors", STUDY, methods=["kflr"], settings={"repeats": 1})
    rankings = result.tables["False priors"]["ranking"].unique()
    assert [name.rpartition(" = ")[2] for name in rankings[:2]] == ["10", "10000"]
