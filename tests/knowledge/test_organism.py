"""Recognising the organism, and the regulators that follow from it."""

import re
import subprocess
import sys

import pandas as pd
import pytest

import grncore
from benchmarks.knowledge import expression, ids
from grncore.knowledge import ORGANISMS
from grncore.knowledge.genes import catalogue
from grncore.knowledge.organisms import DATA, recognise
from grncore.prepare import candidates
from tests.knowledge.studies import pairs, symbols, texts

HUMAN = [*symbols("human"), "TP53", "MYC", "CDKN1A", "EP300"]
SHARED = [
    f"{family}{n}" for family in ("Rpl", "Rps", "Usp", "Rab", "Stx") for n in (3, 5, 7, 8, 11)
]
SHARED += [f"Psm{ring}{n}" for ring in "abcd" for n in range(1, 7)] + ["Sox2", "Myc", "Jun"]
NAMED = {
    "yeast": [name for name in symbols("yeast") if re.fullmatch(r"[A-X]{3}\d+", name)],
    "ecoli": [name for name in symbols("ecoli") if not name.startswith("y")],
}


@pytest.mark.parametrize("organism", ORGANISMS)
def test_symbols_tell_the_organism(organism):
    assert recognise(symbols(organism)).name == organism


@pytest.mark.parametrize(
    ("organism", "pattern", "ending"),
    [
        ("human", r"ensg\d+", ".12"),
        ("human", r"\d+", ""),
        ("mouse", r"ensmusg\d+", ""),
        ("mouse", r"\d+", ""),
        ("rat", r"ensrnog\d+", ""),
        ("zebrafish", r"ensdarg\d+", ""),
        ("fly", r"fbgn\d+", ""),
        ("worm", r"wbgene\d+", ""),
        ("yeast", r"y[a-p][lr]\d{3}[wc]", ""),
        ("ecoli", r"b\d{4}", ""),
        ("bsubtilis", r"bsu\d+", ""),
    ],
)
def test_ids_tell_the_organism(organism, pattern, ending):
    assert recognise(list(ids(organism, pattern)[::20] + ending)).name == organism


def test_mouse_symbols_in_capitals_are_still_mouse(public_data):
    assert grncore.load(public_data / "mouse_esc/expression.csv.gz").dataset.organism == "mouse"


def test_mouse_symbols_in_capitals_are_mouse_by_its_own_genes():
    assert recognise([*map(str.upper, SHARED), "TRP53", "H2-K1", "ZFP42"]).name == "mouse"


def test_a_symbol_after_an_assembler_s_id_tells_the_organism_and_its_factors():
    plain = symbols("mouse", 400)
    joined = [f"MSTRG.{number}|{name}" for number, name in enumerate(plain)]
    first, second = (grncore.load(expression(names)).dataset for names in (plain, joined))
    assert second.organism == "mouse"
    assert {name.partition("|")[2] for name in second.regulators} == set(first.regulators)


@pytest.mark.parametrize(
    ("organism", "factors", "others"),
    [
        ("human", ["TP53", "FEZF2", "ZFX"], ["ENO1", "LITAF", "PCBP1"]),
        ("mouse", ["Trp53", "Spi1"], ["Eno1", "Litaf"]),
        ("rat", ["Tp53", "Nr3c1"], ["Eno1", "Gapdh"]),
        ("zebrafish", ["sox2", "pax6a"], ["eno1a", "actb1"]),
        ("fly", ["twi", "dl", "eve"], ["Act5C", "Adh"]),
        ("worm", ["daf-16", "pha-4", "nhr-49"], ["act-1", "daf-2"]),
    ],
)
def test_the_regulators_are_factors_that_bind_a_sequence(organism, factors, others):
    known = catalogue(organism)
    flags = known.genes["regulator"][known.symbols[factors + others]].tolist()
    assert flags == [True] * len(factors) + [False] * len(others)


@pytest.mark.parametrize(
    ("organism", "pair"), [("rat", "Tp53 Cdkn1a"), ("zebrafish", "tp53 cdkn1a")]
)
def test_a_human_prior_serves_rat_and_zebrafish_by_their_ids(organism, pair):
    known = ids(organism, r"ens\w+")
    regulator, target = known[pair.split()]
    data = expression(list({*known[:80], regulator, target}))
    assert pairs(grncore.load(data, prior=[("TP53", "CDKN1A")]).prior) == {(regulator, target)}


STRANGERS = {
    "G1": [f"G{n}" for n in range(1, 500)],
    "row numbers": [str(n) for n in range(1, 21_001, 7)],
    "array probes": [str(7892501 + n) for n in range(500)],
    "Arabidopsis": [f"AT1G{n:05d}" for n in range(1010, 5000, 10)],
    "pig ids": [f"ENSSSCG{n:011d}" for n in range(500)],
    "symbols that all mammals have": [name.upper() for name in SHARED],
    "symbols that all rodents have": SHARED,
    "Candida": [*NAMED["yeast"], *(f"{name}{n}" for name in ("ALS", "SAP") for n in range(1, 9))],
    "Salmonella's symbols": [
        *NAMED["ecoli"],
        *(f"ssa{letter}" for letter in "BCDEGHIJKLMNOPQRSTUV"),
    ],
    "pig symbols": [*HUMAN, "ENSSSCG00000000002", "SLA-DRA"],
    "monkey symbols": [*HUMAN, *(f"LOC{114669000 + n}" for n in range(40))],
    "frog": [*map(str.lower, SHARED), *(f"{name.lower()}.L" for name in SHARED[:60])],
    "Salmonella": [*symbols("ecoli"), *(f"STM{n:04d}" for n in range(80))],
    "a model with some real names": ["SOX9", "FGF9", "DMRT1", "WT1mKTS", "UGR", "CTNNB1"],
}


@pytest.mark.parametrize("kind", STRANGERS)
def test_other_genes_are_left_alone(kind):
    dataset = grncore.load(expression(STRANGERS[kind])).dataset
    assert dataset.organism is None
    assert dataset.regulator_list is None


def test_simulated_data_load_without_any_gene_table():
    code = (
        "import sys, grncore; from grncore.knowledge.genes import catalogue\n"
        "study = grncore.load_example('small')\n"
        "print(study.dataset.organism, catalogue.cache_info().currsize, 'requests' in sys.modules)"
    )
    said = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert said.stdout.split() == ["None", "0", "False"]


def test_the_candidates_are_the_organism_s_factors_with_the_prior_s():
    alone = grncore.load(expression(HUMAN))
    assert {"TP53", "MYC"} <= set(alone.dataset.regulators)
    assert not {"CDKN1A", "EP300"} & set(alone.dataset.regulators)
    assert "those of human" in texts(alone)
    prior = [("EP300", "MYC"), ("STAT1", "CDKN1A")]
    for data in (expression(HUMAN), alone):
        both = grncore.load(data, prior=pd.DataFrame(prior)).dataset
        assert set(both.regulators) == {*alone.dataset.regulators, "EP300", "STAT1"}


def test_the_user_s_choices_come_before_the_organism_s_factors():
    data = expression(HUMAN)
    assert grncore.load(data, regulators=["EP300"]).dataset.regulators == ("EP300",)
    assert grncore.load(data, regulators_from_prior=False).dataset.regulator_list is None
    off = grncore.load(data, organism="none").dataset
    assert (off.organism, off.regulator_list) == (None, None)


def test_in_a_small_panel_every_gene_stays_a_candidate():
    dataset = grncore.load(expression(["CBF1", "GAL4", "SWI5", "GAL80", "ASH1"])).dataset
    assert (dataset.organism, dataset.regulator_list) == ("yeast", None)


def test_a_wrong_organism_is_taken_with_a_warning_and_an_unknown_one_refused():
    study = grncore.load(expression(HUMAN), organism="E. coli")
    assert study.dataset.organism == "ecoli"
    assert any(notice.warning and "as asked" in notice.text for notice in study.notices)
    with pytest.raises(grncore.InputError, match="no organism 'pig'"):
        grncore.load(expression(HUMAN), organism="pig")


def test_a_project_keeps_its_organism_until_another_is_named(tmp_path):
    study, path = grncore.load(expression(HUMAN)), tmp_path / "study.grncore"
    grncore.save(study, path)
    again = grncore.load(path)
    assert (again.dataset.organism, again.notices) == ("human", study.notices)
    off = grncore.load(path, organism="none")
    assert off.dataset.regulator_list is None
    assert grncore.load(off).dataset.organism is None
    assert grncore.load(off, organism="human").dataset.regulators == study.dataset.regulators


def test_a_whole_genome_is_cut_to_the_size_limit(monkeypatch):
    whole = grncore.load(expression(HUMAN)).dataset
    monkeypatch.setattr(candidates, "MAX_PAIRS", limit := 100 * len(whole.regulators))
    study = grncore.load(expression(HUMAN))
    assert study.dataset.regulators == whole.regulators
    assert 0.8 * limit < len(study.dataset.genes) * len(whole.regulators) <= limit
    assert any(notice.warning and "limit" in notice.text for notice in study.notices)


def test_the_shipped_tables_stay_within_14_mb():
    assert 1e6 < sum(path.stat().st_size for path in DATA.iterdir()) < 14e6


def test_a_relative_s_names_still_match_and_it_is_called_by_no_species():
    study = grncore.load(
        expression([*SHARED, "Cdkn1a"]), prior=[("MYC", "CDKN1A"), ("3725", "SOX2")]
    )
    assert study.dataset.organism is None
    assert pairs(study.prior) == {("Myc", "Cdkn1a"), ("Jun", "Sox2")}
    assert "do not show which species" in texts(study)


@pytest.mark.parametrize(("absent", "warns"), [(HUMAN[:10], False), (["oops1", "oops2"], True)])
def test_lost_edges_keep_the_files_names_and_warn_only_of_unknown_genes(absent, warns):
    genes = catalogue("human")
    ensembl = genes.names["gene"][genes.names.index.str.upper().str.startswith("ENSG0")]
    measured = ensembl[ensembl.isin(genes.identify(HUMAN[10:]))].drop_duplicates().index.str.upper()
    prior = pd.DataFrame({"regulator": "TP53", "target": [*absent, *HUMAN[10:30]]})
    study = grncore.load(expression(list(measured)), prior=prior)
    [notice] = [n for n in study.notices if "whose target is not measured" in n.text]
    assert f"TP53 → {absent[0]}" in notice.text and notice.warning == warns

    net = grncore.activities(study).to_decoupler()
    assert list(net)[:3] == ["source", "target", "weight"]
    assert set(net["source_symbol"]) == {"TP53"} and set(net["target_symbol"]) <= set(HUMAN)
