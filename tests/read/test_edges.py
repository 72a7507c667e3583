"""Priors, gold standards, outside networks and lists, and how their names are matched."""

import networkx as nx
import pandas as pd
import pytest

from grncore.prepare import load
from grncore.read import File
from tests.read.helpers import (
    EXPRESSION,
    edges,
    read_names,
    read_network,
    read_prior,
    refused,
    study,
    told,
    upload,
)

SIGNED = {("lexA", "recA"): (1, -1), ("lexA", "sulA"): (1, 1)}
FORMS = {
    "no header": "lexA\trecA\t-1\nlexA\tsulA\t1\n",
    "words": "lexA recA Repression 22909821\nlexA sulA Activation 17157788\n",
    "marks": "Gene1,Gene2,Type\nlexA,recA,-\nlexA,sulA,+\n",
    "target first": "target,mor,TF\nrecA,-1,lexA\nsulA,1,lexA\n",
    "unknown names": "boss,worker,r\nlexA,recA,-1\nlexA,sulA,1\n",
    "unknown columns": "source,target,year,p value,weight\nlexA,recA,2001,0,-1\n"
    "lexA,sulA,1999,0.5,1\n",
    "R's row numbers": '"tf" "gene" "sign"\n"1" "lexA" "recA" -1\n"2" "lexA" "sulA" 1\n',
    "a title": "Source:,my notes\n\ntf,target,effect\nlexA,recA,represses\nlexA,sulA,activates\n",
    "SIF": "lexA represses recA\nlexA activates sulA\nlonely\n",
    "typed arrows": "lexA -| recA\nlexA  +  sulA",
    "regulators in columns": ",lexA\nrecA,-1\nsulA,1\nuvrA,0\n",
    "regulators in rows": ",recA,sulA,uvrA\nlexA,-1,1,0\n",
    "a matrix with totals": ",lexA,Total\nrecA,-1,-1\nsulA,1,1\nuvrA,0,0\nTotal,0.5,0\n",
    "a short header": "lexA\tuvrA\nrecA\t-1\t0\nsulA\t1\t0\nuvrB\t0\t0\n",
    "square": ",lexA,recA,sulA\nlexA,0,-1,1\nrecA,0,0,0\nsulA,0,0,0\n",
    "square, transposed": ",lexA,recA,sulA\nlexA,0,0,0\nrecA,-1,0,0\nsulA,1,0,0\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_reads_as_the_clean_list(form):
    prior = read_prior(upload(FORMS[form]))
    assert edges(prior) == SIGNED
    assert prior.non_edges.empty


def test_python_values_are_sources_too():
    rows = [("lexA", "recA", -1), ("lexA", "sulA", 1)]
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(rows)
    graphml = upload("\n".join(nx.generate_graphml(graph)), "x.graphml")
    frame = pd.DataFrame(rows, [7, 3], ["source", "target", "weight"])
    matrix = pd.DataFrame({"lexA": [-1, 1]}, ["recA", "sulA"])
    for source in (rows, graph, graphml, frame, pd.DataFrame(rows), matrix):
        assert edges(study(prior=source).prior) == SIGNED
    assert len(read_prior(graph.to_undirected()).pairs) == 4


def test_sif_lists_several_targets_and_any_relation():
    prior = read_prior(upload("a\tbinds\tb\tc d\ne\tbinds\tf\n", "x.sif"))
    assert set(edges(prior)) == {("a", "b"), ("a", "c d"), ("e", "f")}


def test_a_sif_has_no_quoting_unless_r_quoted_its_cells():
    prior = read_prior(upload('"a\tpd\tt\nb"\tpd\tt\n"c"\t"pd"\t"t"\n', "x.sif"))
    assert set(edges(prior)) == {('"a', "t"), ('b"', "t"), ("c", "t")}


def test_typed_lines_may_each_say_more_or_less():
    prior = read_prior(upload("a b\nlexA recA -\ncrp lacZ activates\nfur fepA -0.6\ncrp recA no"))
    assert edges(prior) == {
        ("a", "b"): (1, 0),
        ("lexA", "recA"): (1, -1),
        ("crp", "lacZ"): (1, 1),
        ("fur", "fepA"): (0.6, -1),
    }
    assert prior.non_pairs[["regulator", "target"]].values.tolist() == [["crp", "recA"]]


@pytest.mark.parametrize(
    "text", ["Gene1 Gene2\nGene1 Gene3\n", "7157 1956\n7157 4609\n", "SP1 TF\nSP1 MAX\n"]
)
def test_a_first_edge_is_not_taken_for_a_header(text):
    assert len(edges(text)) == 2


def test_genes_may_be_named_as_columns_are():
    assert list(edges("Gene1,Gene2,Type\nGene3,Gene1,+\n")) == [("Gene3", "Gene1")]
    assert list(edges(",Gene1,Gene2\nGene3,0,1\nGene4,0,0\nGene5,0,0\n")) == [("Gene2", "Gene3")]
    assert list(edges("gene,SP1,TF\nMAX,1,0\nMYC,0,0\nFOS,0,0\n")) == [("SP1", "MAX")]


def test_numbered_genes_in_a_list_are_no_matrix():
    assert set(edges("x,y,r\n7157,1956,0.5\n4609,672,1\n")) == {("7157", "1956"), ("4609", "672")}


def test_confidences_are_numbers_or_words_and_at_most_one():
    assert edges("a b 400\na c 800\n") == {("a", "b"): (0.5, 0), ("a", "c"): (1, 0)}
    assert edges("a b + Weak\na c - Strong\n") == {("a", "b"): (0.5, 1), ("a", "c"): (1, -1)}
    assert edges("tf,confidence,target,mor\na,B,b,-1\n") == {("a", "b"): (0.8, -1)}


@pytest.mark.parametrize("no", ["0", "no", "FALSE"])
def test_zero_or_no_in_a_list_is_a_known_non_edge(no):
    prior = read_prior(upload(f"tf,target,real\na,b,yes\na,c,{no}\n"))
    assert (list(edges(prior)), prior.non_edges["target"].tolist()) == ([("a", "b")], ["c"])


def test_a_sign_of_zero_is_only_unknown():
    assert edges("regulator,target,sign\na,b,0\n") == {("a", "b"): (1, 0)}


def test_a_negative_weight_is_a_repressing_edge():
    prior = read_prior(upload("a b -0.5\n"))
    assert edges(prior) == {("a", "b"): (0.5, -1)}
    assert prior.non_edges.empty


def test_an_edge_listed_twice_is_merged_and_opposite_signs_leave_none():
    prior = read_prior(upload("a b 0.25\na b -0.5\na c -1\na c -0.5\n"))
    assert edges(prior) == {("a", "b"): (0.5, 0), ("a", "c"): (1, -1)}
    assert "Merged 2 repeated rows, keeping the highest" in told(prior)


def test_an_edge_that_is_also_a_non_edge_is_refused_by_name():
    with refused("prior.txt: Listed both as an edge and as a non-edge: lexA → recA"):
        study(prior="lexA recA 1\nlexA recA 0\n")
    with refused("prior.txt . non_edges.txt: Listed both .* lexA → recA"):
        study(prior="lexA recA\n", non_edges="LexA recA\n")


def test_text_among_weights_is_refused():
    with refused("Row 2 .a., column 3: 'much' is not a number"):
        edges("a b 0.5\na c much\na d 1\n")


def test_a_square_matrix_needs_something_to_tell_its_axes_apart():
    cascade = ",lexA,recA,sulA\nlexA,0,1,0\nrecA,0,0,1\nsulA,0,0,0\n"
    forward = {("lexA", "recA"), ("recA", "sulA")}
    with refused("which way round"):
        study(prior=cascade)
    assert set(edges(study(prior=cascade, regulators="lexA\nrecA").prior)) == forward
    assert set(edges(study(prior="TF" + cascade).prior)) == forward
    assert set(edges(read_prior(File(upload(cascade), orientation="rows")))) == forward


def test_columns_can_be_chosen():
    file = File(
        upload("a,b,c,weight\nx,y,z,0\n"),
        header=1,
        columns={"regulator": "c", "target": "1", "score": "none"},
    )
    assert edges(read_prior(file)) == {("z", "x"): (1, 0)}


def test_each_source_has_a_name_and_a_weight():
    chip = File(upload("lexA recA\nlexA sulA"), label="ChIP", weight=0.5)
    prior = study(
        prior=[chip, upload("lexA recA", "papers.tsv"), upload("recA sulA", "papers.tsv")]
    ).prior
    assert prior.sources == ("ChIP", "papers", "papers (2)")
    assert prior.pairs["strength"].tolist() == [1, 0.5, 1]


def test_non_edges_and_roles_join_the_prior():
    prior = study(
        prior="lexA recA", non_edges="recA sulA", regulators="lexA\nrecA", non_regulators="SULA"
    ).prior
    assert prior.non_pairs["regulator"].tolist() == ["recA"]
    assert (prior.regulators, prior.non_regulators) == ({"lexA", "recA"}, {"sulA"})


def test_case_does_not_matter():
    loaded = study(prior="LexA RECA", regulators="LEXA")
    assert (list(edges(loaded.prior)), loaded.dataset.regulators) == ([("lexA", "recA")], ("lexA",))
    assert "LexA as lexA" in told(loaded)
    with refused("None of its edges end"):
        study(prior="LexA RECA", exact_names=True)


def test_an_exact_match_wins_and_otherwise_spellings_of_one_gene_are_one():
    both = study(EXPRESSION.replace("sulA", "LexA"), prior="LexA recA\nLEXA recA\nrecA lexA\n")
    assert set(edges(both.prior)) == {("LexA", "recA"), ("LEXA", "recA"), ("recA", "lexA")}
    one = study(prior="lexA recA\nLexA sulA\n")
    assert set(edges(one.prior)) == {("lexA", "recA"), ("lexA", "sulA")}


ENSEMBL = EXPRESSION.replace("lexA", "ENSG00000141510.17").replace("recA", "ENSG00000124762.3")
ALIASES = "symbol,id\nTP53,ENSG00000141510\nCDKN1A,ENSG00000124762.9\n"


def test_two_kinds_of_name_are_refused_with_names_from_both_sides():
    with refused("prior.txt: .*like TP53, CDKN1A; .*like ENSG00000124762.3.*alias table"):
        study(ENSEMBL, prior="TP53 CDKN1A")


def test_an_alias_table_joins_them_and_versions_do_not_matter():
    joined = [("ENSG00000141510.17", "ENSG00000124762.3")]
    assert list(edges(study(ENSEMBL, prior="TP53 CDKN1A", aliases=ALIASES).prior)) == joined
    assert list(edges(study(ENSEMBL, prior="ENSG00000141510 ENSG00000124762.1").prior)) == joined
    renamed = study(ENSEMBL, prior="TP53 CDKN1A", aliases=ALIASES, rename_genes=True)
    assert renamed.dataset.genes == ("CDKN1A", "TP53", "sulA")


def test_what_is_not_measured_is_reported_and_the_prior_keeps_it():
    loaded = study(prior="lexA recA\nlexA uvrA\n", regulators="lexA\ncrp\n")
    assert len(loaded.prior.pairs) == 2
    assert "Left out 1 of 2 edges whose target is not measured: lexA → uvrA" in told(loaded)
    assert set(loaded.dropped["name"]) == {"crp", "uvrA", "lexA → uvrA"}
    assert "1 of its 2 genes are in the data. Not found: crp" in told(loaded)


@pytest.mark.parametrize(
    "text",
    [
        "lexA\nrecA\nlexA\n",
        "TF\nlexA\nrecA",
        "My best hits\ngene\nlexA\nrecA",
        '"","x"\n"1","lexA"\n"2","recA"\n',
        "lexA\tHTH\nrecA\tother\n",
        "family,Gene symbol\nHTH,lexA\nother,recA\n",
        "lexA, recA",
        "regulator,target\nlexA,sulA\nrecA,sulA\n",
    ],
)
def test_a_list_of_names(text):
    assert read_names(upload(text)) == ("lexA", "recA")


def test_a_list_s_table_gives_the_column_that_the_data_use():
    assert study(regulators="id,name\nb4043,lexA\n").dataset.regulators == ("lexA",)


@pytest.mark.parametrize("names", [["a b", "c d e", "sulA"], ["a b", "c d"], ["ADE5,7", "ARG5,6"]])
def test_a_list_s_names_may_hold_what_looks_like_a_delimiter(names):
    expression = EXPRESSION.replace("lexA", names[0]).replace("recA", names[1])
    assert study(expression, regulators="\n".join(names)).dataset.regulators == tuple(names)


def ranking(text):
    return read_network(upload(text)).edges().values.tolist()


def test_every_row_of_an_outside_network_is_an_edge():
    rows = ranking("TF,target,importance\na,b,0\na,c,-7\nb,c,2\n")
    assert rows[:2] == [["a", "c", 7, -1], ["b", "c", 2, 1]]
    assert rows[2][:2] == ["a", "b"]
    assert ranking("a b\nb c\n") == [["a", "b", 1, 0], ["b", "c", 1, 0]]


def test_a_prior_is_matched_to_an_outside_network_when_there_is_no_expression():
    loaded = load(
        network=upload("lexA recA 2"), prior=upload("LexA uvrA"), gold=upload("LEXA UvrA")
    )
    assert list(edges(loaded.prior)) == list(edges(loaded.gold)) == [("lexA", "uvrA")]
    with refused("None of its genes is in the network"):
        load(network=upload("lexA recA 2"), gold=upload("b1 b2"))


@pytest.mark.parametrize("role", ["prior", "gold"])
def test_a_regulator_list_is_kept_beside_an_outside_network(role):
    loaded = load(
        network=upload("lexA recA 2"), regulators=["LexA", "crp"], **{role: [("lexA", "recA")]}
    )
    assert getattr(loaded, role).regulators == {"lexA", "crp"}


@pytest.mark.parametrize(
    "text",
    [
        "tf,target,distance\na,b,0\na,c,1\n",
        "tf,target,selected\na,b,false\na,c,true\n",
        "tf,target,strand\na,b,-\na,c,+\n",
        "tf,target,flag,n\na,b,-1,0\na,c,1,0.5\n",
        "a\tb\t0\t17\na\tc\t1\t18\n",
        "tf,target,motif score,chip score\na,b,0,1\na,c,0.5,0\n",
    ],
)
def test_an_unknown_column_means_nothing(text):
    prior = read_prior(upload(text))
    assert edges(prior) == {("a", "b"): (1, 0), ("a", "c"): (1, 0)}
    assert prior.non_edges.empty


def test_a_statistic_of_zero_is_no_known_non_edge():
    prior = read_prior(upload("TF,target,importance\na,b,0\na,c,0.5\n"))
    assert (list(edges(prior)), prior.non_edges.empty) == ([("a", "c")], True)
    assert "Left out 1 of 2 rows whose score is not above 0: a → b" in told(prior)


def test_a_ranking_with_two_possible_scores_asks():
    text = "tf,target,x,y\na,b,0.1,0.9\na,c,0.5,0.2\n"
    with refused("Any of x, y could be the score") as refusal:
        ranking(text)
    assert refusal.value.option == "score"
    assert read_network(File(upload(text), columns={"score": "y"})).edges()["target"][0] == "b"


@pytest.mark.parametrize(
    "text",
    [
        "7,P1,lexA,P2,recA\n8,P1,lexA,P3,sulA\n",
        "tf_id,tf_symbol,target_id,target_symbol\nP1,lexA,P2,recA\nP1,lexA,P3,sulA\n",
        "study,who,whom\nPMC1,lexA,recA\nPMC2,lexA,sulA\n",
        "recA lexA\nsulA lexA\n",
        "TF\ttargets\nlexA\t['recA', 'sulA']\n",
        "TF\tgene\nlexA(+)\trecA/sulA\n",
        "lexA_TARGET_GENES\thttps://example.org/lexA\trecA\tsulA\n",
        "lexA 123 ChIP-seq\t\trecA,1.0\tsulA,1.0\n",
        "recA,lexA,gene,remark\n0,1,recA,checked\n0,1,sulA,\n0,0,lexA,new\n",
        "TF\tgene\nlexA\trecA|sulA\n",
        "TF,targets\nlexA,recA,sulA\n",
        "TF,target1,target2,target3\nlexA,recA,sulA,\n",
        "name,target,source\nlexA,recA,RegulonDB\nlexA,sulA,a paper\n",
        "lexA\tLEXA\trecA\tRECA\nlexA\tLEXA\tsulA\tSULA\n",
        ",lexA\nrecA,TRUE\nsulA,TRUE\nlexA,FALSE\n",
        '{"lexA(+)": ["recA", "sulA"]}',
    ],
)
def test_the_other_files_show_where_the_genes_are(text):
    found = edges(study(prior=text, regulators="lexA").prior)
    assert found == {("lexA", "recA"): (1, 0), ("lexA", "sulA"): (1, 0)}


def test_a_complex_gives_an_edge_from_each_member_and_a_gene_s_name_stays_whole():
    data = EXPRESSION + "ADE5,7\t1\t2.5\t3\t1\n"
    found = edges(study(data, prior="lexA-recA\tsulA\nlexA::sulA\tADE5,7\n").prior)
    assert set(found) == {
        ("lexA", "sulA"),
        ("recA", "sulA"),
        ("lexA", "ADE5,7"),
        ("sulA", "ADE5,7"),
    }


def test_a_regulon_may_run_down_a_column():
    data = EXPRESSION + "".join(f"{gene}\t1\t2.5\t3\t1\n" for gene in ("crp", "fur", "lacZ"))
    found = edges(study(data, prior="crp,lexA,fur\nlacZ,recA,crp\n,sulA,\n").prior)
    assert set(found) == {("crp", "lacZ"), ("lexA", "recA"), ("lexA", "sulA"), ("fur", "crp")}


def test_a_further_column_of_genes_is_not_lost_in_silence():
    prior = study(prior="TF,raised,lowered\nlexA,recA,sulA\n").prior
    assert [n.text for n in prior.notices if n.warning] == [
        "prior.txt: These columns hold genes too, and were not used: lowered."
    ]


def test_a_bed_file_is_called_one():
    with refused("places in a genome, as a BED file does"):
        study(prior="chr1\t5\t50\tlexA\t100\t+\nchr2\t500\t550\trecA\t300\t-\n")


def test_a_column_of_kinds_never_stands_in_for_missing_targets():
    with refused("one column of names"):
        edges("TF,score,type\nlexA,0.9,direct\ncrp,0.5,indirect\n")
