"""Any organism's annotation gives its genes symbols, and matches files through them."""

import pandas as pd
import pytest

import grncore
from benchmarks.knowledge import expression
from grncore.cli import main
from tests.knowledge.studies import pairs

IDS = [f"AT1G{number:05d}" for number in range(60)]
SYMBOLS = [f"NAC{number}" for number in range(60)]


@pytest.fixture
def annotation(tmp_path):
    rows = [
        f"1\tx\tgene\t{1 + 900 * n}\t{800 + 900 * n}\t.\t+\t.\t"
        f"ID=gene:{gene};Name={symbol};description=NAC domain protein {n} [Source:TAIR]"
        for n, (gene, symbol) in enumerate(zip(IDS, SYMBOLS, strict=True))
    ]
    (path := tmp_path / "genes.gff3").write_text("\n".join(["##gff-version 3", *rows, ""]))
    return path


@pytest.mark.parametrize(("in_data", "in_prior"), [(IDS, SYMBOLS), (SYMBOLS, IDS)])
def test_symbols_and_ids_match_also_after_the_project_is_reopened(annotation, in_data, in_prior):
    study = grncore.load(expression(in_data), annotation=annotation)
    grncore.save(study, project := annotation.with_name("study.grncore"))
    again = grncore.load(project, prior=[(in_prior[1], in_prior[2])])
    assert pairs(again.prior) == {(in_data[1], in_data[2])}
    names = grncore.gene_names(again).loc[in_data[2]]
    assert names.tolist() == ["NAC2", "NAC domain protein 2"]


def test_a_saved_network_has_the_symbols(annotation, monkeypatch):
    monkeypatch.chdir(annotation.parent)
    expression(IDS).to_csv("counts.csv")
    with pytest.raises(SystemExit, match="0"):
        main(["infer", "counts.csv", "--annotation=genes.gff3", "--method=clr", "--out=n.csv"])
    edges = pd.read_csv("n.csv")
    assert edges["target_symbol"].tolist() == [SYMBOLS[IDS.index(id)] for id in edges["target"]]


def test_another_organism_s_annotation_is_refused(annotation):
    with pytest.raises(grncore.InputError, match=r"genes\.gff3: It has none of the data's genes"):
        grncore.load(expression([f"g{n}" for n in range(20)]), annotation=annotation)
