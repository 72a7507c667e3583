"""A saved workbook says which data and settings made it. Text tables stay plain, for scripts."""

import openpyxl
import pandas as pd
import pytest

import grncore

DATA = "expression.tsv --prior prior.tsv"


def note_of(workbook):
    return openpyxl.load_workbook(workbook).active["A1"].comment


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
def test_a_command_s_workbook_names_its_data_and_settings(run, line, said):
    assert run(f"{line} --out t.xlsx").status == 0
    text = note_of("t.xlsx").text
    assert text.startswith(f"grncore {grncore.__version__}; data: ") and said in text


def test_a_prior_of_one_edge_is_named_in_the_singular(run):
    pd.read_table("prior.tsv").head(1).to_csv("one.tsv", sep="\t", index=False)
    assert run("infer expression.tsv --prior one.tsv --method bbsr --out t.xlsx").status == 0
    assert "prior: 1 edge " in note_of("t.xlsx").text


def test_effects_name_their_design_in_both_interfaces(run):
    samples = pd.read_table("samples.tsv").iloc[:, :1].assign(dose=["a", "b", "b"] * 15)
    samples.to_csv("s.tsv", sep="\t", index=False)
    line = f"activities {DATA} --samples s.tsv --correction 0.5"
    run(f"{line} --groups dose --reference a --out e.xlsx")
    found = grncore.activities(
        "expression.tsv", "prior.tsv", samples="s.tsv", groups="dose", reference="a", correction=0.5
    )
    assert "correction=0.5 seed=0 groups=dose reference=a" in found.made_by
    assert note_of("e.xlsx").text == found.made_by


def test_a_list_keeps_the_text_when_it_is_cut_and_a_table_of_one_s_own_gets_none(folder):
    study = grncore.load("expression.tsv", prior="prior.tsv")
    targets = grncore.new_targets(study, grncore.infer(study, method="clr"))
    grncore.save(targets.head(3), "cut.xlsx")
    assert "data: expression [" in note_of("cut.xlsx").text
    grncore.save(targets, "plain.tsv")
    assert list(pd.read_table("plain.tsv")) == list(targets)
    grncore.save(pd.DataFrame({"a": [1]}), "own.xlsx")
    assert note_of("own.xlsx") is None
