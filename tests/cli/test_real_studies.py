"""The textbook answers of four published studies, from their files and with defaults."""

import pandas as pd
import pytest


@pytest.fixture
def regulators(run, folder, public_data):
    def found(study, options):
        files = public_data / "studies" / study
        inputs = f"{files}/counts.csv.gz --samples {files}/samples.csv"
        if (files / "cells.h5ad").exists():
            inputs = files / "cells.h5ad"
        prior = public_data / "formats/collectri.csv"
        outcome = run(f"activities {inputs} --prior {prior} {options} --out r.tsv")
        assert outcome.status == 0, outcome.err
        table = pd.read_table("r.tsv", keep_default_na=False)
        return table.assign(name=table.get("regulator_symbol", table["regulator"])), outcome

    return found


def leads(table, name, fdr=0.01):
    first = table.head(3).set_index("name")
    return name in first.index and first.loc[name, "fdr"] < fdr and sum(table["fdr"] < 0.05) <= 15


def test_dexamethasone_acts_through_its_receptor_and_the_answer_comes_first(regulators):
    table, outcome = regulators("dexamethasone", "--groups dex")
    assert leads(table, "NR3C1") and list(table)[:2] == ["regulator", "regulator_symbol"]
    design, answer = outcome.out.splitlines()
    assert "paired by celltype" in design and "NR3C1 rises" in answer
    assert len(outcome.err.splitlines()) <= 3 and "Warning" not in outcome.err


def test_irradiation_acts_through_p53_and_only_where_there_is_p53(regulators):
    table, _ = regulators("irradiation", "--groups treatment")
    assert leads(table, "Trp53")
    p53 = table.query("name == 'Trp53'").set_index("within")
    assert p53.loc["WT", "effect"] > 0 and p53.loc["null", "fdr"] > 0.05
    table, outcome = regulators("irradiation", "--groups treatment --interaction genotype")
    assert leads(table, "Trp53", 0.05)
    assert "in null against WT: the response of Trp53 is lower" in outcome.out


def test_interferon_acts_through_its_factors_in_each_cell_type(regulators):
    table, outcome = regulators("interferon", "--groups condition --within cell_type")
    first = table.groupby("within").head(3).query("name in ['STAT1', 'STAT2', 'IRF9']")
    assert first["within"].nunique() == 4 and (first["effect"] > 0).all()
    assert "Each cell is taken as a replicate" in outcome.err


def test_spi1_rises_most_along_the_myeloid_lineage_and_gata1_falls(regulators):
    effects = regulators("myeloid", "--trend pseudotime_curve1")[0].set_index("name")["effect"]
    assert effects.idxmax() == "Spi1" and "Gata1" in effects.nsmallest(3).index
