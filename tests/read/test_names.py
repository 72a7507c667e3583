"""How one file's names are matched to another's, and which genes become candidates."""

import pytest

from grncore.prepare import load
from grncore.read import File
from grncore.read.source import Pasted
from tests.read.helpers import EXPRESSION, edges, refused, study, told, upload
from tests.read.test_edge_cases import measuring

FIVE = measuring("lexA", "recA", "sulA", "crp", "lacZ")


def test_an_alias_wins_over_a_match_by_case():
    found = edges(study(prior="LexA recA\nlexA recA\n", aliases={"LexA": "sulA"}).prior)
    assert set(found) == {("sulA", "recA"), ("lexA", "recA")}


def test_alias_files_add_up():
    aliases = [upload("b4043\tlexA\n", "one.tsv"), upload("b2699\trecA\n", "two.tsv")]
    assert list(edges(study(prior="b4043 b2699", aliases=aliases).prior)) == [("lexA", "recA")]


def test_any_two_columns_of_an_alias_table_are_joined():
    aliases = "id,locus,symbol\n1,b4043,lexA\n2,b2699,recA\n3,b1,NA\n4,b2,NA\n"
    assert list(edges(study(prior="b4043 b2699", aliases=aliases).prior)) == [("lexA", "recA")]


def test_a_synonym_of_two_genes_does_not_join_them():
    aliases = "symbol,synonyms\numuC,old\nrecA,old|rnmB\n"
    found = edges(study(prior="lexA umuC\nlexA rnmB\n", aliases=aliases).prior)
    assert set(found) == {("lexA", "umuC"), ("lexA", "recA")}


PLATFORM = (
    "^PLATFORM = GPL1\n#ID = Probe set\n!platform_table_begin\n"
    "ID\tGB_ACC\tSPOT_ID\tSpecies Scientific Name\tAnnotation Date\tSequence Type\tSequence Source"
    "\tTarget Description\tGene Title\tGene Symbol\tENTREZ_GENE_ID\n"
    + "".join(
        f"{probe}\tU1\t\tHomo sapiens\tOct 6, 2014\tExemplar\tGenBank\tmRNA, cds\ttitle\t{genes}\n"
        for probe, genes in [
            ("1_at", "SOX2\t6657"),
            ("2_at", "SOX2\t6657"),
            ("3_at", "DDR1 /// MIR4640\t780 /// 100616237"),
            ("4_at", "\t"),
        ]
    )
    + "!platform_table_end\n"
)


@pytest.mark.parametrize("prior", ["SOX2 DDR1", "6657 780"])
def test_a_geo_platform_gives_probes_their_genes(prior):
    loaded = study(measuring("1_at", "2_at", "3_at", "4_at"), prior=prior, aliases=PLATFORM)
    assert loaded.dataset.genes == ("4_at", "DDR1", "SOX2")
    assert loaded.dataset.to_frame().loc["SOX2", "b"] == 1
    assert list(edges(loaded.prior)) == [("SOX2", "DDR1")]


def test_an_affymetrix_gene_assignment_gives_the_symbol():
    aliases = "ID\tgene_assignment\n11\tNM_1 // SOX2 // a box /// NM_2 // SOX2 // a box\n"
    aliases += "12\tNM_3 // ALB // albumin\n13\t---\n"
    loaded = study(measuring("11", "12", "13"), prior="SOX2 ALB", aliases=aliases)
    assert list(edges(loaded.prior)) == [("11", "12")]


def test_a_regulator_that_is_not_measured_has_one_spelling_in_all_files():
    loaded = study(FIVE, prior="Fur recA\nFUR sulA", gold="fur lacZ", regulators="fUr\n")
    [name] = loaded.dataset.regulators
    assert {pair[0] for pair in [*edges(loaded.prior), *edges(loaded.gold)]} == {name}
    assert len(loaded.prior.usable(loaded.dataset)) == 2


def test_a_line_that_starts_with_a_hash_is_an_edge_only_if_the_data_have_that_gene():
    text = "lexA\trecA\n#5\tsulA\n#crp\tlacZ\n"
    found = edges(study(FIVE + "#5\t1\t2.5\t4\n", prior=text).prior)
    assert set(found) == {("lexA", "recA"), ("#5", "sulA")}
    assert study(FIVE, regulators="lexA\n#crp\n").dataset.regulators == ("lexA",)


TYPED = {
    "lexA recA sulA\ncrp lacZ": {"recA": (1, 0), "sulA": (1, 0), "lacZ": (1, 0)},
    "lexA recA sulA\ncrp lacZ 0.5": {"recA": (1, 0), "sulA": (1, 0), "lacZ": (0.5, 0)},
    "lexA: recA, sulA\ncrp\tlacZ": {"recA": (1, 0), "sulA": (1, 0), "lacZ": (1, 0)},
    "lexA -| recA, sulA\ncrp lacZ +": {"recA": (1, -1), "sulA": (1, -1), "lacZ": (1, 1)},
    "lexA recA sulA - 0.5": {"recA": (0.5, -1), "sulA": (0.5, -1)},
    "lexA,recA,sulA": {"recA": (1, 0), "sulA": (1, 0)},
    "lexA recA -0.6\ncrp recA no\ncrp lacZ activates": {"recA": (0.6, -1), "lacZ": (1, 1)},
    "TF\ttarget\tweight\nlexA\trecA\t0.5": {"recA": (0.5, 0)},
}


@pytest.mark.parametrize("text", TYPED)
def test_typed_lines(text):
    prior = study(FIVE, prior=Pasted("typed", text.encode())).prior
    assert {target: value for (_, target), value in edges(prior).items()} == TYPED[text]
    assert len(prior.non_edges) == text.count(" no")


@pytest.mark.parametrize("first", ["TF MAX", "lexA recA sulA", "MOR recA"])
@pytest.mark.parametrize("kind", [Pasted, type(upload(""))])
def test_a_first_line_of_genes_is_no_header(first, kind):
    data = FIVE + "".join(f"{gene}\t1\t2.5\t4\n" for gene in ("TF", "MAX", "MOR"))
    found = edges(study(data, prior=kind("typed", f"{first}\ncrp lacZ 0.5\n".encode())).prior)
    regulator, *targets = first.split()
    assert set(found) == {(regulator, target) for target in targets} | {("crp", "lacZ")}


def test_the_prior_s_regulators_are_the_candidates_unless_that_is_switched_off():
    prior = "lexA recA\ncrp lacZ\nfur sulA\n"
    assert study(FIVE, prior=prior).dataset.regulators == ("crp", "fur", "lexA")
    assert len(study(FIVE, prior=prior, regulators_from_prior=False).dataset.regulators) == 6
    assert study(FIVE, prior=prior, regulators="recA").dataset.regulators == ("recA",)


def test_typed_edges_or_one_regulator_s_targets_do_not_narrow_the_candidates():
    typed = Pasted("typed", b"lexA recA\ncrp lacZ")
    for prior in (typed, upload("lexA recA\nlexA sulA")):
        assert len(study(FIVE, prior=prior).dataset.regulators) == 5
    both = study(FIVE, prior=[upload("recA sulA\nsulA crp"), typed])
    assert both.dataset.regulators == ("crp", "lexA", "recA", "sulA")


def test_loaded_data_keep_their_candidates():
    wide = study(FIVE, prior="lexA recA\ncrp lacZ", regulators_from_prior=False)
    assert len(load(wide.dataset, prior=wide.prior).dataset.regulators) == 5
    assert len(load(wide).dataset.regulators) == 5


def test_losing_a_real_share_of_the_edges_is_a_warning_and_all_are_listed():
    loaded = study(FIVE, prior="lexA recA\nlexA oops\ncrp lacZ", regulators="lexA")
    losses = {n.dropped.reason: n.dropped.names for n in loaded.prior.notices if n.warning}
    assert losses == {
        "whose target is not measured": ("lexA → oops",),
        "whose regulator is not a candidate": ("crp → lacZ",),
    }


def test_an_alias_table_given_as_a_prior_is_refused():
    with refused("None of its regulators is a measured gene"):
        study(prior="b4043 lexA\nb2699 recA\nb0958 sulA\n")


def test_every_notice_names_one_of_the_files():
    more = upload(EXPRESSION.replace("\ts", "\tt"), "more.tsv")
    loaded = study([upload(EXPRESSION, "one.tsv"), more], prior="LexA recA", regulators="lexA")
    files = {"one.tsv", "more.tsv", "prior.txt", "regulators.txt"}
    assert "one.tsv and 1 more: " in told(loaded)
    assert {notice.file for notice in loaded.notices} == files
    with refused("which way round") as refusal:
        study(prior=File(upload(",lexA,recA,sulA\nlexA,0,1,0\nrecA,0,0,1\nsulA,0,0,0\n", "m.csv")))
    assert (refusal.value.file, refusal.value.option) == ("m.csv", "orientation")
