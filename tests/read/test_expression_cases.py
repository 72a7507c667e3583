"""Small files in layouts that real tools write, each with its right reading."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import grncore
from grncore.prepare import load
from grncore.read import File
from tests.read.helpers import edges, refused, told

CASES = Path(__file__).parent / "cases"
TWELVE = tuple(f"s{number}" for number in range(1, 13))


def aupr(expression, folder, **given):
    study = load(
        CASES / folder / expression,
        regulators=CASES / folder / "tf.txt",
        gold=CASES / folder / "gold.tsv",
        **given,
    )
    return grncore.score(grncore.infer(study, method="correlation"), study.gold).aupr


def median_correlation(dataset):
    return np.median(np.corrcoef(dataset.expression)[np.triu_indices(len(dataset.genes), 1)])


def series_of(samples):
    """Each series as its samples in order of time."""
    timed = samples.to_frame().dropna().sort_values("time")
    for _, members in timed.groupby("series"):
        assert members["previous"].tolist() == ["", *members.index[:-1]]
    return sorted(list(members.index) for _, members in timed.groupby("series"))


@pytest.mark.parametrize("name", ["misread.csv", "refused.csv"])
def test_numeric_annotation_is_no_sample(name):
    folder = CASES / "numeric-annotation"
    dataset = load(folder / name, regulators=folder / "tf.txt").dataset
    assert (len(dataset.genes), dataset.samples.names) == (12, TWELVE)
    assert dataset.gene_table.loc["SOX2", ["probe", "LocusLinkID"]].tolist() == ["P000", 218206]
    assert aupr(name, "numeric-annotation") == pytest.approx(1)


def test_an_id_under_an_unknown_name_is_found_by_its_values():
    frame = pd.read_csv(CASES / "numeric-annotation/misread.csv")
    study = load(frame.rename(columns={"LocusLinkID": "xref"}))
    assert study.dataset.samples.names == TWELVE
    assert [notice.dropped.names for notice in study.notices if notice.warning] == [("xref",)]


def test_statistics_beside_samples_are_annotation():
    dataset = load(CASES / "de-results/joined.csv").dataset
    assert dataset.samples.names == TWELVE
    assert dataset.to_frame().loc["SOX2", "s1"] == pytest.approx(7.13)
    assert dataset.gene_table.loc["SOX2", "padj"] == 0.18


def test_a_table_of_results_has_no_samples():
    study = load(CASES / "de-results/deseq2.csv", prior=[("sox2", "alb")])
    assert study.dataset is None
    assert study.contrasts.to_frame().loc["GATA1"].to_dict() == {"deseq2": -8.484}
    assert list(edges(study.prior)) == [("SOX2", "ALB")]
    with refused("table of differential expression results"):
        grncore.infer(study)


@pytest.mark.parametrize(
    ("pattern", "names", "first_count"),
    [
        ("htseq*", ("htseq1", "htseq2", "htseq3"), 2552),
        ("quant*", ("quant1", "quant2", "quant3"), 2552.25),
        ("*.tab", ("s1", "s2", "s3"), 2501),
    ],
)
def test_three_files_of_a_quantifier_are_three_samples(pattern, names, first_count):
    files = sorted((CASES / "file-a-sample").glob(pattern))
    dataset = load(files, normalise="none").dataset
    assert (len(dataset.genes), dataset.samples.names) == (8, names)
    assert dataset.to_frame().loc["MYC", names[0]] == first_count
    totals = (2 ** load(files).dataset.expression - 1).sum(axis=0)
    np.testing.assert_allclose(totals, np.median(dataset.expression.sum(axis=0)), rtol=1e-5)


@pytest.mark.parametrize(
    ("name", "column", "values"),
    [
        ("v13.gct", "pert_time", [6, 6, 24, 24, 48]),
        ("v13text.gct", "cell_id", ["A375", "A375", "MCF7", "MCF7", "PC3"]),
    ],
)
def test_the_rows_above_a_gct_s_genes_describe_its_samples(name, column, values):
    dataset = load(CASES / "gct" / name).dataset
    assert dataset.expression.shape == (8, 5)
    assert dataset.sample_table[column].tolist() == values


@pytest.mark.parametrize(
    ("name", "gene", "sample"),
    [("entrez_counts.tsv", "23752", "condition1"), ("numeric_samples.tsv", "G016", "101")],
)
def test_numbers_name_genes_and_samples_beside_counts(name, gene, sample):
    frame = load(CASES / "numeric-names" / name, normalise="none").dataset.to_frame()
    assert (frame.shape, frame.loc[gene, sample]) == ((100, 12), 573)


@pytest.mark.parametrize("name", ["whole.tsv", "counts.tsv", "small.tsv"])
def test_estimated_counts_are_scaled_as_whole_ones(name):
    frame = load(CASES / "salmon-counts" / name).dataset.to_frame()
    assert frame.loc["SOX2"].corr(frame.loc["CDK4"]) == pytest.approx(-0.65, abs=0.015)


def test_networks_allow_for_a_declared_batch():
    table = CASES / "batch/s.tsv"
    assert aupr("e.tsv", "batch", samples=table) == aupr("clean.tsv", "batch") == pytest.approx(1)
    assert aupr("e.tsv", "batch", samples=table, batches="keep") < 0.9


@pytest.mark.parametrize(
    ("name", "failed"),
    [("counts_failed_library.tsv", "condition1"), ("noise_one_zero_sample.tsv", "s0")],
)
def test_a_failed_sample_is_set_aside_unless_it_is_kept(name, failed):
    study = load(CASES / "bad-samples" / name)
    [warning] = [notice for notice in study.notices if notice.warning]
    assert warning.dropped.names == (failed,)
    assert len(study.dataset.samples) == 11
    assert abs(median_correlation(study.dataset)) < 0.1
    _, option, value = warning.decision
    assert median_correlation(load(CASES / "bad-samples" / name, **{option: value}).dataset) > 0.5


def test_levels_and_ratios_are_put_on_one_scale():
    files = sorted((CASES / "bad-samples").glob("join_*"))
    study = load(files)
    whole = grncore.load_example("small").dataset.subset(study.dataset.samples.names)
    joined = study.dataset.to_frame()[list(whole.samples.names)]
    assert np.abs(np.corrcoef(joined) - np.corrcoef(whole.expression)).mean() < 0.02
    [(_, option, value)] = [notice.decision for notice in study.notices if notice.warning]
    assert median_correlation(load(files, **{option: value}).dataset) > 0.8


def test_noise_has_no_failed_sample():
    study = load(CASES / "bad-samples/noise6.tsv")
    assert study.dataset.expression.shape == (100, 6)
    assert study.dropped.empty


def test_months_follow_weeks():
    study = load(CASES / "time-order/six.tsv", samples=CASES / "time-order/time_months.tsv")
    assert series_of(study.dataset.samples) == [["s0", "s1", "s2", "s3", "s4", "s5"]]
    assert study.dataset.samples.time[-1] == pytest.approx(52.2, abs=0.1)


def test_each_tissue_is_a_series():
    study = load(CASES / "time-order/six.tsv", samples=CASES / "time-order/time_tissue.tsv")
    assert series_of(study.dataset.samples) == [["s0", "s1", "s2"], ["s3", "s4", "s5"]]


@pytest.mark.parametrize("title", ["subject", "a name of no known meaning"])
def test_each_subject_is_a_series_in_any_order_of_columns(title):
    table = pd.read_table(CASES / "time-order/subject_samples.tsv").rename(
        columns={"subject": title}
    )
    study = load(CASES / "time-order/subject_expression.tsv", samples=table)
    expected = [[f"series{n}_t{t}" for t in range(0, 100, 10)] for n in range(1, 5)]
    assert series_of(study.dataset.samples) == expected


@pytest.mark.parametrize("name", ["s.csv", "c.csv"])
def test_a_label_that_repeats_the_time_splits_no_series(name):
    study = load(CASES / "time-course-label/e.tsv", samples=CASES / "time-course-label" / name)
    assert series_of(study.dataset.samples) == [list(TWELVE[start::3]) for start in range(3)]


def test_a_sample_table_may_have_its_samples_in_columns():
    study = load(CASES / "samples-across/e.tsv", samples=CASES / "samples-across/s.csv")
    assert series_of(study.dataset.samples) == [list(TWELVE[at : at + 4]) for at in (0, 4, 8)]


@pytest.mark.usefixtures("anndata")
@pytest.mark.parametrize("name", ["csr.h5ad", "odd_uns.h5ad"])
def test_obs_is_the_sample_table_whatever_uns_holds(name):
    dataset = load(CASES / "h5ad" / name).dataset
    assert dataset.expression.shape == (8, 30)
    assert list(dataset.sample_table) == ["time", "batch", "n", "dpt_pseudotime"]
    assert dataset.sample_table["batch"].tolist()[:3] == ["a", "b", "a"]
    assert dataset.samples.time.tolist() == dataset.sample_table["time"].tolist()


@pytest.mark.usefixtures("anndata")
def test_a_gene_without_a_symbol_keeps_its_id():
    genes = load(CASES / "h5ad/symbols_with_gaps.h5ad", regulators=["MYC", "JUN"]).dataset.genes
    assert len(genes) == 8
    assert "MYC" in genes
    assert any(gene.startswith("ENSG") for gene in genes)
    assert "nan" not in genes


@pytest.mark.usefixtures("anndata")
def test_without_x_the_layer_is_offered():
    with refused("Its layers are counts") as refusal:
        load(CASES / "h5ad/noX.h5ad")
    assert refusal.value.option == "layer"
    assert load(File(CASES / "h5ad/noX.h5ad", layer="counts")).dataset.expression.shape == (8, 30)


def test_the_sheet_of_expression_is_found():
    study = load(CASES / "workbook-sheets/book.xlsx")
    assert study.dataset.samples.names == TWELVE[:4]
    assert "Read expression" in told(study)


@pytest.mark.parametrize(("name", "count"), [("formatted_blank.xlsx", 1), ("tall.xlsx", 2)])
def test_a_sheet_s_size_goes_by_the_cells_in_use(name, count):
    assert load(network=CASES / "workbook-size" / name).outside.edge_count == count
