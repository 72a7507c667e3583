"""Scales, failed samples, batches, and what keeps time series apart."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from grncore.prepare import load
from grncore.prepare.batches import for_networks
from tests.read.helpers import refused, told, upload

RANDOM = np.random.default_rng(0)
GENES, SAMPLES = [f"g{n}" for n in range(200)], [f"s{n}" for n in range(12)]
LOGS = pd.DataFrame(
    RANDOM.normal(7, 2, (200, 1)) + RANDOM.normal(0, 0.5, (200, 12)), GENES, SAMPLES
).abs()
DEPTH = 2 ** np.linspace(-1, 1, 12)
COUNTS = (2**LOGS * DEPTH).round()


def values_of(source, **given):
    return load(source, **given).dataset.to_frame().loc[GENES]


def decisions(study):
    return {notice.decision.kind: notice for notice in study.notices if notice.decision}


def with_one(frame, value):
    frame = frame.copy()
    frame.iloc[3, 3] = value
    return frame


@pytest.mark.parametrize(
    ("frame", "scale"),
    [
        pytest.param(COUNTS, "counts", id="counts"),
        pytest.param(with_one(COUNTS, 0.5), "counts", id="counts with a fraction"),
        pytest.param(2**LOGS * DEPTH, "counts", id="estimated counts"),
        pytest.param(2**LOGS / (2**LOGS).sum() * 1e6, "log", id="TPM"),
        pytest.param(2 ** (LOGS - 5), "log", id="low FPKM"),
        pytest.param(2**LOGS + 50, "log", id="intensities"),
        pytest.param(LOGS, "none", id="logs"),
        pytest.param(with_one(LOGS, 9000), "none", id="logs with a slip"),
        pytest.param(LOGS.round(1), "none", id="rounded logs"),
        pytest.param(LOGS.sub(LOGS.mean(axis=1), axis=0), "none", id="log ratios"),
        pytest.param(2 ** LOGS.sub(LOGS.mean(axis=1), axis=0), "none", id="ratios"),
        pytest.param(38 - LOGS, "none", id="Ct"),
    ],
)
def test_values_get_the_scale_that_they_need(frame, scale):
    sizes = frame.sum()
    expected = {
        "counts": lambda: np.log2(1 + frame * sizes.median() / sizes),
        "log": lambda: np.log2(1 + frame),
        "none": lambda: frame,
    }[scale]()
    np.testing.assert_allclose(values_of(frame), expected, rtol=1e-5)
    np.testing.assert_allclose(values_of(frame, normalise="none"), frame, rtol=1e-6)


def test_intensities_below_their_background_are_logged_from_0():
    frame = 2**LOGS - 10
    study = load(frame, keep_constant=True)
    found = study.dataset.to_frame().loc[GENES]
    np.testing.assert_allclose(found, np.log2(1 + frame.clip(0)), rtol=1e-5)
    assert "below 0 to 0" in told(study)


@pytest.mark.parametrize("form", ["log2", "log1p", "scaled", "scaled without centring"])
def test_cells_that_were_normalised_are_left_alone(anndata, form):
    counts = np.random.default_rng(1).poisson(np.geomspace(0.003, 9, 200), (2000, 200))
    values = (
        np.log2(1 + counts) if form == "log2" else np.log1p(counts * 50 / counts.sum(1)[:, None])
    )
    if form.startswith("scaled"):
        values = (values - values.mean(axis=0) * (form == "scaled")) / values.std(axis=0)
    obs = pd.DataFrame({"batch": ["a", "b"] * 1000}, map(str, range(2000)))
    cells = anndata.AnnData(sparse.csr_matrix(values), obs, pd.DataFrame(index=GENES))
    study = load(cells)
    np.testing.assert_array_equal(study.dataset.to_frame().loc[GENES], values.T.astype("f"))
    assert sparse.issparse(study.dataset.values) and study.dataset.batch == "batch"


@pytest.mark.parametrize("frame", [LOGS, COUNTS], ids=["logs", "counts"])
@pytest.mark.parametrize("odd", ["p", "id", "mean", "noise"])
def test_a_column_that_is_no_sample_is_set_aside(frame, odd):
    column = {
        "p": np.linspace(0, 1, 200),
        "id": np.arange(200) * 37 + 5000,
        "mean": frame.mean(axis=1),
        "noise": frame["s0"].to_numpy()[::-1],
    }[odd]
    study = load(frame.assign(x=column))
    np.testing.assert_array_equal(study.dataset.expression, load(frame).dataset.expression)
    assert decisions(study)["failed_sample"].warning
    assert len(load(frame.assign(x=column), keep_samples="x").dataset.samples) == 13


def test_another_tissue_and_a_time_0_of_ratios_are_samples():
    other = LOGS[["s0", "s1"]].to_numpy()[::-1]
    assert load(LOGS.assign(a=other[:, 0], b=other[:, 1])).dropped.empty
    times = pd.DataFrame({"time": range(12)}, SAMPLES)
    assert load(LOGS.sub(LOGS["s0"], axis=0), samples=times).dropped.empty


@pytest.mark.parametrize(
    "change", [lambda x: x * np.log(2), lambda x: x + 4, lambda x: 2**x, lambda x: (2**x).round()]
)
def test_files_on_different_scales_are_joined_on_one(change):
    study = load([LOGS[SAMPLES[:7]], change(LOGS[SAMPLES[7:]])])
    joined = study.dataset.to_frame().loc[GENES]
    assert (joined - LOGS).abs().mean().max() < 0.3
    assert decisions(study)["file_scales"].warning


@pytest.mark.parametrize("frame", [LOGS, COUNTS], ids=["logs", "counts"])
def test_files_on_one_scale_keep_their_differences(frame):
    frame = frame.copy()
    frame.iloc[:20, 6:] *= 2
    joined = values_of([frame[SAMPLES[:6]], frame[SAMPLES[6:]]])
    np.testing.assert_array_equal(joined, values_of(frame))


BATCH = np.array(list("aaaaabbbbccc"))
SHIFTED = LOGS + RANDOM.normal(0, 0.8, (200, 3))[:, pd.factorize(BATCH)[0]] + 3
GROUP = np.array(list("xxxxyxyyyxyy"))


@pytest.mark.parametrize(
    "labels",
    [
        {"condition": GROUP},
        {"any name": GROUP},
        {"time": 4 * (GROUP == "y")},
        {"knockout": np.where(GROUP == "y", "g1", "")},
    ],
    ids=lambda labels: next(iter(labels)),
)
def test_networks_allow_for_a_batch_as_by_least_squares_beside_the_protected_labels(labels):
    batches = pd.get_dummies(BATCH, dtype=float).to_numpy()[:, 1:]
    batches -= batches.mean(axis=0)
    fit, *_ = np.linalg.lstsq(np.c_[batches, np.ones(12), GROUP == "y"], SHIFTED.T)
    table = pd.DataFrame({"batch": BATCH, "lane": BATCH, **labels}, SAMPLES)
    expected = SHIFTED - (batches @ fit[:2]).T
    dataset = load(SHIFTED, samples=table).dataset
    np.testing.assert_array_equal(dataset.expression, load(SHIFTED).dataset.expression)
    np.testing.assert_allclose(for_networks(dataset).to_frame().loc[GENES], expected, atol=1e-5)


def test_many_cells_stay_sparse_for_networks_and_are_correlated_inside_batches():
    anndata = pytest.importorskip("anndata")
    values = sparse.random_array((2400, 200), density=0.1, format="csr", dtype="f", rng=0)
    obs = {"batch": ["a", "b"] * 1200, "experiment": ["x", "x", "y", "y"] * 600}
    obs = pd.DataFrame(obs, map(str, range(2400)))
    dataset = load(anndata.AnnData(values, obs, pd.DataFrame(index=GENES))).dataset
    adjusted = for_networks(dataset)
    assert np.shares_memory(adjusted.values.data, dataset.values.data)
    assert len(set(adjusted.samples.experiment)) == 4


@pytest.mark.parametrize("title", ["genotype", "time"])
def test_a_confounded_batch_is_left_and_said(title):
    study = load(
        SHIFTED, samples=pd.DataFrame({"batch": BATCH, title: 1 * (BATCH == "c")}, SAMPLES)
    )
    assert f"cannot be told apart from that of {title}" in decisions(study)["batch_left"].text
    assert decisions(study)["batch_left"].warning
    np.testing.assert_array_equal(
        for_networks(study.dataset).expression, load(SHIFTED).dataset.expression
    )


@pytest.mark.parametrize("table", [{"study": BATCH}, {"batch": [f"GSE{ord(b)}" for b in BATCH]}])
def test_studies_are_not_batches(table):
    dataset = load(SHIFTED, samples=pd.DataFrame(table, SAMPLES)).dataset
    assert for_networks(dataset) is dataset


def links(**columns):
    count = len(columns["time"])
    table = pd.DataFrame(columns, SAMPLES[:count])
    return load(LOGS.iloc[:, :count], samples=table).dataset.samples.previous.tolist()


def test_an_untreated_start_leads_to_each_treatment_of_its_own_strain():
    treatment = ["before", "heat", "heat", "cold", "cold", "heat", "heat"]
    found = links(time=[0, 1, 2, 1, 2, 1, 2], treatment=treatment, strain=list("aaaaabb"))
    assert found == [-1, 0, 1, 0, 3, -1, 5]


def test_a_stage_a_lane_or_an_animal_for_each_sample_cuts_no_series():
    other = {"phase": list("eell"), "lane": list("abab"), "mouse": list("wxyz")}
    assert links(time=[0, 1, 2, 3], **other) == [-1, 0, 1, 2]


def test_a_named_series_is_split_by_subject():
    assert links(time=[0, 0, 1, 1], series="a", donor=[1, 2, 2, 1]) == [-1, -1, 1, 0]


def test_m_is_minutes_beside_hours_and_unclear_beside_days():
    assert links(time=["2h", "30m", "1d"]) == [1, -1, 0]
    with refused("m could be minutes or months"):
        links(time=["3m", "1d", "7d"])


def test_a_sample_table_keeps_its_columns_with_fitting_types():
    text = "sample;dose;ok;code;drug\ns2;0,5;TRUE;007;none\ns0;2;FALSE;008;x\ns1;;TRUE;009;NA\n"
    table = load(LOGS.iloc[:, :3], samples=upload(text)).dataset.sample_table
    assert table.loc["s2"].tolist() == [0.5, True, "007", "none"]
    assert table.loc["s1"].isna().tolist() == [True, False, False, True]
    assert [dtype.kind for dtype in table.dtypes] == list("fbOO")


def test_a_umap_in_the_sample_table_is_an_embedding():
    table = pd.DataFrame({"UMAP_2": range(12), "UMAP_1": 0.5}, SAMPLES)[::-1]
    embeddings = load(LOGS, samples=table, drop_samples="s0").dataset.samples.embeddings
    assert embeddings["X_umap"][0].tolist() == [0.5, 1]


def test_a_label_s_case_does_not_matter_but_a_genotype_s_does():
    assert links(time=[0, 1, 2, 3], tissue=["liver", "LIVER", "liver", "liver."]) == [-1, 0, 1, 2]
    assert links(time=[0, 1, 2, 3], genotype=["AA", "Aa", "AA", "Aa"]) == [-1, -1, 0, 1]


def test_single_cells_at_a_few_times_do_not_follow_one_another():
    cells = pd.concat([LOGS + shift for shift in np.linspace(0, 0.1, 5)], axis=1, ignore_index=True)
    cells = cells.add_prefix("c")
    days = pd.DataFrame({"day": [0, 2] * 30}, cells.columns)
    assert load(cells, samples=days).dataset.samples.steady.all()
    assert len(load(cells, samples=days.assign(series="a")).dataset.samples.steps) == 30


def test_an_id_is_found_in_a_table_of_mostly_silent_genes():
    silent = pd.DataFrame(0, [f"off{n}" for n in range(300)], SAMPLES)
    frame = pd.concat([COUNTS, silent]).assign(x=np.arange(500) * 37 + 5000)
    assert load(frame).dataset.samples.names == tuple(SAMPLES)


def test_baseline_is_time_0_and_words_alone_are_no_times():
    assert links(time=["week 2", "Baseline", "day 3"]) == [2, -1, 1]
    assert links(time=["pre", "post", "pre", "post"]) == [-1] * 4
