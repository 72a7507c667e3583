"""A saved table says which data and settings made it, and still reads as it did."""

import io
from pathlib import Path

import pandas as pd
import pytest

import grncore

DATA = "expression.tsv --prior prior.tsv"


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (f"infer {DATA} --method bbsr --set g=3 --seed 2", "method=bbsr g=3 seed=2"),
        (f"infer {DATA} --method clr --top all", "method=clr"),
        ("refine gold.tsv --prior prior.tsv --algorithm basic", "algorithm=basic"),
        (f"audit {DATA} --seed 4", "seed=4"),
        (f"holdout {DATA} --method clr --split gene --repeats 2", "split=gene repeats=2"),
        (f"suggest {DATA} --set bootstraps=2 --repeats 2", "method=bbsr bootstraps=2"),
        (f"experiment relatives {DATA} --method clr", "experiment=relatives methods=clr"),
        ("modules gold.tsv --resolution 2", "resolution=2"),
    ],
)
def test_a_command_s_table_ends_in_its_data_and_settings(run, line, said):
    assert run(f"{line} --out t.csv").status == 0
    table = pd.read_csv("t.csv")
    [text] = table["made_by"].unique()
    assert table.columns[-1] == "made_by"
    assert text.startswith(f"grncore {grncore.__version__}; data: ") and said in text


def test_effects_name_their_design_in_both_interfaces_and_a_matrix_stays_numbers(run):
    samples = pd.read_table("samples.tsv").iloc[:, :1].assign(dose=["a", "b", "b"] * 15)
    samples.to_csv("s.tsv", sep="\t", index=False)
    line = f"activities {DATA} --samples s.tsv --correction 0.5"
    printed = run(f"{line} --groups dose --reference a --out -").out
    found = grncore.activities(
        "expression.tsv", "prior.tsv", samples="s.tsv", groups="dose", reference="a", correction=0.5
    )
    grncore.save(found, "effects.tsv")
    assert printed == Path("effects.tsv").read_text()
    assert "correction=0.5 seed=0 groups=dose reference=a" in found.made_by
    assert found.made_by in printed
    matrix = pd.read_table(io.StringIO(run(f"{line} --out -").out), index_col=0)
    assert set(matrix.dtypes.map(str)) == {"float64"}


def test_a_list_keeps_the_text_when_it_is_cut_and_a_table_of_one_s_own_gets_none(folder):
    study = grncore.load("expression.tsv", prior="prior.tsv")
    targets = grncore.new_targets(study, grncore.infer(study, method="clr"))
    grncore.save(targets.head(3), "cut.tsv")
    assert "data: expression [" in pd.read_table("cut.tsv")["made_by"][2]
    grncore.save(targets, "plain.tsv", about="")
    assert list(pd.read_table("plain.tsv")) == list(targets)
    grncore.save(pd.DataFrame({"a": [1]}), "own.tsv")
    assert Path("own.tsv").read_text() == "a\n1\n"


def test_a_saved_network_reads_back_as_without_the_column(folder):
    study = grncore.load("expression.tsv")
    network = grncore.infer(study, method="clr").top(9)
    grncore.save(network, "marked.csv")
    grncore.save(network, "plain.csv", about="")
    marked, plain = (grncore.load(study, prior=f"{name}.csv").prior for name in ("marked", "plain"))
    assert "made_by" in pd.read_csv("marked.csv")
    assert marked.pairs.equals(plain.pairs)
    assert not [notice for notice in marked.notices if notice.warning]
