from dataclasses import replace
from functools import cache

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import grncore
from benchmarks.activities import accuracy
from benchmarks.activities.error_rates import simulate
from grncore.model import InputError, Prior
from grncore.model.dataset import changed
from grncore.numerics import activity_model, regulon_fit
from grncore.numerics.rows import sample_blocks


@cache
def study(donors=40, **how):
    return simulate(np.random.default_rng(0), donors=donors, **how)[0]


def with_values(study, values):
    return replace(study, dataset=changed(study.dataset, expression=values))


def test_each_edge_is_judged_by_activities_fitted_without_its_target():
    rng = np.random.default_rng(1)
    links = rng.normal(size=(30, 5)) * (rng.random((30, 5)) < 0.4)
    links[np.arange(30), np.arange(30) % 5] = 1
    regulons = regulon_fit.unit_regulons(sparse.csr_array(links))
    weights = regulons.toarray()
    values = (weights @ rng.normal(size=(5, 25)) + rng.normal(0, 0.2, (30, 25))).astype("f")
    slopes, correlations = [], []
    for gene, own in enumerate(values):
        others, rest = np.delete(weights, gene, 0), np.delete(values, gene, 0)
        activity = np.linalg.solve(others.T @ others + 10 * np.eye(5), others.T @ rest)
        activity = activity[links[gene] != 0]
        activity /= np.sqrt((activity**2).mean(axis=1, keepdims=True))
        gram = activity @ activity.T / 25 + np.eye(len(activity))
        slopes += list(np.linalg.solve(gram, activity @ own / 25))
        correlations += list(activity @ own / 25 / np.sqrt((own**2).mean()))
    found = regulon_fit._regress(values, regulons)
    np.testing.assert_allclose(found, [slopes, correlations], atol=1e-4)


@pytest.mark.parametrize("terms", [1, 4])
def test_the_linear_map_is_a_ridge_regression_with_shared_trends_shrunk(terms, monkeypatch):
    monkeypatch.setattr(activity_model, "GENES_A_TERM", 10)
    rng = np.random.default_rng(2)
    values = rng.normal(5, 1, (40, 30)).astype("f") + rng.normal(size=30).astype("f")
    targets, links = np.arange(5, 35), np.eye(4)[np.arange(30) % 4] - np.eye(30, 4, -7) / 2
    sums = activity_model.block_sums(values, slice(0, 30))
    scaling = activity_model.gene_scaling(sums, 30, statistics=False, mostly_zeros=terms > 1)
    assert scaling.background.shape == (40, terms)
    scaled = activity_model.scaled_targets(values, np.arange(30), scaling, targets)
    prior = sparse.csr_array(links)
    model = activity_model.fit_model(scaled.copy(), scaling, targets, prior, prior.data != 0)
    directions, kept = model.trends
    shrink = np.eye(30) - directions * (1 - kept) @ directions.T
    weights = shrink @ model.weights(1).toarray()
    hat = np.linalg.solve(weights.T @ weights + np.diag(model.ridges), weights.T) @ shrink
    scaled *= np.count_nonzero(links, axis=1)[:, None] ** -0.125
    shared = values, activity_model.projection(model, 1)
    found = activity_model.block_activities(shared, slice(0, 30)).T
    assert kept.min() < 0.9
    np.testing.assert_allclose(
        found, hat @ scaled / np.linalg.norm(hat, axis=1)[:, None], atol=1e-3
    )


def test_sparse_cells_give_the_same_in_any_blocks_and_stay_sparse(monkeypatch):
    values = np.maximum(study().dataset.expression - 8.5, 0)
    expected = grncore.activities(with_values(study(), values), groups="group")
    monkeypatch.setattr("grncore.numerics.rows._STORED_VALUES", 2000)
    monkeypatch.setattr(grncore.Dataset, "_dense", property(lambda _: pytest.fail("made dense")))
    kept = with_values(study(), sparse.csc_array(values))
    assert len(sample_blocks(kept.dataset.values)) > 2
    found = grncore.activities(kept, groups="group")
    pd.testing.assert_frame_equal(found.scores, expected.scores, atol=1e-3)
    pd.testing.assert_frame_equal(found.effects, expected.effects, atol=1e-3, rtol=1e-2)


def test_neither_labels_nor_the_order_of_samples_nor_threads_change_an_activity():
    plain = grncore.activities(study(), threads=1)
    assert grncore.activities(study(), groups="group", threads=2).scores.equals(plain.scores)
    backwards = grncore.activities(study().dataset.to_frame().iloc[::-1, ::-1], study().prior)
    assert backwards.scores.columns[0] == "s79"
    pd.testing.assert_frame_equal(backwards.scores.iloc[:, ::-1], plain.scores, atol=1e-4)


def test_an_unmeasured_regulator_is_followed_through_its_targets():
    frame = study().dataset.to_frame()
    scores = grncore.activities(frame.iloc[20:], study().prior).scores
    assert scores.corrwith(frame.iloc[:20], axis=1).min() > 0.8


def test_overexpression_mirrors_deletion():
    ratios = study().dataset.expression - 8
    up, down = (grncore.activities(with_values(study(), x)) for x in (ratios, -ratios))
    assert "measured from zero" in up.notices[-1].text
    np.testing.assert_allclose(up.scores, -down.scores, atol=1e-3)


def test_false_edges_lose_weight_unknown_signs_are_learned_and_known_ones_kept():
    true = study().prior.pairs[["regulator", "target", "sign"]]
    repressed = true[true["sign"] < 0].groupby("regulator").head(1).index
    false = true.assign(target=np.random.default_rng(0).permutation(true["target"]))[::3]
    edges = pd.concat([true.assign(sign=true["sign"].mask(true.index.isin(repressed), 0)), false])
    edges = edges.assign(true=np.arange(len(edges)) < len(true))
    edges = edges.drop_duplicates(["regulator", "target"])
    raw, fitted = (grncore.activities(study(), Prior(edges), correction=c) for c in (0, 1))
    assert np.allclose(raw.regulons["weight"].abs(), 1)
    table = fitted.regulons.merge(edges)
    sizes = table["weight"].abs().groupby(table["true"]).mean()
    assert sizes[True] > 2 * sizes[False]
    assert (table[table["sign"] == 0]["weight"] < 0).mean() > 0.9
    assert (table["weight"] * table["sign"] >= 0).all()


def test_a_table_of_results_alone_gives_activities():
    rng, genes = np.random.default_rng(0), pd.Index(study().dataset.genes)
    own = study().prior.pairs.query("regulator == 'g003'").set_index("target")["sign"]
    stat = rng.normal(size=len(genes)) - 4 * own.reindex(genes, fill_value=0)
    table = pd.DataFrame({"baseMean": 50.0, "log2FoldChange": stat / 4, "stat": stat, "padj": 0.5})
    table.iloc[:5, 1:] = np.nan
    found = grncore.activities(table, study().prior)
    assert found.scores.shape == (20, 1) and found.scores.iloc[:, 0].idxmin() == "g003"
    with pytest.raises(InputError, match="comparison already"):
        grncore.activities(table, study().prior, groups="group")


def test_another_prior_or_a_network_brings_its_own_regulators():
    pairs = [("new", "g100"), ("new", "g101"), ("g250", "g102"), ("g250", "g103")]
    assert grncore.activities(study(), Prior(pairs)).scores.index.tolist() == ["g250", "new"]
    scores = grncore.activities(study(), grncore.infer(study(), method="correlation")).scores
    assert scores.corrwith(study().dataset.to_frame().iloc[:20], axis=1).median() > 0.7


def test_activities_go_back_into_the_users_cells_in_their_order(tmp_path):
    frame = study().dataset.to_frame().T.iloc[::-1].rename_axis(index=None, columns=None)
    cells = anndata.AnnData(frame, obsm={"X_umap": np.ones((80, 2))})
    prior = study().prior.pairs.replace({"regulator": {"g000": "a/b"}})
    found = grncore.activities(cells, Prior(prior), drop_samples=["s3"])
    found.to_anndata(cells).write_h5ad(tmp_path / "cells.h5ad")
    back = anndata.read_h5ad(tmp_path / "cells.h5ad")
    assert list(back.obs_names) == list(frame.index) and "activities" not in cells.obsm
    assert back.obsm["activities"].loc["s3"].isna().all() and "X_umap" in back.obsm
    assert back.obsm["activities"].loc["s7", "a_b"] == found.scores.loc["a/b", "s7"]


def test_curves_average_each_time_and_pool_a_pseudotime():
    found = grncore.activities(study())
    time = pd.Series(np.arange(80) // 20)
    curves = found.curves(time=time, groups="group").set_index(["regulator", "group", "time"])
    expected = found.scores.loc["g001"].iloc[21:40:2].mean()
    assert curves.loc[("g001", "b", 1), "activity"] == pytest.approx(expected, abs=1e-5)
    assert found.curves(time=pd.Series(np.arange(80.0)))["time"].nunique() == 30
    with pytest.raises(InputError, match="need a time series"):
        found.curves()


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ({"correction": 2}, "from 0 to 1"),
        ({"min_targets": 13}, "No regulator has 13 measured targets"),
        ({"prior": Prior([("g000", "absent")])}, "No target of the prior varies"),
        ({"reference": "a"}, "needs groups"),
        ({"groups": "kind"}, "no column 'kind'. It has donor, group"),
        ({"groups": "group", "reference": "c"}, "no value 'c'. It has a, b"),
        ({"groups": pd.Series(["a"] * 80)}, "nothing to compare"),
        ({"groups": {"x": "a"}}, "labels are for x"),
    ],
)
def test_bad_input_names_its_cause(how, message):
    with pytest.raises(InputError, match=message):
        grncore.activities(study(), **how)


def test_deleted_regulators_of_e_coli_rank_high():
    case = accuracy.precise()
    assert accuracy.reciprocal_rank(accuracy.ours(case.ratios, case.prior), case.answers) >= 0.36


def test_deleted_regulators_of_yeast_and_the_b_cells_regulator_rank_high(public_data):
    case = accuracy.yeast()
    assert accuracy.reciprocal_rank(accuracy.ours(case.ratios, case.prior), case.answers) >= 0.75
    files = (
        public_data / "formats" / name for name in ("10x_pbmc68k_reduced.h5ad", "collectri.csv")
    )
    effects = grncore.activities(*files, groups="bulk_labels").effects
    assert {"PAX5", "EBF1"} & set(effects.query("group == 'CD19+ B'")["regulator"].head(3))
