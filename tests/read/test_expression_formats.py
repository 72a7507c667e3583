"""Quantifiers' files, single-cell formats and tables of results."""

import gzip
import io
import tarfile
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from scipy.io import mmwrite

from grncore.prepare import load
from grncore.read import File
from tests.read.helpers import refused, told, upload
from tests.read.test_expression_layouts import COUNTS, GENES, LINEAR, LOGS, PRIOR, SAMPLES, tsv
from tests.read.test_tables import zipped

IDS = [f"ENSG{number:011}" for number in range(40)]


def assert_reads_as(found, plain):
    expected = load(plain).dataset
    assert (found.genes, found.samples.names) == (expected.genes, expected.samples.names)
    np.testing.assert_allclose(found.expression, expected.expression, rtol=1e-6)


def table(**columns):
    return pd.DataFrame(columns, GENES).to_csv(sep="\t", index=False)


def salmon(sample):
    return table(Name=GENES, Length=900, EffectiveLength=720.5, TPM=1.5, NumReads=COUNTS[sample])


QUANTIFIERS = {
    "{}/quant.sf": (COUNTS, salmon),
    "{}/abundance.tsv": (
        COUNTS,
        lambda s: table(target_id=GENES, length=9, eff_length=7.5, est_counts=COUNTS[s], tpm=2.5),
    ),
    "{}.genes.results": (
        COUNTS,
        lambda s: table(
            **{"gene_id": GENES, "transcript_id(s)": IDS, "length": 9.5, "effective_length": 7.5},
            **{"expected_count": COUNTS[s], "TPM": 2.5, "FPKM": 3.5},
        ),
    ),
    "{}_gene_abund.tab": (
        LINEAR,
        lambda s: table(
            **{"Gene ID": IDS, "Gene Name": GENES, "Reference": "chr1", "Strand": "+"},
            **{"Start": 1, "End": 900, "Coverage": 1.5, "FPKM": 2.5, "TPM": LINEAR[s]},
        ),
    ),
    "{}/genes.fpkm_tracking": (
        LINEAR,
        lambda s: table(
            **{"tracking_id": GENES, "class_code": "-", "length": "-", "FPKM": LINEAR[s]},
            **{"FPKM_conf_lo": 0, "FPKM_conf_hi": 9, "FPKM_status": "OK"},
        ),
    ),
    "{}.tsv": (
        COUNTS,
        lambda s: (
            "# gene-model: GENCODE v36\n"
            + table(
                **{"gene_id": IDS, "gene_name": GENES, "unstranded": COUNTS[s]},
                **{"stranded_first": COUNTS[s] // 2, "stranded_second": COUNTS[s] // 2},
                tpm_unstranded=1.5,
            ).replace("\n", "\nN_unmapped\t\t9\t9\t9\t\n", 1)
        ),
    ),
    "{}.featureCounts.txt": (
        COUNTS,
        lambda s: table(Geneid=GENES, Chr="1;1", Start="1;50", Length=900, **{s: COUNTS[s]}),
    ),
    "{}.htseq.txt": (
        COUNTS,
        lambda s: table(a=IDS, b=GENES, c=COUNTS[s]).partition("\n")[2] + "__no_feature\t\t9\n",
    ),
    "{}.txt": (COUNTS, lambda s: table(gene=GENES, depth=1.5, reads=COUNTS[s], rpkm=2.5)),
}


@pytest.mark.parametrize("name", QUANTIFIERS)
def test_a_folder_with_a_file_a_sample(name, tmp_path):
    plain, write = QUANTIFIERS[name]
    for sample in SAMPLES:
        path = tmp_path / name.format(sample)
        path.parent.mkdir(exist_ok=True)
        path.write_text(write(sample))
        (path.parent / "run_info.json").write_text("{}")
    assert_reads_as(load(tmp_path, prior=PRIOR).dataset, plain)


def test_an_archive_of_samples_and_a_table_that_names_their_files():
    files = {f"salmon/{sample}/quant.sf": salmon(sample).encode() for sample in SAMPLES}
    sheet = pd.DataFrame({"file": list(files), "group": list("aaabbb")})[::-1]
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(f"{name}.gz")
            member.size = len(content := gzip.compress(content))
            archive.addfile(member, io.BytesIO(content))
    for source in (upload(zipped(**files), "all.zip"), upload(packed.getvalue(), "GSE1_RAW.tar")):
        dataset = load(source, samples=sheet).dataset
        assert_reads_as(dataset, COUNTS)
        assert dataset.sample_table["group"].tolist() == list("aaabbb")
    with refused("it has 1. Give all of the samples' files together"):
        load(upload(salmon("S1"), "quant.sf"))


def test_counts_are_read_where_each_sample_has_its_fpkm_too():
    both = pd.concat([LINEAR.add_suffix("_fpkm"), COUNTS.add_suffix("_count")], axis=1)
    sheet = pd.DataFrame({"sample": SAMPLES, "time": range(6)})
    dataset = load(upload(tsv(both, "gene_id")), samples=sheet).dataset
    assert_reads_as(dataset, COUNTS.add_suffix("_count"))
    assert len(dataset.samples.steps) == 5


def ten_x(prefix=""):
    """The counts, and an antibody, as Cell Ranger's three files."""
    matrix = io.BytesIO()
    mmwrite(matrix, sparse.coo_array(np.vstack([COUNTS, np.full(6, 9000)])))
    features = [f"{id}\t{gene}\tGene Expression\n" for id, gene in zip(IDS, GENES, strict=True)]
    texts = {
        "barcodes.tsv.gz": "\n".join(SAMPLES).encode(),
        "features.tsv.gz": "".join([*features, "CD3\tCD3_TotalSeq\tAntibody Capture\n"]).encode(),
        "matrix.mtx.gz": matrix.getvalue(),
    }
    return {prefix + name: gzip.compress(text) for name, text in texts.items()}


def test_10x_as_a_folder_a_zip_or_three_uploads(tmp_path):
    for name, content in ten_x().items():
        (tmp_path / name).write_bytes(content)
    uploads = [upload(content, name) for name, content in ten_x().items()]
    for source in (tmp_path, uploads, upload(zipped(**ten_x("filtered/")), "cells.zip")):
        dataset = load(source).dataset
        assert sparse.issparse(dataset.values)
        assert_reads_as(dataset, COUNTS)
    assert dataset.gene_table.loc["SYM1", "id"] == IDS[1]
    assert load(tmp_path, prior=[(IDS[0], IDS[1])]).dataset.genes == tuple(IDS)
    with refused("together with its features.tsv"):
        load(tmp_path / "matrix.mtx.gz")
    with refused("It has 2 names, but matrix.mtx.gz is 41 × 6"):
        load([*uploads[1:], upload("a\nb\n", "barcodes.tsv")])


def test_several_10x_runs_keep_their_files_apart():
    files = ten_x("GSM1_wt_") | ten_x("GSM2_ko_")
    dataset = load([upload(content, name) for name, content in files.items()]).dataset
    assert dataset.sample_table["file"].tolist() == ["GSM1_wt"] * 6 + ["GSM2_ko"] * 6


def hdf5(members):
    h5py, content = pytest.importorskip("h5py", reason="needs anndata"), io.BytesIO()
    with h5py.File(content, "w") as file:
        for path, values in members.items():
            values = np.asarray(values)
            file[path] = values.astype("S") if values.dtype.kind == "U" else values
    return upload(content.getvalue(), "cells.h5")


@pytest.mark.parametrize(
    "names",
    [
        {"features/id": IDS, "features/name": GENES, "features/feature_type": ["Gene"] * 40},
        {"genes": IDS, "gene_names": GENES},
    ],
    ids=["version 3", "version 2"],
)
def test_cell_ranger_s_h5(names):
    counts = sparse.csc_array(COUNTS)
    parts = {name: getattr(counts, name) for name in ("data", "indices", "indptr", "shape")}
    members = parts | names | {"barcodes": SAMPLES}
    assert_reads_as(load(hdf5({f"matrix/{k}": v for k, v in members.items()})).dataset, COUNTS)


def test_loom():
    cells = {"CellID": SAMPLES, "ClusterName": list("aabbcc"), "umap": np.ones((6, 2))}
    members = {"matrix": COUNTS, "layers/spliced": LOGS, "row_attrs/Gene": GENES}
    file = hdf5(members | {f"col_attrs/{name}": values for name, values in cells.items()})
    dataset = load(file).dataset
    assert_reads_as(dataset, COUNTS)
    assert dataset.sample_table["ClusterName"].tolist() == list("aabbcc")
    assert dataset.samples.embeddings["umap"].shape == (6, 2)
    assert_reads_as(load(File(file, layer="spliced")).dataset, LOGS)


def test_anndata_s_tables_follow_the_cells_and_genes_that_are_kept(anndata):
    counts = COUNTS.T.to_numpy(copy=True)
    counts[1], counts[:, 2] = 0, 0
    cells = anndata.AnnData(
        sparse.csr_matrix(counts),
        obs=pd.DataFrame({"kind": pd.Categorical(list("abcabc")), "day": list("xyz123")}, SAMPLES),
        var=pd.DataFrame({"place": range(40)}, GENES),
        obsm={"X_umap": np.arange(12.0).reshape(6, 2)},
    )
    study = load(cells, samples=pd.DataFrame({"donor": range(6)}, SAMPLES)[::-1], most_variable=30)
    dataset = study.dataset
    assert dataset.sample_table["kind"].tolist() == list("acabc")
    assert dataset.sample_table["donor"].tolist() == [0, 2, 3, 4, 5]
    assert dataset.samples.embeddings["X_umap"][:, 0].tolist() == [0, 4, 6, 8, 10]
    assert [f"SYM{place}" for place in dataset.gene_table["place"]] == list(dataset.genes)
    assert "'x' is not a time. All is steady state" in told(study)
    assert set(study.dropped["name"]) == {"S2", *GENES} - set(dataset.genes)
    np.testing.assert_array_equal(cells.X.toarray(), counts)


def test_geo_s_titles_and_characteristics_are_the_sample_table():
    rows = {
        "title": ["one", "two", "three", "four", "five", "six"],
        "geo_accession": SAMPLES,
        "characteristics_ch1": [*["tissue: liver"] * 5, "age: 7"],
    }
    above = "".join("\t".join([f"!Sample_{key}", *cells]) + "\n" for key, cells in rows.items())
    table = load(upload(above + tsv(LOGS, "ID_REF")), drop_samples="S1").dataset.sample_table
    assert table["title"].tolist() == rows["title"][1:]
    assert table["tissue"].tolist() == [*["liver"] * 4, None]
    assert table.loc["S6", "age"] == 7


Z = np.linspace(-4, 4, 40)
P = 2 * stats.norm.sf(np.abs(Z))
RESULTS = {
    "limma": {"logFC": Z / 3, "AveExpr": 7, "t": Z, "P.Value": P, "adj.P.Val": P, "B": 1},
    "edgeR": {"logFC": Z / 3, "logCPM": 7, "F": Z**2, "PValue": P, "FDR": P},
    "DESeq2's LRT": {"baseMean": 9, "log2FoldChange": Z / 3, "stat": Z**2, "pvalue": P},
    "Seurat": {"p_val": P, "avg_log2FC": Z / 3, "pct.1": 0.5, "pct.2": 0.4, "p_val_adj": P},
    "scanpy": {"scores": Z, "logfoldchanges": Z / 3, "pvals": P, "pvals_adj": P},
    "sleuth": {"pval": P, "qval": P, "b": Z / 3, "se_b": 1, "mean_obs": 2, "var_obs": 3},
    "Cuffdiff": {"value_1": 1, "value_2": 2, "log2(fold_change)": Z / 3, "test_stat": Z},
    "a ratio": {"fc": 2 ** (Z / 3), "pval": P, "qval": P},
    "a signed ratio": {"Fold Change": np.sign(Z) * 2 ** np.abs(Z / 3), "P-value": P},
    "a model": {"estimate": Z / 3, "std.error": 1, "statistic": Z, "p.value": P, "df": 9},
    "with means": {"mean_wt": 1, "mean_ko": 2, "mean_all": 3, "log2FC": Z / 3, "p": P},
}


@pytest.mark.parametrize("tool", RESULTS)
def test_a_table_of_results_gives_one_signed_statistic(tool):
    frame = pd.DataFrame(RESULTS[tool], GENES)
    for source in (frame, upload(frame.to_csv())):
        contrasts = load(source).contrasts
        np.testing.assert_allclose(contrasts.to_frame().loc[GENES].iloc[:, 0], Z)
        np.testing.assert_allclose(contrasts.log_fold_change, contrasts.statistic / 3)


def test_contrasts_side_by_side_in_rows_or_in_files():
    up = pd.DataFrame(RESULTS["limma"], GENES)
    down = up.assign(logFC=-Z / 3, t=-Z).iloc[1:]
    wide = up.add_prefix("up.").join(down.add_prefix("down."))
    long = pd.concat([up.assign(cluster="up"), down.assign(cluster="down")])
    files = [upload(up.to_csv(), "up.csv"), upload(down.to_csv(), "down.csv")]
    for source in (wide, long, files):
        found = load(source).contrasts.to_frame().loc[GENES]
        np.testing.assert_allclose(found[["up", "down"]], np.c_[Z, [np.nan, *-Z[1:]]])
    with refused("cannot be joined with samples"):
        load([files[0], LOGS])


def test_log_ratios_are_samples():
    assert load((LOGS - 8).add_prefix("log2FC_")).dataset.expression.shape == (40, 6)


def test_too_many_samples_are_refused_by_the_first_rows():
    header = "gene\t" + "\t".join(f"c{number}" for number in range(199_000))
    wide = upload(header + "".join(f"\ng{row}" + "\t1" * 199_000 for row in range(8)))
    tracemalloc.start()
    with refused("There are 199,000 samples"):
        load(wide)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 150e6


def test_a_row_of_labels_shows_that_sample_in_the_corner_titles_the_header():
    labels = pd.DataFrame([list("aaabbb")], ["Label"], SAMPLES)
    dataset = load(upload(tsv(pd.concat([labels, LOGS]), "Sample"))).dataset
    assert_reads_as(dataset, LOGS)
    assert dataset.sample_table["Label"].tolist() == list("aaabbb")
