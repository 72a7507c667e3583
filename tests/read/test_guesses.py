"""No name alone removes anything, a file's own evidence comes first, and all can be undone."""

import io
import os
from threading import Thread

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import grncore
from grncore.prepare import load
from grncore.read import File
from tests.read.helpers import refused, told, upload
from tests.read.test_expression_cases import CASES
from tests.read.test_expression_formats import assert_reads_as, hdf5
from tests.read.test_quality import COUNTS, GENES, LOGS, SAMPLES, values_of

RANDOM = np.random.default_rng(1)


def csv(frame, corner=""):
    return upload(frame.to_csv(index_label=corner))


@pytest.mark.parametrize(
    "name", ["total", "SD", "Min", "start", "index", "length", "GC", "mouse_ID"]
)
@pytest.mark.parametrize("frame", [LOGS, COUNTS], ids=["logs", "counts"])
def test_a_sample_may_have_the_name_of_an_annotation(frame, name):
    renamed = frame.rename(columns={"s11": name})
    for source in (csv(renamed), csv(renamed.T, "sample")):
        assert load(source).dataset.samples.names == (*SAMPLES[:11], name)


def test_a_sum_of_the_samples_is_none_either_way_round():
    summed = COUNTS.assign(Total=COUNTS.sum(axis=1))
    for source in (csv(summed), csv(summed.T, "sample")):
        assert load(source).dataset.samples.names == tuple(SAMPLES)
        assert load(source, keep_samples="Total").dataset.samples.names[-1] == "Total"


def test_counts_that_were_saved_without_their_genes_are_refused():
    with refused("No gene names were found"):
        load(upload(COUNTS.to_csv(index=False)))
    assert load(upload(COUNTS.T.to_csv(index=False))).dataset.genes == tuple(sorted(GENES))


def test_a_statistic_with_badly_written_numbers_is_not_passed_over():
    with refused(r"column logFC: '\(2.5\)' is not a number"):
        load(upload("gene,logFC,PValue\na,(2.5),0.01\nb,(1.5),0.2\nc,1.5,0.3\n"))


def test_points_that_cannot_group_digits_are_read_among_decimal_commas():
    text = "gene;logFC;t;PValue\na;-2,5;-5,1;1.2e-05\nb;1,25;0,3;0.734\nc;0,5;1,1;0.25\n"
    assert load(upload(text)).contrasts.p.ravel() == pytest.approx([1.2e-05, 0.734, 0.25])


def test_a_sample_tables_numbers_stay_numbers_beside_units_and_grouped_digits():
    rows = "".join(f'{name},"1,2{at:02}.5"\n' for at, name in enumerate(SAMPLES))
    table = load(csv(LOGS), samples=upload(f"sample,weight\n,mg\n{rows}")).dataset.sample_table
    assert table["weight"].tolist() == [1200.5 + at for at in range(len(SAMPLES))]


def test_blank_lines_at_the_end_do_not_change_the_delimiter():
    listed = upload(
        "gene,family\n" + "".join(f"{gene},zinc finger\n" for gene in GENES[:4]) + "\n\n"
    )
    assert set(load(csv(LOGS), regulators=listed).dataset.regulators) == set(GENES[:4])


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_reads_as_the_file_that_goes_into_it(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    Thread(target=LOGS.to_csv, args=(pipe,), daemon=True).start()
    assert load(pipe).dataset.to_frame().equals(load(csv(LOGS)).dataset.to_frame())


def test_a_spread_or_an_extreme_of_the_samples_is_none():
    frame = COUNTS.assign(SD=COUNTS.std(axis=1).round(2), Max=COUNTS.max(axis=1))
    assert load(csv(frame)).dataset.samples.names == tuple(SAMPLES)


@pytest.mark.parametrize("title", ["norm.{}", "{}_TPM"])
def test_the_same_samples_normalised_are_not_read_twice(title):
    both = COUNTS.join((COUNTS / COUNTS.sum() * 1e6).rename(columns=title.format))
    assert_reads_as(load(csv(both)).dataset, COUNTS)


def test_a_column_that_marks_the_regulators_makes_no_edges():
    frame = COUNTS.iloc[:, :3].assign(TF=["yes", "no"] * 100, family="a", type="b")
    assert_reads_as(load(csv(frame, "gene")).dataset, COUNTS.iloc[:, :3])


def test_a_wide_matrix_that_shows_no_genes_is_read_with_a_warning():
    noise = pd.DataFrame(RANDOM.normal(size=(6, 400)), list("abcdef")).add_prefix("x")
    assert any("option orientation" in n.text for n in load(csv(noise)).notices if n.warning)


def test_a_few_genes_of_different_levels_in_many_cells_need_no_warning():
    values = np.random.default_rng(0).normal(np.linspace(5, 7, 12)[:, None], 1, (12, 400))
    frame = pd.DataFrame(values, list("abcdefghijkl")).add_prefix("x")
    found = load(csv(frame))
    assert found.dataset.genes == tuple(frame.index)
    assert not any("option orientation" in notice.text for notice in found.notices)


def test_means_of_groups_are_no_samples_unless_the_sample_table_lists_them():
    frame = LOGS.assign(
        wt_mean=LOGS.iloc[:, :6].mean(axis=1), ko_mean=LOGS.iloc[:, 6:].mean(axis=1)
    )
    assert load(csv(frame)).dataset.samples.names == tuple(SAMPLES)
    table = pd.DataFrame({"sample": frame.columns, "diet": "a"})
    assert load(csv(frame), samples=table).dataset.samples.names == tuple(frame)


def test_an_odd_sample_that_the_table_lists_is_kept_with_a_warning():
    frame = LOGS.assign(odd=LOGS["s0"].to_numpy()[::-1])
    study = load(frame, samples=pd.DataFrame({"sample": frame.columns, "diet": "a"}))
    [warning] = [notice for notice in study.notices if notice.warning]
    assert "odd" in study.dataset.samples.names
    assert warning.decision[1:] == ("drop_samples", ("odd",))


def test_all_that_is_left_out_is_listed_and_its_option_brings_it_back():
    frame = COUNTS.assign(Length=RANDOM.integers(300, 9000, 200), padj=RANDOM.random(200))
    frame = frame.assign(shallow=(COUNTS["s0"] / 100).round())
    extra = pd.DataFrame({"__ambiguous": 9, "": frame.iloc[0], "silent": 0, "gaps": np.nan}).T
    files = [
        csv(pd.concat([frame, extra])),
        csv(pd.concat([COUNTS[1:], extra])[SAMPLES[:4]].add_prefix("b")),
    ]
    study = load(files, most_variable=150)
    undone = {"keep_samples": set(), "keep_genes": set()}
    for notice in study.notices:
        if notice.dropped and notice.decision.option == "keep_constant":
            undone["keep_genes"].update(notice.dropped.names)  # which also keeps them, one by one
        elif notice.dropped:
            undone[notice.decision.option].update(notice.decision.value)
    assert undone["keep_samples"] == {"Length", "padj", "shallow"}
    assert undone["keep_genes"] > {"__ambiguous", "row 203", "silent", "gaps", "g0"}
    assert set(study.dropped["name"]) == undone["keep_samples"] | undone["keep_genes"]
    dataset = load(files, most_variable=150, **undone).dataset
    assert undone["keep_samples"] <= set(dataset.samples.names)
    assert undone["keep_genes"] <= set(dataset.genes)
    with refused("keep_genes names genes that are not there: nobody"):
        load(COUNTS, keep_genes="nobody")


@pytest.mark.parametrize("controls", [1, 3])
@pytest.mark.parametrize("change", [lambda x: x, np.exp2], ids=["logs", "linear"])
def test_the_controls_of_ratios_are_samples(controls, change):
    response = RANDOM.normal(0, 1, (200, 1)) * (np.arange(12) >= controls)
    levels = pd.DataFrame(response + RANDOM.normal(0, 0.2, (200, 12)), GENES, SAMPLES)
    ratios = levels.sub(levels.iloc[:, :controls].mean(axis=1), axis=0)
    assert load(csv(change(ratios))).dataset.samples.names == tuple(SAMPLES)


@pytest.mark.parametrize("seed", range(5))
def test_linear_values_under_25_are_told_from_logarithms(seed):
    random = np.random.default_rng(seed)
    levels = np.minimum(random.normal(1, 1.5, (200, 1)), 3.6)
    linear = pd.DataFrame(2 ** (levels + random.normal(0, 0.3, (200, 12))), GENES, SAMPLES)
    assert linear.max().median() < 25
    np.testing.assert_allclose(values_of(linear), np.log2(1 + linear), rtol=1e-5)
    tpm = linear**3
    for logged in (np.log2(1 + linear), np.log2(1 + tpm), np.log1p(tpm), np.log2(0.25 + tpm)):
        np.testing.assert_allclose(values_of(logged), logged, rtol=1e-5, atol=1e-6)


def test_known_genes_or_their_levels_show_that_samples_are_in_rows():
    known = grncore.load_example("ecoli").dataset.genes[::15][:200]
    centred = LOGS.sub(LOGS.mean(axis=1), axis=0).set_axis(known)
    for frame in (COUNTS.set_axis(known), COUNTS, centred):
        for corner in ("ID", "", "gene"):
            assert_reads_as(load(csv(frame.T, corner)).dataset, csv(frame))


def test_another_file_does_not_overturn_what_is_plain():
    with refused("regulators.txt: None of its genes"):
        load(csv(COUNTS), regulators=upload("\n".join(SAMPLES), "regulators.txt"))


def test_a_row_of_labels_needs_no_name():
    dataset = load(CASES / "unnamed-label-row/e.csv").dataset
    assert dataset.sample_table["label"].tolist()[3:5] == ["before D", "after A"]


def test_a_symbol_after_an_id_names_the_gene():
    dataset = load(CASES / "id-bar-symbol/counts.csv").dataset
    assert (dataset.organism, len(dataset.regulators)) == ("mouse", 30)
    assert dataset.gene_table.loc["MSTRG.1|Crebzf", "symbol"] == "Crebzf"


@pytest.mark.parametrize("corner", ["time (min)", "Time", "hours"])
def test_a_header_of_times_is_a_time_series(corner):
    times = list(range(0, 72, 6))
    samples = load(csv(LOGS.set_axis(times, axis=1), corner)).dataset.samples
    assert (samples.time.tolist(), len(samples.steps)) == (times, 11)


def test_peaks_are_no_genes():
    peaks = [f"chr1:{start}-{start + 500}" for start in range(1000, 201_000, 1000)]
    counts = sparse.csc_array(COUNTS)
    members = {name: getattr(counts, name) for name in ("data", "indices", "indptr", "shape")}
    members |= {"features/id": peaks, "features/name": peaks, "barcodes": SAMPLES}
    members |= {"features/feature_type": ["Peaks"] * 200}
    for source in (
        hdf5({f"matrix/{k}": v for k, v in members.items()}),
        csv(COUNTS.set_axis(peaks)),
    ):
        with refused("ATAC peaks, and no genes"):
            load(source)
    assert len(load(COUNTS.set_axis([*GENES[:50], *peaks[50:]])).dataset.genes) == 50


def test_a_sample_s_further_columns_are_no_samples():
    columns = {"FPKM": 2**LOGS, "conf_lo": 2 ** (LOGS - 1), "conf_hi": 2 ** (LOGS + 1)}
    frame = pd.concat([own.add_suffix(f"_{name}") for name, own in columns.items()], axis=1)
    assert_reads_as(load(csv(frame)).dataset, (2**LOGS).add_suffix("_FPKM"))


def test_a_long_table_may_name_a_sample_by_condition_and_replicate():
    long = LOGS.stack().rename_axis(["tracking_id", "sample"]).reset_index(name="FPKM")
    number = long.pop("sample").str[1:].astype(int)
    long = long.assign(condition=np.where(number < 6, "wt", "ko"), replicate=number % 6)
    dataset = load(upload(long.to_csv(index=False))).dataset
    assert_reads_as(
        dataset, LOGS.set_axis([f"{c}_{n}" for c in ("wt", "ko") for n in range(6)], axis=1)
    )
    assert dataset.sample_table["condition"].tolist() == ["wt"] * 6 + ["ko"] * 6


@pytest.mark.parametrize("name", ["mean", "baseMean", "length", "id", "FDR"])
def test_in_memory_no_sample_is_lost_by_its_name(name):
    frame = LOGS.sub(LOGS.mean(axis=1), axis=0).rename(columns={"s5": name})
    for source in (frame, frame.reset_index(names="gene")):
        study = load(source)
        assert study.dataset.samples.names == tuple(frame)
        assert f"though their names suggest otherwise: {name}" in told(study)


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array])
def test_an_array_is_read_with_its_names(kind):
    if kind is sparse.csr_array:
        pytest.importorskip("anndata", reason="needs anndata")
    for values in (kind(COUNTS.to_numpy()), kind(COUNTS.to_numpy().T)):
        study = grncore.load(values, gene_names=GENES, sample_names=SAMPLES)
        assert_reads_as(study.dataset, COUNTS)
        with refused("names no genes"):
            grncore.load(values)
        with refused("199 gene names"):
            grncore.load(values, gene_names=GENES[1:])
    with refused("square"):
        grncore.load(kind(np.eye(4)), gene_names=list("abcd"))
    square = File(kind(COUNTS.to_numpy()[:12].T), orientation="columns")
    assert_reads_as(
        grncore.load(square, gene_names=GENES[:12], sample_names=SAMPLES).dataset, COUNTS[:12]
    )


def test_parquet_serves_for_any_table():
    def parquet(frame):
        content = io.BytesIO()
        frame.to_parquet(content)
        return upload(content.getvalue(), "table.parquet")

    base = pd.DataFrame({"peak_id": ["chr1_1_9", "chr1_20_29"], "gene_short_name": ["g5", "g6"]})
    study = load(
        parquet(COUNTS),
        samples=parquet(pd.DataFrame({"time": range(12)}, SAMPLES)),
        prior=parquet(base.assign(g1=[1.0, 0.0], g2=[1.0, 1.0])),
    )
    assert_reads_as(study.dataset, COUNTS)
    assert len(study.dataset.samples.steps) == 11
    assert study.prior.pairs["regulator"].tolist() == ["g1", "g2", "g2"]
    with refused("Parquet file is damaged"):
        load(upload(parquet(COUNTS).data[:-20]))
