"""`grncore enrich`, `modules` and `priors`, and `--organism`."""

import pandas as pd
import pytest

from benchmarks.knowledge import expression
from grncore.examples import EXAMPLES
from tests.cli.conftest import folder, run  # noqa: F401
from tests.knowledge.studies import symbols

ECOLI = EXAMPLES["ecoli"].files
pytestmark = pytest.mark.usefixtures("folder")


def table(name):
    return pd.read_csv(name, sep="\t")


def test_enrich_needs_only_a_network(run):  # noqa: F811
    outcome = run(f"enrich {ECOLI['prior']} --organism ecoli --regulator lexA --out terms.tsv")
    assert outcome.status == 0
    assert "Give the expression data" in outcome.err
    assert table("terms.tsv").loc[0, ["regulator", "term"]].tolist() == ["lexA", "GO:0009432"]


def test_enrich_takes_a_gmt_and_the_measured_genes(run, tmp_path):  # noqa: F811
    (tmp_path / "sets.gmt").write_text("early\tThe first two\tg1\tg2\n")
    line = "enrich prior.tsv --expression expression.tsv --gene-sets sets.gmt --max-fdr 1 --out"
    assert run(f"{line} terms.csv").status == 0
    terms = pd.read_csv("terms.csv").set_index("regulator")
    assert terms.loc["tfE", ["name", "overlap", "background"]].tolist() == ["The first two", 2, 10]
    assert "GO terms need an organism" in run("enrich prior.tsv --out terms.tsv").err


def test_modules_lists_every_gene_with_an_edge(run):  # noqa: F811
    assert run("modules gold.tsv --out modules.tsv").status == 0
    assert set(table("modules.tsv")["gene"]) == set(table("gold.tsv").iloc[:, :2].stack())


def test_priors_lists_terms_and_compares(run):  # noqa: F811
    listed = run("priors --organism ecoli").out
    assert "non-commercial" in listed and "collectri" not in listed
    compared = run("priors expression.tsv --prior prior.tsv --prior gold.tsv")
    assert "No prior has the 20 usable edges" in compared.out


def test_the_organism_can_be_turned_off(run):  # noqa: F811
    expression([*symbols("yeast", 100), "GCN4", "GAL4"]).to_csv("yeast.csv")
    line = "infer yeast.csv --method correlation --out network.tsv --verbose"
    assert "those of yeast" in run(line).err
    assert table("network.tsv")["regulator"].nunique() < 20
    assert "target_description" in table("network.tsv")
    run(f"{line} --organism none")
    assert table("network.tsv")["regulator"].nunique() > 100
    assert "could not be downloaded" in run(f"{line} --prior collectri").err
