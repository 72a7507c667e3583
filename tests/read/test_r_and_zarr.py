"""R's files, which cases/r/write.R wrote, and AnnData's zarr."""

import gzip
import json
import lzma
import shutil

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import grncore
from grncore.prepare import load
from grncore.read import File, r_objects
from tests.read.helpers import edges, refused, told, upload
from tests.read.test_expression_cases import CASES
from tests.read.test_expression_formats import assert_reads_as
from tests.read.test_limits import refused_within
from tests.read.test_properties import refusals
from tests.read.test_tables import workbook

R = CASES / "r"
COUNTS = pd.read_csv(R / "counts.csv", index_col=0)
DIETS = ["fat", "lean"] * 3
WITH_GENES = ["DGEList", "ExpressionSet", "SummarizedExperiment", "DESeqDataSet"]


@pytest.mark.parametrize("name", ["matrix", "sparse", "data_frame", "tibble"])
def test_a_matrix_or_a_data_frame(name):
    assert_reads_as(load(R / f"{name}.rds").dataset, COUNTS)
    assert grncore.identify(R / f"{name}.rds").kind == "matrix"


@pytest.mark.parametrize("name", [*WITH_GENES, "Seurat", "Seurat5"])
def test_an_experiment_brings_its_tables(name):
    dataset = load(R / f"{name}.rds").dataset
    assert_reads_as(dataset, COUNTS)
    assert dataset.sample_table["diet"].tolist() == DIETS
    np.testing.assert_array_equal(dataset.sample_table["age"], [1, 2, 3, 4, 5, np.nan])
    if name in WITH_GENES:
        assert dataset.gene_table.loc["g7", "symbol"] == "G7"
    else:
        assert sparse.issparse(dataset.values)
        assert dataset.samples.embeddings["X_umap"][1].tolist() == [1, 4]


def test_another_assay_can_be_chosen():
    logs = load(File(R / "SummarizedExperiment.rds", layer="logs")).dataset
    assert_reads_as(logs, np.log2(COUNTS + 1))
    with refused("Its layers are counts, logs"):
        load(File(R / "SummarizedExperiment.rds", layer="tpm"))


def test_deseq2_s_results_are_read_as_their_table_is():
    found, expected = (load(R / f"DESeqResults.{end}").contrasts for end in ("rds", "csv"))
    pd.testing.assert_frame_equal(found.to_frame(), expected.to_frame())
    assert grncore.identify(R / "DESeqResults.rds").kind == "results"


def test_a_workspace_gives_its_counts_and_their_samples_and_is_asked_for_the_rest():
    saved = R / "workspace.RData"
    study = load(saved, prior=File(saved, sheet="prior"), regulators=R / "regulators.rds")
    assert_reads_as(study.dataset, COUNTS)
    assert study.dataset.sample_table["diet"].tolist() == DIETS
    assert study.dataset.regulators == ("g1", "g2", "g3")
    assert edges(study.prior) == {("g1", "g2"): (1, 1), ("g1", "g3"): (1, -1)}
    assert "Read counts of the objects counts, samples, prior, run_me" in told(study)
    with refused("holds the tables counts, samples, prior") as refusal:
        load(COUNTS, prior=saved)
    assert refusal.value.option == "sheet"


def test_a_workbook_s_sheet_of_samples_is_read_too():
    counts = [["gene", *COUNTS], *map(list, COUNTS.itertuples())]
    book = workbook(a=counts, b=[["sample", "diet"], *zip(COUNTS, DIETS, strict=True)])
    assert load(upload(book)).dataset.sample_table["diet"].tolist() == DIETS


def test_code_is_refused_and_limits_hold(monkeypatch):
    with refused("holds no matrix, data frame or experiment"):
        load(R / "call.rds")
    with refused_within(100, "past the limit of 10,000,000 names and items"):
        load(R / "huge.rds")
    monkeypatch.setattr(r_objects, "MAX_ITEMS", 20)
    with refused("past the limit of 20 names"):
        load(R / "matrix.rds")


@pytest.mark.parametrize(
    ("name", "packing"), [("matrix", gzip), ("Seurat5", lzma), ("DESeqDataSet", lzma)]
)
def test_a_damaged_r_file_is_read_or_refused(name, packing):
    data = packing.decompress((R / f"{name}.rds").read_bytes())
    assert refusals(lambda content: load(upload(content)), data, 25) > 5


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_matrix])
def test_zarr_as_a_folder_or_a_zip(anndata, tmp_path, kind):
    obs, folder = pd.DataFrame({"diet": DIETS}, COUNTS.columns), tmp_path / "cells.zarr"
    cells = anndata.AnnData(
        kind(COUNTS.T.to_numpy()), obs, COUNTS[[]], obsm={"X_umap": np.ones((6, 2))}
    )
    with anndata.settings.override(allow_write_nullable_strings=True, zarr_write_format=2):
        cells.write_zarr(folder)
    for source in (folder, shutil.make_archive(tmp_path / "cells", "zip", tmp_path, folder.name)):
        dataset = load(source).dataset
        assert_reads_as(dataset, COUNTS)
        assert dataset.sample_table["diet"].tolist() == DIETS
        assert list(dataset.samples.embeddings) == ["X_umap"]
    about = folder / "obs/diet/categories/.zarray"
    about.write_text(json.dumps(json.loads(about.read_text()) | {"compressor": {"id": "pickle"}}))
    with refused("pickle"):
        load(folder)
