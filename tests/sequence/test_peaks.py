import pandas as pd
import pytest

import grncore
from grncore import InputError
from grncore.read.source import Upload
from tests.sequence import toy

GENES = ["Alpha", "Beta", "near", "far", "weak", "twice", "none"]
STARTS = Upload(
    "starts.bed",
    "".join(
        f"chr1\t{n}000000\t{n}000001\t{name}\t.\t{'-' if name == 'far' else '+'}\n"
        for n, name in enumerate(GENES, 1)
    ).encode()
    + b"chrM\t500\t501\tmt-Nd1\t.\t+\n",
)
SUMMITS = {3_000_000: 50, 4_009_000: 50, 5_000_000: 2, 5_999_000: 2, 6_000_000: 2}


def narrow_peak(name, label=lambda n: f"peak_{n}"):
    rows = [
        f"1\t{at - 30}\t{at + 170}\t{label(n)}\t0\t.\t{signal}\t-1\t-1\t30\n"
        for n, (at, signal) in enumerate(SUMMITS.items())
    ]
    return Upload(name, "".join(rows).encode())


def build(peaks):
    return grncore.build_prior(peaks=peaks, annotation=STARTS)


@pytest.mark.parametrize("ending", [b" \n", b"\t\n"])
def test_blanks_at_the_ends_of_rows_lose_no_strand_and_no_signal(ending):
    clean = narrow_peak("Alpha.narrowPeak"), STARTS
    peaks, starts = (Upload(own.name, own.data.replace(b"\n", ending)) for own in clean)
    assert grncore.build_prior(peaks=peaks, annotation=starts).edges.equals(build(clean[0]).edges)


def test_near_strong_and_repeated_peaks_count_more():
    prior = build(narrow_peak("SRR1_Alpha_liver_rep1.narrowPeak"))
    sites = prior.sites.set_index("target")
    strong, weak = 0.3 + 0.6 * 0.8, 0.3 + 0.6 * 0.3
    expected = {"near": strong, "far": strong / 4, "weak": weak}
    expected["twice"] = 1 - (1 - weak) * (1 - weak * 0.75)
    assert sites["confidence"].to_dict() == pytest.approx(expected, abs=1e-4)
    assert sites.loc["far", ["site", "site_distance"]].tolist() == ["1:4008971-4009170", -9000]
    assert sites.loc["twice", "other_sites"] == "[-1000]"
    assert (set(sites["regulator"]), prior.source_kinds) == ({"Alpha"}, {"peaks": "peaks"})


def test_one_table_gives_the_same_as_a_file_for_each():
    apart = build({"Alpha": narrow_peak("a"), "beta": narrow_peak("b")})
    remap = [narrow_peak("", lambda _, tf=tf: f"GSE1.{tf}.K-562").data for tf in ("Alpha", "Beta")]
    rows = [
        f"{tf},1,{at - 30},{at + 170},30,{s}\n" for tf in GENES[:2] for at, s in SUMMITS.items()
    ]
    headed = "TF,chrom,start,end,peak,score\n" + "".join(rows)
    with_commas = headed.replace(",", ";").replace(";50\n", ";2,5\n")
    for table in (b"".join(remap), headed.encode(), with_commas.encode()):
        pd.testing.assert_frame_equal(build(Upload("all", table)).edges, apart.edges)


def test_peaks_on_mitochondria_are_artefacts():
    peaks = Upload("Alpha.bed", b"chrM 400 600\nchr1 3000000 3000100")
    assert build(peaks).edges["target"].tolist() == ["near"]


@pytest.mark.parametrize(
    ("peaks", "message"),
    [
        (narrow_peak("ENCFF001.bed"), "Whose peaks are these"),
        (narrow_peak("Alpha_vs_Beta.bed"), "could mean any of Alpha, Beta"),
        (Upload("Alpha.bed", b"gene\ta\tb\nx\t1\t2"), "not BED"),
        (Upload("Alpha.bed", b"chr1\t3.501\t3.650"), "not BED"),
        (Upload("Alpha.bed", b"track name=x\n"), "not BED"),
        (Upload("Alpha.bed", b"scaffold9\t1\t200"), "one assembly"),
    ],
)
def test_bad_peaks_are_refused(peaks, message):
    with pytest.raises(InputError, match=message):
        build(peaks)


def test_e2f4_binds_the_genes_of_the_cell_cycle(public_data):
    folder = public_data / "sequence"
    peaks = folder / "ERR1088378_E2f4_HPC7.narrowPeak.gz"
    edges = grncore.build_prior(peaks=peaks, annotation=folder / "mm9_tss.bed.gz").edges
    assert set(edges["regulator"]) == {"E2f4"}
    cycle = {"Ccna2", "Ccnb1", "Cdc6", "Cdc20", "Mcm3", "Plk1", "Aurkb", "Top2a", "Bub1", "Pcna"}
    assert len(cycle & set(edges["target"])) >= 8  # by chance, a third of one


def test_peaks_named_after_their_nearest_genes_are_still_the_files_regulators(files):
    genes = toy.toy_genome()[1].query("strand == '+'")
    rows = [f"{g.chromosome} {g.start - 50} {g.start} {g.symbol}\n" for g in genes.itertuples()]
    peaks = Upload("Beta_MACS2.bed", "".join(rows * 3).encode())
    prior = grncore.build_prior(peaks=peaks, annotation=files["annotation"])
    assert set(prior.edges["regulator_symbol"]) == {"Beta"}
