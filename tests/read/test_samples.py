import numpy as np
import pytest

from grncore.model import Perturbation
from grncore.prepare import load
from grncore.read import File
from tests.read.helpers import EXPRESSION, refused, study, told, upload


def timed(times, corner="Time"):
    values = np.random.default_rng(0).normal(size=(len(times), 2))
    return f"{corner},a,b\n" + "".join(
        f"{t},{a},{b}\n" for t, (a, b) in zip(times, values, strict=True)
    )


@pytest.mark.parametrize(
    ("times", "previous"),
    [
        ([0, 10, 20, 0, 10, 20], [-1, 0, 1, -1, 3, 4]),
        ([0, 10, 20, 10, 20, 45], [-1, 0, 1, -1, 3, 4]),
        ([20, 0, 45, 10], [3, -1, 0, 1]),
        ([0, 0, 10, 10], [-1, -1, 0, 1]),
        (["0h", "30 min", "2h"], [-1, 0, 1]),
    ],
    ids=["restarts", "restarts later", "unsorted", "replicates", "units"],
)
def test_a_time_column_makes_series(times, previous):
    dataset = study(timed(times)).dataset
    assert dataset.genes == ("a", "b")
    assert dataset.samples.previous.tolist() == previous


def test_a_time_row_does_too():
    dataset = study(EXPRESSION.replace("lexA", "Time\t0\t5\t0\t5\nlexA")).dataset
    assert (len(dataset.genes), dataset.samples.previous.tolist()) == (3, [-1, 0, -1, 2])


def test_times_with_units_share_the_smallest():
    assert study(timed(["0h", "30 min", "2h"])).dataset.samples.time.tolist() == [0, 30, 120]


def test_time_can_be_ignored():
    assert study(timed([0, 1, 2]), ignore_time=True).dataset.samples.steady.all()


def test_a_plain_table_may_be_unsorted_uneven_and_repeat_a_row():
    table = "Time (min),Replicate,Sample\n45,1,S2\n0,2,s3\n0,1,s1\n7.5,2,s4\n0,1,s1\n"
    loaded = study(samples=table)
    assert loaded.dataset.samples.previous.tolist() == [-1, 0, -1, 2]
    assert loaded.dataset.samples.steps.tolist() == [45, 7.5]
    assert "Repeated rows were read once: s1" in told(loaded)


def test_conditions_are_separate_series():
    table = "id,condition,hours\ns1,heat,0\ns2,cold,0\ns3,cold,1\ns4,heat,2\n"
    assert study(samples=table).dataset.samples.previous.tolist() == [-1, -1, 1, 0]


def test_a_series_runs_across_batches():
    table = "sample,batch,time\ns1,1,0\ns2,1,1\ns3,2,2\ns4,2,3\n"
    assert study(samples=table).dataset.samples.previous.tolist() == [-1, 0, 1, 2]


def test_samples_that_cannot_be_matched_are_named():
    loaded = study(samples="sample,time\ns1,0\ns2,1\ns3,2\nlost,3\n")
    assert loaded.dataset.samples.steady.tolist() == [False, False, False, True]
    assert "1 sample with no expression data: lost" in told(loaded)
    assert "no row for them: 1 sample (s4)" in told(loaded)


def test_rows_that_disagree_are_refused():
    with refused("rows that disagree: s1"):
        study(samples="sample,time\ns1,0\ns1,5\ns2,1\n")


def test_a_time_that_is_none_is_refused():
    with refused("Row 3 .s2., column time: 'late' is not a time"):
        study(samples="sample,time\ns1,0\ns2,late\ns3,4\n")


def test_sample_names_match_through_paths_and_r_s_changes():
    text = EXPRESSION.replace("s1\ts2\ts3\ts4", "/runs/wt-0.bam\tX5min\twt.9\tother")
    samples = study(text, samples="sample,time\nwt-0,0\n5min,5\nwt-9,9\n").dataset.samples
    assert samples.previous.tolist() == [-1, 0, 1, -1]


def test_a_table_without_names_goes_in_order():
    table = (
        "#Experiment\tPerturbations\tDeletedGenes\tOverexpressedGenes\tTime\tRepeat\n"
        "1\tP1\tNA\tNA\t0\t1\n1\tP2\tNA\tNA\t0\t1\n1\tP1\tNA\tNA\t9\t1\n2\tNA\tlexA,recA\tsulA\tNA\t1\n"
    )
    samples = study(samples=table).dataset.samples
    assert samples.experiment == ("1", "1", "1", "2")
    assert samples.previous.tolist() == [-1, -1, 0, -1]
    assert samples.perturbations == (
        (3, "lexA", "knockout"),
        (3, "recA", "knockout"),
        (3, "sulA", "overexpression"),
    )
    with refused("3 rows cannot be matched to 4 samples"):
        study(samples="time,replicate\n0,1\n1,1\n2,1\n")


CHAIN = "isTs\tprevCol\tdel.t\tcondName\nTRUE\tNA\tNA\ts1\nTRUE\ts1\t15\ts2\nTRUE\ts2\t30\ts3\n"


def test_a_chain_of_samples_branches_at_a_repeated_row():
    samples = study(samples=CHAIN + "TRUE\tNA\tNA\ts1\nTRUE\ts1\t60\ts4\n").dataset.samples
    assert samples.previous.tolist() == [-1, 0, 1, 0]
    assert samples.time.tolist() == [0, 15, 45, 60]


def test_a_chain_closes_over_a_sample_that_is_left_out():
    samples = study(samples=CHAIN, drop_samples=["s2"]).dataset.samples
    assert (samples.previous.tolist(), samples.steps.tolist()) == ([-1, 0, -1], [45])


def test_a_chain_in_a_circle_is_refused():
    with refused("circle"):
        study(samples=CHAIN.replace("NA\tNA", "s3\t5"))


def test_pseudotime_orders_each_branch():
    table = "PseudoTime1,PseudoTime2\ns1,0.9,NA\ns2,NA,0.2\ns3,0.1,NA\ns4,NA,0.2001\n"
    samples = study(samples=table).dataset.samples
    assert (samples.previous.tolist(), samples.steps.tolist()) == ([2, -1, -1, 1], [1, 1])


def test_a_perturbation_s_kind_is_stated_or_read_from_the_data():
    stated = "sample,perturbed gene,type\ns1,WT,\ns3,LexA,knock-down\n"
    assert study(samples=stated).dataset.samples.perturbations == ((2, "lexA", "knockdown"),)
    loaded = study(samples="sample,perturbed\ns3,lexA\ns4,lexA\ns1,gone\n")
    assert [p.kind for p in loaded.dataset.samples.perturbations] == ["overexpression", "knockout"]
    assert "perturbed genes are not measured: gone" in told(loaded)
    assert not study(samples=stated, ignore_perturbations=True).dataset.samples.perturbations


def test_a_file_of_knockdowns_perturbs_gene_i_in_row_i():
    text = "b,a,c\n0.1,2,3\n4,0.5,6\n7,8,0.9\n"
    assert not load(upload(text, "multifactorial.csv")).dataset.samples.perturbations
    found = load(upload(text, "net_knockdowns.csv")).dataset.samples.perturbations
    assert found == tuple(Perturbation(row, gene, "knockdown") for row, gene in enumerate("bac"))


def test_columns_can_be_chosen():
    table = upload("library,age,time\ns1,3,9\ns2,2,9\ns3,1,9\ns4,0,9\n")
    assert study(samples=table).dataset.samples.steady.all()
    samples = study(samples=File(table, columns={"time": "age"})).dataset.samples
    assert samples.previous.tolist() == [1, 2, 3, -1]
    with refused("no column 'when', only library, age, time"):
        study(samples=File(table, columns={"time": "when"}))


def test_the_perturbed_gene_may_come_before_the_sample(tmp_path):
    expression, table = tmp_path / "expression.csv", tmp_path / "samples.csv"
    expression.write_text("gene,a,b,c\nlexA,1.5,7.2,7.1\nrecA,8.5,1.1,8.3\nsulA,9.5,4.2,1.3\n")
    table.write_text("knockout,sample\nlexA,a\nrecA,b\nsulA,c\n")
    perturbed = load(expression, samples=table).dataset.samples.perturbations
    assert [(each.sample, each.gene) for each in perturbed] == [
        (0, "lexA"),
        (1, "recA"),
        (2, "sulA"),
    ]


def test_a_column_of_units_belongs_to_the_times():
    table = "sample,time,unit\ns1,0,min\ns2,30,min\ns3,1,h\ns4,2,h\n"
    dataset = study(EXPRESSION, samples=table).dataset
    assert dataset.samples.time.tolist() == [0, 30, 60, 120]
    assert dataset.sample_table["time"].tolist() == ["0 min", "30 min", "1 h", "2 h"]


def test_a_table_on_its_side_may_name_few_of_the_samples_and_null_is_a_genotype():
    table = ",s1,s2,x3,x4,x5,x6\np53,null,null,wt,wt,wt,wt\ndose,1,null,1,2,1,2\n"
    loaded = study(EXPRESSION, samples=table)
    assert loaded.dataset.sample_table["p53"].tolist()[:2] == ["null", "null"]
    assert loaded.dataset.sample_table["dose"].count() == 1
    assert any(n.warning and "2 samples (s3, s4)" in n.text for n in loaded.notices)
