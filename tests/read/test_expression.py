import datetime

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from grncore.methods import infer, why_unavailable
from grncore.prepare import load
from grncore.read import File
from tests.read.helpers import EXPRESSION, GENES, VALUES, is_clean, refused, study, told, upload
from tests.read.test_tables import workbook

FRAME = pd.DataFrame(VALUES, GENES, ["s1", "s2", "s3", "s4"])
TRANSPOSED = FRAME.T.to_csv()


@pytest.mark.parametrize(
    "clue",
    [
        {"regulators": "lexA\n"},
        {"prior": "LexA recA\n"},
        {"samples": "sample,time\ns1,0\ns2,5\ns3,9\ns4,12\n"},
        {"prior": "b1 b2\n", "aliases": "b1 lexA\nb2 recA\n"},
    ],
)
def test_the_axis_that_matches_the_other_files_decides(clue):
    assert is_clean(study(TRANSPOSED, **clue).dataset)
    assert is_clean(study(FRAME.to_csv(), **clue).dataset)


def test_with_no_evidence_genes_are_in_rows_if_rows_have_names():
    assert study(TRANSPOSED).dataset.genes == ("s1", "s2", "s3", "s4")
    assert is_clean(study(FRAME.T.to_csv(index=False)).dataset)
    assert is_clean(study(FRAME.to_csv(header=False)).dataset)
    assert is_clean(study(FRAME.T.to_csv(index_label="sample")).dataset)
    assert is_clean(load(File(upload(TRANSPOSED), orientation="columns")).dataset)


def test_row_numbers_are_not_gene_names():
    numbered = FRAME.T.set_axis([0, 2, 3, 5])
    assert is_clean(study(numbered.to_csv()).dataset)
    assert is_clean(load(numbered).dataset)
    assert study(numbered.to_csv(), prior="2 3").dataset.genes == ("0", "2", "3", "5")


def test_a_table_without_any_names_is_refused():
    with refused("No gene names"):
        study(FRAME.to_csv(header=False, index=False))


@pytest.mark.parametrize("layout", ["rows", "columns", "workbook"])
def test_awkward_names_stay_exactly_those_names(layout):
    names = ["NA", "nan", "7157", "ADE5,7", "007", "1e5", "TRUE", "null"]
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(8, 4)), names, list("wxyz"))
    content = {
        "rows": frame.to_csv(),
        "columns": frame.T.to_csv(index=False),
        "workbook": workbook(a=[["gene", *"wxyz"], *map(list, frame.itertuples())]),
    }[layout]
    loaded = study(content, regulators="NA\nnan\n7157\nADE5,7\n", prior='NA,nan\n7157,"ADE5,7"\n')
    assert loaded.dataset.genes == tuple(sorted(names))
    assert loaded.dataset.regulators == ("7157", "ADE5,7", "NA", "nan")
    assert loaded.prior.pairs[["regulator", "target"]].values.tolist() == [
        ["7157", "ADE5,7"],
        ["NA", "nan"],
    ]


@pytest.mark.parametrize("corner", ["", "ID_REF", "Entrez Gene ID", "NCBI"])
def test_numbers_can_be_the_gene_names(corner):
    frame = pd.DataFrame(
        np.random.default_rng(0).normal(size=(7, 3)), range(7157, 7164), list("xyz")
    )
    assert study(frame.to_csv(index_label=corner)).dataset.genes[0] == "7157"
    assert study(frame.T.to_csv(index=False)).dataset.genes[0] == "7157"


def test_numbers_can_be_the_sample_names():
    for corner in ("gene", "time", ""):
        dataset = study(FRAME.set_axis([0, 10, 20, 30], axis=1).to_csv(index_label=corner)).dataset
        assert is_clean(dataset)
        assert dataset.samples.names == ("0", "10", "20", "30")


def test_dates_among_gene_names_are_kept_apart_and_blamed_on_the_spreadsheet():
    loaded = study(
        EXPRESSION.replace("lexA", "1-Mar").replace("recA", "1-Mar") + "2-Sep\t1\t2\t3\t5\n"
    )
    assert loaded.dataset.genes == ("1-Mar", "1-Mar (2)", "2-Sep", "sulA")
    assert "spreadsheet" in told(loaded)
    rows = [["gene", "a", "b", "c"], [datetime.date(2024, 3, 1), 1.5, 2, 3], ["x", 3, 1, 2]]
    loaded = study(workbook(data=rows))
    assert loaded.dataset.genes == ("2024-03-01", "x")
    assert "spreadsheet" in told(loaded)


@pytest.mark.parametrize(("rule", "first"), [("auto", 2.0), ("sum", 4.0), ("first", 1.5)])
def test_a_gene_on_two_rows_is_merged_by_a_stated_rule(rule, first):
    loaded = study(EXPRESSION + "lexA\t2.5\t1\t1\t1\n", duplicates=rule)
    assert loaded.dataset.genes == GENES
    assert loaded.dataset.expression[0, 0] == first
    assert "Merged 1 gene listed more than once, taking the" in told(loaded)


GAPPY = (
    EXPRESSION.replace("2.25", "NA").replace("7.0", "-inf") + "rare\t1\t\t\tn/a\nflat\t2\t2\t2\t2\n"
)


def test_missing_values_are_imputed_and_useless_genes_set_aside():
    loaded = study(GAPPY)
    assert loaded.dataset.genes == GENES
    assert loaded.dataset.expression[0, 1] == 1.5
    assert loaded.dataset.expression[1, 3] == pytest.approx(6.125 / 3)
    for said in ("Filled 2 missing", "missing in most samples: rare", "in every sample: flat"):
        assert said in told(loaded)


def test_the_rules_for_missing_and_constant_values_can_be_overridden():
    assert study(GAPPY, missing="drop", keep_constant=True).dataset.genes == ("flat", "sulA")
    assert study(GAPPY, missing="zero").dataset.expression[1].tolist() == [1, 0, 0, 0]


def test_no_nan_reaches_a_score_when_a_gene_is_constant_in_a_bootstrap():
    dataset = study(GAPPY + "spike\t0\t0\t0\t1.5\n", keep_constant=True).dataset
    assert np.isfinite(infer(dataset, method="bbsr").scores).all()


@pytest.mark.parametrize(
    ("cell", "row", "column"), [("1.5", "2 .lexA.", "s1"), ("7.0", "3 .recA.", "s4")]
)
def test_text_in_a_numeric_cell_names_its_row_and_column(cell, row, column):
    with refused(f"Row {row}, column {column}: 'low' is not a number"):
        study(EXPRESSION.replace(cell, "low", 1))


COUNTS = "gene,a,b,c\nx,10,40,0\ny,30,40,100\nz,60,120,300\n"


def test_raw_counts_are_normalised_and_logged():
    loaded = study(COUNTS)
    scaled = [[20, 40, 0], [60, 40, 50], [120, 120, 150]]
    np.testing.assert_allclose(loaded.dataset.expression, np.log2(np.add(scaled, 1)), rtol=1e-6)
    assert "raw counts" in told(loaded)
    assert study(COUNTS, normalise="none").dataset.expression[2, 2] == 300
    assert study(COUNTS, normalise="log").dataset.expression[2, 2] == pytest.approx(np.log2(301))


def test_counts_of_one_gene_add_up_and_an_empty_library_is_left_out():
    split = "gene,a,b,c,d\nx,4,30,0,0\nx,6,10,0,0\ny,30,40,100,0\nz,60,120,300,0\n"
    split += "__no_feature,9,9,9,9\n"
    assert study(split).dataset.fingerprint == study(COUNTS).dataset.fingerprint


def test_negative_values_cannot_be_logged():
    with refused("negative values have no logarithm"):
        study(normalise="log")


def test_annotation_columns_are_not_samples():
    frame = FRAME.assign(Chr=["1;1", "2", "X"], Start=[5, 900, 70], Length=[300, 20, 10])
    frame.insert(0, "description", ["a repressor", "a recombinase", "an inhibitor"])
    loaded = study(frame.to_csv(index_label="Geneid"))
    assert is_clean(loaded.dataset)
    assert list(loaded.dataset.gene_table) == ["description", "Chr", "Start", "Length"]
    assert loaded.dropped["name"].tolist() == ["Start", "Length"]


def test_of_two_columns_of_names_the_one_that_the_prior_uses_is_taken():
    text = FRAME.reset_index(names="symbol").set_axis(["E1", "E2", "E3"]).to_csv(index_label="id")
    assert study(text).dataset.genes == ("E1", "E2", "E3")
    assert is_clean(study(text, prior="lexA recA").dataset)
    assert is_clean(load(File(upload(text), columns={"gene": "symbol"})).dataset)


def test_several_files_are_joined_over_the_genes_that_they_share():
    more = upload("recA,lexA,sulA,uvrA\n1.5,2.5,3.5,4.5\n", "wild.csv")
    loaded = load([upload(EXPRESSION, "main.tsv"), more])
    assert loaded.dataset.expression[:, 4].tolist() == [2.5, 1.5, 3.5]
    assert loaded.dataset.samples.experiment == ("main",) * 4 + ("wild",)
    assert "another file lacks: uvrA" in told(loaded)
    with refused("other.csv: It shares no gene"):
        load([upload(EXPRESSION), upload("a,b\n1.5,2\n", "other.csv")])


def test_sparse_dense_and_shuffled_copies_give_the_same_network(anndata, tmp_path):
    counts = np.random.default_rng(1).poisson(1.5, (40, 12))
    frame = pd.DataFrame(counts, [f"cell{n}" for n in range(40)], [f"g{n}" for n in range(12)])
    cells = anndata.AnnData(frame.astype("float32"))
    thin = anndata.AnnData(sparse.csr_matrix(counts), obs=cells.obs, var=cells.var)
    with anndata.settings.override(allow_write_nullable_strings=True):
        thin.write_h5ad(tmp_path / "cells.h5ad")
    shuffled = frame.T.sample(frac=1, random_state=0)
    sources = [cells, thin, tmp_path / "cells.h5ad", shuffled, upload(shuffled.to_csv())]
    first, *others = (infer(load(source).dataset, method="correlation") for source in sources)
    for other in others:
        assert other.genes == first.genes
        np.testing.assert_array_equal(other.scores, first.scores)
    np.testing.assert_array_equal(cells.X, counts)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix, sparse.csc_matrix])
@pytest.mark.parametrize("kept_in", ["counts", "raw"])
def test_z_scores_give_way_to_the_values_before_scaling(anndata, tmp_path, form, kept_in):
    counts = np.random.default_rng(1).poisson(np.arange(3, 33), (450, 30)).astype("float32")
    logs = np.log2(1 + counts)
    scaled = (logs - logs.mean(axis=0)) / logs.std(axis=0)

    def read(values, beside, **options):
        cells = anndata.AnnData(form(values), layers={"unspliced": counts // 2})
        if kept_in == "raw":
            cells.raw = anndata.AnnData(form(beside))
        else:
            cells.layers["counts"] = form(beside)
        with anndata.settings.override(allow_write_nullable_strings=True):
            cells.write_h5ad(tmp_path / "cells.h5ad")
        held, stored = (load(File(one, **options)) for one in (cells, tmp_path / "cells.h5ad"))
        np.testing.assert_array_equal(held.dataset.expression, stored.dataset.expression)
        return stored

    found, expected = read(scaled, counts), load(anndata.AnnData(form(counts)))
    np.testing.assert_array_equal(found.dataset.expression, expected.dataset.expression)
    assert f"Read the layer {kept_in}, since X is scaled" in told(found)
    assert "Read the layer X." in told(read(scaled, counts, layer="X"))
    assert "Read the layer X." in told(read(scaled, scaled))
    assert "Read the layer X." in told(read(logs - 4, counts))  # below 0, but not centred


def test_a_layer_can_be_chosen(anndata):
    cells = anndata.AnnData(FRAME.T * 2, layers={"plain": FRAME.T})
    assert is_clean(load(File(cells, layer="plain")).dataset)
    with refused("no values in 'raw'. Its layers are X, plain"):
        load(File(cells, layer="raw"))


@pytest.mark.parametrize(
    "frame", [FRAME, FRAME.reset_index(names="gene"), FRAME.T.reset_index(drop=True)]
)
def test_a_data_frame_is_read_and_left_unchanged(frame):
    before = frame.copy()
    assert is_clean(load(frame).dataset)
    pd.testing.assert_frame_equal(frame, before)


def test_the_most_variable_genes_and_the_regulators_are_kept():
    text = EXPRESSION + "quiet\t1\t1.1\t1\t1\nloud\t0\t9.5\t0\t9\n"
    assert study(text, regulators="quiet", most_variable=2).dataset.genes == (
        "loud",
        "quiet",
        "recA",
    )
    assert study(text, prior="sulA loud", most_variable=2).dataset.genes == ("loud", "recA", "sulA")


def test_samples_can_be_left_out():
    assert study(drop_samples=["s2"]).dataset.samples.names == ("s1", "s3", "s4")
    with refused("not there: s9"):
        study(drop_samples=["s9"])


def test_only_expression_is_needed_and_then_every_gene_is_a_candidate():
    loaded = study()
    assert (loaded.prior, loaded.gold, loaded.dataset.regulators) == (None, None, GENES)
    assert loaded.dataset.samples.steady.all()


def test_past_the_limit_the_prior_s_regulators_are_offered_as_the_list():
    values = np.random.default_rng(0).normal(size=(8100, 3))
    frame, prior = (
        pd.DataFrame(values, [f"g{n}" for n in range(8100)]),
        [("g1", "g2"), ("g3", "g2")],
    )
    loaded = load(frame, prior=prior, regulators_from_prior=False)
    assert "The prior's 2 regulators" in why_unavailable("clr", loaded.dataset, loaded.prior)
    assert load(frame, prior=prior).dataset.regulators == ("g1", "g3")


def test_under_three_samples_is_refused():
    with refused("expression.txt: Inference needs at least 3 samples; it has 2"):
        study("gene,a,b\nx,1.5,2\ny,3,1\n")


@pytest.mark.parametrize(
    ("role", "content", "cause"),
    [
        ("expression", "lexA\trecA\t1\nlexA\tsulA\t0\nrecA\tsulA\t1\n", "table of edges"),
        ("expression", "tf,target,a,b,c\nx,y,1,2,3\ny,z,3,1,2\n", "table of edges"),
        ("expression", "lexA\nrecA\nsulA\n", "no numbers"),
        ("expression", "sample,time,replicate,batch\na,0,1,1\nb,5,1,2\nc,9,2,1\n", "sample table"),
        ("expression", ",a,b,c\na,0,1,0\nb,0,0,1\nc,1,0,0\n", "table of edges"),
        ("regulators", EXPRESSION, "is an expression matrix"),
        ("prior", EXPRESSION, "is an expression matrix"),
        ("prior", "lexA\nrecA\n", "one column of names"),
        ("samples", "s1\t0\ns2\t5\ns3\t9\n", "needs a header"),
        ("samples", EXPRESSION, "is an expression matrix"),
        ("samples", "sample,time\nx,0\ny,5\n", "None of its samples"),
        ("aliases", "lexA\nrecA\n", "two columns"),
    ],
)
def test_the_wrong_file_in_a_slot_is_refused(role, content, cause):
    with refused(f"^{role}.txt: .*{cause}"):
        study(**{role: content})
