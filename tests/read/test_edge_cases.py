"""Files of edges and lists as other tools write them, each with its right reading."""

from pathlib import Path

import pandas as pd
import pytest

import grncore
from grncore.knowledge import prior_formats
from grncore.model import Prior
from grncore.prepare import load
from grncore.read import File
from tests.read.helpers import (
    edges,
    read_names,
    read_network,
    read_prior,
    refused,
    study,
    told,
    upload,
)

CASES = Path(__file__).parent / "cases"
DATA = CASES / "twelve_genes.tsv"
REGULONS = {"SOX2": "ALB APOE CDK4", "GATA1": "FN1 KRT8 LDHA", "PAX6": "VIM TTR MKI67"}
NINE = {(regulator, target) for regulator in REGULONS for target in REGULONS[regulator].split()}


def prior_of(name):
    return load(DATA, prior=CASES / name).prior


def ranking(name):
    rows = read_network(CASES / name).edges()[["regulator", "target", "score", "sign"]]
    return [(r, t, pytest.approx(score), sign) for r, t, score, sign in rows.values.tolist()]


def measuring(*genes):
    return "gene\ta\tb\tc\n" + "".join(f"{g}\t-1.5\t{n}.5\t0.25\n" for n, g in enumerate(genes))


def test_cytoscape_s_selected_is_no_non_edge():
    prior = read_prior(CASES / "cytoscape/cytoscape_export.graphml")
    assert edges(prior) == {("MYC", "TERT"): (1, 1), ("MYC", "CDKN1A"): (1, -1)}
    assert prior.non_edges.empty


def test_a_sif_s_1_and_minus_1_are_signs():
    assert edges(read_prior(CASES / "cytoscape/carnival.sif")) == {
        ("MYC", "TERT"): (1, 1),
        ("TP53", "BAX"): (1, -1),
        ("MYC", "CDKN1A"): (1, -1),
    }


def test_omnipath_is_signed_by_its_flags_and_a_complex_gives_an_edge_from_each_member():
    prior = read_prior(CASES / "omnipath/omnipath.tsv")
    assert {pair: sign for pair, (_, sign) in edges(prior).items()} == {
        ("MYC", "TERT"): 1,
        ("MYC", "CDKN1A"): -1,
        ("FOS", "IL2"): 1,
        ("JUN", "IL2"): 1,
        ("TP53", "BAX"): 0,
        ("BAX", "TP53"): 0,
    }
    assert prior.non_edges.empty


def test_the_data_choose_between_omnipath_s_ids_and_symbols():
    data = measuring("P01106", "O14746", "P01100", "P05412", "P60568")
    found = edges(study(data, prior=CASES / "omnipath/omnipath.tsv").prior)
    assert {("P01106", "O14746"), ("P01100", "P60568"), ("P05412", "P60568")} < set(found)


def test_an_e_value_is_unused_in_a_prior_and_small_is_strong_in_a_ranking():
    path = CASES / "unknown-columns/prior_evalue.tsv"
    assert list(edges(read_prior(path)).values()) == [(1, 0)] * 3
    assert [row[1] for row in ranking(path)] == ["G020", "G085", "G088"]
    chosen = edges(read_prior(File(path, columns={"score": "E-value"})))
    assert chosen["TF02", "G020"] > chosen["TF01", "G085"] > chosen["TF01", "G088"]


def test_a_row_number_is_no_score():
    assert [row[1:3] for row in ranking("unknown-columns/network_idx.tsv")] == [
        ("B", 0.9),
        ("C", 0.5),
        ("D", 0.1),
    ]


def test_panda_s_force_is_the_score_and_a_negative_one_ranks_last():
    rows = [line.split() for line in (CASES / "panda-output/panda.txt").read_text().splitlines()]
    force = {(r, t): float(z) for r, t, _, z in rows[1:]}
    found = ranking("panda-output/panda.txt")
    assert [force[row[:2]] for row in found] == sorted(force.values(), reverse=True)
    assert {row[3] for row in found} == {0}
    prior = read_prior(CASES / "panda-output/panda.txt")
    assert set(edges(prior)) == {pair for pair, z in force.items() if z > 0}
    assert prior.non_edges.empty


@pytest.mark.parametrize(("name", "top"), [("links.csv", 1.6), ("halved.csv", 0.8)])
def test_celloracle_s_strengths_and_signs_are_kept(name, top):
    assert ranking(f"celloracle-links/{name}")[0] == ("SOX2", "CDK4", top, -1)
    found = edges(prior_of(f"celloracle-links/{name}"))
    assert found["GATA1", "FN1"] == (pytest.approx(found["SOX2", "CDK4"][0] * 0.9 / 1.6), 1)
    assert found["SOX2", "CDK4"] == (min(top, 1), -1)


@pytest.mark.parametrize("name", ["sign-lost/n.tsv", "sign-lost/n.sif"])
def test_a_weight_s_sign_is_kept_beside_pd_and_in_a_sif(name):
    right = [("SOX2", "ALB", 0.9, 1), ("SOX2", "CDK4", 0.7, -1), ("SOX2", "APOE", 0.5, 1)]
    assert ranking(name) == right
    assert edges(prior_of(name)) == {row[:2]: row[2:] for row in right}


def test_regulondb_s_grades_are_confirmed_strong_and_weak():
    found = edges(read_prior(CASES / "regulondb-grades/regulondb_csw.tsv"))
    assert [found["crp", gene][0] for gene in ("lacZ", "lacY", "lacA")] == [1, 1, 0.5]
    confirmed = read_prior(CASES / "regulondb-grades/regulondb_confirmed.tsv")
    assert list(edges(confirmed).values()) == [(1, 0)] * 2


def test_current_regulondb():
    text = (
        "# Columns:\n1)regulatorId\t2)regulatorName\t3)RegulatorGeneName\t4)regulatedId\t"
        "5)regulatedName\t6)function\t7)confidenceLevel\n"
        "RDB1\tIHF\tihfA;ihfB\tRDB4\tompF\t-\tS \nRDB2\tCRP\tcrp\tRDB5\tlacZ\t+\tC \n"
        "RDB2\tCRP\tcrp\tRDB4\tompF\t-+\t? \nRDB3\tppGpp\t\tRDB5\tlacZ\t+\tW \n"
    )
    right = {
        ("ihfA", "ompF"): (1, -1),
        ("ihfB", "ompF"): (1, -1),
        ("crp", "lacZ"): (1, 1),
        ("crp", "ompF"): (0.5, 0),
    }
    assert edges(text) == right
    assert edges(study(measuring("ihfA", "crp", "ompF", "lacZ"), prior=text).prior) == right


def test_subtiwiki_s_words_for_signs():
    modes = {
        "sigma factor": 1,
        "transcription activation": 1,
        "antitermination": 1,
        "anti-repression": 1,
        "positive regulation": 1,
        "repression": -1,
        "anti-activation": -1,
        "termination": -1,
        "attenuation": -1,
        "translation inhibition": -1,
        "activation/repression": 0,
        "RNA switch": 0,
    }
    header = "regulon,regulator locus tag,regulator,mode,locus tag,gene\n"
    rows = [f"SigB,BSU_04730,sigB,{mode},BSU_{n},g{n}\n" for n, mode in enumerate(modes)]
    found = edges(header + "".join(rows))
    assert [found["sigB", f"g{n}"][1] for n in range(len(modes))] == list(modes.values())
    by_locus = study(measuring("BSU_04730", "BSU_0", "BSU_1"), prior=header + "".join(rows))
    assert ("BSU_04730", "BSU_1") in edges(by_locus.prior)


def test_rows_marked_no_are_not_regulators():
    loaded = load(DATA, regulators=CASES / "is-tf-column/tfs.csv")
    assert loaded.dataset.regulators == ("GATA1", "PAX6", "SOX2")
    assert {"ALB", "VIM"} <= set(loaded.dropped["name"])


def test_a_first_line_tf_is_the_gene_if_the_data_have_it():
    assert study(measuring("TF", "A", "B"), regulators="TF\nA\n").dataset.regulators == ("A", "TF")
    assert study(measuring("A", "B"), regulators="TF\nA\n").dataset.regulators == ("A",)
    assert read_names(upload("TF\nA\n"), among=["TF"]) == ("TF", "A")


@pytest.mark.parametrize(
    "name",
    [
        "gmt-plain/p.gmt",
        "gmt-standard/p.gmt",
        "aracne-adj/h.adj",
        "aracne-adj/n.adj",
        "target-lists/p.csv",
        "celloracle-base/base.csv",
    ],
)
def test_every_target_of_a_row_is_an_edge(name):
    assert set(edges(prior_of(name))) == NINE
    assert {row[:2] for row in ranking(name)} == NINE
    renamed = upload((CASES / name).read_bytes(), "file.txt")
    assert set(edges(load(DATA, prior=renamed).prior)) == NINE


def test_a_gmt_s_description_is_no_target():
    seven = NINE - {("SOX2", "CDK4"), ("PAX6", "MKI67")}
    assert set(edges(prior_of("gmt-standard/na.gmt"))) == seven
    assert {row[:2] for row in ranking("gmt-standard/na.gmt")} == seven


def test_aracne_s_mutual_information_is_the_score():
    assert ranking("aracne-adj/h.adj")[:2] == [("SOX2", "ALB", 0.9, 0), ("GATA1", "FN1", 0.89, 0)]


def test_scenic_s_regulons():
    assert ranking("scenic-ctx/reg.csv") == [
        ("SOX2", "ALB", 2.1, 0),
        ("GATA1", "FN1", 1.5, 0),
        ("SOX2", "APOE", 1.0, 0),
        ("GATA1", "KRT8", 0.7, 0),
    ]
    assert len(prior_of("scenic-ctx/reg.csv").pairs) == 4


def test_scenic_s_context_gives_the_sign_and_a_cell_may_be_long():
    targets = [f"('g{n}', np.float64(1.2345678901234567))" for n in range(4000)]
    text = (
        ",,Enrichment,Enrichment,Enrichment\n,,NES,Context,TargetGenes\nTF,MotifID,,,\n"
        f"SOX2,m1,3.4,\"frozenset({{'repressing', 'top50'}})\",\"[{', '.join(targets)}]\"\n"
    )
    assert list(edges(text).values()) == [(1, -1)] * 4000


def test_chip_peaks_need_a_regulator():
    assert set(edges(prior_of("chip-peaks/named.tsv"))) == {p for p in NINE if p[0] == "SOX2"}
    for read in (prior_of, ranking):
        with refused("column SYMBOL, but no regulator") as refusal:
            read("chip-peaks/peaks.tsv")
        assert "alias" not in str(refusal.value)


def test_an_undirected_source_is_read_both_ways():
    path = CASES / "wgcna-undirected/edges.txt"
    gold = set(edges(read_prior(CASES / "wgcna-undirected/gold.tsv")))
    assert {row[:2] for row in ranking(path)} == gold | {pair[::-1] for pair in gold}
    assert read_network(File(path, undirected=False)).edge_count == 4
    assert len(edges(read_prior(File(upload("a b\n"), undirected=True)))) == 2
    assert set(edges("a pp b\na pd c\n")) == {("a", "b"), ("b", "a"), ("a", "c")}


def test_names_that_r_changed_still_match():
    folder = CASES / "r-mangled-genes"
    loaded = load(folder / "e.csv", regulators=folder / "tf.txt", prior=folder / "p.tsv")
    assert loaded.dataset.regulators == ("GATA1", "NKX2.1", "SOX2")
    assert len(loaded.prior.usable(loaded.dataset)) == 9
    assert "NKX2-1 as NKX2.1" in told(loaded)


@pytest.mark.parametrize("name", ["scenic.gmt", "scenicplus.gmt"])
def test_a_regulon_s_name_gives_its_sign(name):
    folder = CASES / "regulon-sign"
    pairs = load(folder / "e.tsv", prior=folder / name).prior.pairs
    assert pairs.groupby("regulator")["sign"].sum().to_dict() == {"TFA": -15, "TFB": 15, "TFC": 15}


def test_flags_for_activation_and_repression_are_signs():
    text = (
        "regulator,target,is_stimulation,is_inhibition\na,b,True,False\na,c,False,True\na,d,1,1\n"
    )
    assert list(edges(text).values()) == [(1, 1), (1, -1), (1, 0)]


def test_a_gene_with_a_hyphen_is_no_complex():
    folder = CASES / "hyphen-regulator"
    pairs = load(folder / "e.tsv", prior=folder / "prior.csv").prior.pairs
    assert pairs["regulator"].value_counts().to_dict() == {"HIF1A-AS1": 10, "TP53": 10}


@pytest.mark.parametrize("name", ["edges.txt", "one_header.txt"])
def test_harmonizome_s_target_is_the_regulator(name):
    folder = CASES / "harmonizome"
    pairs = load(folder / "e.tsv", prior=folder / name).prior.pairs
    assert pairs["regulator"].value_counts().to_dict() == {"TFA": 15, "TFB": 15, "TFC": 15}


@pytest.mark.parametrize(
    "column", ["change_in_tumour\na,b,up\na,c,down", "log2FC\na,b,1.5\na,c,-2"]
)
def test_a_target_s_change_is_no_sign(column):
    assert list(edges(f"tf,target,{column}\n").values()) == [(1, 0)] * 2


def test_a_misspelt_regulator_is_warned_of():
    data = grncore.load_example("ecoli").dataset
    prior = load(data, prior=upload("lexxA recA\nlexA sulA\n")).prior
    assert any("regulator: lexxA. Check" in told.text for told in prior.notices if told.warning)


@pytest.mark.parametrize(
    ("parse", "text"),
    [
        (
            prior_formats.dorothea,
            "source target source_genesymbol target_genesymbol is_directed is_stimulation "
            "is_inhibition consensus_stimulation consensus_inhibition dorothea_level\n"
            "P1 P2 MYC CDKN1A True True True False True A;D\nP1 P3 MYC TERT 1 1 0 1 0 B\n"
            "P4 P3 TP53 TERT False False False False False D;C\n".replace(" ", "\t"),
        ),
        (
            prior_formats.collectri,
            "source,target,weight,resources,references,sign_decision\nMYC,TERT,1,ExTRI,1,PMID\n"
            "MYC,BAX,1,TRRUST,2,default activation\nTP53,MYC,-1,ExTRI,3,PMID\n",
        ),
    ],
)
def test_a_public_prior_s_file_equals_its_download(parse, text):
    assert edges(text) == edges(Prior(parse(text.encode())[0]))


def test_celloracle_s_parquet_prior():
    base = pd.read_csv(CASES / "celloracle-base/base.csv", index_col=False)
    assert set(edges(load(DATA, prior=upload(base.to_parquet(), "base.parquet")).prior)) == NINE


def test_enrich_takes_a_list_as_its_background():
    folder = CASES / "background-list"
    files = folder / "prior.csv", folder / "background.txt"
    found = grncore.enrich(*files, gene_sets=folder / "sets.gmt")
    assert found[["regulator", "term", "background"]].values.tolist() == [["TFA", "SET1", 203]]
